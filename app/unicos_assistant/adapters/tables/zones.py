"""Finds the time zone that a heading, a title or a cell names."""

import re
from contextlib import suppress
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

# One heading covers summer and winter, so "CET" there means the civil time of that region.
_REGIONS = {
    name: region
    for names, region in {
        "CET CEST MEZ MESZ HNEC": "Europe/Zurich",
        "BST": "Europe/London",
        "WET": "Europe/Lisbon",
        "EET EEST": "Europe/Athens",
        "EST EDT": "America/New_York",
        "CDT": "America/Chicago",
        "MDT": "America/Denver",
        "PST PDT": "America/Los_Angeles",
        "JST": "Asia/Tokyo",
    }.items()
    for name in names.split()
}
_AREAS = "Africa|America|Antarctica|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US"
_ZONE = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?:"
    rf"(?P<region>(?:{_AREAS})(?:/[A-Za-z_+\d-]+)+)"
    r"|(?:(?i:utc|gmt) ?|(?<=[(\[])|^)(?P<sign>[+\u2212-]) ?"
    r"(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?!\d)"
    r"|(?P<universal>(?i:utc|gmt|zulu)|(?<![a-z])(?:UT|TU|Z))"
    rf"|(?P<civil>{'|'.join(_REGIONS)}|(?i:ces?t))(?:/[A-Z]{{3,4}})?"
    r"|(?P<unknown>[A-Z]{1,2}[SD]T(?=[)\]])(?<!\(LAST)|(?<=[(\[])[ECMP]T|[CIM]ST)"
    r")(?![A-Za-z])"
    r"|(?P<joined>(?i:(?:(?<=time)|(?<=date)|(?<=stamp))(?:utc|gmt)\b|\b(?:utc|gmt)(?=time|date)))"
)


def without_zone(text: str) -> str:
    return _ZONE.sub(" ", text)


@lru_cache(maxsize=256)
def zone_in(text: str) -> tzinfo | None:
    """Returns the zone that a text names, or None.

    One that is unknown or ambiguous, such as CST, is an error.
    """
    if not (match := _ZONE.search(text)):
        return None
    if match["universal"] or match["joined"]:
        return UTC
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return timezone(offset if match["sign"] == "+" else -offset)
    if not match["unknown"]:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(match["region"] or _REGIONS[match["civil"].upper()])
    raise BadInputError(
        msg(
            "the time zone {zone} is unknown or ambiguous; write it as UTC+1 or Europe/Zurich",
            zone=match[0],
        )
    )


def zone_of_titles(titles: list[str]) -> tzinfo | None:
    """Returns the zone in a line such as `All times UTC`, but not that in `Exported at 10:00 UTC`."""
    for title in titles:
        if not re.search(r"\d:\d\d", without_zone(title)):
            is_about_times = re.search(r"(?i)time|heure|horaire|zone|fuseau|date|\btz\b", title)
            is_aside = re.search(r"[(\[]\s*[)\]]|^\W*$", without_zone(title))
            if (is_about_times or is_aside) and (zone := zone_in(title)):
                return zone
    return None
