"""Finds the devices whose name or description fits what has been typed so far. It uses no Qt."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

MAX_MATCHES = 50
_SEPARATORS = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


class NameMatch(NamedTuple):
    """A device that can be offered. Its description is empty if it is not known."""

    name: str
    description: str


class NameIndex:
    """An immutable search index over device names and descriptions.

    Case, accents and separators make no difference. Building the index of a large plant is slow
    enough to belong off the GUI thread, while a search is quick enough for every key press.
    """

    def __init__(self, descriptions: Mapping[str, str]) -> None:
        self._devices = [NameMatch(name, descriptions[name]) for name in sorted(descriptions)]
        self._names = [_letters(device.name) for device in self._devices]
        # The leading space lets a plain substring search find the start of a word.
        self._descriptions = [f" {_words(device.description)}" for device in self._devices]

    def search(self, typed: str) -> list[NameMatch]:
        """Returns the devices whose name fits, then those described by all the typed words."""
        return self._best(chain(self._named(typed), self._with_every_word(typed)))

    def search_names(self, typed: str) -> list[NameMatch]:
        """Returns the devices whose name starts with the text, then those whose name contains it."""
        return self._best(self._named(typed))

    def search_phrase(self, typed: str) -> list[NameMatch]:
        """Returns the devices whose description has these words in a row. The last may be unfinished."""
        return self._best(self._described(_words(typed)))

    def _named(self, typed: str) -> Iterator[int]:
        if letters := _letters(typed):
            yield from (row for row, name in enumerate(self._names) if name.startswith(letters))
            yield from (row for row, name in enumerate(self._names) if name.find(letters) > 0)

    def _described(self, phrase: str) -> Iterator[int]:
        if phrase:
            wanted = f" {phrase}"
            yield from (row for row, text in enumerate(self._descriptions) if wanted in text)

    def _with_every_word(self, typed: str) -> Iterator[int]:
        """Yields the rows in which each word starts a word of the description or is part of the name."""
        words = sorted(set(_words(typed).split()), key=len, reverse=True)
        if not words:
            return
        names, descriptions = self._names, self._descriptions
        rows: Iterable[int] = range(len(names))
        for word in words:
            start = f" {word}"
            rows = [row for row in rows if start in descriptions[row] or word in names[row]]
        yield from rows

    def _best(self, rows: Iterator[int]) -> list[NameMatch]:
        # A row comes at most twice, so twice the limit is enough to fill the list.
        distinct = list(dict.fromkeys(islice(rows, 2 * MAX_MATCHES)))
        return [self._devices[row] for row in distinct[:MAX_MATCHES]]


def _words(text: str) -> str:
    """Returns the text in lower case, without accents, and with one space between its words."""
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _SEPARATORS.sub(" ", unaccented).strip()


def _letters(text: str) -> str:
    return _words(text).replace(" ", "")
