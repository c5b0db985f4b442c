"""Turns the dates, weeks, days and hours of a row into its turns of duty.

A cell that cannot be read never widens a duty in silence: it becomes a doubt.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from unicos_assistant.adapters.tables.dates import DateOrder, order_shown_by, parse_time
from unicos_assistant.adapters.tables.remarks import quoted
from unicos_assistant.adapters.tables.table import Column, Table
from unicos_assistant.adapters.tables.zones import without_zone, zone_in
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.services.messages.roster import cells
from unicos_assistant.services.messages.roster.blanks import DATE_FIELDS, Record
from unicos_assistant.services.messages.roster.duties import (
    Hours,
    Limit,
    Turn,
    Verdict,
    doubtful,
    on_days,
)

_ALL_DAY = Hours()
_SINCE_YESTERDAY = Hours(time(12), time(12))
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


class _Bound(NamedTuple):
    """One end of a period. A date without a time includes the whole turn that begins on that day."""

    at: datetime
    has_time: bool

    def is_reached(self, now: datetime, day: date) -> bool:
        return self.at <= now if self.has_time else self.at.date() <= day

    def is_passed(self, now: datetime, day: date) -> bool:
        return self.at <= now if self.has_time else self.at.date() < day


class Schedules:
    """Works out when each row of one table applies.

    `name_place` turns a fault of a record into a sentence that names the file and the row.
    """

    def __init__(
        self,
        table: Table,
        records: list[Record],
        order: DateOrder | None,
        name_place: Callable[[Record, str], str],
    ) -> None:
        self._table, self._name_place = table, name_place
        self.faults: list[str] = []
        """Sentences on the cells that could not be read."""
        self._order: DateOrder = "day_first"
        self._order_fault = ""
        self._start_texts = {record["from"] for record in records}
        texts = [each for record in records for each in _date_texts(record)]
        try:
            self._order = order_shown_by(
                [*texts, *(column.heading for column in table.unused_columns)],
                order,
                table.headings(*DATE_FIELDS),
            )
        except BadInputError as error:
            self._order_fault = str(error)
        self.day_columns = {
            column: limit for column in table.columns if (limit := self._heading_limit(column))
        }
        """Columns headed by a weekday, a date or a week, whose cells mark who is on duty then."""
        self._starts: dict[tuple[str, ...], list[_Bound]] = defaultdict(list)
        self._ends: dict[tuple[str, ...], list[_Bound]] = defaultdict(list)
        for record in records:
            with suppress(BadInputError):
                for bounds, bound in zip(
                    (self._starts, self._ends), self._period(record), strict=True
                ):
                    if bound:
                        bounds[scope_of(record)].append(bound)
        for each in (*self._starts.values(), *self._ends.values()):
            each[:] = sorted(set(each))
        self._weeks_recur = _weeks_recur(records)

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

    def turns(self, record: Record) -> tuple[Turn, ...]:
        """Returns the turns of duty of a record, each with all the limits on it."""
        limits = [doubtful(self._name_place(record, each)) for each in record.doubts]
        for read in (self._week_limits, self._weekday_limits, self._active_limits):
            limits += self._limits_or_fault(record, partial(read, record))
        turns = self._dated_turns(record)
        if self.day_columns:
            turns = list(self._marked_turns(record, turns))
        return tuple(Turn(each.hours, (*limits, *each.limits)) for each in turns)

    def period(self, record: Record) -> Period:
        """Returns a record's first and last date, if it has both and they can be read."""
        with suppress(BadInputError):
            start, end = self._period(record)
            if start and end:
                return Period(start.at, end.at)
        return Period()

    def _limits_or_fault(self, record: Record, read: Callable[[], Iterator[Limit]]) -> list[Limit]:
        try:
            return list(read())
        except BadInputError as error:
            return [self._fault(record, error)]

    def _fault(self, record: Record, error: Exception) -> Limit:
        self.faults.append(self._name_place(record, str(error)))
        return doubtful(self.faults[-1])

    def _doubt(self, record: Record, reason: str) -> Limit:
        return doubtful(self._name_place(record, reason))

    def _dated_turns(self, record: Record) -> list[Turn]:
        dates = tuple(self._limits_or_fault(record, partial(self._date_limits, record)))
        try:
            self.zone(record)
            hours = _hours(record)
        except BadInputError as error:
            # It may be a night that began yesterday.
            limits = (self._fault(record, error), *dates)
            return [Turn(_ALL_DAY, limits), Turn(_SINCE_YESTERDAY, limits)]
        if record["start time"]:
            with suppress(BadInputError):
                start, end = self._period(record)
                if start and end and start.at.date() < end.at.date():
                    return self._handover_turns(record, hours[0], start.at, end.at, dates)
        return [Turn(each, dates) for each in hours]

    def _handover_turns(
        self,
        record: Record,
        hours: Hours,
        first: datetime,
        last: datetime,
        dates: tuple[Limit, ...],
    ) -> list[Turn]:
        """Gives both readings of two times beside two dates: daily hours, or the times of those two dates."""
        start, end = (
            _in_zone(datetime.combine(day.date(), at), self.zone(record))
            for day, at in ((first, hours.start), (last, hours.end))
        )

        def unbroken(now: datetime, _day: date) -> Verdict:
            return Verdict(start <= now < end)

        if hours.start == hours.end or end - start <= timedelta(1):
            return [Turn(_ALL_DAY, (unbroken,))]
        doubt = self._doubt(
            record,
            msg(
                "the start and end times may hold for each day, or for the first and the last day"
                " only; put daily hours in one column, as 08:00-17:00, or each time in the cell "
                "of its date"
            ),
        )
        return [
            Turn(hours, (*dates, unbroken)),
            Turn(hours, (doubt, *dates)),
            Turn(_ALL_DAY, (doubt, unbroken)),
        ]

    def _marked_turns(self, record: Record, turns: list[Turn]) -> Iterator[Turn]:
        marks = {column: record.row.at(column.index) for column in self.day_columns}
        if not any(marks.values()):
            if cells.is_any(record["subsystem"]):
                yield from turns
            return
        for column, text in marks.items():
            if not text or cells.yes_or_no(text) is False:
                continue
            limits, hours = (self.day_columns[column],), None
            try:
                hours = None if cells.yes_or_no(text) or cells.is_any(text) else cells.hours(text)
            except BadInputError as error:
                fault = BadInputError(
                    msg(
                        "under {column}, {reason}, or x for all day",
                        column=column.label,
                        reason=error,
                    )
                )
                both = (self._fault(record, fault), *limits)
                for turn in turns:
                    yield from (
                        Turn(each, both + turn.limits) for each in (_ALL_DAY, _SINCE_YESTERDAY)
                    )
                continue
            for turn in turns:
                yield from (Turn(each, limits + turn.limits) for each in hours or [turn.hours])

    def _heading_limit(self, column: Column) -> Limit | None:
        if column.match or not column.heading:
            return None
        with suppress(BadInputError):
            days = cells.weekdays(column.heading)
            return on_days(lambda day: day.weekday() in days)
        with suppress(BadInputError):
            if re.search("[A-Za-z]", column.heading):
                return _in_weeks(cells.weeks(column.heading))
        if not self._order_fault and (
            at := parse_time(column.heading, self._order, needs_day=True)
        ):
            return on_days(lambda day: day == at.date())
        return None

    def _period(self, record: Record) -> tuple[_Bound | None, _Bound | None]:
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

    def _bound(self, record: Record, text: str) -> _Bound | None:
        if not text or text == "-" or cells.is_any(text):
            return None
        at = parse_time(text, self._order, self.zone(record), needs_day=True)
        if at is None:
            raise BadInputError(msg("{text} is not a date", text=text))
        if self._order_fault and not re.search(r"(?i)^\d{4}|[a-z]{3}\.? \d{4}", text):
            raise BadInputError(self._order_fault)
        # Programs write whole days as from 00:00 until 23:59, so those are not taken for times.
        if at.time() == time() or at.time() >= time(23, 59):
            return _Bound(at.replace(hour=0, minute=0, second=0, microsecond=0), has_time=False)
        return _Bound(at, has_time=True)

    def _date_limits(self, record: Record) -> Iterator[Limit]:
        start, end = self._period(record)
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

    def _until_successor(self, record: Record, start: _Bound) -> Limit:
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

    def _shared_day_limits(self, record: Record, start: _Bound, end: _Bound) -> Iterator[Limit]:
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

    def _week_limits(self, record: Record) -> Iterator[Limit]:
        if record["year"] and not _YEAR.fullmatch(record["year"]):
            raise BadInputError(msg("{text} is not a year", text=record["year"]))
        year = int(record["year"]) if record["year"] else None
        # Dates say more than the number of their week or year does.
        if any(_date_texts(record)):
            return
        if not record["week"] or cells.is_any(record["week"]):
            yield on_days(lambda day: year in (None, day.year))
            return
        weeks = cells.weeks(record["week"])
        yield _in_weeks(weeks._replace(year=weeks.year or year))
        if not (weeks.year or year):
            titles = " ".join([self._table.sheet.name, *self._table.titles])
            named = {int(each) for each in _YEAR.findall(titles)}
            doubt = self._name_place(
                record, msg("the year of its week is unclear; write it as 2026-W53")
            )

            def in_named_year(_now: datetime, day: date) -> Verdict:
                is_other_year = named and not named & {day.year, day.isocalendar().year}
                return Verdict(True, doubt if is_other_year or self._weeks_recur else "")

            yield in_named_year

    def _weekday_limits(self, record: Record) -> Iterator[Limit]:
        if record["days"] and not cells.is_any(record["days"]):
            days, (first, last) = cells.weekdays(record["days"]), self.period(record)
            if first and first == last and len(days) == 1 and first.weekday() not in days:
                raise BadInputError(
                    msg("{date:%Y-%m-%d} is not a {weekday}", date=first, weekday=record["days"])
                )
            yield on_days(lambda day: day.weekday() in days)

    def _active_limits(self, record: Record) -> Iterator[Limit]:
        for column in self._table.columns_of("active"):
            if cells.yes_or_no(record["active"]) is not None:
                yield on_days(lambda _: bool(cells.yes_or_no(record["active"])))
            elif any(row.at(column.index) for row in self._table.rows):
                text = msg(
                    "{cell} under {column} is neither yes nor no",
                    cell=quoted(record["active"]),
                    column=column.label,
                )
                yield self._doubt(record, text)


