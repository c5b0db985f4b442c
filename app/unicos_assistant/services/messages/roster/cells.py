"""Parses the days, hours, weeks and marks of an on-call list, in English or French.

Each parser raises `BadInputError` with a clause that says how to write the cell.
"""

import re
from datetime import time
from functools import lru_cache
from typing import NamedTuple

from unicos_assistant.adapters.tables.dates import MONTH_NAME, is_date
from unicos_assistant.adapters.tables.remarks import quoted
from unicos_assistant.adapters.tables.spelling import unaccented
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.services.messages.roster.duties import Hours

_ANY = re.compile(
    r"\*|all|any|tous|toutes?|always|toujours|permanent|daily|every ?day|all days?|tous les jours"
    r"|24 ?h?(?: ?/ ?(?:7|24))?|24x7|7 ?j? ?/ ?7"
)
_WEEKDAYS = (
    "mondays lundis",
    "tuesdays mardis",
    "wednesdays weds mercredis",
    "thursdays jeudis",
    "fridays vendredis",
    "saturdays samedis",
    "sundays dimanches",
)
_DAY_GROUPS = {
    r"week[ -]?ends?": "sat-sun",
    r"week ?days?|work(?:ing)? ?days?|jours? ouvres?|(?:en )?semaine": "mon-fri",
}
_TO = r"\s*(?:-|\.\.|\u2192|->)\s*|\s+(?:to|until|till|through|au|a)\s+"
_CLOCK = r"(\d\d?)(?:[:h.]?(\d\d)(?::00)?)? ?(h|[ap]\.?m\.?)?"
_HOURS = re.compile(rf"{_CLOCK}(?:{_TO}){_CLOCK}")
_WEEK = r"(?:(?:week|wk|semaine|sem|kw|cw|w|s)\.? ?)?"
_YES = re.compile(r"x|y|yes|oui|true|vrai|1|on|active?|actif|on[ -]call|[\u2713\u2714\u2022]")
_NO = re.compile(r"-|n|no|non|false|faux|0|off|inactive?|inactif")
_ABOUT_TIME = re.compile(
    r"\d[:h/]\d|\d[.-]\d\d?[.-]\d|\b(?:19|20)\d\d\b|\b\d\d? ?(?:h|[ap]m)\b|\b[ws]\d\d?\b"
    rf"|\b(?:{MONTH_NAME}(?<!may)|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:days?)?"
    r"|(?:lun|mar|mercre|jeu|vendre|same)dis?|dimanches?|(?:week|day|night|hour|month|holiday)\w*"
    r"|(?:semaine|jour|nuit|heure|matin|soir|ferie|conge|vacance|date|period|morning|evening)\w*"
    r"|mois|afternoons?|until|jusqu|except|sauf|only|absent|away|leave|valid\w*|rota\w*|odd|even"
    r"|not|pas|left|retired|sick|malade|replac\w+|remplace\w*|swap\w*|unavailable|indisponible)\b"
)


class Weeks(NamedTuple):
    """Some ISO weeks, with their year if the cell gives it."""

    numbers: frozenset[int]
    year: int | None


def is_any(text: str) -> bool:
    """Whether the cell says outright that there is no limit."""
    return bool(_ANY.fullmatch(unaccented(text)))


def is_about_time(text: str) -> bool:
    """Whether free text has a date, an hour or a word that suggests a limit on the duty."""
    return bool(_ABOUT_TIME.search(unaccented(text)))


def yes_or_no(text: str) -> bool | None:
    """Returns True for a cross or a yes, False for a no, and None for anything else."""
    plain = unaccented(text)
    return True if _YES.fullmatch(plain) else False if _NO.fullmatch(plain) else None


def weekdays(text: str) -> frozenset[int]:
    """Parses days such as `Mon-Fri` or `Sat Sun` into their numbers. Monday is 0."""
    plain = re.sub(r"\b(?:from|du|le|les|on)\b|\.(?!\.)", " ", unaccented(text)).strip()
    for pattern, days in _DAY_GROUPS.items():
        plain = re.sub(pattern, days, plain)
    chosen: set[int] = set()
    for span in re.split(r"(?:[,;/&+ ]|\band\b|\bet\b)+", re.sub(_TO, "-", plain)):
        ends = [_weekday(each) for each in span.split("-")]
        if -1 in ends:
            raise BadInputError(msg("{text}: write days as Mon-Fri or Sat Sun", text=text))
        # Two days are a range. More, as in Mon-Wed-Fri, are a list.
        steps = range((ends[-1] - ends[0]) % 7 + 1)
        chosen.update(ends if len(ends) > 2 else ((ends[0] + step) % 7 for step in steps))
    return frozenset(chosen)


