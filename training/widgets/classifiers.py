"""Trains the two classifiers to read a body and a corner, and to reject everything else."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.drawings.scenes import Scene
from training.widgets.fitting import fit
from training.widgets.networks import Classifier, export
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.engines.recognition import encoding
from unicos_assistant.engines.recognition.encoding import Legibility

_BATCH = 128
_NO_ANSWER = -100
_NOTHING_THERE = (Legibility.NOTHING, _NO_ANSWER, _NO_ANSWER, _NO_ANSWER)


class Example(NamedTuple):
    """A box in a picture, with the right class for each of the network's heads."""

    picture: Picture
    box: Box
    answers: tuple[int, ...]


@dataclass(frozen=True)
class ClassifierTask:
    """What differs between the two classifiers: their heads, their crops and their examples."""

    heads: Mapping[str, int]
    crop_size: tuple[int, int]
    crop: Callable[[Picture, Box], Picture]
    examples: Callable[[Scene, random.Random], Iterator[Example]]


def train_classifier(
    task: ClassifierTask, tiles: Sequence[Scene], steps: int, rng: random.Random, path: Path
) -> None:
    """Trains one classifier, and writes it to `path` as ONNX."""
    examples = [example for tile in tiles for example in task.examples(tile, rng)]
    network = Classifier(task.crop_size, task.heads)
    picker = np.random.default_rng(rng.getrandbits(32))
    # Most examples are soon easy. Those last got wrong come round more often.
    difficulty = np.full(len(examples), 0.5)

    def next_loss() -> Tensor:
        offered = picker.integers(len(examples), size=_BATCH * 16)
        odds = difficulty[offered] + 0.15
        chosen = picker.choice(offered, _BATCH, replace=False, p=odds / odds.sum())
        batch = [examples[index] for index in chosen]
        crops = np.stack([task.crop(each.picture, _jittered(each.box, rng)) for each in batch])
        answers = torch.tensor([each.answers for each in batch])
        scores = network(torch.from_numpy(crops)).split(list(task.heads.values()), dim=1)
        losses = [
            functional.cross_entropy(head, answers[:, column], reduction="none")
            for column, head in enumerate(scores[:-1])
        ]
        loss = torch.stack([*losses, _ink_loss(scores[-1], answers[:, -1])]).sum(dim=0)
        difficulty[chosen] = (loss.detach().numpy() - 0.1).clip(0, 1)
        return loss.mean()

    fit(path.stem, network, next_loss, steps)
    export(network, torch.zeros((1, *task.crop_size[::-1], 3), dtype=torch.uint8), path)


_IS_NEIGHBOUR = torch.from_numpy(
    np.abs(encoding.INK_GRID[:, None] - encoding.INK_GRID).max(axis=2) < 60
)


def _ink_loss(scores: Tensor, answers: Tensor) -> Tensor:
    """Penalises a colour far from the true one much more than a neighbour of it."""
    nearby = scores.masked_fill(~_IS_NEIGHBOUR[answers.clamp(min=0)], -1e4)
    missed = torch.where(answers >= 0, scores.logsumexp(dim=1) - nearby.logsumexp(dim=1), 0)
    return missed + 0.15 * functional.cross_entropy(scores, answers, reduction="none")


def _jittered(box: Box, rng: random.Random) -> Box:
    """Moves a box's edges at random, by about as much as the locator errs."""
    error = rng.choice([0.3, 0.6, 1]) * (0.4 + min(box.height, 30) / 22)
    moved = Box(*(edge + rng.gauss(0, error) for edge in box))
    return moved if moved.width > 1 and moved.height > 0.6 * box.height else box


