"""The roots of a collection: the folders, files and Olog addresses that it is made from."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from unicos_assistant.adapters.storage.reachability import GONE, is_kept, out_of_reach
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.knowledge import Collection, FileContent, IndexSource

ListRoot: TypeAlias = Callable[[str, Mapping[str, str]], Iterable[IndexSource]]
"""Lists what is under a root now, given the stamps that the index has for it."""


def checked_root(collection: Collection, given: str) -> str:
    """Returns a root as it is stored: an absolute path that exists, or an Olog's address."""
    if "://" in given and collection is Collection.LOGBOOK:
        from unicos_assistant.adapters.messaging.olog import olog_address  # noqa: PLC0415

        return olog_address(given)
    path = Path(given).expanduser()
    if not (given and os.path.exists(path)):  # noqa: PTH110 - it does not raise on a name too long
        raise BadInputError(f"{given}: no such file or folder")
    return str(path.resolve())


def is_under(location: str, root: str) -> bool:
    return location == root or location.startswith((root.rstrip(os.sep) + os.sep, f"{root}/"))


def unreachable_now(roots: Sequence[str], locations: Sequence[str]) -> dict[str, str]:
    """Returns the indexed places that cannot be read now, each with the reason. It reads no file."""
    found: dict[str, str] = {}
    for root in roots:
        own = (each for each in locations if is_under(each, root))
        missing = (each for each in own if not os.path.exists(each))  # noqa: PTH110 - it never raises
        found |= {str(path): why for path, why in _unreachable(root, missing).items()}
        if "://" not in root and not os.path.lexists(root):
            found[root] = GONE
    return found


class RootScan:
    """Lists the sources under some roots. What is only out of reach is listed as unchanged."""

    def __init__(self, roots: Sequence[str], list_root: ListRoot) -> None:
        self._roots, self._list_root = roots, list_root
        self.unreached: dict[str, str] = {}
        """The places that could not be read, each with the reason."""

    def sources(self, known: Mapping[str, str]) -> Iterator[IndexSource]:
        """`known` holds the stamp of each location that is in the index."""
        for root in self._roots:
            own = {each: stamp for each, stamp in known.items() if is_under(each, root)}
            yield from self._sources_under(root, own)

    def _sources_under(self, root: str, known: Mapping[str, str]) -> Iterable[IndexSource]:
        try:
            present = {source.location: source for source in self._list_root(root, known)}
        except CouldNotLookError as error:
            self.unreached[root] = str(error)
            return [IndexSource(each, stamp, FileContent) for each, stamp in known.items()]
        differing = [
            each for each in known if each not in present or present[each].stamp != known[each]
        ]
        unreachable = _unreachable(root, differing)
        for path, reason in unreachable.items():
            self.unreached[str(path)] = reason
            present.pop(str(path), None)
        for each in differing:
            if is_kept(Path(each), unreachable):
                present[each] = IndexSource(each, known[each], FileContent)
        return present.values()


def _unreachable(root: str, locations: Iterable[str]) -> dict[Path, str]:
    return {} if "://" in root else out_of_reach(Path(root), map(Path, locations))
