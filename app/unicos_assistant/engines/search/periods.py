"""Finds the time that a question is about: "yesterday", "last shift", "cette nuit"."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from functools import partial

from unicos_assistant.adapters.tables.dates import DateOrder, parse_time
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.times import Period, local, shift_at
from unicos_assistant.engines.search.dates import WRITTEN_DATE, date_in
from unicos_assistant.engines.search.words import folded, folded_by_letter

_UNITS = {
    "s|sec|seconds?|secondes?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?|heures?": 3600,
    "d|j|days?|jours?": 86_400,
    "w|weeks?|semaines?": 604_800,
    "months?|mois": 2_592_000,
}
_UNIT = "|".join(_UNITS)
_AMOUNT = r"\d{1,9}(?:[.,]\d+)?"
_LONGEST = timedelta(days=18_000)
_DUSK, _DAWN, _NOON = time(19), time(7), time(12)
_SHIFT = "(?:shift|quart|poste|equipe)"
_WEEKDAYS = (
    "monday|lundi tuesday|mardi wednesday|mercredi thursday|jeudi friday|vendredi saturday|samedi "
    "sunday|dimanche"
)


def parse_duration(text: str) -> timedelta | None:
    """`8h`, `90 min`, `1h30m`, `2 jours`."""
    plain = re.sub(r"h(\d\d)$", r"h\1m", folded(text).strip())
    if not re.fullmatch(rf"(?:{_AMOUNT} *(?:{_UNIT}) *)+", plain):
        return None
    seconds = sum(
        float(amount.replace(",", ".")) * length
        for amount, unit in re.findall(rf"({_AMOUNT}) *([a-z]+)", plain)
        for spellings, length in _UNITS.items()
        if re.fullmatch(spellings, unit)
    )
    return timedelta(seconds=min(seconds, _LONGEST.total_seconds()))


class Calendar:
    def __init__(self, now: datetime, shifts: Sequence[time], order: DateOrder | None) -> None:
        self.now, self._shifts, self._order = now, shifts, order

    def period_in(self, question: str) -> tuple[Period | None, str]:
        """The period, and the question without the words that gave it."""
        plain = folded_by_letter(question).replace("\u2019", "'")
        for pattern, period_of in self._rules():
            match = re.search(rf"\b(since |depuis )?(?:the |la |le |les )?\b({pattern})\b", plain)
            if match and (period := period_of(match[2])):
                rest = f"{question[: match.start()]} {question[match.end() :]}"
                return Period(period.start, None) if match[1] else period, rest
        return None, question

    def between(self, since: str, until: str) -> Period:
        """For a pair of options. An empty one is no limit."""
        return Period(
            self.period_named(since).start if since else None,
            self.period_named(until).end if until else None,
        )

    def period_named(self, text: str) -> Period:
        """For an option: a time, a date, a length of time before now, or words such as `yesterday`."""
        if length := parse_duration(text):
            return Period(self.now - length, self.now - length)
        period, rest = self.period_in(text)
        if period and not rest.strip():
            return period
        if moment := parse_time(text, self._order or "day_first"):
            return Period(moment, moment)
        raise BadInputError(f"{text}: not a time; write it as 2026-03-03, 8h or yesterday")

    def _rules(self) -> list[tuple[str, Callable[[str], Period | None]]]:
        now, weekday = self.now, self.now.astimezone().weekday()
        month = local(now, days=1 - now.astimezone().day)
        last_month = local(month, days=-local(month, days=-1).day)
        fixed = {
            f"(?:last|previous|dernier|derniere) {_SHIFT}|{_SHIFT} precedente?": shift_at(
                now, self._shifts, 1
            ),
            f"(?:this|my|current|ce|mon) {_SHIFT}": shift_at(now, self._shifts),
            "day before yesterday|avant.hier": self._days(-2),
            "last night|overnight|night shift|cette nuit|nuit derniere|hier soir": self._night(-1),
            "tonight|ce soir": self._night(0 if now >= local(now, _DUSK) else -1),
            "yesterday|hier": self._days(-1),
            "this morning|ce matin": Period(local(now), local(now, _NOON)),
            "this afternoon|cet apres.midi": Period(local(now, _NOON), local(now, _DUSK)),
            "today|aujourd.hui": self._days(0),
            "this week|cette semaine": self._days(-weekday, 7),
            "last week|semaine (?:derniere|passee)": self._days(-weekday - 7, 7),
            "this month|ce mois(?:.ci)?": Period(month, None),
            "last month|mois (?:dernier|passe)": Period(last_month, month),
            "(?:last|past) hour|derniere heure": Period(now - timedelta(hours=1), None),
        }
        for number, names in enumerate(_WEEKDAYS.split()):
            fixed[f"(?:last|on) (?:{names})|(?:{names}) dernier"] = self._days(
                -((weekday - number) % 7 or 7)
            )
        return [
            (
                rf"(?:last|past) {_AMOUNT} ?(?:{_UNIT})|{_AMOUNT} derni\w+ (?:{_UNIT})"
                rf"|derni\w+ {_AMOUNT} ?(?:{_UNIT})|(?<=depuis ){_AMOUNT} ?(?:{_UNIT})",
                self._recent,
            ),
            (r"\d{1,4} days? ago|il y a \d{1,4} jours?", self._days_ago),
            (WRITTEN_DATE, self._date),
            *((pattern, partial(_always, period)) for pattern, period in fixed.items()),
        ]

    def _days(self, first: int, count: int = 1) -> Period:
        return Period(local(self.now, days=first), local(self.now, days=first + count))

    def _night(self, day: int) -> Period:
        return Period(local(self.now, _DUSK, day), local(self.now, _DAWN, day + 1))

    def _recent(self, text: str) -> Period | None:
        length = parse_duration(re.sub(r"last|past|derni\w+", "", text))
        return Period(self.now - length, None) if length else None

    def _days_ago(self, text: str) -> Period:
        return self._days(-int(re.sub(r"\D", "", text)))

    def _date(self, text: str) -> Period | None:
        day = date_in(text, self._order)
        return Period(local(day), local(day, days=1)) if day else None


def _always(period: Period, _words: str) -> Period:
    return period
