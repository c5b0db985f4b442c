"""Finds the device that a typed or OCR-read name means, and never guesses between two."""

import copy
import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.wording import listed

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_LOOK_ALIKES = str.maketrans("oil|", "0111")
_MOST_COMPARED = 2_000


def _words(name: str) -> list[str]:
    return _SEPARATORS.split(name.strip().casefold())


def _letters(name: str) -> str:
    return _SEPARATORS.sub("", name.casefold())


def _outline(name: str) -> str:
    return _letters(name).translate(_LOOK_ALIKES)


def _breaks(name: str) -> set[int]:
    return set(itertools.accumulate(map(len, _words(name))))


def _splits_a_number(typed: str, alias: str) -> bool:
    """DI11_2 is not DI1_12, although both are DI112 without their separators."""
    letters = _letters(typed)
    return any(
        letters[place - 1 : place + 1].isdigit()
        for place in _breaks(typed) - _breaks(alias)
        if place
    )


def _spelt_alike(typed: str, alias: str) -> bool:
    """A typed L is an L. Only a small l can have been a 1 or an I."""
    pairs = zip(_SEPARATORS.sub("", typed), _letters(alias), strict=False)
    return all(one == "l" or (one == "L") == (other == "l") for one, other in pairs)


class Names:
    """The aliases of a plant. With several systems they are all written `system:alias`."""

    def __init__(self, aliases: Iterable[str]) -> None:
        self.aliases = tuple(aliases)
        self._by_outline: defaultdict[str, list[str]] = defaultdict(list)
        for alias in self.aliases:
            self._by_outline[_outline(alias.rpartition(":")[2])].append(alias)

    def with_more(self, aliases: Iterable[str]) -> "Names":
        """Returns these names and some others, without indexing these again."""
        more = copy.copy(self)
        added = [each for each in dict.fromkeys(aliases) if each not in self.fitting(each)]
        more.aliases, more._by_outline = (*self.aliases, *added), copy.copy(self._by_outline)  # noqa: SLF001
        for alias in added:
            outline = _outline(alias.rpartition(":")[2])
            more._by_outline[outline] = [*self._by_outline.get(outline, ()), alias]  # noqa: SLF001
        return more

    def resolve(self, name: str, *, from_ocr: bool = False) -> str:
        fitting = self.fitting(name, from_ocr=from_ocr)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise UnclearNameError(
                f"{name} fits more than one device: {listed(fitting, 8)}.", fitting, name
            )
        closest = self._closest(name)
        hint = f" The closest: {listed(closest)}." if closest else ""
        raise UnclearNameError(f"No device is called {name}.{hint}", closest, name)

    def fitting(self, name: str, *, from_ocr: bool = False) -> list[str]:
        """The devices that fit most closely. OCR cannot vouch for an O against a 0, so it gets all."""
        system, _, bare = (part.strip() for part in name.rpartition(":"))
        alike = {
            alias: alias.rpartition(":")[2]
            for alias in self._by_outline.get(_outline(bare), ())
            if not system or _outline(alias.rpartition(":")[0]) == _outline(system)
        }
        alike = {
            alias: own
            for alias, own in alike.items()
            if not _splits_a_number(bare, own) and _spelt_alike(bare, own)
        }
        forms: list[Callable[[str], object]] = [_breaks] if from_ocr else [str, _words, _letters]
        for form in forms:
            if found := [alias for alias, own in alike.items() if form(own) == form(bare)]:
                return found
        return list(alike)

    def _closest(self, name: str) -> list[str]:
        wanted = _outline(name.rpartition(":")[2])[:200]
        pairs = {wanted[start : start + 2] for start in range(len(wanted))}
        # Comparing in full with every name of a large plant would take seconds.
        likely = sorted(self._by_outline, key=lambda each: -sum(pair in each for pair in pairs))
        outlines = difflib.get_close_matches(wanted, likely[:_MOST_COMPARED], n=5, cutoff=0.6)
        return [alias for outline in outlines for alias in self._by_outline[outline]][:5]
