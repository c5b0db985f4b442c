"""Mends slips of the keyboard in ordinary words, for routing only. A name is never touched."""

import re
from collections.abc import Collection, Iterator, Sequence
from string import ascii_lowercase

from unicos_assistant.engines.search.words import folded

_WORD = re.compile(r"(?<![\w.:-])[^\W\d_][^\W\dA-Z_]{3,17}(?![\w-]|[.:]\w)")
_SHORT, _LONG = 4, 7
"""A letter put into a short word, or changed in any but a long one, too often makes another real word."""


class Speller:
    """`common` are the words worth mending to, the commonest first. `known` ones are left alone."""

    def __init__(self, common: Sequence[str], known: Collection[str]) -> None:
        self._ranks = {word: rank for rank, word in enumerate(common)}
        self._known = known

    def mended(self, text: str) -> str:
        return _WORD.sub(lambda match: self._meant(match[0]), text)

    def _meant(self, typed: str) -> str:
        word = folded(typed)
        if word in self._known:
            return typed
        meant = [each for each in _neighbours(word) if each in self._ranks]
        return min(meant, key=self._ranks.__getitem__, default=typed)


def _neighbours(word: str) -> Iterator[str]:
    """The words that one slip, after the first letter, would turn into this one."""
    for place in range(1, len(word)):
        head, letter, tail = word[:place], word[place], word[place + 1 :]
        if tail:
            yield head + tail[0] + letter + tail[1:]
        if letter == head[-1] or (len(word) >= _LONG and tail):
            yield head + tail
        for other in ascii_lowercase if len(word) > _SHORT else ():
            yield head + other + letter + tail
            if len(word) >= _LONG and tail:
                yield head + other + tail
