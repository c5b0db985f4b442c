"""`python -m training.widgets FOLDER` writes the three ONNX files."""

import argparse
import gc
import logging
import multiprocessing
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import torch

from training.drawings.scenes import Scene
from training.widgets.classifiers import BODIES, MARKS, train_classifier
from training.widgets.corpus import draw_tile
from training.widgets.locator import train_locator

_TILES = 44_000
_JOBS: dict[str, tuple[Callable[[Sequence[Scene], int, random.Random, Path], None], int]] = {
    "locator": (train_locator, 48_000),
    "marks": (partial(train_classifier, MARKS), 60_000),
    "bodies": (partial(train_classifier, BODIES), 14_000),
}


def _train(names: Sequence[str], tiles: Sequence[Scene], options: argparse.Namespace) -> None:
    for name in names:
        train, steps = _JOBS[name]
        torch.manual_seed(options.seed)
        rng = random.Random(f"{options.seed}/{name}")
        train(tiles, round(steps * options.effort), rng, options.folder / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--effort", type=float, default=1, help="share of the full drawings and steps"
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # One thread for each network keeps the sums in order, and so the result repeatable.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(0)
    gc.disable()  # Millions of boxes live to the end; looking for cycles among them costs minutes.
    forking = multiprocessing.get_context("fork")
    seeds = [f"{options.seed}/{index}" for index in range(round(_TILES * options.effort))]
    with forking.Pool() as pool:
        tiles = list(pool.imap(draw_tile, seeds, chunksize=50))
    locating = forking.Process(target=_train, args=(["locator"], tiles, options))
    locating.start()
    _train(["marks", "bodies"], tiles, options)
    locating.join()
    raise SystemExit(locating.exitcode)


if __name__ == "__main__":
    main()
