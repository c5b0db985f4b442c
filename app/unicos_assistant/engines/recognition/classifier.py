"""Classifies the bodies and the letters that the locator found, and leaves unread what is uncertain."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.adapters.inference.network import Network
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Body, Colour, CornerMark, Shape
from unicos_assistant.engines.recognition import encoding
from unicos_assistant.engines.recognition.encoding import Legibility
from unicos_assistant.engines.recognition.locator import Detection

_Probabilities: TypeAlias = dict[str, NDArray[np.float32]]

_NUDGES = ((0, 0, 0), (0.05, 0.04, 0.05), (-0.05, -0.04, -0.04))
"""The shifts with which each crop is read: across, down and outwards, in box heights.

The results are averaged, so a reading that a small shift can change is not certain.
"""
_BATCH = 64
_MAX_SHADE_DISTANCE = 100
_MIN_PROBABILITY = 0.8
_MIN_SHAPE_PROBABILITY = 0.6
_MIN_BODY_SCORE, _MIN_PURPLE_BODY_SCORE = 1.15, 0.85


@dataclass(frozen=True)
class Letters:
    """Something that looks like corner letters, and has not yet been assigned to a body."""

    box: Box
    readings: tuple[tuple[CornerMark, float], ...]
    """The likeliest readings, best first, each with its probability."""
    legibility: float

    @property
    def guess(self) -> CornerMark | None:
        return self.readings[0][0] if self.readings else None


class Classifier:
    """Runs the body and letter networks, and names the colours by the site's palette."""

    def __init__(self, bodies: Network, marks: Network, profile: Profile) -> None:
        self._bodies, self._marks = bodies, marks
        self._colours = tuple(profile.palette)
        gaps = np.array([
            np.linalg.norm(encoding.INK_GRID[:, None] - np.array(paint.shades), axis=2).min(axis=1)
            for paint in profile.palette.values()
        ])  # fmt: skip
        self._inks_by_colour = ((gaps == gaps.min(axis=0)) & (gaps < _MAX_SHADE_DISTANCE)).astype(
            np.float32
        )

    def bodies(self, picture: Picture, detections: Sequence[Detection]) -> list[Body]:
        """Reads the detections that are bodies. A shape, colour or fill that is uncertain is None."""
        found = []
        for detection, probabilities in zip(
            detections,
            _classify(self._bodies, encoding.BODY_HEADS, encoding.body_crop, picture, detections),
            strict=True,
        ):
            colour, colour_probability = self._colour(probabilities)
            # Purple hardly stands out from grey, and a widget with no access must not go unseen.
            min_score = (
                _MIN_PURPLE_BODY_SCORE
                if colour is Colour.PURPLE and colour_probability > _MIN_PROBABILITY
                else _MIN_BODY_SCORE
            )
            if detection.confidence + probabilities["verdict"][Legibility.READABLE] < min_score:
                continue
            is_whole = not _is_cut(detection.box, picture, slack=2)
            shape = encoding.SHAPES[probabilities["shape"].argmax()]
            is_shape_certain = probabilities["shape"].max() > _MIN_SHAPE_PROBABILITY
            fill = None
            if (
                is_whole
                and shape is not Shape.VALUE
                and probabilities["fill"].max() > _MIN_PROBABILITY
            ):
                fill = encoding.FILLS[probabilities["fill"].argmax()]
            certain_colour = colour if colour_probability > _MIN_PROBABILITY else None
            found.append(
                Body(detection.box, shape if is_shape_certain else None, certain_colour, fill)
            )
        return found

    def letters(self, picture: Picture, detections: Sequence[Detection]) -> list[Letters]:
        """Reads the detections that may be letters."""
        found = []
        for detection, probabilities in zip(
            detections,
            _classify(self._marks, encoding.MARK_HEADS, encoding.mark_crop, picture, detections),
            strict=True,
        ):
            if detection.confidence + 1 - probabilities["verdict"][Legibility.NOTHING] < 0.75:
                continue
            colour, colour_probability = self._colour(probabilities)
            first, second = probabilities["first"], probabilities["second"]
            readings = [
                (
                    CornerMark(
                        encoding.FIRST_LETTERS[one] + encoding.SECOND_LETTERS[other], colour
                    ),
                    float(first[one] * second[other] * colour_probability),
                )
                for one, other in itertools.product((-first).argsort()[:4], (-second).argsort()[:2])
                if colour_probability > 0.3
            ]
            is_sure_to_be_there = detection.confidence > 0.4 and not _is_cut(
                detection.box, picture, slack=-0.8
            )
            legibility = (
                float(probabilities["verdict"][Legibility.READABLE]) if is_sure_to_be_there else 0.0
            )
            found.append(Letters(detection.box, tuple(readings), legibility))
        return found

    def _colour(self, probabilities: _Probabilities) -> tuple[Colour, float]:
        words = self._inks_by_colour @ probabilities["ink"]
        return self._colours[words.argmax()], float(words.max())


def _is_cut(box: Box, picture: Picture, slack: float) -> bool:
    return box.share_inside(bounds(picture).grown(slack)) < 0.999


def _classify(
    network: Network,
    heads: Mapping[str, int],
    crop: Callable[[Picture, Box], Picture],
    picture: Picture,
    detections: Sequence[Detection],
) -> list[_Probabilities]:
    """Returns each head's probabilities for each detection, averaged over the nudges."""
    answers: list[_Probabilities] = []
    for start in range(0, len(detections), _BATCH):
        batch = detections[start : start + _BATCH]
        crops = [
            crop(
                picture,
                box.moved(across * box.height, down * box.height).grown(outwards * box.height),
            )
            for (box, _), (across, down, outwards) in itertools.product(batch, _NUDGES)
        ]
        scores = network(np.stack(crops)).reshape(len(batch), len(_NUDGES), -1)
        by_head = np.split(scores, np.cumsum(list(heads.values()))[:-1], axis=2)
        means = [_softmax(head).mean(axis=1) for head in by_head]
        answers += [
            dict(zip(heads, probabilities, strict=True))
            for probabilities in zip(*means, strict=True)
        ]
    return answers


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)