def _date_texts(record: Record) -> Iterator[str]:
    for name in DATE_FIELDS:
        if name != "week" and record[name]:
            yield from cells.date_range(record[name]) or [record[name]]


def scope_of(record: Record) -> tuple[str, ...]:
    """Returns what a record is on duty for. Rows with the same scope take turns at one duty."""
    return tuple(
        record[name].lower() for name in ("subsystem", "days", "hours", "start time", "rank")
    )


def _hours(record: Record) -> list[Hours]:
    start, end = record["start time"], record["end time"]
    if start and end:
        return cells.hours(f"{start}-{end}")
    if start or end:
        raise BadInputError(msg("it needs both a start time and an end time"))
    if not record["hours"] or cells.is_any(record["hours"]):
        return [_ALL_DAY]
    text = record["hours"]
    return cells.hours(without_zone(text).strip() if text[-1].isalpha() else text)


def _in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


def _in_weeks(weeks: cells.Weeks) -> Limit:
    return on_days(
        lambda day: (
            day.isocalendar().week in weeks.numbers and weeks.year in (None, day.isocalendar().year)
        )
    )


def _weeks_recur(records: list[Record]) -> bool:
    """Whether one duty's list of week numbers goes round the year and meets itself."""
    by_scope: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for record in records:
        if record["week"] and record["week"] not in by_scope[scope_of(record)][-1:]:
            by_scope[scope_of(record)].append(record["week"])
    return any(len(set(each)) < len(each) for each in by_scope.values())
