"""Reads each widget's alias: the text in its body, or else the nearest label."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from unicos_assistant.adapters.inference.ocr import LINE_HEIGHT, LineReader
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.widget import Shape, Widget
from unicos_assistant.engines.recognition.box_index import BoxIndex
from unicos_assistant.engines.recognition.reader import Recognition

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_:-]{1,47}")
_NOT_A_WORD = re.compile(r"[0-9_]|[a-z][A-Z]")
_MIN_CONFIDENCE = 0.85
_MAX_DISTANCE = 3.2
"""How far a label may be from its widget, in heights of the label."""


class AliasReader:
    """Gives widgets their names by OCR of the labels around them."""

    def __init__(self, read_line: LineReader) -> None:
        self._read_line = read_line
        # The frames of a watched region repeat the same labels.
        self._read_pixels = lru_cache(maxsize=512)(self._read_uncached)

    def named(
        self, picture: Picture, recognition: Recognition, is_wanted: Callable[[Widget], bool]
    ) -> list[Widget]:
        """Returns the wanted widgets, each with its alias if one could be read.

        The other widgets still claim their own labels, so that a wanted one cannot take a
        neighbour's.
        """
        widgets = list(recognition.widgets)
        pairs = sorted(_candidates(recognition))
        worth_reading = {label for _, owner, label in pairs if is_wanted(widgets[owner])}
        rivals = {owner for _, owner, label in pairs if label in worth_reading}
        taken: set[Box] = set()
        for _, owner, label in pairs:
            widget = widgets[owner]
            if (
                owner in rivals
                and not widget.alias
                and label not in taken
                and (alias := self._alias(picture, label))
            ):
                widgets[owner] = replace(widget, alias=alias, extent=widget.extent.union(label))
                taken.add(label)
        return [
            named
            for named, seen in zip(widgets, recognition.widgets, strict=True)
            if is_wanted(seen)
        ]

    def _alias(self, picture: Picture, label: Box) -> str | None:
        if label.share_inside(bounds(picture).grown(-1, 1)) < 1:
            return None  # CV12 may be all that the picture kept of CV120.
        line = _black_on_white(picture, label)
        text, confidence = self._read_pixels(line.tobytes(), line.shape)
        is_alias = (
            confidence > _MIN_CONFIDENCE and _NAME.fullmatch(text) and _NOT_A_WORD.search(text)
        )
        return text if is_alias else None

    def _read_uncached(self, pixels: bytes, shape: tuple[int, ...]) -> tuple[str, float]:
        grey = np.frombuffer(pixels, np.uint8).reshape(shape)
        zoom = LINE_HEIGHT / shape[0]
        large = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        return self._read_line(np.dstack([large] * 3).astype(np.uint8))


def _candidates(recognition: Recognition) -> Iterator[tuple[float, int, Box]]:
    """Yields the distance, the widget's index and the label for each pair that might belong together."""
    near = BoxIndex(widget.extent for widget in recognition.widgets)
    for label in recognition.labels:
        nearby = {
            index: recognition.widgets[index]
            for index in near.within(_MAX_DISTANCE * label.height, label)
        }
        holders = [
            index for index, widget in nearby.items() if label.share_inside(widget.body.box) > 0.7
        ]
        for index in holders or nearby:
            widget = nearby[index]
            if holders and widget.body.shape not in (Shape.BOX, Shape.VALUE, None):
                continue
            # A name is centred under, over or beside its widget; one that is askew is another's.
            askew = min(abs(np.subtract(label.centre, widget.body.box.centre)))
            gap = (widget.extent.gap(label) + widget.body.box.gap(label)) / 2
            is_enclosed = label.share_inside(widget.extent) > 0.9
            distance = (gap + askew) / label.height
            if holders:
                distance = -1
            elif is_enclosed:
                distance /= 3
            if distance < 1.6 * _MAX_DISTANCE:
                yield distance, index, label


def _black_on_white(picture: Picture, label: Box) -> Picture:
    """Redraws a label as dark text on white, without the pipes and frames that run past it."""
    area = label.grown(0.45 * label.height, 0.36 * label.height).clipped(bounds(picture))
    pixels = picture[area.slices].astype(np.float32)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    around = np.concatenate([rim, pixels[1:-1, 1:-1].reshape(-1, 3)[::3]])
    ink = np.linalg.norm(pixels - np.median(around, axis=0), axis=2)
    strongest = np.percentile(ink[label.moved(-int(area.x0), -int(area.y0)).slices], 97) + 1
    for axis in (0, 1):
        ends = np.minimum(ink.take([0], axis), ink.take([-1], axis))
        line = np.minimum(ends, np.median(ink, axis=axis, keepdims=True))
        ink = np.where(ink < 1.15 * line, np.maximum(ink - line, 0), ink)
    return np.asarray(255 - 255 * np.minimum(ink / strongest, 1), np.uint8)