def clock_time(text: str) -> time | None:
    match = re.fullmatch(_CLOCK, unaccented(text))
    return _time(*match.groups()) if match else None


def hours(text: str) -> list[Hours]:
    """Parses one or more ranges. A name may stand before them, as in `Night (22:00-06:00)`."""
    plain = unaccented(text)
    matches = list(_HOURS.finditer(plain))
    rest = re.sub(
        r"\b(?:from|de|and|et|day|jour|night|nuit|morning|matin|afternoon|evening|soir|shift)\b",
        "",
        _HOURS.sub("", plain),
    )
    if not matches or re.search(r"\w", rest):
        raise BadInputError(msg("{text}: write hours as 08:00-18:00", text=text))
    return [_range(text, match) for match in matches]


def weeks(text: str) -> Weeks:
    """Parses ISO weeks, such as `53`, `W51-W52`, `1, 3` or `2026-W53`."""
    plain = unaccented(text)
    years = re.findall(r"(?<!\d)20\d\d(?!\d)", plain)
    plain = re.sub(r"(?<!\d)20\d\d(?!\d)", " ", plain).strip(" -/")
    numbers: set[int] = set()
    for part in re.split("[,;]", plain):
        match = re.fullmatch(rf"{_WEEK}(\d\d?)(?:(?:{_TO}){_WEEK}(\d\d?))?", part.strip())
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= 53 or len(years) > 1:
            raise BadInputError(msg("{text}: write a week as 2026-W53", text=text))
        numbers.update(range(first, last + 1))
    return Weeks(frozenset(numbers), int(years[0]) if years else None)


@lru_cache(maxsize=8192)
def date_range(text: str) -> tuple[str, str] | None:
    """Returns the two ends of a range such as `28/12/2026 - 03/01/2027`. A single date is both."""
    plain = re.sub(r"^(?:from|du) ", "", unaccented(text))
    for gap in re.finditer(_TO, plain[:100]):
        ends = plain[: gap.start()], plain[gap.end() :]
        if all(map(is_date, ends)):
            return ends
    # dateutil would read the second time of `2026-12-30 08:00-17:00` as an offset from UTC.
    return (text, text) if is_date(text) and not re.search(r"[:h]\d\d ?-", plain) else None


def _weekday(word: str) -> int:
    fitting = [
        number
        for number, names in enumerate(_WEEKDAYS)
        if len(word) > 1 and any(name.startswith(word) for name in names.split())
    ]
    return fitting[0] if len(fitting) == 1 else -1


def _time(hour: str, minute: str | None, suffix: str | None) -> time | None:
    hours, minutes = int(hour), int(minute or 0)
    if suffix and suffix != "h":
        if not 1 <= hours <= 12:
            return None
        hours = hours % 12 + (12 if suffix.startswith("p") else 0)
    return time(hours % 24, minutes) if (hours, minutes) <= (24, 0) and minutes < 60 else None


def _range(text: str, match: re.Match[str]) -> Hours:
    first, _, first_suffix, last, _, last_suffix = match.groups()
    start, end = _time(*match.groups()[:3]), _time(*match.groups()[3:])
    if start is None or end is None:
        raise BadInputError(msg("{text}: write hours as 08:00-18:00", text=text))
    # 8-5 may be a day or, from 8 in the evening, a night. 08:00-05:00, 8h-5h and 8-17 are plain.
    if first_suffix is None and last_suffix in ("pm", "p.m.") and int(last) < int(first) < 12:
        return Hours(start, end)  # 9-5pm
    is_low = [1 <= int(hour) <= 12 for hour in (first, last)]
    has_half_day = [suffix not in (None, "h") for suffix in (first_suffix, last_suffix)]
    if any(has_half_day):
        is_ambiguous = any(low and not has for low, has in zip(is_low, has_half_day, strict=True))
    else:
        is_padded = len(first + last) == 4 and (match[2] or "0" in (first[0], last[0]))
        is_morning = 6 <= int(first) < int(last)
        is_ambiguous = all(is_low) and not (is_padded or is_morning or "h" in match[0])
    if is_ambiguous:
        raise BadInputError(
            msg(
                "the hours {text} are ambiguous; write them on the 24-hour clock, as 08:00-17:00",
                text=quoted(text),
            )
        )
    return Hours(start, end)
