"""Reads every widget in a picture."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from unicos_assistant.adapters.inference.network import Network
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Body, Shape, Widget
from unicos_assistant.engines.recognition.box_index import BoxIndex
from unicos_assistant.engines.recognition.classifier import Classifier
from unicos_assistant.engines.recognition.corner_assignment import assemble
from unicos_assistant.engines.recognition.encoding import PartKind
from unicos_assistant.engines.recognition.frames import white_frames
from unicos_assistant.engines.recognition.locator import Detection, locate

_LETTER_HEIGHT, _SYMBOL_SIDE = 8, 16
_SUSPECT_ENLARGEMENT, _MAX_ENLARGEMENT = 1.9, 2.7
_MIN_SIDE_TO_HALVE = 48
_PAPER_WHITE = 232


@dataclass(frozen=True)
class Recognition:
    """The widgets and the text labels that were found in one picture."""

    widgets: tuple[Widget, ...]
    """They have no aliases yet, since those are slower to read."""
    labels: tuple[Box, ...]

    def doubled(self) -> "Recognition":
        """Scales every box by two, to fit a picture that was read at half its size."""
        widgets = (
            replace(
                each,
                body=replace(each.body, box=each.body.box.scaled(2)),
                extent=each.extent.scaled(2),
            )
            for each in self.widgets
        )
        return Recognition(tuple(widgets), tuple(label.scaled(2) for label in self.labels))


class WidgetReader:
    """Runs the locator and the two classifiers, whose ONNX files are in the folder `weights`."""

    def __init__(self, weights: Path, profile: Profile, threads: int) -> None:
        locator, bodies, marks = (
            Network(weights / f"{name}.onnx", threads) for name in ("locator", "bodies", "marks")
        )
        self._locator, self._profile = locator, profile
        self._classifier = Classifier(bodies, marks, profile)

    def read(self, picture: Picture) -> Recognition:
        """Finds and reads the widgets of a picture.

        The networks were trained on panels at 100% to 230%. A picture that is enlarged beyond that
        is read at half its size.
        """
        detections = locate(picture, self._locator)
        recognition = self._recognise(picture, detections)
        if min(picture.shape[:2]) < _MIN_SIDE_TO_HALVE or (
            recognition.widgets and _enlargement(detections, recognition) < _SUSPECT_ENLARGEMENT
        ):
            return recognition
        half = np.asarray(
            cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8
        )
        half_detections = locate(half, self._locator)
        if (
            2 * _enlargement(half_detections, self._recognise(half, half_detections))
            < _MAX_ENLARGEMENT
        ):
            return recognition
        return self.read(half).doubled()

    def _recognise(
        self, picture: Picture, detections: Mapping[PartKind, Sequence[Detection]]
    ) -> Recognition:
        bodies = _without_duplicates(self._classifier.bodies(picture, detections[PartKind.BODY]))
        bodies = _without_positions(bodies)
        if not bodies:
            return Recognition((), ())
        letters = self._classifier.letters(picture, detections[PartKind.MARK])
        widgets = assemble(bodies, letters, white_frames(picture), bounds(picture), self._profile)
        widgets = [each for each in widgets if each.marks or not _is_ornament(each.body, picture)]
        return Recognition(
            tuple(widgets),
            tuple(
                detection.box
                for detection in detections[PartKind.LABEL]
                if detection.confidence > 0.35
            ),
        )


def _enlargement(
    detections: Mapping[PartKind, Sequence[Detection]], recognition: Recognition
) -> float:
    """Estimates the scale against a real panel at 100%, from the text or else from the symbols."""
    heights = [
        detection.box.height
        for detection in (*detections[PartKind.MARK], *detections[PartKind.LABEL])
        if detection.confidence > 0.6
    ]
    sides = [min(each.body.box.width, each.body.box.height) for each in recognition.widgets]
    if not sides:
        return 0
    if heights:
        return statistics.median(heights) / _LETTER_HEIGHT
    return statistics.median(sides) / _SYMBOL_SIDE


def _is_ornament(body: Body, picture: Picture) -> bool:
    """Tells whether a body without letters is only text in no state's colour, or a chart's dot on white."""
    if body.shape is Shape.VALUE:
        return body.colour is None
    around = picture[body.box.grown(body.box.height / 2).slices]
    return (
        body.shape in (Shape.CIRCLE, Shape.SQUARE) and np.median(around.min(axis=2)) > _PAPER_WHITE
    )


def _without_duplicates(bodies: list[Body]) -> list[Body]:
    """Keeps the larger of two detections of one body, as a core that was split in two gives."""
    bodies = sorted(bodies, key=lambda body: body.box.area, reverse=True)
    near = BoxIndex(body.box for body in bodies)
    return [
        body
        for index, body in enumerate(bodies)
        if not any(
            other < index and body.box.share_inside(bodies[other].box) > 0.5
            for other in near.within(0, body.box)
        )
    ]


def _without_positions(bodies: list[Body]) -> list[Body]:
    """Drops each number that stands right against a valve in its colour, which is that valve's position."""
    valves = [body for body in bodies if body.shape is Shape.VALVE]
    near = BoxIndex(valve.box for valve in valves)

    def is_position(body: Body) -> bool:
        return body.shape is Shape.VALUE and any(
            valves[index].colour is body.colour
            and abs(valves[index].box.centre[0] - body.box.centre[0]) < body.box.width / 5
            for index in near.within(min(body.box.height, body.box.width / 3), body.box)
        )

    return [body for body in bodies if not is_position(body)]
