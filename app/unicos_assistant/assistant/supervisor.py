"""Takes each question of a text to its capability, and the answers to the safety gate."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from unicos_assistant.assistant import refusals
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.safety.gate import gated
from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.assistant.understanding.reader import QuestionReader
from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.manuals.searches import related_passages
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Focus, Reply, Route, Step
from unicos_assistant.domain.errors import AssistantError, UnclearNameError, UnclearQuestionError
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.services.assembly import Services

_MAX_QUESTIONS = 5
_MAX_IN_FOCUS = 200


class Supervisor:
    """Any thread may use it. It needs no language model."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self.reader = QuestionReader(services)

    def answer(self, text: str, conversation: Conversation) -> Reply:
        """Answers the text, and makes the conversation remember it."""
        if conversation.query is None and conversation.focus.question:
            # A saved conversation keeps the words of its last question, and not its query.
            before = Conversation(focus=replace(conversation.focus, question=""))
            conversation.query = self.reader.read(conversation.focus.question, before)[0].query
        interpretations = self.reader.read(text, conversation)
        parts: list[Answer] = []
        steps = [_routing_step(interpretations)]
        for place, each in enumerate(interpretations[:_MAX_QUESTIONS]):
            start = time.monotonic()
            interpretations[place], answers = self.answer_one(each)
            parts += answers
            conclusions = " ".join(answer.conclusion for answer in answers)
            names = [alias for subject in each.query.subjects for alias in subject.aliases[:3]]
            what = " ".join([each.intent.name, *names])
            steps.append(Step("engine", what, conclusions, time.monotonic() - start))
        if left_out := interpretations[_MAX_QUESTIONS:]:
            parts.append(refusals.too_many([each.query.text for each in left_out]))
        answered = interpretations[:_MAX_QUESTIONS]
        _remember(conversation, answered[0], parts)
        minimum = self._services.settings.assistant.least_confidence
        return gated(text, answered, parts, steps, conversation.focus, minimum)

    def answer_one(self, found: Interpretation) -> tuple[Interpretation, list[Answer]]:
        """Returns the answers to one question, and its interpretation as the capability narrowed it."""
        services = self._services
        try:
            if found.alternatives:
                answers = [refusals.unclear_wording(services, found)]
            elif found.problem and not dispatch.is_declined(found.query):
                raise found.problem
            else:
                query = found.query if found.problem else dispatch.narrowed(services, found.query)
                found = replace(found, query=query)
                answers = list(dispatch.answer_each(services, query))
        except (UnclearNameError, UnclearQuestionError) as error:
            return replace(found, problem=error), [refusals.unclear(services, found, error)]
        except AssistantError as error:
            return found, [refusals.failure(error)]
        return found, [*answers, *self._from_the_manuals(found, answers[0])]

    def _from_the_manuals(self, found: Interpretation, answer: Answer) -> Iterator[Answer]:
        """What no capability can answer may still be written down somewhere."""
        is_declined = answer.outcome in (Outcome.UNSUPPORTED, Outcome.UNCLEAR)
        is_missing = answer.outcome is Outcome.UNKNOWN and not answer.could_not_look
        is_settled = found.intent.takes_text and not (
            found.alternatives or (found.intent.route is Route.OFF_TOPIC and found.certainty < 0.95)
        )
        if (is_declined or is_missing) and not is_settled:
            with suppress(AssistantError):
                if passages := related_passages(self._services, found.query):
                    yield replace(passages, outcome=answer.outcome)


def _routing_step(interpretations: Sequence[Interpretation]) -> Step:
    first = interpretations[0]
    routes = ", ".join(each.intent.route for each in interpretations)
    return Step("route", routes, "a follow-up" if first.is_follow_up else f"{first.certainty:.2f}")


def _remember(conversation: Conversation, first: Interpretation, parts: Sequence[Answer]) -> None:
    """After a list, "them" means the devices listed. Small talk changes nothing but the language."""
    query, answer = first.query, parts[0]
    if first.intent.route is Route.OFF_TOPIC or first.intent.name == "help":
        conversation.focus = replace(conversation.focus, language=query.language)
        return
    asked = [alias for each in query.subjects if not each.is_ambiguous for alias in each.aliases]
    subject = getattr(answer, "subject", None) if len(asked) <= 1 else None
    if subject:
        devices: Sequence[str] = [subject]
    elif answer.result.devices and first.intent.name not in ("compare", "caused_by"):
        devices = answer.result.devices
    else:
        devices = asked or subjects_of(answer)
    question = conversation.focus.question if first.is_follow_up else query.text
    conversation.focus = Focus(
        first.intent.route, tuple(devices[:_MAX_IN_FOCUS]), question, query.language
    )
    conversation.query = first.bare_query
    if first.problem or first.alternatives:
        # A follow-up must not go on from a query that lacks what was not understood.
        conversation.query = replace(conversation.query, leftover=(query.text,))
    if not isinstance(answer, Proposed):
        conversation.last = answer
