"""Parses dates as people and spreadsheets write them, in English or French."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, TypeAlias

from dateutil import parser, tz

from unicos_assistant.adapters.tables.spelling import unaccented
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

DateOrder: TypeAlias = Literal["day_first", "month_first", "year_first"]

_FRENCH_MONTHS = (
    "janvier janv,fevrier fevr fev,mars,avril avr,mai,juin,juillet juil,aout,septembre,octobre,"
    "novembre,decembre"
)
_OFFSETS = {"CET": 3600, "CEST": 7200, "BST": 3600, "UTC": 0, "GMT": 0, "Z": 0}
_OFFSETS |= {
    name: hours * 3600
    for name, hours in {"EET": 2, "EEST": 3, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}.items()
}
_NUMERIC = re.compile(r"(?<![\d:.\-/])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)[ _-]?([0-2]\d[0-5]\d(?:[0-5]\d)?)")
_FORMATS: dict[DateOrder, str] = {
    "day_first": r"(?:dd?|jj?)[ ./_-]?mm?[ ./_-]?(?:yy|aa){1,2}",
    "month_first": r"mm?[ ./_-]?(?:dd?|jj?)[ ./_-]?(?:yy|aa){1,2}",
    "year_first": r"(?:yy|aa){1,2}[ ./_-]?mm?[ ./_-]?(?:dd?|jj?)",
}
DATE_FORMAT = re.compile(rf"(?<![a-z])(?:{'|'.join(_FORMATS.values())})(?![a-z])")
"""Finds a pattern such as `dd/mm/yyyy` in a lower-case heading."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_DEFAULT_DATE = datetime(1, 1, 1)  # noqa: DTZ001
_OTHER_DEFAULT_DATE = datetime(1, 3, 3)  # noqa: DTZ001


