"""Finds the names of devices and functions in a question."""

import re
from collections.abc import Callable, Sequence

from unicos_assistant.assistant.understanding.tokens import Mask, Mention
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.units import unit_named

_WORD = re.compile(r"\w+(?:[-:.]+\w+)*")
_MAX_WORDS_IN_NAME = 3
_LOOKS_LIKE_A_NAME = re.compile(r"[A-Za-z][-:]?\d|\d[A-Z]{2}|[^\W_]_|::|[a-z][A-Z][a-z]")
_LOOKS_LIKE_CODE = re.compile(r"[a-z]{2}[A-Z][a-z]{2}|::|\.(?:ctl|pnl|xml)$")
_SPACED_NAME = re.compile(r"[A-Z]{2,5} \d{2,}")
_NOT_A_NAME = re.compile(
    r"(?i:\d+(?:[.:]\d+)?(?:h|min|am|pm|e-?)\d*(?:min)?|\d{4}-\d\d-\d\d\S*|n?m[23]h?"
    r"|l?(?:[onh]2|co2|ch4|nh3|h2[os]|so2|cl2)|no\.?\d)|WinCC|LHe"
)
_SMALL_WORDS = frozenset("a at by de en et in is it la le of on or ou to un".split())  # noqa: SIM905


def find_mentions(
    text: str, names: Names, is_ordinary_word: Callable[[str], bool] = lambda _: False
) -> list[Mention]:
    """Finds the plant's names however they are spaced, and whatever else is written like a name.

    A name that the plant lacks is kept, so that it is reported and not passed over.
    """
    words = list(_WORD.finditer(text))
    mentions, place = [], 0
    while place < len(words):
        length = _length_of_known_name(text, words[place : place + _MAX_WORDS_IN_NAME], names)
        mask = Mask.DEVICE
        if not length and _SPACED_NAME.fullmatch(_span(text, words[place : place + 2])):
            length = 2
        elif not length and _is_written_like_a_name(word := words[place][0]):
            length = 0 if is_ordinary_word(word) else 1
            if _LOOKS_LIKE_CODE.search(word) and not names.fitting(word.partition(".")[0]):
                mask = Mask.FUNCTION
        if length:
            mentions.append(Mention(words[place].start(), words[place + length - 1].end(), mask))
        place += length or 1
    return mentions


def renumbered(number: str, earlier: str) -> str | None:
    """Returns the earlier name with another number, so that after TT_101 "and 201?" is TT_201."""
    numbers = list(re.finditer(r"\d+", earlier))
    if not numbers:
        return None
    old = max(reversed(numbers), key=lambda each: len(each[0]) == len(number))
    return earlier[: old.start()] + number + earlier[old.end() :]


def _length_of_known_name(text: str, words: Sequence[re.Match[str]], names: Names) -> int:
    for length in range(len(words), 0, -1):
        typed = _span(text, words[:length])
        # "At 101" is no analyser called AT_101, and a device may be called `Level`.
        if length > 1 and (words[0][0] in _SMALL_WORDS or not re.search(r"\d|^[A-Z]{2}", typed)):
            continue
        fitting = names.fitting(typed)
        if fitting and (re.search(r"[\d_-]", typed) or typed.isupper() or typed in fitting):
            return length
    return 0


def _is_written_like_a_name(word: str) -> bool:
    is_quantity = unit_named(word.lstrip("0123456789.")) is not None
    return bool(_LOOKS_LIKE_A_NAME.search(word)) and not (
        is_quantity or _NOT_A_NAME.fullmatch(word)
    )


def _span(text: str, words: Sequence[re.Match[str]]) -> str:
    return text[words[0].start() : words[-1].end()]
