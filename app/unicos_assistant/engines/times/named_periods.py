"""Looks up the periods that have a name: days, parts of days, shifts, weeks, months and dates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time
from functools import cached_property

from unicos_assistant.adapters.tables.dates import MONTH_NAME, DateOrder, parse_time
from unicos_assistant.domain.times import Period, local, shift_at
from unicos_assistant.engines.search.dates import WRITTEN_DATE, date_in

_DAWN, _NOON, _DUSK, _LATE_EVENING = time(7), time(12), time(19), time(22)
_MAX_YEARS_BACK = 15
"""Four digits are a year only this far back. Otherwise "1930" is a time of day."""

_SHIFT = "(?:shift|quart|poste|equipe)"
_WEEKDAYS = (
    "monday|lundi",
    "tuesday|mardi",
    "wednesday|mercredi",
    "thursday|jeudi",
    "friday|vendredi",
    "saturday|samedi",
    "sunday|dimanche",
)
WEEKDAY = "|".join(_WEEKDAYS)
_PART_OF_DAY = re.compile(
    r"(.+?) (?:in the |au |dans l'|dans la )?"
    r"(?:(morning|matin|matinee)|(afternoon|apres midi)|evening|night|soir|soiree)"
)
_WHOLE_DATE = re.compile(WRITTEN_DATE)
_DAY_NUMBER = r"(\d\d?)(?:st|nd|rd|th|er)?"
_DAY_AND_MONTH = re.compile(
    rf"{_DAY_NUMBER} (?:of )?({MONTH_NAME})|({MONTH_NAME}) (?:the )?{_DAY_NUMBER}"
)
_MONTH = re.compile(rf"(?:mois d[e'] ?)?({MONTH_NAME})(?: ((?:19|20)\d\d))?")


class NamedPeriods:
    """The named periods as seen from one moment. A name means its latest occurrence."""

    def __init__(self, now: datetime, shifts: Sequence[time], order: DateOrder | None) -> None:
        self._now, self._shifts, self._order = now, shifts, order

    def find(self, name: str) -> Period | None:
        """Returns the period that the whole of a normalised name gives. It has no article."""
        for pattern, period in self._fixed:
            if pattern.fullmatch(name):
                return period
        return self._part_of_day(name) or self._date(name) or self._month_or_year(name)

    @cached_property
    def _fixed(self) -> list[tuple[re.Pattern[str], Period]]:
        now, weekday = self._now, self._now.weekday()
        month = local(now, days=1 - now.day)
        saturday = -((weekday - 5) % 7)
        # Until dawn, "this afternoon" is the one that has just passed.
        afternoon = 0 if now >= local(now, _DAWN) else -1
        periods = {
            f"(?:last|previous|dernier|derniere) {_SHIFT}|{_SHIFT} (?:precedente?|d'avant)": shift_at(
                now, self._shifts, 1
            ),
            f"(?:this|my|our|current|whole|ce|mon|notre|tout le|tout mon) {_SHIFT}"
            f"|{_SHIFT} (?:actuel|en cours)": shift_at(now, self._shifts),
            "day before yesterday|avant hier": self._days(-2),
            "last night|night shift|nuit (?:derniere|passee)|derniere nuit": self._night(-1),
            "overnight|night|all night(?: long)?|(?:cette |toute la )?nuit": self._night(
                0 if now >= local(now, _LATE_EVENING) else -1
            ),
            "tonight|this evening|ce soir": self._night(0 if now >= local(now, _DUSK) else -1),
            "yesterday|hier": self._days(-1),
            "this morning|ce matin": Period(local(now), local(now, _NOON)),
            "this afternoon|cet(?:te)? (?:apres midi|aprem)": Period(
                local(now, _NOON, afternoon), local(now, _DUSK, afternoon)
            ),
            "today|all day|aujourd.?hui|toute la journee": self._days(0),
            "this week|cette semaine": self._days(-weekday, 7),
            "last week|semaine (?:derniere|passee)": self._days(-weekday - 7, 7),
            "(?:this |ce )?week ?end": self._days(saturday, 2),
            "last week ?end|week ?end dernier": self._days(-weekday - 2, 2),
            "this month|ce mois(?: ci)?": Period(month, None),
            "last month|mois (?:dernier|passe)": Period(
                local(month, days=-local(month, days=-1).day), month
            ),
        }
        for number, names in enumerate(_WEEKDAYS):
            days_back = (weekday - number) % 7 or 7
            periods[f"(?:last )?(?:{names})|(?:{names}) dernier"] = self._days(-days_back)
        return [(re.compile(pattern), period) for pattern, period in periods.items()]

    def _days(self, first: int, count: int = 1) -> Period:
        return Period(local(self._now, days=first), local(self._now, days=first + count))

    def _night(self, day: int) -> Period:
        return Period(local(self._now, _DUSK, day), local(self._now, _DAWN, day + 1))

    def _part_of_day(self, name: str) -> Period | None:
        """Reads "yesterday morning" or "lundi soir". An evening runs on until dawn."""
        match = _PART_OF_DAY.fullmatch(name)
        day = self.find(match[1]) if match else None
        if not match or not day or not day.start or day != whole_day(day.start):
            return None
        if match[2]:
            return Period(day.start, local(day.start, _NOON))
        if match[3]:
            return Period(local(day.start, _NOON), local(day.start, _DUSK))
        return Period(local(day.start, _DUSK), local(day.start, _DAWN, 1))

    def _date(self, name: str) -> Period | None:
        day = None
        if _WHOLE_DATE.fullmatch(name):
            day = date_in(name, self._order)
        elif match := _DAY_AND_MONTH.fullmatch(name):
            day = self._latest(" ".join(part for part in match.groups() if part))
        return whole_day(day) if day else None

    def _month_or_year(self, name: str) -> Period | None:
        if match := _MONTH.fullmatch(name):
            first = parse_time(f"1 {match[1]} {match[2]}") if match[2] else None
            first = first or self._latest(f"1 {match[1]}")
            if first:
                later = local(first, days=31)
                return Period(first, local(later, days=1 - later.day))
        with suppress(ValueError):
            if len(name) == 4 and 0 <= self._now.year - int(name) <= _MAX_YEARS_BACK:
                return Period(parse_time(f"{name}-01-01"), parse_time(f"{int(name) + 1}-01-01"))
        return None

    def _latest(self, day_and_month: str) -> datetime | None:
        # 29 February may be four years back.
        years = range(self._now.year, self._now.year - 5, -1)
        days = (parse_time(f"{day_and_month} {year}") for year in years)
        return next((day for day in days if day and day <= self._now), None)


def whole_day(moment: datetime) -> Period:
    """Returns the calendar day that holds a moment."""
    return Period(local(moment), local(moment, days=1))
