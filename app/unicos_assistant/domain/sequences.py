"""A sequence whose items are made only when they are read."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar, overload

_Source = TypeVar("_Source")
_Item = TypeVar("_Item")


class MappedSequence(Sequence[_Item], Generic[_Source, _Item]):
    """Works like `map`, but has a length and can be indexed.

    An alarm flood has thousands of lines, of which the panel shows a few. Wording them all would stall it.
    """

    def __init__(self, convert: Callable[[_Source], _Item], sources: Sequence[_Source]) -> None:
        self._convert, self._sources = convert, sources

    def __len__(self) -> int:
        return len(self._sources)

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_Item]: ...
    def __getitem__(self, index: int | slice) -> _Item | Sequence[_Item]:
        if isinstance(index, slice):
            return MappedSequence(self._convert, self._sources[index])
        return self._convert(self._sources[index])
