"""Rectangles on a picture."""

import math
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in pixels. `x1` and `y1` lie just outside it, as in a slice."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def at(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x, y, x + width, y + height)

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls.at(x - width / 2, y - height / 2, width, height)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns that the box touches, for indexing a picture."""
        x0, y0, x1, y1 = (max(edge, 0) for edge in self.whole_pixels())
        return slice(y0, y1), slice(x0, x1)

    def whole_pixels(self) -> tuple[int, int, int, int]:
        return math.floor(self.x0), math.floor(self.y0), math.ceil(self.x1), math.ceil(self.y1)

    def grown(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x0 - across, self.y0 - down, self.x1 + across, self.y1 + down)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.x0 + across, self.y0 + down, self.x1 + across, self.y1 + down)

    def scaled(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x0 * across, self.y0 * down, self.x1 * across, self.y1 * down)

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def clipped(self, other: "Box") -> "Box":
        """Returns the part inside `other`. Its area is 0 when they do not meet."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x < self.x1 and self.y0 <= y < self.y1

    def share_inside(self, other: "Box") -> float:
        """Returns how much of this box lies in `other`, from 0 to 1."""
        return self.clipped(other).area / self.area if self.area else 0.0

    def gap(self, other: "Box") -> float:
        """Returns the distance between the nearest edges, which is 0 when the boxes touch."""
        shared = self.clipped(other)
        return math.hypot(min(shared.width, 0), min(shared.height, 0))
