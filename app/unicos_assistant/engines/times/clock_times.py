"""Reads a time of day, such as "03:40", "4pm", "half past two" or "4h du matin"."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time

from unicos_assistant.domain.times import Period, local
from unicos_assistant.engines.times.number_words import parse_number

_MORNING = r"a\.?m\.?|in the morning|du matin|du mat'?"
_AFTERNOON = r"p\.?m\.?|in the (?:afternoon|evening)|de l'apres midi|du soir"
_HALF_OF_DAY = re.compile(rf"(.+?) ?(?<![a-z])(?:({_MORNING})|({_AFTERNOON})|at night|de la nuit)")
_DIGITS = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?|(\d\d)(\d\d)(?: ?h(?:rs|ours)?)?", re.ASCII)
_FRENCH = re.compile(r"(?:(midi|minuit)|(.+?) ?(?<![a-z])(?:heures?|h))(?![a-z]) ?(.*)")
_ENGLISH = re.compile(r"(?:a )?(.+?)(?: minutes)? (past|to) (.+)")
_NAMED_HOURS = {"midnight": 0, "minuit": 0, "noon": 12, "midday": 12, "midi": 12}
_NAMED_MINUTES = {
    "": 0,
    "pile": 0,
    "half": 30,
    "quarter": 15,
    "et demi": 30,
    "et demie": 30,
    "et quart": 15,
    "le quart": 15,
}


@dataclass(frozen=True)
class ClockTime:
    """A time of day, with what its wording says about the half of the day."""

    at: time
    may_be_afternoon: bool = False
    """Whether "this afternoon" or "last night" can move it twelve hours on, as it can "3:15"."""
    is_twelve_hour: bool = False
    """Whether it means either half of the day even alone, as "3 o'clock" does."""
    is_marked_afternoon: bool = False
    """Whether it was written with "pm" or the like."""

    def latest(self, limit: datetime) -> datetime:
        """Returns the last occurrence that is not after `limit`."""
        return max(each for each in self._near(limit, self.is_twelve_hour) if each <= limit)

    def first_after(self, limit: datetime) -> datetime:
        return min(each for each in self._near(limit, self.is_twelve_hour) if each > limit)

    def within(self, day: Period, now: datetime) -> datetime | None:
        """Returns its occurrence in a day or a part of one, preferring one that has passed."""
        for either_half in (self.is_twelve_hour, self.may_be_afternoon):
            found = [each for each in self._near(day.start or now, either_half) if day.holds(each)]
            if found:
                return max((each for each in found if each <= now), default=min(found))
        return None

    def in_afternoon(self) -> "ClockTime":
        return ClockTime(self.at.replace(hour=self.at.hour % 12 + 12), is_marked_afternoon=True)

    def _near(self, day: datetime, either_half: bool) -> list[datetime]:
        hours = {self.at.hour, (self.at.hour + 12) % 24} if either_half else {self.at.hour}
        moments = [
            # When summer time ends an hour comes twice, and `fold` picks between them.
            local(day, self.at.replace(hour=hour, fold=fold), days)
            for hour in hours
            for fold in (0, 1)
            for days in range(-2, 3)
        ]
        # When it starts an hour is skipped, and the times in it do not occur.
        return [each for each in moments if each.hour in hours]


def parse_clock_time(text: str) -> ClockTime | None:
    """Reads the whole of a normalised text. Digits are on the 24-hour clock unless it says not."""
    half = _HALF_OF_DAY.fullmatch(text)
    if not half:
        return _parse_plain(text)
    clock = _parse_plain(re.sub(r"^(\d\d?)\.(\d\d)$", r"\1:\2", half[1]))
    if not clock:
        return None
    hour = clock.at.hour
    if half[2]:
        return ClockTime(clock.at.replace(hour=hour % 12)) if hour <= 12 else None
    if half[3] or (hour > 6 and hour != 12):
        return clock.in_afternoon()
    return ClockTime(clock.at.replace(hour=hour % 12))


def _parse_plain(text: str) -> ClockTime | None:
    if digits := _DIGITS.fullmatch(text):
        hour, minute, *second = (int(part) for part in digits.groups() if part)
        clock = _build(hour, minute, sum(second))
        return ClockTime(clock.at) if clock and text.startswith("0") else clock
    if text in _NAMED_HOURS:
        return ClockTime(time(_NAMED_HOURS[text]))
    if (number := parse_number(text)) is not None:
        return _build(number)
    if french := _FRENCH.fullmatch(text):
        return _parse_french(french)
    clock = _parse_spoken_english(text)
    return clock and replace(clock, is_twelve_hour=clock.may_be_afternoon)


def _parse_french(match: re.Match[str]) -> ClockTime | None:
    hour = _NAMED_HOURS[match[1]] if match[1] else parse_number(match[2])
    minutes = _parse_minutes(match[3].removeprefix("moins "))
    if hour is None or minutes is None:
        return None
    return _offset(_build(hour), -minutes if match[3].startswith("moins ") else minutes)


def _parse_spoken_english(text: str) -> ClockTime | None:
    if oclock := re.fullmatch(r"(.+?) ?o'? ?clock", text):
        hour = parse_number(oclock[1])
        return None if hour is None else _build(hour)
    match = _ENGLISH.fullmatch(text)
    # "10 to 2" is more likely a range than ten minutes before two.
    if not match or (match[2] == "to" and match[1].isdigit()):
        return None
    minutes, hour = _parse_minutes(match[1]), _NAMED_HOURS.get(match[3], parse_number(match[3]))
    if minutes is None or hour is None:
        return None
    clock = ClockTime(time(hour)) if match[3] in _NAMED_HOURS else _build(hour)
    return _offset(clock, minutes if match[2] == "past" else -minutes)


def _parse_minutes(text: str) -> int | None:
    minutes = _NAMED_MINUTES.get(text, parse_number(text))
    return minutes if minutes is not None and minutes < 60 else None


def _build(hour: int, minute: int = 0, second: int = 0) -> ClockTime | None:
    if (hour, minute, second) == (24, 0, 0):
        return ClockTime(time())
    if hour > 23 or minute > 59 or second > 59:
        return None
    return ClockTime(time(hour, minute, second), may_be_afternoon=1 <= hour <= 12)


def _offset(clock: ClockTime | None, minutes: int) -> ClockTime | None:
    if not clock:
        return None
    hour, minute = divmod(clock.at.hour * 60 + minutes, 60)
    return replace(clock, at=time(hour % 24, minute))
