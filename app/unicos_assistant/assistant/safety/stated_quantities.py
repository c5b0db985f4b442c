"""Finds the numbers, dates and clock times that a clause states, and compares two of them."""

import re
from typing import NamedTuple

from unicos_assistant.engines.language.plain import any_of

CLOCK = re.compile(r"\b(\d\d?)[:h](\d\d)(?::(\d\d(?:[.,]\d+)?))?")

_UNITS = {
    "s": "s sec seconds? secondes?",
    "min": "min mins minutes?",
    "h": "h hours? heures?",
    "d": "days? jours?",
    "week": "weeks? semaines?",
    "°c": "°_?c degrees(?:_celsius)? degres",
    **{each: each for each in "bar mbar pa kpa psi k v kv ma w kw hz rpm mm ppm °f".split()},  # noqa: SIM905
}
_LABELS = frozenset({"", "bit", "code", "line", "page"})
"""These stand before a number in place of a unit, as in "bit 3", and a sentence may leave them out."""
_LABEL_SYNONYMS = {"status": "code", "statut": "code", "ligne": "line"}
_ROLES = {"from": "from", "de": "from", "d": "from", "to": "to", "a": "to"}

_ENGLISH_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_FRENCH_COUNTS = "zero un deux trois quatre cinq six sept huit neuf dix onze douze"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_NUMBER_WORDS = {
    word: number
    for words in (_ENGLISH_COUNTS, _FRENCH_COUNTS)
    for number, word in enumerate(words.split())
    if number != 1  # "One" and "un" are more often a pronoun or an article.
} | {"twice": 2, **_TENS}
_COMPOUND_NUMBER = re.compile(
    rf"\b({'|'.join(_TENS)}) ({'|'.join(_ENGLISH_COUNTS.split()[1:10])})\b"
)

_MONTHS = "jan fe[bv] mar a[pv]r ma[yi] ju(?:ne|in) ju(?:ly|il) a(?:ug|out) sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|ust|tember|ober|ember|vier|rier|s|let|tembre|"
    rf"obre|embre)?"
)
_DATE = re.compile(
    rf"\b\d{{4}}-(?P<m>\d\d)-(?P<d>\d\d)|\b(?P<day>\d\d?)(?:th|st|nd|rd)? (?P<month>{_MONTH})\b(?: \d{{4}})?"
    rf"|\b(?P<month2>{_MONTH}) (?P<day2>\d\d?)(?:th|st|nd|rd)?\b(?:, \d{{4}})?"
)
_ROLE = r"(?:\b(?P<role>from|de|d|to|a) (?:(?:about|roughly|around|environ|nearly|almost) )?)?"
_NUMBER = re.compile(
    rf"{_ROLE}(?:\b(?P<label>bit|code|status|statut|line|ligne|page)s? "
    rf")?(?<![\w.,])(?P<number>-?\d+(?:[.,]\d+)*)"
    rf" ?(?P<unit>%|\w+/\w+|{any_of(' '.join(_UNITS.values()))})?"
)


class StatedQuantity(NamedTuple):
    """A number as a sentence gives it. Dates and clock times have the units `date` and `clock`."""

    value: float
    unit: str
    tolerance: float
    """Half of its last digit."""
    role: str = ""
    """It is `from` or `to` for the two ends of a change."""

    def is_supported_by(self, given: "StatedQuantity") -> bool:
        """Whether this is a true way to state a quantity of the evidence, perhaps rounded."""
        units = {self.unit, given.unit}
        lacks_only_a_label = units <= _LABELS and "" in units
        if len(units) > 1 and not lacks_only_a_label:
            is_time = given.unit in ("clock", "date")
            return not self.unit and not is_time and self.value == given.value
        if {self.role, given.role} == {"from", "to"}:
            return False
        gap = given.value - self.value
        # A time of day is as often cut short as rounded.
        is_cut_short = self.unit == "clock" and 0 <= gap < 2 * self.tolerance
        return abs(gap) <= self.tolerance + 1e-9 or is_cut_short


def with_numbers_in_digits(words: str) -> str:
    """Rewrites the number words of a lower-case text, such as "twenty five", in digits."""
    words = re.sub(r"\bhalf an hour\b", "30 minutes", words)
    words = _COMPOUND_NUMBER.sub(
        lambda match: str(_TENS[match[1]] + _NUMBER_WORDS.get(match[2], 1)), words
    )
    return re.sub(r"\b[a-z]+\b", lambda match: str(_NUMBER_WORDS.get(match[0], match[0])), words)


def take_quantities(words: str) -> tuple[list[StatedQuantity], str]:
    """Returns the quantities of a clause, and the clause with spaces in their place."""
    found = []
    for pattern, read in ((_DATE, _date), (CLOCK, _clock_time), (_NUMBER, _number)):
        for match in pattern.finditer(words):
            found.append(read(match))
            words = blanked(words, match)
    return _with_ends_paired(found), words


def blanked(words: str, match: re.Match[str]) -> str:
    """Replaces a match by as many spaces, so that all other positions stay as they are."""
    return words[: match.start()] + " " * len(match[0]) + words[match.end() :]


def _date(match: re.Match[str]) -> StatedQuantity:
    """The year is left out, since people seldom say it."""
    name = match["month"] or match["month2"]
    month = match["m"] or next(n for n, each in enumerate(_MONTHS, 1) if re.match(each, name))
    day = match["d"] or match["day"] or match["day2"]
    return StatedQuantity(100 * int(month) + int(day), "date", 0)


def _clock_time(match: re.Match[str]) -> StatedQuantity:
    hours, minutes, seconds = match.groups()
    value = 3600 * int(hours) + 60 * int(minutes) + float((seconds or "0").replace(",", "."))
    if not seconds:
        return StatedQuantity(value, "clock", 30)
    return StatedQuantity(value, "clock", 0.5 if len(seconds) == 2 else 0.0005)


def _number(match: re.Match[str]) -> StatedQuantity:
    written = match["unit"] or ""
    unit = next(
        (name for name, each in _UNITS.items() if re.fullmatch(any_of(each), written)), written
    )
    # A comma is a French decimal point, except in an English count.
    is_count = not unit and re.fullmatch(r"\d{1,3}(?:,\d{3})+", match["number"])
    digits = match["number"].replace(",", "" if is_count else ".")
    whole, _, fraction = digits.partition(".")
    value = float(f"{whole}.{fraction.replace('.', '')}0")
    label = _LABEL_SYNONYMS.get(match["label"], match["label"])
    tolerance = 0.5 * 10.0 ** -len(fraction) if unit or fraction else 0
    return StatedQuantity(value, unit or label or "", tolerance, _ROLES.get(match["role"], ""))


def _with_ends_paired(quantities: list[StatedQuantity]) -> list[StatedQuantity]:
    """In "from 4 to 1 bar" both ends are in bar. A "from" or a "to" by itself marks no change."""
    unit_of_role = {each.role: each.unit for each in quantities if each.role}
    shared_unit = next(filter(None, unit_of_role.values()), "")
    paired = []
    for each in quantities:
        if each.role and len(unit_of_role) == 2:
            tolerance = each.tolerance or (0.5 if shared_unit else 0)
            paired.append(each._replace(unit=each.unit or shared_unit, tolerance=tolerance))
        else:
            paired.append(each._replace(role=""))
    return paired
