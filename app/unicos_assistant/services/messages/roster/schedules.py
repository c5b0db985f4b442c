"""Turns the dates, weeks, days and hours of a row into its turns of duty.

A cell that cannot be read never widens a duty in silence: it becomes a doubt.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from functools import partial

from unicos_assistant.adapters.tables.dates import DateOrder
from unicos_assistant.adapters.tables.remarks import quoted
from unicos_assistant.adapters.tables.table import Column, Table
from unicos_assistant.adapters.tables.zones import without_zone
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.services.messages.roster import cells
from unicos_assistant.services.messages.roster.blanks import Record
from unicos_assistant.services.messages.roster.duties import (
    Hours,
    Limit,
    Turn,
    Verdict,
    doubtful,
    on_days,
)
from unicos_assistant.services.messages.roster.periods import Periods, date_texts, scope_of

_ALL_DAY = Hours()
_SINCE_YESTERDAY = Hours(time(12), time(12))
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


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
        self.periods = Periods(table, records, order, name_place)
        self.day_columns = {
            column: limit for column in table.columns if (limit := self._heading_limit(column))
        }
        """Columns headed by a weekday, a date or a week, whose cells mark who is on duty then."""
        self._weeks_recur = _weeks_recur(records)

    def turns(self, record: Record) -> tuple[Turn, ...]:
        """Returns the turns of duty of a record, each with all the limits on it."""
        limits = [doubtful(self._name_place(record, each)) for each in record.doubts]
        for read in (self._week_limits, self._weekday_limits, self._active_limits):
            limits += self._limits_or_fault(record, partial(read, record))
        turns = self._dated_turns(record)
        if self.day_columns:
            turns = list(self._marked_turns(record, turns))
        return tuple(Turn(each.hours, (*limits, *each.limits)) for each in turns)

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
        dates = tuple(self._limits_or_fault(record, partial(self.periods.limits, record)))
        try:
            self.periods.zone(record)
            hours = _hours(record)
        except BadInputError as error:
            # It may be a night that began yesterday.
            limits = (self._fault(record, error), *dates)
            return [Turn(_ALL_DAY, limits), Turn(_SINCE_YESTERDAY, limits)]
        if record["start time"]:
            with suppress(BadInputError):
                start, end = self.periods.bounds(record)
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
            _in_zone(datetime.combine(day.date(), at), self.periods.zone(record))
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
        if at := self.periods.date_in_heading(column.heading):
            return on_days(lambda day: day == at.date())
        return None

    def _week_limits(self, record: Record) -> Iterator[Limit]:
        if record["year"] and not _YEAR.fullmatch(record["year"]):
            raise BadInputError(msg("{text} is not a year", text=record["year"]))
        year = int(record["year"]) if record["year"] else None
        # Dates say more than the number of their week or year does.
        if any(date_texts(record)):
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
            days, (first, last) = cells.weekdays(record["days"]), self.periods.period(record)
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
