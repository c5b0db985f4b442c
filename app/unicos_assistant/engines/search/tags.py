"""Finds device names, function names and codes, which must match exactly.

Each becomes a key that ignores case and the kind of separator, and nothing else.
"""

import re
from collections.abc import Iterator

from unicos_assistant.engines.search.words import folded

# These prefixes of a key are stored among a passage's terms.
PART = "§"
"""The name occurs in the passage, perhaps within a longer one."""
WHOLE = "¶"
"""It occurs as a name by itself."""
TITLED = "†"
"""It occurs in the heading."""

_TOKEN = re.compile(r"[^\W_]+(?:(?:[-_.:\u2010-\u2013]|::|__)[^\W_]+)*")
_PIECE = re.compile(r"[^\W_]+")
_NAMELIKE = re.compile(r"[^\W\d_][-.:\u2010-\u2013]?\d|_|::|[a-z][A-Z]")
_SPACED = re.compile(
    r"(?<![\w-])([A-Z]{2,5}(?= \d\d)|(?i:status|statut|[eé]tat|code|error|erreur|bit|fault|d[eé]faut))"
    r"(?i: code)?:? (\d+)(?![\w]|[.,]\d)"
)
_LOOSE = re.compile(r"\b([^\W\d_]{1,5}) (\d+)\b")
_MAX_PIECES = 8


def names_in(text: str) -> dict[str, str]:
    """Returns the key of each name in a text, with its spelling."""
    return {_key(pieces): spelling for spelling, pieces in _names(text)}


def key_of(name: str) -> str:
    return _key(_PIECE.findall(name))


def possible_names_in(text: str) -> dict[str, str]:
    """Finds the likes of `cv 120`, which is a name only if the library has one like it."""
    return {key_of(match[0]): match[0] for match in _LOOSE.finditer(text)}


def parts_in(text: str) -> set[str]:
    """Returns the keys of the names and of their parts, so that `QSCB-6-CV120` is found as `CV120`."""
    return {
        _key(pieces[start:end])
        for _, pieces in _names(text)
        for start in range(len(pieces))
        for end in range(start + 1, min(start + _MAX_PIECES, len(pieces)) + 1)
        if end - start == len(pieces) or _is_namelike(pieces[start:end])
    }


def tag_terms(text: str, heading: str) -> list[str]:
    """Returns the terms under which a passage's names are indexed."""
    wholes = names_in(text)
    return [
        *(PART + key for key in sorted(parts_in(text).union(wholes))),
        *(WHOLE + key for key in wholes),
        *(TITLED + key for key in sorted(parts_in(heading))),
    ]


def shape(key: str) -> str:
    """Masks the numbers in a key, so that CV120 and CV121 have the same shape."""
    return re.sub(r"\d+", "#", key)


def _names(text: str) -> Iterator[tuple[str, list[str]]]:
    for token in _TOKEN.findall(text):
        if _NAMELIKE.search(token):
            yield token, _PIECE.findall(token)
    for match in _SPACED.finditer(text):
        yield match[0], [match[1], match[2]]


def _is_namelike(pieces: list[str]) -> bool:
    joined = "_".join(pieces)
    return bool(_NAMELIKE.search(joined) and re.search(r"[^\W\d_]", joined))


def _key(pieces: list[str]) -> str:
    """Joins a name's pieces. A break between digits stays, since DI1_12 is not DI11_2."""
    return re.sub(r"(?<=\d) (?=\d)", "·", folded(" ".join(pieces))).replace(" ", "")
