"""The answer to "why?"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, Chain, Paragraph, Section, TimedEvent, Timeline
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.text import ENGLISH, joined, msg, msg_context, msg_plural, rendered
from unicos_assistant.domain.times import iso_time
from unicos_assistant.domain.wording import (
    clock_time,
    grouped_by_reason,
    labelled,
    listed,
    lower_first,
    marked_unverified,
    with_aside,
)

_MAX_TEXT_LINES = 12
_MAX_FURTHER_CAUSES = 40


class Verdict(StrEnum):
    FAULT = "fault"
    HEALTHY = "healthy"
    UNKNOWN = "unknown"


class Kind(StrEnum):
    """What is the matter with a device. Where one has several, the first here names the cause."""

    FRONT_END = "front_end"
    IO_ERROR = "io_error"
    POSITION_MISMATCH = "position_mismatch"
    FEEDBACK_MISMATCH = "feedback_mismatch"
    FORCED = "forced"
    LOCAL = "local"
    MANUAL = "manual"
    SIMULATED = "simulated"
    SIGNAL = "signal"
    PROGRAM_STATUS = "program_status"
    FULL_STOP = "full_stop"
    TEMPORARY_STOP = "temporary_stop"
    START_INTERLOCK = "start_interlock"
    WAITING_FOR_RESTART = "waiting_for_restart"
    ALARM = "alarm"
    WARNING = "warning"
    ALARM_STATUS = "alarm_status"
    BLOCKED = "blocked"
    MASKED = "masked"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Event:
    """One thing that one device reported."""

    alias: str
    kind: Kind
    what: str
    at: datetime | None
    front_end: str
    evidence: str = ""
    """The element or bit that says so."""
    is_unverified: bool = False
    is_order_uncertain: bool = False
    """Whether the event before it in the timeline may really have come later."""

    @property
    def marked_what(self) -> str:
        return marked_unverified(self.what) if self.is_unverified else self.what

    def for_display(self) -> TimedEvent:
        return TimedEvent(
            self.alias,
            self.what,
            self.at,
            self.evidence,
            self.is_unverified,
            self.is_order_uncertain,
        )

    def json_fields(self) -> Json:
        return {
            "alias": self.alias,
            "kind": self.kind,
            "what": self.what,
            "since": iso_time(self.at, "milliseconds"),
            "front_end": self.front_end,
            "evidence": self.evidence,
            "unverified": self.is_unverified,
            "order_uncertain": self.is_order_uncertain,
        }


@dataclass(frozen=True)
class Cause:
    """A fault that explains others, with the events that lead from it."""

    chain: tuple[Event, ...]
    """It leads from the cause to the device asked about, or in a flood to one that suffers from it."""
    description: str
    affected: int
    """The number of other devices whose trouble it explains."""
    next_check: str
    is_standing: bool = False

    @property
    def root(self) -> Event:
        return self.chain[0]

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(event.alias for event in self.chain)

    def json_fields(self) -> Json:
        return {
            "alias": self.root.alias,
            "kind": self.root.kind,
            "what": self.root.what,
            "since": iso_time(self.root.at, "milliseconds"),
            "path": list(self.path),
            "description": self.description,
            "affected": self.affected,
            "standing": self.is_standing,
            "next_check": self.next_check,
            "chain": [event.json_fields() for event in self.chain],
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Diagnosis(Answer):
    """Says why a device, or the whole plant, is in its present state."""

    kind = "Diagnosis"
    report_title = msg("Incident report")

    subject: str | None
    """The device asked about. It is None for the whole plant."""
    verdict: Verdict
    causes: tuple[Cause, ...] = ()
    standing: tuple[Cause, ...] = ()
    """Old faults, set apart from the new ones."""
    overrides: tuple[Event, ...] = ()
    """What was left in manual, forced, masked or blocked, and is no cause."""
    timeline: tuple[Event, ...] = ()
    ruled_out: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    unread: Mapping[str, str] = field(default_factory=dict)
    snapshot: Snapshot | None = None
    """All that the diagnosis saw, so that it can be saved and replayed."""

    def details(self) -> Iterator[Block]:
        if self.causes:
            yield self._causes_section()
        for note in self.notes:
            yield Paragraph(note, "muted")
        if len(self.timeline) > 1:
            yield self._first_out_section()
        yield from self._side_notes()
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "alias": self.subject,
            "verdict": self.verdict,
            "causes": [cause.json_fields() for cause in self.causes],
            "standing": [cause.json_fields() for cause in self.standing],
            "overrides": [event.json_fields() for event in self.overrides],
            "timeline": [event.json_fields() for event in self.timeline],
            "ruled_out": list(self.ruled_out),
            "notes": list(self.notes),
            "unread": [rendered(name, ENGLISH) for name in self.unread],  # They are keys below.
            "unread_reasons": dict(self.unread),
        }

    def _causes_section(self) -> Section:
        further = [cause.root.alias for cause in self.causes[_MAX_TEXT_LINES:]]
        return Section(
            "",
            MappedSequence(self._chain, range(1, len(self.causes) + 1)),
            page_size=4,
            text_limit=_MAX_TEXT_LINES,
            overflow=msg("Further causes: {names}", names=listed(further, _MAX_FURTHER_CAUSES)),
        )

    def _chain(self, number: int) -> Chain:
        cause = self.causes[number - 1]
        heading = with_aside(f"{number}. {cause.root.alias}", cause.description)
        if len(self.causes) > 1:
            facts = [msg("Cause {number}", number=number), cause.description]
        elif len(cause.chain) > 1:
            facts = [msg("The cause, and what followed")]
        else:
            facts = [msg("The cause")]
        if cause.affected and not self.subject:
            heading = msg_plural(
                "{cause}, affecting {count:,} device",
                "{cause}, affecting {count:,} devices",
                cause.affected,
                cause=heading,
            )
            facts.append(
                msg_plural("affects {count:,} device", "affects {count:,} devices", cause.affected)
            )
        if cause.is_standing:
            facts.append(msg_context("cause", "standing"))
        return Chain(
            heading,
            tuple(event.for_display() for event in cause.chain),
            self.origin.taken_at,
            card_heading=joined(" · ", facts),
            next_check=cause.next_check if number > 1 else "",  # The first is the answer's advice.
            text_limit=_MAX_TEXT_LINES,
        )

    def _first_out_section(self) -> Section:
        heading = msg("First out")
        events = MappedSequence(Event.for_display, self.timeline)
        repeats_the_chain = self.subject is not None and len(self.causes) <= 1
        return Section(
            heading,
            (Timeline(events, self.origin.taken_at, _MAX_TEXT_LINES),),
            card_heading=msg("{heading} ({count:,})", heading=heading, count=len(events)),
            is_open=self.subject is None,
            text_limit=0 if repeats_the_chain else None,
        )

    def _side_notes(self) -> Iterator[Section]:
        """Yields what there is to say besides the causes. What could not be read is never folded away."""
        standing = [cause.root for cause in self.standing]
        unread = grouped_by_reason(self.unread) if self.snapshot else []
        has_no_cause = not self.causes
        for heading, lines, is_open in (
            (msg("Already standing"), MappedSequence(self._dated, standing), has_no_cause),
            (
                msg("Overrides left in place"),
                MappedSequence(self._dated, self.overrides),
                has_no_cause,
            ),
            (msg("Ruled out"), MappedSequence(Paragraph, self.ruled_out), has_no_cause),
            (msg("Could not be read"), MappedSequence(Paragraph, unread), True),
        ):
            if lines:
                yield Section(heading, lines, is_open=is_open, text_limit=_MAX_TEXT_LINES)

    def _dated(self, event: Event) -> Paragraph:
        text = labelled(event.alias, lower_first(event.marked_what))
        if event.at:
            time = clock_time(event.at, self.origin.taken_at)
            text = msg("{event}, since {time}", event=text, time=time)
        return Paragraph(text)