def _blobs(tile: Scene, rng: random.Random) -> list[Box]:
    """Returns whatever stands out from the panel and might mislead the locator, in random order."""
    plane = np.ascontiguousarray(tile.picture[..., rng.randrange(3)])
    standing_out = (np.abs(plane - np.median(plane[::8, ::8])) > rng.uniform(40, 110)).astype(
        np.uint8
    )
    joined = cv2.morphologyEx(
        standing_out,
        rng.choice([cv2.MORPH_CLOSE, cv2.MORPH_OPEN]),
        np.ones((rng.choice([1, 2]), rng.choice([1, 2, 4])), np.uint8),
    )
    contours, _ = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [Box.at(*cv2.boundingRect(contour)) for contour in contours]
    rng.shuffle(boxes)
    return [box for box in boxes if box.height >= 6]


def _not_overlapping(boxes: Sequence[Box], truths: Sequence[Box], count: int) -> list[Box]:
    """Returns the first `count` boxes that hardly overlap any true part."""
    found: list[Box] = []
    for box in boxes:
        if len(found) == count:
            break
        if all(box.clipped(truth).area < 0.25 * max(box.area, truth.area) for truth in truths):
            found.append(box)
    return found


def _body_examples(tile: Scene, rng: random.Random) -> Iterator[Example]:
    for widget in tile.widgets:
        symbol = widget.art.symbol
        answers = (
            encoding.SHAPES.index(symbol.shape),
            encoding.FILLS.index(symbol.fill),
            encoding.ink_index(symbol.colour),
        )
        yield Example(tile.picture, widget.body, (Legibility.READABLE, *answers))
    bodies = [widget.body for widget in tile.widgets]
    blobs = [
        box for box in _blobs(tile, rng) if box.height >= 9 and box.width >= 8 and box.height < 110
    ]
    labels = rng.sample(tile.labels, len(tile.labels))
    for box in _not_overlapping(blobs, bodies, 4 if bodies else 14) + _not_overlapping(
        labels, bodies, 1 if bodies else 6
    ):
        yield Example(tile.picture, box, _NOTHING_THERE)


def _mark_examples(tile: Scene, rng: random.Random) -> Iterator[Example]:
    marks = []
    for widget in tile.widgets:
        for corner, box in widget.marks.items():
            marks.append(box)
            mark = widget.art.marks[corner]
            letters = (
                encoding.FIRST_LETTERS.index(mark.text[0]),
                encoding.SECOND_LETTERS.index(mark.text[1:]),
            )
            answers = (Legibility.READABLE, *letters, encoding.ink_index(mark.colour))
            yield Example(
                tile.picture,
                box,
                (Legibility.COVERED, *_NOTHING_THERE[1:]) if corner in widget.covered else answers,
            )
    size = marks[0].height if marks else 9
    blobs = [box for box in _blobs(tile, rng) if box.height < 26 and box.width < 3 * box.height]
    ends = [
        Box.at(rng.choice([label.x0, label.x1 - size]), label.y0, size, label.height)
        for label in tile.labels
    ]
    short = [label for label in tile.labels if label.width < 2.6 * label.height]
    # Corners with no letters: pipe ends, frames and the body's own edge.
    spots = [
        Box.around(
            rng.choice(widget.body[::2]) + rng.uniform(-2, 2) * size,
            rng.uniform(widget.body.y0 - size, widget.body.y1 + size),
            size * rng.uniform(0.3, 1.2),
            size,
        )
        for widget in tile.widgets
    ]
    clear = [spot for spot in spots if all(spot.gap(mark) > 0 for mark in marks)]
    for box in (
        _not_overlapping(blobs, marks, 2)
        + _not_overlapping(ends, marks, 1)
        + _not_overlapping(short, marks, 2)
        + clear[:2]
    ):
        yield Example(tile.picture, box, _NOTHING_THERE)


BODIES = ClassifierTask(encoding.BODY_HEADS, encoding.BODY_CROP, encoding.body_crop, _body_examples)
MARKS = ClassifierTask(encoding.MARK_HEADS, encoding.MARK_CROP, encoding.mark_crop, _mark_examples)
