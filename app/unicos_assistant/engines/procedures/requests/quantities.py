"""Parses numbers, counts, lengths of time and units, as people type them."""

import re

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.search.words import folded, folded_by_letter

_COUNTS = {
    word: count
    for language in (
        "one two three four five six seven eight nine ten eleven twelve",
        "une deux trois quatre cinq six sept huit neuf dix onze douze",
    )
    for count, word in enumerate(language.split(), 1)
} | {"once": 1, "twice": 2, "twenty": 20, "thirty": 30, "vingt": 20, "trente": 30}
_SHARES = {"half an": 0.5, "half a": 0.5, "an": 1, "a": 1}
_SECONDS_IN = {
    "ms|milliseconde?s?": 0.001,
    "s|secs?|seconde?s?": 1,
    "mins?|minutes?": 60,
    "h|hours?|heures?": 3600,
}
_SPELT_OUT = {
    "A": "amps?|amperes?",
    "V": "volts?",
    "deg": "°|degree?s?",
    "%": "percent|pourcents?",
    "mm": "millimet(?:er|re)s?",
}
_COMMON_UNITS = r"°c|rpm|[kmμun]?(?:[avwgtmkl]|hz|pa|bar|rad|ev)(?:/[a-z]+)?"

COUNT = rf"(?:\d{{1,6}}|{'|'.join(_COUNTS)})"
_DIGITS = r"(?:\d{1,15}(?:[.,]\d+)?|\.\d+)"
_NUMBER = rf"(?:(?:minus |moins |[-+\u2212] ?)?{_DIGITS}(?:e[-+]?\d{{1,2}})?(?![.,]?\d)|zero)"
_AMOUNT, _TIME_UNIT = f"{_DIGITS}|{'|'.join([*_COUNTS, *_SHARES])}", "|".join(_SECONDS_IN)
_TIME = rf"(?:{_AMOUNT})(?:(?<=\d)| )(?:{_TIME_UNIT})"
DURATION = rf"{_TIME}(?: ?{_TIME})*"


def quantity_pattern(machine: Machine) -> str:
    """Returns a pattern with two groups: the number, and its unit if it has one."""
    units = {*_SPELT_OUT, *(each.unit for each in machine.channels if each.unit)}
    literal = sorted((re.escape(folded_by_letter(each)) for each in units), key=len, reverse=True)
    any_unit = "|".join([*literal, _COMMON_UNITS, *_SPELT_OUT.values()])
    return rf"({_NUMBER})(?: ?({any_unit})(?!/))?"


def count_of(typed: str) -> int:
    return _COUNTS.get(folded(typed)) or int(typed)


def number_of(typed: str) -> float:
    word = folded(typed)
    if re.fullmatch(r"\D*[1-9]\d{0,2},\d{3}", word):
        raise BadInputError(
            msg("{number} can be read in two ways. Write it with no comma.", number=typed)
        )
    digits = re.sub(r"minus|moins|\u2212", "-", word).replace(",", ".").replace(" ", "")
    return (_COUNTS | _SHARES | {"zero": 0}).get(word, 0) if digits.isalpha() else float(digits)


def seconds_of(typed: str) -> float:
    return sum(
        number_of(amount) * length
        for amount, unit in re.findall(rf"({_AMOUNT}) ?({_TIME_UNIT})(?![a-z])", folded(typed))
        for spellings, length in _SECONDS_IN.items()
        if re.fullmatch(spellings, unit)
    )


def check_unit(typed: str, channel: Channel) -> None:
    """Raises unless the typed unit is the channel's: 500 mA must never become 500 A, nor mV become MV.

    The case of a unit that is typed all in lower case is not held against it.
    """
    own = channel.unit
    is_same = folded(typed) == folded(own) and (
        typed.islower() or typed.startswith("M") == own.startswith("M")
    )
    if typed and own and not is_same and not re.fullmatch(_SPELT_OUT.get(own, ""), folded(typed)):
        raise BadInputError(
            msg("{name} is in {unit}, not in {typed}.", name=channel.name, unit=own, typed=typed)
        )
