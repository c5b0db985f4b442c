"""Reads the bodies and the letters that were located, and knows when it cannot."""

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
from unicos_assistant.domain.widget import Body, Colour, Mark, Shape
from unicos_assistant.engines.recognition import encoding
from unicos_assistant.engines.recognition.encoding import Legibility
from unicos_assistant.engines.recognition.locator import Detection

_Odds: TypeAlias = dict[str, NDArray[np.float32]]

_NUDGES = ((0, 0, 0), (0.05, 0.04, 0.05), (-0.05, -0.04, -0.04))
"""Across, down and outwards, in box heights. A reading that a nudge can change is not a sure one."""
_BATCH = 64
_FURTHEST_SHADE = 100
_SURE = 0.8
_ENOUGH, _ENOUGH_IF_PURPLE = 1.15, 0.85


@dataclass(frozen=True)
class Letters:
    """Something in the shape of corner letters, not yet given to a body."""

    box: Box
    readings: tuple[tuple[Mark, float], ...]
    """The likeliest, best first, each with its probability."""
    legibility: float

    @property
    def guess(self) -> Mark | None:
        return self.readings[0][0] if self.readings else None


class Classifier:
    def __init__(self, bodies: Network, marks: Network, profile: Profile) -> None:
        self._bodies, self._marks = bodies, marks
        self._colours = tuple(profile.palette)
        gaps = np.array([
            np.linalg.norm(encoding.INK_GRID[:, None] - np.array(paint.shades), axis=2).min(axis=1)
            for paint in profile.palette.values()
        ])  # fmt: skip
        self._words_of_inks = ((gaps == gaps.min(axis=0)) & (gaps < _FURTHEST_SHADE)).astype(
            np.float32
        )

    def bodies(self, picture: Picture, spots: Sequence[Detection]) -> list[Body]:
        found = []
        for spot, odds in zip(
            spots,
            _ask(self._bodies, encoding.BODY_HEADS, encoding.body_crop, picture, spots),
            strict=True,
        ):
            colour, colour_odds = self._colour(odds)
            # Purple hardly stands out from grey, and a widget with no access must not go unseen.
            least = (
                _ENOUGH_IF_PURPLE if colour is Colour.PURPLE and colour_odds > _SURE else _ENOUGH
            )
            if spot.belief + odds["verdict"][Legibility.READABLE] < least:
                continue
            is_whole = not _is_cut(spot.box, picture, slack=2)
            shape = encoding.SHAPES[odds["shape"].argmax()]
            found.append(
                Body(
                    spot.box,
                    shape if odds["shape"].max() > 0.6 else None,
                    colour if colour_odds > _SURE else None,
                    encoding.FILLS[odds["fill"].argmax()]
                    if odds["fill"].max() > _SURE and is_whole and shape is not Shape.VALUE
                    else None,
                )
            )
        return found

    def letters(self, picture: Picture, spots: Sequence[Detection]) -> list[Letters]:
        found = []
        for spot, odds in zip(
            spots,
            _ask(self._marks, encoding.MARK_HEADS, encoding.mark_crop, picture, spots),
            strict=True,
        ):
            if spot.belief + 1 - odds["verdict"][Legibility.NOTHING] < 0.75:
                continue
            colour, colour_odds = self._colour(odds)
            first, second = odds["first"], odds["second"]
            readings = [
                (
                    Mark(encoding.FIRST_LETTERS[one] + encoding.SECOND_LETTERS[other], colour),
                    float(first[one] * second[other] * colour_odds),
                )
                for one, other in itertools.product((-first).argsort()[:4], (-second).argsort()[:2])
                if colour_odds > 0.3
            ]
            is_sure_to_be_there = spot.belief > 0.4 and not _is_cut(spot.box, picture, slack=-0.8)
            legibility = float(odds["verdict"][Legibility.READABLE]) * is_sure_to_be_there
            found.append(Letters(spot.box, tuple(readings), legibility))
        return found

    def _colour(self, odds: _Odds) -> tuple[Colour, float]:
        words = self._words_of_inks @ odds["ink"]
        return self._colours[words.argmax()], float(words.max())


def _is_cut(box: Box, picture: Picture, slack: float) -> bool:
    return box.share_inside(bounds(picture).grown(slack)) < 0.999


def _ask(
    network: Network,
    heads: Mapping[str, int],
    crop: Callable[[Picture, Box], Picture],
    picture: Picture,
    spots: Sequence[Detection],
) -> list[_Odds]:
    """Each head's probabilities for each spot, averaged over the nudges."""
    answers: list[_Odds] = []
    for start in range(0, len(spots), _BATCH):
        batch = spots[start : start + _BATCH]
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
        answers += [dict(zip(heads, odds, strict=True)) for odds in zip(*means, strict=True)]
    return answers


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)
