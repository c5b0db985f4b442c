"""Reads a whole time expression with its preposition, such as "hier entre 2h et 4h"."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import cache

from unicos_assistant.adapters.tables.dates import MONTH_NAME, DateOrder, parse_time
from unicos_assistant.domain.times import Period, local, shift_at
from unicos_assistant.engines.search.dates import WRITTEN_DATE
from unicos_assistant.engines.search.words import folded
from unicos_assistant.engines.times.clock_times import ClockTime, parse_clock_time
from unicos_assistant.engines.times.durations import UNIT, parse_duration
from unicos_assistant.engines.times.named_periods import WEEKDAY, NamedPeriods

_DURING = (
    r"(?:(?:in|on|over|during|for|within|throughout|earlier|so far|sur|dans|pendant|durant|en"
    r"|au cours d[eu]s?|lors d[eu]s?|au) )?"
)
_ARTICLE = r"(?:the |les? |la |l')?"
_NAMED = re.compile(rf"{_DURING}{_ARTICLE}(.+?)(?: so far)?")
_SHIFT = "(?:shift|quart|poste)"
_THE_SHIFT = re.compile(rf"(?:during|in|pendant|durant) (?:the|le) {_SHIFT}")
_SHIFT_START = re.compile(
    rf"(?:at |a |au |en )?{_ARTICLE}(?:(?:start|beginning) of (?:the |this |my )?shift"
    rf"|shift (?:start|change)|(?:last )?handover|(?:debut|prise) d[eu] (?:ce |mon )?{_SHIFT}|releve)"
)
_RECENT = re.compile(
    rf"{_DURING}(?:(?:the |these |this )?(?:last|past) (?P<english>.+)"
    r"|(?:les |ces |la |le |cette )?(?P<amount>.+ )??dernier(?:es?|s)? (?P<french>.+))"
)
_LENGTH = re.compile(r"(?:(?:over|for|sur|pendant|since|depuis) )?(.+)")
_AGO = re.compile(r"(?:about |around )?(.+) ago|(?:il )?y ?'?a (?:environ )?(.+)")
_LIMIT = re.compile(
    r"(?:(?P<since>since|from|depuis|a partir d[eu]|des)|(?P<after>after|apres)"
    r"|(?P<before>before|avant)|(?P<until>until|till|up to|jusqu'au?)) (?P<rest>.+)"
)
_AT = re.compile(
    r"(?:(?P<before>(?:just|right) before|juste avant) |(?P<after>(?:just|right) after|juste apres) "
    r"|(?:at |a )?(?:about |around |vers |environ )?)(?P<rest>.+)"
)
_RANGE = re.compile(r"(?:between|entre|from|d[eu]|depuis) (.+)")
_RANGE_SEPARATOR = re.compile(r" (?:and|et|to|until|till|au?|jusqu'au?) | ?[-\u2013] ?")
_TIMESTAMP = re.compile(
    rf"(?:at |a )?((?:{WRITTEN_DATE})[ t]\d\d?:\d\d[\d:.]* ?[a-z]{{0,4}}[\d:+-]*)"
)
_NOW = re.compile(r"(?:right )?now|maintenant|present")
_MAX_DAY = timedelta(hours=25)
"""The longest period that a time of day can be placed in: the day on which summer time ends."""
_JUST = timedelta(seconds=1)


def normalised(text: str) -> str:
    """Returns text in lower case, without accents, commas, or hyphens between words."""
    plain = folded(text).replace("\u2019", "'")
    plain = re.sub(r"(?<=[a-z])-(?=[a-z])|,(?!\d)", " ", plain)
    return " ".join(plain.split()).strip(" ?!.")


class TimeGrammar:
    """Reads normalised expressions as seen from one moment. A moment ends where it starts."""

    def __init__(self, now: datetime, shifts: Sequence[time], order: DateOrder | None) -> None:
        self._now, self._shifts = now.astimezone(), shifts
        self._order: DateOrder = order or "day_first"
        # Reading tries many ways to split a text, and so meets each name many times.
        self._find_name = cache(NamedPeriods(self._now, shifts, order).find)

    def read(self, text: str) -> Period | None:
        """Returns None unless every word is accounted for."""
        return (
            self._recent(text)
            or self._named(text)
            or self._moment(text)
            or self._length(text)
            or self._with_clock_time(text)
            or self._range(text)
            or self._open_ended(text)
        )

    def _recent(self, text: str) -> Period | None:
        """Reads "the last 2 hours". "The last week" is seven days, but "last week" has a name."""
        match = _RECENT.fullmatch(text)
        if not match or re.fullmatch(rf"{_DURING}last (?:week|month)", text):
            return None
        words = match["english"] or f"{match['amount'] or ''}{match['french']}"
        # "The last hours" does not say how many.
        is_one_unit = re.fullmatch(UNIT, words) and (words == "mois" or not words.endswith("s"))
        length = parse_duration(f"1 {words}" if is_one_unit else words)
        if not length or (is_one_unit and "derniers" in text):
            return None
        return Period(self._now - length, None)

    def _named(self, text: str) -> Period | None:
        if _THE_SHIFT.fullmatch(text):
            return shift_at(self._now, self._shifts)
        match = _NAMED.fullmatch(text)
        return self._find_name(match[1]) if match else None

    def _moment(self, text: str) -> Period | None:
        """Reads the moments that need no day to be found for them."""
        moment = None
        if _NOW.fullmatch(text):
            moment = self._now
        elif _SHIFT_START.fullmatch(text):
            moment = shift_at(self._now, self._shifts).start
        elif ago := _AGO.fullmatch(text):
            length = parse_duration(ago[1] or ago[2])
            moment = self._now - length if length else None
        elif timestamp := _TIMESTAMP.fullmatch(text):
            moment = parse_time(timestamp[1].upper(), self._order)
        return Period(moment, moment) if moment else None

    def _length(self, text: str) -> Period | None:
        """Reads "8h" and "depuis 2 heures" as lengths, and leaves "3h45" and "02h" to the clock."""
        match = _LENGTH.fullmatch(text)
        if not match:
            return None
        may_be_clock_time = not text.startswith(("over ", "for ", "sur ", "pendant "))
        if may_be_clock_time and re.fullmatch(r"\d+ ?h ?\d\d|0\d+ ?h\w*", match[1]):
            return None
        # In French, "a 2 heures" is a time of day.
        length = None if re.match(r"a \d", text) else parse_duration(match[1])
        return Period(self._now - length, None) if length else None

    def _with_clock_time(self, text: str) -> Period | None:
        """Reads times of day, with the name of a day before or after them if there is one."""
        if period := self._clock_phrase(text, None):
            return period
        for left, right in _splits(text, re.compile(" ")):
            for name, phrase in ((left, right), (right, left)):
                day = self._named(name)
                is_day = day and day.start and day.end and day.end - day.start <= _MAX_DAY
                if is_day and (period := self._clock_phrase(phrase, day)):
                    return period
        return None

    def _clock_phrase(self, text: str, day: Period | None) -> Period | None:
        if both := _RANGE.fullmatch(text):
            for left, right in _splits(both[1], _RANGE_SEPARATOR):
                first, last = parse_clock_time(left), parse_clock_time(right)
                if first and last:
                    return self._between(_with_half_of_day(first, last), last, day)
        limit = _LIMIT.fullmatch(text)
        match = limit or _AT.fullmatch(text)
        # "Since 2025" names a year.
        if not match or (limit and self._find_name(limit["rest"])):
            return None
        clock = parse_clock_time(match["rest"])
        moment = self._place(clock, day) if clock else None
        if not moment:
            return None
        if limit:
            return _limited(limit, Period(moment, moment), day or Period())
        if match["before"]:
            moment -= _JUST
        elif match["after"]:
            moment += _JUST
        return Period(moment, moment)

    def _between(self, first: ClockTime, last: ClockTime, day: Period | None) -> Period | None:
        start = self._place(first, day)
        if not start:
            return None
        end_in_day = last.within(Period(start + _JUST, day.end), start) if day else None
        return Period(start, end_in_day or last.first_after(start))

    def _place(self, clock: ClockTime, day: Period | None) -> datetime | None:
        return clock.within(day, self._now) if day else clock.latest(self._now)

    def _range(self, text: str) -> Period | None:
        """Reads "from X to Y", where X and Y are not both plain times of day. Y is included."""
        both = _RANGE.fullmatch(text)
        for left, right in _splits(both[1] if both else "", _RANGE_SEPARATOR):
            if period := self._from_to(left, right):
                return period
        return None

    def _from_to(self, left: str, right: str) -> Period | None:
        month = re.search(rf"\d\w* ({MONTH_NAME}(?: \d{{4}})?)$", right)
        if month and re.fullmatch(r"(?:le |the )?\d\d?(?:st|nd|rd|th|er)?", left):
            left = f"{left} {month[1]}"
        first, last = self._point(left), self._point(right)
        if not first or not last or not first.start or not last.end:
            return None
        start, end = first.start, last.end
        if clock := parse_clock_time(right):
            end = clock.first_after(start)
        elif clock := parse_clock_time(left):
            start = clock.latest(end)
        elif start >= end and re.fullmatch(WEEKDAY, left):
            start = local(start, days=-7)
        if start >= end:
            return None
        return Period(start, None if _NOW.fullmatch(right) else end)

    def _open_ended(self, text: str) -> Period | None:
        """Reads "since X", "after X", "before X" and "until X"."""
        limit = _LIMIT.fullmatch(text)
        # "Until Monday" is more likely the coming one.
        if not limit or (limit["until"] and re.fullmatch(WEEKDAY, limit["rest"])):
            return None
        if limit["since"] and (recent := self._recent(limit["rest"])):
            return recent
        point = self._point(limit["rest"])
        return _limited(limit, point, Period()) if point else None

    def _point(self, text: str) -> Period | None:
        """Reads what can follow "since" or be one end of a range: a moment or a named period."""
        point = self._named(text) or self._moment(text)
        if point or _LIMIT.fullmatch(text):
            return point
        point = self._with_clock_time(text)
        return point if point and point.start == point.end else None


def _splits(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    for match in separator.finditer(text):
        yield text[: match.start()], text[match.end() :]


def _with_half_of_day(first: ClockTime, last: ClockTime) -> ClockTime:
    """Moves the start of "between 2 and 4 pm" to the afternoon."""
    if first.may_be_afternoon and last.is_marked_afternoon and first.in_afternoon().at < last.at:
        return first.in_afternoon()
    return first


def _limited(limit: re.Match[str], point: Period, day: Period) -> Period | None:
    """Applies a word such as "since" or "before" to a point, within a day if one was named."""
    if limit["since"]:
        return Period(point.start, None)
    if limit["before"]:
        return Period(day.start, point.start)
    if not point.end:
        return None
    return Period(point.end, day.end) if limit["after"] else Period(day.start, point.end)
