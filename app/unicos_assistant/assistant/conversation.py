"""What one conversation remembers."""

from dataclasses import dataclass, field, replace

from unicos_assistant.capabilities.registry import intent_that_gave
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.dialogue import Focus, Route
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.subjects import subjects_of


@dataclass
class Conversation:
    """Only one thread may use it at a time. One that has a name is saved."""

    name: str = ""
    focus: Focus = field(default_factory=Focus)
    decoding: Decoding | None = None
    """The capture that questions may be about."""
    last: Answer | None = None
    query: Query | None = None
    """The last query, which a fragment such as "and the other pump?" goes on with."""

    def notice(self, answer: Answer, route: Route) -> None:
        """Remembers an answer that came from a button, so that it can be followed up like any other."""
        subject = getattr(answer, "subject", None) or getattr(answer, "target", None)
        devices = (subject,) if subject else tuple(subjects_of(answer))
        self.focus = replace(self.focus, route=route, devices=devices, question="")
        self.last = answer
        intent = intent_that_gave(answer.kind)
        self.query = Query.about(intent, subject or "") if intent else None
        if isinstance(answer, Decoding):
            self.decoding = answer

    def notice_query(self, query: Query, route: Route) -> None:
        aliases = (alias for each in query.subjects for alias in each.aliases)
        self.focus = replace(self.focus, route=route, devices=tuple(dict.fromkeys(aliases)))
        self.query = query
