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
"""The reach of the network in pixels, by which the tiles must overlap."""
_BORDER = 16
_MIN_CHROMA = 50
_LETTERS_REACH = 160
_STRONG_CORE = 0.5
_FAINT_CORE = 0.12


class Detection(NamedTuple):
    """A box in which the locator found a part, with its confidence from 0 to 1."""

    box: Box
    confidence: float


def locate(picture: Picture, locator: Network) -> dict[PartKind, list[Detection]]:
    """Returns the bodies, corner letters and labels found in a picture."""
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
            Detection(box.moved(-_BORDER, -_BORDER), confidence)
            for box, confidence in _detections(maps[part])
        ]
        for part in PartKind
    }
    return {
        part: [
            detection
            for detection in detections
            if detection.box.share_inside(bounds(picture)) > 0.3
        ]
        for part, detections in found.items()
    }


def _padded(picture: Picture) -> Picture:
    """Adds a margin in the panel's own colour, so that a tight crop looks like any other picture."""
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
    """Yields the tiles that lie near some colour, since a grey area holds no widget."""
    red, green, blue = cv2.split(picture)
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    coloured = cv2.dilate(
        cv2.inRange(chroma, _MIN_CHROMA, 255), np.ones((SIZE_STEP, SIZE_STEP), np.uint8)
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


def _detections(maps: NDArray[np.float32]) -> Iterator[Detection]:
    """Yields a detection for each core in one kind's maps.

    A faint core counts only where there is no strong one, because it may bridge two neighbours.
    """
    confidence = 1 / (1 + np.exp(-maps[0].clip(-20, 20)))
    for faint_rows, faint_columns in _components(confidence > _FAINT_CORE):
        top, left = faint_rows.min(), faint_columns.min()
        strong = np.zeros((faint_rows.max() - top + 1, faint_columns.max() - left + 1), bool)
        confidences = confidence[faint_rows, faint_columns]
        strong[faint_rows - top, faint_columns - left] = confidences >= min(
            _STRONG_CORE, 0.6 * confidences.max()
        )
        for rows, columns in _components(strong):
            core = rows + top, columns + left
            box = _box(*core, confidence[core], maps[1:, *core])
            if box.width > 1 and box.height > 3:
                yield Detection(box, float(confidence[core].max()))


def _components(mask: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Yields the rows and columns of each connected patch.

    Cells that touch diagonally are not connected.
    """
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
    confidences: NDArray[np.float32],
    distances: NDArray[np.float32],
) -> Box:
    """Places each edge by a weighted vote of the cells that lie nearest to it."""
    inwards = np.stack([columns, rows, -columns, -rows])
    votes = (inwards + np.array([[0.5], [0.5], [-0.5], [-0.5]])) * CELL - distances * DISTANCE_UNIT
    weights = (inwards <= inwards.min(axis=1, keepdims=True) + 1) * confidences**3
    x0, y0, x1, y1 = ((votes * weights).sum(axis=1) / weights.sum(axis=1)).tolist()
    return Box(x0, y0, -x1, -y1)
