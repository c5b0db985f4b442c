"""The answer to "why?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.plant import Snapshot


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
        return f"{self.what} (unverified)" if self.is_unverified else self.what


@dataclass(frozen=True)
class Cause:
    chain: tuple[Event, ...]
    """From the cause to the device asked about, or in a flood to one that suffers from it."""
    description: str
    affected: int
    """Other devices whose trouble it explains."""
    next_check: str
    is_standing: bool = False

    @property
    def root(self) -> Event:
        return self.chain[0]

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(event.alias for event in self.chain)


@dataclass(frozen=True, kw_only=True, eq=False)
class Diagnosis(Answer):
    kind = "Diagnosis"

    subject: str | None
    """The device asked about; None for the whole plant."""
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
