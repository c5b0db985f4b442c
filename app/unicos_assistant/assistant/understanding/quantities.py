"""Reads a number with its unit, as typed in English or French."""

import re

from unicos_assistant.domain.query import Quantity
from unicos_assistant.engines.search.words import folded

_NUMBER_WORDS = {
    word: value
    for value, words in {
        0: "zero", 1: "one un une", 2: "two deux", 3: "three trois", 4: "four quatre",
        5: "five cinq", 6: "six", 7: "seven sept", 8: "eight huit", 9: "nine neuf", 10: "ten dix",
        11: "eleven onze", 12: "twelve douze", 15: "fifteen quinze", 20: "twenty vingt",
        30: "thirty trente", 40: "forty quarante", 50: "fifty cinquante", 60: "sixty soixante",
        70: "seventy", 80: "eighty", 90: "ninety", 100: "hundred cent",
    }.items()
    for word in words.split()
}  # fmt: skip
_QUANTITY = re.compile(
    r"(?P<minus>[-\u2212] ?|minus |moins )?\+?"
    r"(?P<number>\d{1,3}(?:[ '\u202f]\d{3})+(?!\d)|\d*[.,]?\d+(?:e-?\d{1,2})?|[^\W\d]+)"
    r" ?(?P<unit>.*)",
    re.IGNORECASE,
)
_HALF = re.compile(r"half(?: ?way)?(?:[ -](?:full|open))?|(?:la )?moitie")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_quantity(words: str, *, is_french: bool) -> Quantity | None:
    """Returns None if the words do not begin with a number. In English, 1,500 is fifteen hundred."""
    if _HALF.fullmatch(folded(words).strip()):
        return Quantity(50, "%")
    match = _QUANTITY.fullmatch(words.strip())
    if not match:
        return None
    number = re.sub("[ '\u202f]", "", match["number"])
    if _THOUSANDS_OR_DECIMALS.fullmatch(number) and not is_french:
        number = number.replace(",", "")
    is_in_figures = re.search(r"\d", number)
    value = float(number.replace(",", ".")) if is_in_figures else _NUMBER_WORDS.get(folded(number))
    if value is None:
        return None
    return Quantity(-value if match["minus"] else value, match["unit"].strip())
