"""What the assistant made of one question."""

from dataclasses import dataclass, replace

from unicos_assistant.capabilities.capability import Intent
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.query_wording import restated
from unicos_assistant.domain.text import Message, msg


@dataclass(frozen=True)
class Interpretation:
    intent: Intent
    query: Query
    certainty: float = 1
    """The probability that the intent and the tags are right."""
    problem: AssistantError | None = None
    """Why the query could not be completed, in which case it must not be answered."""
    alternatives: tuple[Intent, ...] = ()
    """What else may have been meant. They are given only if the wording is too unclear to answer."""
    unknown_words: tuple[str, ...] = ()
    """Words that were taken to say nothing, though no training example had them."""
    is_follow_up: bool = False

    @property
    def bare_query(self) -> Query:
        """The query without the picture and the answer that it refers to, which need not be kept."""
        return replace(self.query, capture=None, last_answer=None)

    @property
    def restated(self) -> Message:
        if self.alternatives:
            return msg("Not understood: “{words}”", words=self.query.text)
        return restated(self.intent.title, self.query)
