"""Holds a row of the on-call list, and judges whether it applies at a given moment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple, TypeAlias

from unicos_assistant.domain.messages import Contact
from unicos_assistant.domain.times import Period


class Hours(NamedTuple):
    """From `start` until just before `end`, which is on the next day unless it is the later time."""

    start: time = time()
    end: time = time()

    def day_begun(self, clock: datetime) -> date | None:
        """The day on which these hours began, if `clock` lies in them."""
        is_overnight = self.end <= self.start
        if self.start <= clock.time() and (is_overnight or clock.time() < self.end):
            return clock.date()
        if is_overnight and clock.time() < self.end:
            return clock.date() - timedelta(1)
        return None


class Verdict(NamedTuple):
    """Whether a duty may apply at some moment."""

    is_possible: bool
    doubt: str = ""
    """Why the list does not settle it. It is empty if it does."""


Limit: TypeAlias = Callable[[datetime, date], Verdict]
"""Judges a moment, given the day on which the turn of duty began."""


def doubtful(reason: str) -> Limit:
    """Stands for a limit that could not be read, and so may or may not be met."""
    return lambda _now, _day: Verdict(True, reason)


def on_days(test: Callable[[date], bool]) -> Limit:
    return lambda _now, day: Verdict(test(day))


class Turn(NamedTuple):
    """Some hours of the day, on the days that meet every limit."""

    hours: Hours
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, eq=False)
class Duty:
    """One row of the list: a contact, and when they are on call."""

    contact: Contact
    turns: tuple[Turn, ...]
    """It applies during any of them."""
    zone: tzinfo | None = None
    """The zone of its hours and days. None means the console's."""
    rank: int = 1
    """A backup has a higher number, and is called later."""
    notes: tuple[str, ...] = ()
    """Sentences to show whenever this contact is shown."""
    unknown_cells: tuple[str, ...] = ()
    """Its cells in the columns that were not understood."""

    scope: tuple[str, ...] = ()
    """Rows with the same scope take turns at one duty."""
    period: Period = field(default_factory=Period)

    def is_overlapped_by(self, other: "Duty") -> bool:
        """Whether a row that applies at the same moment may be meant to replace this one."""
        return (
            other.scope == self.scope
            and other.period != self.period
            and _length(other.period) <= _length(self.period)
        )

    def verdict(self, now: datetime) -> Verdict:
        """Judges a moment. A turn that certainly applies wins over one that may."""
        best = Verdict(False)
        for turn in self.turns:
            if day := turn.hours.day_begun(now.astimezone(self.zone)):
                verdicts = [limit(now, day) for limit in turn.limits]
                if all(each.is_possible for each in verdicts):
                    best = Verdict(True, next((each.doubt for each in verdicts if each.doubt), ""))
                    if not best.doubt:
                        break
        return best

    def holds(self, now: datetime) -> bool:
        """Whether this contact is certainly on duty."""
        return self.verdict(now) == Verdict(True)


def _length(period: Period) -> timedelta:
    return period.end - period.start if period.start and period.end else timedelta.max
