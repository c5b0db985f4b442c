"""Provides a surface to draw synoptics on. Its unit is one pixel of a panel at 100% scaling."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

import numpy as np
from PIL import Image, ImageDraw

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Rgb
from unicos_assistant.simulator.fonts import Font, ink_of

Point: TypeAlias = tuple[float, float]
Figure: TypeAlias = Literal["line", "polygon", "ellipse"]
"""An ellipse is given by two opposite corners of its box."""

_SUPERSAMPLING = 3


@dataclass(frozen=True)
class Pen:
    colour: Rgb
    width: float = 1


class Canvas(Protocol):
    """The drawing operations that widgets need, which Pillow and Qt can both provide."""

    def draw(
        self, figure: Figure, points: Sequence[Point], pen: Pen | None, fill: Rgb | None = None
    ) -> None: ...

    def measure(self, text: str, font: Font) -> tuple[float, float]:
        """Returns the width and height of the text's ink."""

    def write(self, text: str, font: Font, colour: Rgb, centre: Point) -> Box:
        """Writes text with its ink centred on a point, and returns the box of that ink."""

    def picture(self) -> Picture: ...


def corners_of(box: Box) -> list[Point]:
    """Returns the centres of a box's four corner pixels, clockwise from the top left."""
    right, bottom = box.x1 - 1, box.y1 - 1
    return [(box.x0, box.y0), (right, box.y0), (right, bottom), (box.x0, bottom)]


class PillowCanvas:
    """Draws without Qt, so it needs no display and none of Qt's system libraries."""

    def __init__(
        self, size: tuple[int, int], background: Rgb, scale: float = 1, *, smooth: bool = False
    ) -> None:
        self._image = Image.new("RGB", (round(size[0] * scale), round(size[1] * scale)), background)
        self._scale = scale
        self._smooth = smooth

    def draw(
        self, figure: Figure, points: Sequence[Point], pen: Pen | None, fill: Rgb | None = None
    ) -> None:
        pixels = [((x + 0.5) * self._scale, (y + 0.5) * self._scale) for x, y in points]
        width = max(1, round(pen.width * self._scale)) if pen else 0
        outline = pen.colour if pen else None
        is_slanted = any(a != c and b != d for (a, b), (c, d) in itertools.pairwise(points))
        if not (self._smooth and is_slanted):
            _draw_figure(self._image, figure, pixels, outline, fill, width)
            return
        xs, ys = zip(*pixels, strict=True)
        area = Box(min(xs), min(ys), max(xs), max(ys)).grown(width + 1).whole_pixels()
        patch = self._image.crop(area)
        large = patch.resize(
            (patch.width * _SUPERSAMPLING, patch.height * _SUPERSAMPLING), Image.Resampling.NEAREST
        )
        local = [
            ((x - area[0]) * _SUPERSAMPLING, (y - area[1]) * _SUPERSAMPLING) for x, y in pixels
        ]
        _draw_figure(large, figure, local, outline, fill, width * _SUPERSAMPLING)
        self._image.paste(large.reduce(_SUPERSAMPLING), area)

    def measure(self, text: str, font: Font) -> tuple[float, float]:
        height, width = ink_of(text, font, self._scale).shape[:2]
        return width / self._scale, height / self._scale

    def write(self, text: str, font: Font, colour: Rgb, centre: Point) -> Box:
        ink = ink_of(text, font, self._scale)
        height, width = ink.shape[:2]
        left = round(centre[0] * self._scale - width / 2)
        top = round(centre[1] * self._scale - height / 2)
        area = (left, top, left + width, top + height)
        under = np.asarray(self._image.crop(area), np.float32)
        blended = under + (np.array(colour, np.float32) - under) * ink
        self._image.paste(Image.fromarray(blended.round().astype(np.uint8)), area)
        return Box(*area).scaled(1 / self._scale)

    def picture(self) -> Picture:
        return np.array(self._image)


def _draw_figure(
    image: Image.Image,
    figure: Figure,
    points: Sequence[Point],
    outline: Rgb | None,
    fill: Rgb | None,
    width: int,
) -> None:
    draw = ImageDraw.Draw(image)
    pixels = [(math.floor(x), math.floor(y)) for x, y in points]
    if figure == "ellipse":
        xs, ys = (sorted(axis) for axis in zip(*pixels, strict=True))
        draw.ellipse((xs[0], ys[0], xs[1], ys[1]), fill, outline, width)
        return
    if figure == "polygon":
        if fill:
            draw.polygon(pixels, fill)
        pixels += pixels[:2]
    if outline:
        draw.line(pixels, outline, width)