class _Vocabulary(parser.parserinfo):
    MONTHS = [  # noqa: RUF012
        (*english, *french.split())  # type: ignore[misc]
        for english, french in zip(parser.parserinfo.MONTHS, _FRENCH_MONTHS.split(","), strict=True)
    ]
    JUMP = [  # noqa: RUF012
        *parser.parserinfo.JUMP,
        *("le", "er", "lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
    ]


_PARSER = parser.parser(_Vocabulary())
MONTH_NAME = "(?:{})".format("|".join(name.lower() for each in _Vocabulary.MONTHS for name in each))
"""Matches a month's name or abbreviation, in lower case and without accents."""
_SHORT_WEEKDAY = re.compile(
    rf"^(?:lun|mer|jeu|ven|sam|dim|mar(?=\.? \d+(?:[./-]\d| {MONTH_NAME})))\b\.?"
)


def order_shown_by(
    texts: Iterable[str], known: DateOrder | None, headings: Iterable[str] = ()
) -> DateOrder:
    """Returns the order of a column's numeric dates, or raises if they can be read in several ways.

    A heading such as `Date (dd/mm/yy)` decides first. Then one 25/03/2026 settles the whole
    column. Where nothing does, `known`, which is the site's setting, has to say.
    """
    for heading in headings:
        for order, pattern in _FORMATS.items():
            if re.search(rf"(?<![a-z]){pattern}(?![a-z])", heading.lower()):
                return order
    found = {match[0]: match for text in texts if (match := _NUMERIC.search(text))}
    readings = {text: each for text, match in found.items() if (each := _readings(match))}
    possible = [order for order in _FORMATS if all(order in each for each in readings.values())]
    if "year_first" in possible and len(possible) > 1 and readings:
        if known == "year_first":
            return known
        if _may_be_year_first(readings, possible[0]):
            _refuse_if_different(readings, [possible[0], "year_first"], "year")
        possible.remove("year_first")
    if not possible:
        _refuse_if_mixed(readings)
        return "day_first"
    if known in possible:
        return known if not _are_dotted(readings) else possible[0]
    if not _are_dotted(readings):
        _refuse_if_different(readings, possible, "month")
    return possible[0]


def parse_time(
    text: str,
    order: DateOrder = "day_first",
    zone: tzinfo | None = None,
    *,
    needs_day: bool = False,
) -> datetime | None:
    """Returns the date in a text, or None. With no zone of its own it is in `zone`, or the console's.

    `March 2026` is the first of that month, unless `needs_day` is set.
    """
    with suppress(ValueError, OverflowError, OSError):
        moment = _parsed(text.strip().removeprefix("'"), order, needs_day=needs_day)
        if moment.year >= 1900:
            if moment.tzinfo:
                return moment
            return moment.replace(tzinfo=zone) if zone else moment.astimezone()
    return None


def is_date(text: str) -> bool:
    """Whether it is a whole date, in whichever order."""
    return any(map(str.isdigit, text)) and parse_time(text, needs_day=True) is not None


def _readings(match: re.Match[str]) -> dict[DateOrder, date]:
    first, second, third = match[1], match[3], match[4]
    parts: dict[DateOrder, tuple[str, str, str]] = {
        "day_first": (third, second, first),
        "month_first": (third, first, second),
    }
    if len(first) == len(third) == 2:
        parts["year_first"] = (first, second, third)
    readings = {}
    for order, (year, month, day) in parts.items():
        with suppress(ValueError):
            whole_year = (
                int(year) if len(year) == 4 else int(year) + (2000 if year < "70" else 1900)
            )
            readings[order] = date(whole_year, int(month), int(day))
    return readings


_Readings: TypeAlias = dict[str, dict[DateOrder, date]]


def _are_dotted(readings: _Readings) -> bool:
    """Tells whether all the dates have dots, with which nobody writes the month first."""
    return all("." in text for text in readings)


def _may_be_year_first(readings: _Readings, usual: DateOrder) -> bool:
    """Tells whether the year may come first.

    With hyphens it may. With slashes or dots the year comes last, unless that looks wrong.
    """
    if any("-" in text for text in readings):
        return True
    last = [each[usual] for each in readings.values()]
    first = [each["year_first"] for each in readings.values()]
    this_year = datetime.now(UTC).year
    return max(first) - min(first) < max(last) - min(last) or abs(
        max(first).year - this_year
    ) + 1 < abs(max(last).year - this_year)


def _refuse_if_different(readings: _Readings, orders: list[DateOrder], other: str) -> None:
    for text, each in readings.items():
        if len({each[order] for order in orders}) > 1:
            if other == "year":
                raise BadInputError(
                    msg(
                        "the date {text} is ambiguous: it could have the year first or last; write the "
                        "year in full, or give the format in the heading, as in Date (yy-mm-dd)",
                        text=text,
                    )
                )
            raise BadInputError(
                msg(
                    "the date {text} could have the day or the month first; set knowledge.date_order",
                    text=text,
                )
            )


def _refuse_if_mixed(readings: _Readings) -> None:
    """A column that mixes orders can still be read if each of its dates has only one reading."""
    doubtful = (text for text, each in readings.items() if len(set(each.values())) > 1)
    if text := next(doubtful, ""):
        raise BadInputError(
            msg(
                "the dates are not all in the same order, so {text} is ambiguous; write them as "
                "2026-03-25",
                text=text,
            )
        )


@lru_cache(maxsize=8192)  # A table repeats its dates, and each is parsed several times.
def _parsed(text: str, order: DateOrder, *, needs_day: bool) -> datetime:
    if compact := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{compact[1]}T{compact[2]}")
    if re.fullmatch(r"(?:\d{9,10}|\d{12,13}|\d{16}|\d{19})(\.\d+)?", text):
        seconds = float(text)
        while seconds > 1e11:  # Milliseconds, microseconds or nanoseconds.
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return _parsed_loosely(text, order, needs_day=needs_day)


def _parsed_loosely(text: str, order: DateOrder, *, needs_day: bool) -> datetime:
    plain = _SHORT_WEEKDAY.sub("", unaccented(text[:100]))
    if match := _NUMERIC.search(plain):
        if not (readings := _readings(match)):
            raise ValueError(text)
        day = readings.get(order) or next(iter(readings.values()))
        plain = f"{plain[: match.start()]} {day} {plain[match.end() :]}"
    elif not re.search(rf"(?<!\d)\d{{4}}(?:\d{{4}})?(?!\d)|{MONTH_NAME}", plain):
        raise ValueError(text)  # In 260304 nothing tells the year from the day.
    plain = re.sub(r"(?<=\d) +(\d\d?)\.(\d\d)$", r" \1:\2", plain)
    plain = re.sub(r"(\d) ?h ?(\d\d)\b", r"\1:\2", plain).upper()
    # dateutil takes UTC+1 as POSIX does, for an hour behind.
    plain = re.sub(r"(?:UTC|GMT) ?(?=[+-])", " ", plain).replace(" A ", " ")
    moment = _PARSER.parse(plain, default=_DEFAULT_DATE, tzinfos=_zone)
    if (
        needs_day
        and moment.day == _DEFAULT_DATE.day
        and _PARSER.parse(plain, default=_OTHER_DEFAULT_DATE, tzinfos=_zone) != moment
    ):
        raise ValueError(text)
    return moment


def _zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
    if offset is None and name and name not in _OFFSETS:
        raise ValueError(name)
    seconds = _OFFSETS.get(name or "") if offset is None else offset
    return None if seconds is None else tz.tzoffset(name, seconds)
