"""Periods and shifts, on this console's clock."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from unicos_assistant.domain.text import msg


class Period(NamedTuple):
    """A span of time that includes its start and excludes its end. None means no limit."""

    start: datetime | None = None
    end: datetime | None = None

    def holds(self, moment: datetime) -> bool:
        return (not self.start or self.start <= moment) and (not self.end or moment < self.end)

    @property
    def description(self) -> str:
        """The period as a translatable phrase, which is empty if it has no limits."""
        start, end = (f"{at.astimezone():%Y-%m-%d %H:%M}" if at else "" for at in self)
        if start and end:
            return msg("from {start} until {end}", start=start, end=end)
        if start:
            return msg("from {start}", start=start)
        return msg("until {end}", end=end) if end else ""

    def __str__(self) -> str:
        return self.description


def local(day: datetime, at: time = time(), days: int = 0) -> datetime:
    """Returns a time of day, some days from `day`. It follows the wall clock across summer time."""
    return datetime.combine(day.astimezone().date() + timedelta(days), at).astimezone()


def shift_at(now: datetime, starts: Sequence[time], back: int = 0) -> Period:
    """Returns the shift that holds `now`, or the one `back` shifts before it."""
    changes = sorted(local(now, start, days) for days in range(-3, 2) for start in set(starts))
    present = sum(change <= now for change in changes) - 1
    return Period(changes[present - back], changes[present - back + 1])


def iso_time(moment: datetime | None, precision: str = "seconds") -> str | None:
    """Writes a time for JSON: in ISO 8601, with the console's zone."""
    return moment.astimezone().isoformat(timespec=precision) if moment else None
