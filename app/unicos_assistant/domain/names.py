"""Finds the device that a typed or OCR-read name means, and never guesses between two."""

import copy
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_LOOK_ALIKES = str.maketrans("oil|", "0111")
_MAX_OFFERED = 5
_MAX_COMPARED_LENGTH = 200
_MIN_SIMILARITY = 60
"""How alike two names must be, in percent, for one to be offered in place of the other."""


def _words(name: str) -> list[str]:
    return _SEPARATORS.split(name.strip().casefold())


def _letters(name: str) -> str:
    return _SEPARATORS.sub("", name.casefold())


def _search_key(name: str) -> str:
    """Reduces a name to what survives case, separators, and letters that look like digits."""
    return _letters(name).translate(_LOOK_ALIKES)


def _word_ends(name: str) -> set[int]:
    """Returns the positions at which a name's words end, counted without the separators."""
    return set(itertools.accumulate(map(len, _words(name))))


def _splits_a_number(typed: str, alias: str) -> bool:
    """Whether a separator was typed inside a number: DI11_2 is not DI1_12, though both give DI112."""
    letters = _letters(typed)
    return any(
        letters[place - 1 : place + 1].isdigit()
        for place in _word_ends(typed) - _word_ends(alias)
        if place
    )


def _spelt_alike(typed: str, alias: str) -> bool:
    """Whether each typed capital L is an L in the alias. Only a small l can have been a 1 or an I."""
    pairs = zip(_SEPARATORS.sub("", typed), _letters(alias), strict=False)
    return all(one == "l" or (one == "L") == (other == "l") for one, other in pairs)


class Names:
    """Indexes the aliases of a plant. With several systems they are all written `system:alias`."""

    def __init__(self, aliases: Iterable[str]) -> None:
        self.aliases = tuple(aliases)
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for alias in self.aliases:
            self._by_key[_search_key(alias.rpartition(":")[2])].append(alias)

    def with_more(self, aliases: Iterable[str]) -> "Names":
        """Returns these names and some others, without indexing these again."""
        more = copy.copy(self)
        added = [each for each in dict.fromkeys(aliases) if each not in self.fitting(each)]
        more.aliases, more._by_key = (*self.aliases, *added), copy.copy(self._by_key)  # noqa: SLF001
        for alias in added:
            key = _search_key(alias.rpartition(":")[2])
            more._by_key[key] = [*self._by_key.get(key, ()), alias]  # noqa: SLF001
        return more

    def resolve(self, name: str, *, from_ocr: bool = False) -> str:
        """Returns the one alias that fits a name, or raises `UnclearNameError` with candidates."""
        fitting = self.fitting(name, from_ocr=from_ocr)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            message = msg(
                "{name} fits more than one device: {names}.", name=name, names=listed(fitting, 8)
            )
            raise UnclearNameError(message, fitting, name)
        message = msg("No device is called {name}.", name=name)
        if closest := self._closest(name):
            message = sentences(message, msg("The closest: {names}.", names=listed(closest)))
        raise UnclearNameError(message, closest, name)

    def fitting(self, name: str, *, from_ocr: bool = False) -> list[str]:
        """Returns the aliases that fit a name most closely.

        OCR cannot tell an O from a 0, so a name that it read gets every alias that differs only so.
        """
        system, _, bare = (part.strip() for part in name.rpartition(":"))
        alike = {
            alias: alias.rpartition(":")[2]
            for alias in self._by_key.get(_search_key(bare), ())
            if not system or _search_key(alias.rpartition(":")[0]) == _search_key(system)
        }
        alike = {
            alias: own
            for alias, own in alike.items()
            if not _splits_a_number(bare, own) and _spelt_alike(bare, own)
        }
        forms: list[Callable[[str], object]] = [_word_ends] if from_ocr else [str, _words, _letters]
        for form in forms:
            if found := [alias for alias, own in alike.items() if form(own) == form(bare)]:
                return found
        return list(alike)

    def _closest(self, name: str) -> list[str]:
        from rapidfuzz import fuzz, process  # noqa: PLC0415 - only a wrong name needs it

        wanted = _search_key(name.rpartition(":")[2])[:_MAX_COMPARED_LENGTH]
        matches = process.extract(
            wanted,
            list(self._by_key),
            scorer=fuzz.ratio,
            limit=_MAX_OFFERED,
            score_cutoff=_MIN_SIMILARITY,
        )
        return [alias for key, _, _ in matches for alias in self._by_key[key]][:_MAX_OFFERED]
