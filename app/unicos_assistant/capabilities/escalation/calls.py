"""Says who is on call, and drafts a message that only the operator can send."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import AssistantError, UnclearNameError
from unicos_assistant.domain.messages import Attachment, Proposed
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Query, Selection
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import worst
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.language.channels import meant_in
from unicos_assistant.services.calendars import site_calendar

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_READING_SECONDS = 0.4
_MAX_CANDIDATES = 8
_ON_CALL = re.compile(r"(?i)\bon[ -]?(?:call|duty)\b|\bastreinte\b|\bde (?:piquet|garde)\b")
_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:who (?:was|will)|qui ([eé]tait|sera)|tomorrow|demain|next|prochaine?|week-?end)\b"
)
_REFUSALS = {
    "order": msg("I cannot act on the plant, and have done nothing."),
    "defeat": msg("I do not help to defeat a protection: that is for the expert to decide."),
}


def refer(services: "Services", query: Query) -> Answer:
    """Says whom to call, after refusing an order. It leads with the emergency number if need be.

    A request that names no device is about the last answer, as that answer's Call button would be.
    """
    is_emergency = query.intent == "danger"
    reading = None
    if not is_emergency:
        query = _with_described_channels(services, query)
        reading = _reading(services, query)
    proposed = services.drafter.call(
        query.whole_text,
        reading or _earlier_answer(query),
        _attachments(query),
        aliases=_devices(services, query),
        is_emergency=is_emergency,
    )
    if proposed.emergency:
        return proposed
    if reading:
        proposed = replace(
            proposed,
            conclusion=sentences(proposed.conclusion, reading.conclusion),
            severity=worst([proposed.severity, reading.severity]),
            result=Result(value=reading.value, unit=reading.unit or None),
        )
    refusal = _REFUSALS.get(query.intent)
    if not refusal and _asks_about_another_time(services, query.text):
        refusal = msg("I can tell only who is on call now, and not at another time. At present:")
    if refusal:
        conclusion = sentences(refusal, proposed.conclusion)
        return replace(proposed, conclusion=conclusion, outcome=Outcome.UNSUPPORTED)
    return proposed


def on_call(services: "Services", subject: str = "") -> Answer:
    """Who is on call for a subsystem or device, and a draft to them. It sends nothing."""
    return refer(services, replace(Query.about("call", *subject.split()), text=subject))


def _asks_about_another_time(services: "Services", text: str) -> bool:
    """Whether the words "on call" come with a time that is not the present, in the same sentence part."""
    part = next((each for each in re.split(r"[,;.?!] ", text) if _ON_CALL.search(each)), "")
    if not part or _ANOTHER_TIME.search(part):
        return bool(part)
    now = datetime.now().astimezone()
    with suppress(AssistantError):
        period, _ = site_calendar(services.settings, now).period_in(part)
        if period:
            return not (period.start or now) <= now <= (period.end or now)
    return False


def _earlier_answer(query: Query) -> Answer | None:
    """Returns the last answer, if the request is about it."""
    last = query.last_answer
    if last is None or isinstance(last, Proposed):
        return None
    is_for_a_person = query.intent == "call" and not query.subjects and bool(subjects_of(last))
    return last if query.points_back or is_for_a_person else None


def _with_described_channels(services: "Services", query: Query) -> Query:
    """Takes the machine's channels that the text describes as its subjects, if it has none."""
    if not query.subjects and services.settings.machine.description:
        with suppress(
            AssistantError
        ):  # A mistake in the machine's file must not hide a phone number.
            names = meant_in(query.text, services.planner.machine())
            return replace(query, subjects=tuple(map(Selection.named, names)))
    return query


def _devices(services: "Services", query: Query) -> list[str]:
    """Returns the devices whose expert is wanted.

    A description may fit several, which matters only if their experts differ. A question is then
    asked back. A refusal or an emergency cannot wait for that, and goes on without those devices.
    """
    devices: list[str] = []
    for subject in query.subjects:
        if len(subject.aliases) < 2 or (
            query.intent != "danger" and _has_one_expert(services, subject)
        ):
            devices += subject.aliases
        elif query.intent == "call":
            raise UnclearNameError(
                msg(
                    "“{words}” fits several devices, which may have different experts: {names}.",
                    words=subject.words,
                    names=listed(subject.aliases, _MAX_CANDIDATES),
                ),
                subject.aliases,
                subject.words,
            )
    return devices


def _has_one_expert(services: "Services", subject: Selection) -> bool:
    if len(subject.aliases) > _MAX_CANDIDATES:
        return subject.is_area or subject.is_in_one_area
    return len(set(map(services.drafter.expert_for, subject.aliases))) == 1


def _attachments(query: Query) -> Sequence[Attachment]:
    if query.capture is None:
        return ()
    from unicos_assistant.services.pictures import attached  # noqa: PLC0415 - it needs OpenCV

    return attached(query.capture.picture)


def _reading(services: "Services", query: Query) -> Report | None:
    """Returns the state of the first device meant. A phone number does not wait long for it."""
    if not query.subjects or len(names := query.subjects[0].aliases) != 1:
        return None
    with suppress(AssistantError):
        services = services.about(names)
        hurried = services.on(services.diagnoser.with_timeout(_READING_SECONDS))
        reading = hurried.status.of(hurried.diagnoser.reading(names[0])[0])
        return replace(reading, could_not_look=False)
    return None
