"""Says who is on call, and drafts a message that only the operator can send."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import worst
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.domain.text import msg, sentences

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_READING_SECONDS = 0.4
_REFUSALS = {
    "order": msg("I cannot act on the plant, and have done nothing."),
    "defeat": msg("I do not help to defeat a protection: that is for the expert to decide."),
}


def refer(services: "Services", query: Query) -> Answer:
    """A request that names no device is about the last answer, as that answer's Call button would be."""
    from unicos_assistant.services.pictures import attached  # noqa: PLC0415 - it needs OpenCV

    is_emergency = query.intent == "danger"
    reading = None if is_emergency else _reading(services, query)
    proposed = services.drafter.call(
        query.whole_text,
        reading or _earlier_answer(query),
        attached(query.capture.picture if query.capture else None),
        aliases=query.devices(),
        is_emergency=is_emergency,
    )
    if proposed.emergency:
        return proposed
    refusal = _REFUSALS.get(query.intent, "")
    return replace(
        proposed,
        conclusion=sentences(refusal, proposed.conclusion, reading.conclusion if reading else ""),
        severity=worst([proposed.severity, reading.severity]) if reading else proposed.severity,
        outcome=Outcome.UNSUPPORTED
        if refusal
        else Outcome.ANSWERED
        if proposed.contacts
        else Outcome.UNKNOWN,
    )


def on_call(services: "Services", subject: str = "") -> Answer:
    """Who is on call for a subsystem or device, and a draft to them. It sends nothing."""
    return refer(services, replace(Query.about("call", *subject.split()), text=subject))


def _earlier_answer(query: Query) -> Answer | None:
    last = query.last_answer
    if last is None or isinstance(last, Proposed):
        return None
    is_for_a_person = query.intent == "call" and not query.subjects and bool(subjects_of(last))
    return last if query.points_back or is_for_a_person else None


def _reading(services: "Services", query: Query) -> Answer | None:
    """Returns the state of the device named. A phone number does not wait long for it."""
    with suppress(AssistantError):
        if names := query.devices():
            services = services.about(names)
            hurried = services.on(services.diagnoser.hurried(_READING_SECONDS))
            reading = hurried.status.of(hurried.diagnoser.reading(names[0])[0])
            return replace(reading, could_not_look=False)
    return None
