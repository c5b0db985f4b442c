"""Trains the locator to find bodies, corner letters and labels."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from training.drawings.scenes import Scene
from training.widgets.fitting import fit
from training.widgets.networks import Locator, export
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.engines.recognition.encoding import CELL, DISTANCE_UNIT, PartKind

_WINDOW = (192, 128)
_BATCH = 8
_PART_WEIGHTS = (1.5, 1.5, 0.6)
_Maps = NDArray[np.float32]


def train_locator(tiles: Sequence[Scene], steps: int, rng: random.Random, path: Path) -> None:
    """Trains the locator, and writes it to `path` as ONNX."""
    network = Locator()
    with torch.no_grad():
        network.head.bias[::5] = -4  # Nearly every cell is empty.

    def next_loss() -> Tensor:
        examples = [_example(rng.choice(tiles), rng) for _ in range(_BATCH)]
        pictures, targets, weights = (
            torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)
        )
        maps = network(pictures).reshape(targets.shape)
        cores = functional.binary_cross_entropy_with_logits(
            maps[:, :, 0], targets[:, :, 0], weights[:, :, 0]
        )
        edges = functional.smooth_l1_loss(
            maps[:, :, 1:], targets[:, :, 1:], reduction="none", beta=0.1
        )
        return 60 * cores + 50 * (edges * weights[:, :, 1:]).mean()

    fit("locator", network, next_loss, steps)
    export(network, torch.zeros((1, 64, 64, 3), dtype=torch.uint8), path)


def _example(tile: Scene, rng: random.Random) -> tuple[Picture, _Maps, _Maps]:
    """Returns a random window of a tile, the maps that it should give, and the weight of each cell."""
    whole = bounds(tile.picture)
    left, top = (
        min(max(rng.randint(-24, spare + 24), 0), spare)
        for spare in (int(whole.x1) - _WINDOW[0], int(whole.y1) - _WINDOW[1])
    )
    window = Box.at(left, top, *_WINDOW)
    targets = np.zeros((len(PartKind), 5, _WINDOW[1] // CELL, _WINDOW[0] // CELL), np.float32)
    weights = np.zeros_like(targets)
    weights[:, 0] = 1
    boxes = {
        PartKind.BODY: [widget.body for widget in tile.widgets],
        PartKind.MARK: [box for widget in tile.widgets for box in widget.marks.values()],
        PartKind.LABEL: tile.labels,
    }
    for part in PartKind:
        for box in boxes[part]:
            share = box.share_inside(window)
            local = box.clipped(window).moved(-left, -top)
            if share > 0.85:
                _paint(targets[part], weights[part], local)
            elif share:
                # What the window cuts could be anything: the first letter of a word, or a mark.
                rows, columns = local.grown(2).scaled(1 / CELL).slices
                weights[:, 0, rows, columns] = 0
    weights *= np.array(_PART_WEIGHTS, np.float32)[:, None, None, None]
    return tile.picture[window.slices], targets, weights


def _paint(targets: _Maps, weights: _Maps, box: Box) -> None:
    """Writes one part's core and edge distances into the target maps."""
    inset = min(box.width, box.height) / 4
    core = Box.around(*box.centre, max(box.width - 2 * inset, 5), max(box.height - 2 * inset, 5))
    x0, y0, x1, y1 = (max(math.ceil(edge / CELL - 0.5), 0) for edge in core)
    # Cells on the core's rim may go either way; punishing them would only blur the core.
    rows, columns = core.grown(0.5).scaled(1 / CELL).slices
    weights[0, rows, columns] = 0.15
    ys, xs = (np.mgrid[y0 : min(y1, targets.shape[1]), x0 : min(x1, targets.shape[2])] + 0.5) * CELL
    if not xs.size:
        return
    distances = np.stack([xs - box.x0, ys - box.y0, box.x1 - xs, box.y1 - ys])
    is_nearest = distances < distances.min(axis=(1, 2), keepdims=True) + 1.5 * CELL
    emphasis = min(3, 9 / math.sqrt(xs.size))
    targets[0, y0:y1, x0:x1], weights[0, y0:y1, x0:x1] = 1, max(emphasis, 1)
    targets[1:, y0:y1, x0:x1] = distances / DISTANCE_UNIT
    weights[1:, y0:y1, x0:x1] = np.where(is_nearest, emphasis, 0)
