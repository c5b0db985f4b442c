"""Finds the boxes near a box without looking at all of them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

from unicos_assistant.domain.geometry import Box

_GRID_STEP = 128


class BoxIndex:
    """A spatial index that files each box under the squares of a grid that it touches."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._boxes = list(boxes)
        self._squares: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for index, box in enumerate(self._boxes):
            for square in _squares_under(box):
                self._squares[square].append(index)

    def within(self, reach: float, box: Box) -> list[int]:
        """Returns the indices of the boxes that are at most `reach` away, in ascending order."""
        nearby = {
            index
            for square in _squares_under(box.grown(reach))
            for index in self._squares.get(square, ())
        }
        return sorted(index for index in nearby if self._boxes[index].gap(box) <= reach)


def _squares_under(box: Box) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = (int(edge // _GRID_STEP) for edge in box)
    return itertools.product(range(left, right + 1), range(top, bottom + 1))
