"""Reads a length of time, such as "8h", "1h30", "half an hour" or "deux jours"."""

import re
from datetime import timedelta

from unicos_assistant.engines.search.words import folded
from unicos_assistant.engines.times.number_words import parse_number

MAX_DURATION = timedelta(days=18_000)
"""Longer lengths are cut to this, so that they can always be subtracted from the present."""

_SECONDS_IN = {
    "s|secs?|seconds?|secondes?": 1,
    "m|mn|mins?|minutes?": 60,
    "h|hrs?|hours?|heures?": 3600,
    "d|j|days?|jours?|journees?": 86_400,
    "w|weeks?|semaines?": 604_800,
    "months?|mois": 2_592_000,
}
UNIT = "|".join(_SECONDS_IN)
_TERM = re.compile(rf"(?:and |et )?(.+?) ?(?<![a-z])({UNIT})(?![a-z']) ?")
_AMOUNTS = {
    "an?": 1.0,
    "(?:a )?couple(?: of)?": 2.0,
    "half(?: an?)?|a half|(?:une? )?demie?": 0.5,
    "(?:a )?quarter(?: of an?)?|(?:un )?quart d'": 0.25,
    "three quarters of an?|trois quarts d'": 0.75,
}
_EXTRA_FRACTIONS = {"": 0.0, "and a half": 0.5, "et demie": 0.5, "et demi": 0.5, "et quart": 0.25}


def parse_duration(text: str) -> timedelta | None:
    """Returns the length that the whole text gives, or None. "A few minutes" gives none."""
    plain = " ".join(re.sub(r"(?<=\w)-(?=[a-z])", " ", folded(text)).split())
    plain = re.sub(r"(?<=\d)( ?h) ?(\d\d)$", r"\1\2m", plain)
    seconds, position, unit_seconds = 0.0, 0, 0
    while term := _TERM.match(plain, position):
        amount = _parse_amount(term[1].strip())
        if amount is None:
            return None
        unit_seconds = next(
            length for spellings, length in _SECONDS_IN.items() if re.fullmatch(spellings, term[2])
        )
        seconds += amount * unit_seconds
        position = term.end()
    fraction = _EXTRA_FRACTIONS.get(plain[position:])
    if not position or fraction is None:
        return None
    seconds += fraction * unit_seconds
    return timedelta(seconds=min(seconds, MAX_DURATION.total_seconds()))


def _parse_amount(text: str) -> float | None:
    whole = text.removesuffix(" and a half")
    extra = 0.5 if whole != text else 0.0
    if re.fullmatch(r"[0-9]{1,9}(?:[.,][0-9]+)?", whole):
        return float(whole.replace(",", ".")) + extra
    if (number := parse_number(whole)) is not None:
        return number + extra
    return next((value for words, value in _AMOUNTS.items() if re.fullmatch(words, text)), None)
