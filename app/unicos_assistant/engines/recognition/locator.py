"""Finds where bodies, corner letters and labels lie.

Colour contours say which parts of a picture are worth a look. There the locator network paints the
core of each part, which separates a letter from the pipe that touches it; the contours of those
cores are the parts.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from unicos_assistant.adapters.inference.network import Network
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.engines.recognition.encoding import CELL, DISTANCE_UNIT, SIZE_STEP, PartKind

_TILE = 640
_CONTEXT = 64
"""How far the network sees, so how far tiles overlap."""
_BORDER = 16
_LEAST_CHROMA = 50
_LETTERS_REACH = 160
_CORE = 0.5
_FAINT_CORE = 0.12


class Detection(NamedTuple):
    box: Box
    belief: float


def locate(picture: Picture, locator: Network) -> dict[PartKind, list[Detection]]:
    padded = _padded(picture)
    maps = np.zeros(
        (len(PartKind), 5, padded.shape[0] // CELL, padded.shape[1] // CELL), np.float32
    )
    maps[:, 0] = -20
    for tile in _coloured_tiles(padded):
        window = tile.grown(_CONTEXT).clipped(bounds(padded))
        scores = locator(padded[window.slices][None])[0].reshape(
            len(PartKind), 5, -1, int(window.width) // CELL
        )
        inner = tile.moved(-window.x0, -window.y0)
        maps[:, :, *tile.scaled(1 / CELL).slices] = scores[:, :, *inner.scaled(1 / CELL).slices]
    found = {
        part: [
            Detection(box.moved(-_BORDER, -_BORDER), belief) for box, belief in _spots(maps[part])
        ]
        for part in PartKind
    }
    return {
        part: [spot for spot in spots if spot.box.share_inside(bounds(picture)) > 0.3]
        for part, spots in found.items()
    }


def _padded(picture: Picture) -> Picture:
    """With a margin in the panel's own colour, so that a tight crop looks like any other."""
    rim = np.concatenate(
        [
            picture[0],
            picture[-1],
            picture[:, 0],
            picture[:, -1],
            picture[::7, ::7].reshape(-1, 3)[:: picture.size // 40_000 + 1],
        ]
    )
    below, right = (_BORDER + -side % SIZE_STEP for side in picture.shape[:2])
    colour = np.median(rim, axis=0).tolist()
    return np.asarray(
        cv2.copyMakeBorder(
            picture, _BORDER, below, _BORDER, right, cv2.BORDER_CONSTANT, value=colour
        ),
        np.uint8,
    )


def _coloured_tiles(picture: Picture) -> Iterator[Box]:
    """Grey holds no widget, so only tiles near some colour are given to the network."""
    red, green, blue = cv2.split(picture)
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    coloured = cv2.dilate(
        cv2.inRange(chroma, _LEAST_CHROMA, 255), np.ones((SIZE_STEP, SIZE_STEP), np.uint8)
    )
    contours, _ = cv2.findContours(
        coloured[::SIZE_STEP, ::SIZE_STEP].copy(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    areas = [
        Box.at(*cv2.boundingRect(contour)).scaled(SIZE_STEP).grown(_LETTERS_REACH)
        for contour in contours
    ]
    for top, left in itertools.product(*(range(0, side, _TILE) for side in picture.shape[:2])):
        tile = Box.at(left, top, _TILE, _TILE).clipped(bounds(picture))
        if any(tile.clipped(area).area for area in areas):
            yield tile


def _spots(maps: NDArray[np.float32]) -> Iterator[Detection]:
    """A faint core counts only where there is no strong one: it may bridge two neighbours."""
    belief = 1 / (1 + np.exp(-maps[0].clip(-20, 20)))
    for faint_rows, faint_columns in _islands(belief > _FAINT_CORE):
        top, left = faint_rows.min(), faint_columns.min()
        strong = np.zeros((faint_rows.max() - top + 1, faint_columns.max() - left + 1), bool)
        beliefs = belief[faint_rows, faint_columns]
        strong[faint_rows - top, faint_columns - left] = beliefs >= min(_CORE, 0.6 * beliefs.max())
        for rows, columns in _islands(strong):
            core = rows + top, columns + left
            box = _box(*core, belief[core], maps[1:, *core])
            if box.width > 1 and box.height > 3:
                yield Detection(box, float(belief[core].max()))


def _islands(mask: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The rows and columns of each patch. Cells that meet only at a corner are apart."""
    count, numbers, outlines, _ = cv2.connectedComponentsWithStats(
        mask.astype(np.uint8), connectivity=4
    )
    for number in range(1, count):
        left, top, width, height = outlines[number, :4]
        rows, columns = np.nonzero(numbers[top : top + height, left : left + width] == number)
        yield rows + top, columns + left


def _box(
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
    beliefs: NDArray[np.float32],
    distances: NDArray[np.float32],
) -> Box:
    """Each edge is where the cells nearest to it say it is."""
    inwards = np.stack([columns, rows, -columns, -rows])
    votes = (inwards + np.array([[0.5], [0.5], [-0.5], [-0.5]])) * CELL - distances * DISTANCE_UNIT
    weights = (inwards <= inwards.min(axis=1, keepdims=True) + 1) * beliefs**3
    x0, y0, x1, y1 = ((votes * weights).sum(axis=1) / weights.sum(axis=1)).tolist()
    return Box(x0, y0, -x1, -y1)
