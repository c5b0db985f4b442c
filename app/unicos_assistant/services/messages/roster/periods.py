"""Reads the first and last dates of the rows of an on-call list, and the limits that they set."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from typing import NamedTuple

from unicos_assistant.adapters.tables.dates import DateOrder, order_shown_by, parse_time
from unicos_assistant.adapters.tables.table import Table
from unicos_assistant.adapters.tables.zones import zone_in
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.services.messages.roster import cells
from unicos_assistant.services.messages.roster.blanks import DATE_FIELDS, Record
from unicos_assistant.services.messages.roster.duties import (
    Limit,
    Verdict,
    on_days,
)


class Bound(NamedTuple):
    """One end of a period. A date without a time includes the whole turn that begins on that day."""

    at: datetime
    has_time: bool

    def is_reached(self, now: datetime, day: date) -> bool:
        return self.at <= now if self.has_time else self.at.date() <= day

    def is_passed(self, now: datetime, day: date) -> bool:
        return self.at <= now if self.has_time else self.at.date() < day


class Periods:
    """The dates of one table's rows. They are read together, since a row may last until the next starts."""

    def __init__(
        self,
        table: Table,
        records: list[Record],
        order: DateOrder | None,
        name_place: Callable[[Record, str], str],
    ) -> None:
        self._table, self._name_place = table, name_place
        self._order: DateOrder = "day_first"
        self._order_fault = ""
        self._start_texts = {record["from"] for record in records}
        texts = [each for record in records for each in date_texts(record)]
        try:
            self._order = order_shown_by(
                [*texts, *(column.heading for column in table.unused_columns)],
                order,
                table.headings(*DATE_FIELDS),
            )
        except BadInputError as error:
            self._order_fault = str(error)
        self._starts: dict[tuple[str, ...], list[Bound]] = defaultdict(list)
        self._ends: dict[tuple[str, ...], list[Bound]] = defaultdict(list)
        for record in records:
            with suppress(BadInputError):
                for bounds, bound in zip(
                    (self._starts, self._ends), self.bounds(record), strict=True
                ):
                    if bound:
                        bounds[scope_of(record)].append(bound)
        for each in (*self._starts.values(), *self._ends.values()):
            each[:] = sorted(set(each))

    def date_in_heading(self, heading: str) -> datetime | None:
        """Returns the date that heads a column, unless there is none or its order is in doubt."""
        return None if self._order_fault else parse_time(heading, self._order, needs_day=True)

    def zone(self, record: Record) -> tzinfo | None:
        """Returns the zone of a record's times, from its cells or else the table's headings."""
        if record["zone"] and record["zone"].lower() != "local":
            if not (zone := zone_in(record["zone"])):
                raise BadInputError(
                    msg("{text}: write a time zone as UTC or Europe/Zurich", text=record["zone"])
                )
            return zone
        named = zone_in(record["hours"]) if record["hours"][-1:].isalpha() else None
        return named or self._table.zone("hours", "start time", "end time", *DATE_FIELDS)

    def period(self, record: Record) -> Period:
        """Returns a record's first and last date, if it has both and they can be read."""
        with suppress(BadInputError):
            start, end = self.bounds(record)
            if start and end:
                return Period(start.at, end.at)
        return Period()

    def bounds(self, record: Record) -> tuple[Bound | None, Bound | None]:
        """Returns a record's start and end, either of which may be open. It raises for a bad date."""
        if record["from"] or record["until"]:
            start, end = (self._bound(record, record[name]) for name in ("from", "until"))
            is_midnight = (
                end
                and end.at.time() == time()
                and re.search(r"\b0?0[:h]00(?::00)?$", record["until"])
            )
            # An end at 00:00 may be that moment or a bare date. A row that starts then shows which.
            if end and is_midnight and not end.has_time and record["until"] in self._start_texts:
                end = end._replace(at=end.at - timedelta(1))
            return start, end
        text = record["date"] or record["week start"] or record["week end"]
        if not text or cells.is_any(text):
            return None, None
        if not (ends := cells.date_range(text)):
            raise BadInputError(msg("{text} is not a date", text=text))
        start, end = (self._bound(record, each) for each in ends)
        if not (start and end) or ends[0] != ends[1]:
            return start, end
        if record["date"]:
            # A date with a time says when a turn starts, and not when it ends.
            return start, None if start.has_time else end
        week = timedelta(7 if start.has_time else 6)
        if record["week start"]:
            return start, end._replace(at=end.at + week)
        return start._replace(at=start.at - week), end

    def _bound(self, record: Record, text: str) -> Bound | None:
        if not text or text == "-" or cells.is_any(text):
            return None
        at = parse_time(text, self._order, self.zone(record), needs_day=True)
        if at is None:
            raise BadInputError(msg("{text} is not a date", text=text))
        if self._order_fault and not re.search(r"(?i)^\d{4}|[a-z]{3}\.? \d{4}", text):
            raise BadInputError(self._order_fault)
        # Programs write whole days as from 00:00 until 23:59, so those are not taken for times.
        if at.time() == time() or at.time() >= time(23, 59):
            return Bound(at.replace(hour=0, minute=0, second=0, microsecond=0), has_time=False)
        return Bound(at, has_time=True)

    def limits(self, record: Record) -> Iterator[Limit]:
        """Yields the limits that a record's dates put on its duty."""
        start, end = self.bounds(record)
        if start and end and end.at < start.at:
            raise BadInputError(msg("the period ends before it starts"))
        if start:
            yield lambda now, day: Verdict(start.is_reached(now, day))
        if end:
            yield lambda now, day: Verdict(not end.is_passed(now, day))
        if start and not end:
            yield self._until_successor(record, start)
        elif end and not start:
            ends = self._ends[scope_of(record)]
            if (position := bisect_left(ends, end)) and not self._table.columns_of("from"):
                yield lambda now, day: Verdict(ends[position - 1].is_passed(now, day))
        elif start and end and start != end:
            yield from self._shared_day_limits(record, start, end)

    def _until_successor(self, record: Record, start: Bound) -> Limit:
        """Limits a row that has no end: it lasts until the next one for the same duty starts."""
        starts = self._starts[scope_of(record)]
        position = bisect_right(starts, start)
        has_end_column = bool(self._table.columns_of("until"))
        if position < len(starts):
            later = self._name_place(
                record, msg("it has no last day, and another row starts later")
            )
            after = Verdict(True, later) if has_end_column else Verdict(False)
            return lambda now, day: (
                after if starts[position].is_reached(now, day) else Verdict(True)
            )
        if has_end_column or len(starts) < 2:
            return on_days(lambda _: True)
        longest = max(second.at - first.at for first, second in pairwise(starts))
        if not start.has_time:
            longest = timedelta(
                round(longest / timedelta(1))
            )  # A change of the clocks is no matter.
        expected = start._replace(at=start.at + longest)
        doubt = self._name_place(
            record, msg("it is the last row and has no end, so the list may have run out")
        )
        return lambda now, day: Verdict(True, doubt if expected.is_reached(now, day) else "")

    def _shared_day_limits(self, record: Record, start: Bound, end: Bound) -> Iterator[Limit]:
        """Adds a doubt where one row ends on the day that the next starts, at an unknown hour."""
        shared = {
            bound.at.date()
            for bound, others in ((start, self._ends), (end, self._starts))
            if not bound.has_time and bound in others[scope_of(record)]
        }
        if shared:
            doubt = self._name_place(
                record,
                msg(
                    "one period ends on the day that the next starts; give the time of the handover"
                ),
            )
            yield lambda _now, day: Verdict(True, doubt if day in shared else "")


def date_texts(record: Record) -> Iterator[str]:
    """Yields each date of a record as it is written, with a range split into its ends."""
    for name in DATE_FIELDS:
        if name != "week" and record[name]:
            yield from cells.date_range(record[name]) or [record[name]]


def scope_of(record: Record) -> tuple[str, ...]:
    """Returns what a record is on duty for. Rows with the same scope take turns at one duty."""
    return tuple(
        record[name].lower() for name in ("subsystem", "days", "hours", "start time", "rank")
    )
