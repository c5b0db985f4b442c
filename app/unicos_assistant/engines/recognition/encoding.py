"""Defines the inputs and outputs of the three networks. Training and reading both use it."""

import itertools
import string
from enum import IntEnum
from typing import cast

import cv2
import numpy as np

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Fill, Rgb, Shape


class PartKind(IntEnum):
    """The kinds of part that the locator finds.

    For each kind it outputs a map of the parts' cores, and maps of the distance to their four
    edges.
    """

    BODY = 0
    MARK = 1
    LABEL = 2


CELL = 4
"""The side of one cell of the locator's maps, in pixels."""
SIZE_STEP = 16
"""The locator takes pictures whose sides are multiples of this."""
DISTANCE_UNIT = 8
"""The unit of the locator's edge distances, in pixels."""


class Legibility(IntEnum):
    """A classifier's verdict on whether a crop holds something that can be read."""

    NOTHING = 0
    READABLE = 1
    COVERED = 2


SHAPES = tuple(Shape)
FILLS = (*Fill, None)
FIRST_LETTERS = (*string.ascii_uppercase, "e")
SECOND_LETTERS = ("", *string.ascii_uppercase)

_INK_STEP = 51
INK_GRID = np.array(list(itertools.product(range(0, 256, _INK_STEP), repeat=3)))
"""The colours that the networks can output. The site's palette then gives each its colour word."""

BODY_HEADS = {"verdict": 2, "shape": len(SHAPES), "fill": len(FILLS), "ink": len(INK_GRID)}
MARK_HEADS = {
    "verdict": len(Legibility),
    "first": len(FIRST_LETTERS),
    "second": len(SECOND_LETTERS),
    "ink": len(INK_GRID),
}
BODY_CROP = (64, 32)
MARK_CROP = (40, 24)


def ink_index(colour: Rgb) -> int:
    """Returns the index of the nearest colour in `INK_GRID`."""
    red, green, blue = (round(part / _INK_STEP) for part in colour)
    return (red * 6 + green) * 6 + blue


def body_crop(picture: Picture, box: Box) -> Picture:
    """Crops a body with some of its surroundings. A long body is squeezed to fit."""
    height = box.height * 1.4
    return _resample(
        picture, Box.around(*box.centre, max(2 * height, box.width * 1.2), height), BODY_CROP
    )


def mark_crop(picture: Picture, box: Box) -> Picture:
    """Crops letters with enough on each side to show whether they are part of a word."""
    height = box.height * 1.8
    width = max(height * MARK_CROP[0] / MARK_CROP[1], box.width * 1.25)
    return _resample(picture, Box.around(*box.centre, width, height), MARK_CROP)


def _resample(picture: Picture, window: Box, size: tuple[int, int]) -> Picture:
    # Sampling a large window twice as finely, then averaging, keeps its 1 px lines.
    fineness = 2 if window.height > 1.2 * size[1] or window.width > 1.2 * size[0] else 1
    width, height = size[0] * fineness, size[1] * fineness
    across, down = window.width / width, window.height / height
    to_source = np.array(
        [[across, 0, window.x0 + (across - 1) / 2], [0, down, window.y0 + (down - 1) / 2]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(
        picture, to_source, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return cast("Picture", cv2.resize(crop, size, interpolation=cv2.INTER_AREA))
