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
_SUSPECT, _TOO_LARGE = 1.9, 2.7
_SMALLEST_HALVED = 48
_PAPER = 232


@dataclass(frozen=True)
class Recognition:
    widgets: tuple[Widget, ...]
    """Still without aliases, which are slower to read."""
    labels: tuple[Box, ...]

    def doubled(self) -> "Recognition":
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
    def __init__(self, weights: Path, profile: Profile, threads: int) -> None:
        locator, bodies, marks = (
            Network(weights / f"{name}.onnx", threads) for name in ("locator", "bodies", "marks")
        )
        self._locator, self._profile = locator, profile
        self._recogniser = Classifier(bodies, marks, profile)

    def read(self, picture: Picture) -> Recognition:
        """The networks know 100% to 230%. A picture enlarged beyond that is read at half its size."""
        spots = locate(picture, self._locator)
        sighting = self._recognise(picture, spots)
        if min(picture.shape[:2]) < _SMALLEST_HALVED or (
            sighting.widgets and _enlargement(spots, sighting) < _SUSPECT
        ):
            return sighting
        half = np.asarray(
            cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8
        )
        half_spots = locate(half, self._locator)
        if 2 * _enlargement(half_spots, self._recognise(half, half_spots)) < _TOO_LARGE:
            return sighting
        return self.read(half).doubled()

    def _recognise(
        self, picture: Picture, spots: Mapping[PartKind, Sequence[Detection]]
    ) -> Recognition:
        bodies = _without_doubles(self._recogniser.bodies(picture, spots[PartKind.BODY]))
        bodies = _without_positions(bodies)
        if not bodies:
            return Recognition((), ())
        letters = self._recogniser.letters(picture, spots[PartKind.MARK])
        widgets = assemble(bodies, letters, white_frames(picture), bounds(picture), self._profile)
        widgets = [each for each in widgets if each.marks or not _is_ornament(each.body, picture)]
        return Recognition(
            tuple(widgets), tuple(spot.box for spot in spots[PartKind.LABEL] if spot.belief > 0.35)
        )


def _enlargement(spots: Mapping[PartKind, Sequence[Detection]], sighting: Recognition) -> float:
    """Against a real panel at 100%: judged by the text, or with none by the symbols."""
    heights = [
        spot.box.height
        for spot in (*spots[PartKind.MARK], *spots[PartKind.LABEL])
        if spot.belief > 0.6
    ]
    sides = [min(each.body.box.width, each.body.box.height) for each in sighting.widgets]
    if not sides:
        return 0
    return (
        statistics.median(heights) / _LETTER_HEIGHT
        if heights
        else statistics.median(sides) / _SYMBOL_SIDE
    )


def _is_ornament(body: Body, picture: Picture) -> bool:
    """With no letters beside it: text in no state's colour, or a chart's dot on white paper."""
    if body.shape is Shape.VALUE:
        return body.colour is None
    around = picture[body.box.grown(body.box.height / 2).slices]
    return body.shape in (Shape.CIRCLE, Shape.SQUARE) and np.median(around.min(axis=2)) > _PAPER


def _without_doubles(bodies: list[Body]) -> list[Body]:
    """A body whose core was broken in two is found twice; the larger finding stays."""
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
    """A number right against a valve, in its colour, is that valve's position and no widget."""
    valves = [body for body in bodies if body.shape is Shape.VALVE]
    near = BoxIndex(valve.box for valve in valves)

    def is_position(body: Body) -> bool:
        return body.shape is Shape.VALUE and any(
            valves[index].colour is body.colour
            and abs(valves[index].box.centre[0] - body.box.centre[0]) < body.box.width / 5
            for index in near.within(min(body.box.height, body.box.width / 3), body.box)
        )

    return [body for body in bodies if not is_position(body)]
