"""Writes an EDSR as ONNX: published weights, or a small one trained on our drawings.

It needs the extra `edsr`, in an environment of its own.
"""

import argparse
import logging
import random
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from super_image import EdsrConfig, EdsrModel
from torch import Tensor, nn

from training.drawings.conditions import degrade, training_conditions
from training.drawings.scenes import SceneBuilder
from training.widgets.fitting import fit

_FACTOR, _SIDE, _BATCH, _PANELS = 4, 20, 16, 300


class _OnPictures(nn.Module):
    """Takes and gives pictures as the assistant holds them: rows, columns, colours, 0 to 255."""

    def __init__(self, edsr: nn.Module) -> None:
        super().__init__()
        self.edsr = edsr

    def forward(self, pictures: Tensor) -> Tensor:
        return self.edsr(pictures.permute(0, 3, 1, 2) / 255).permute(0, 2, 3, 1) * 255


def _pairs(rng: random.Random) -> list[tuple[np.ndarray, np.ndarray]]:
    """Returns pairs of a small patch and its sharp enlargement, each on a widget's body or letter."""
    pairs = []
    for _ in range(_PANELS):
        conditions = replace(training_conditions(rng), zoom=1, colour_shift=(0, 0, 0))
        sharp = replace(
            conditions, scale=_FACTOR, smoothing="grey", jpeg_quality=None, sixteen_bit=False
        )
        scene = SceneBuilder(rng, (280, 160), sharp).pack(gaps=(6, 20), margin=_SIDE)
        small = degrade(
            np.asarray(
                cv2.resize(scene.picture, (280, 160), interpolation=cv2.INTER_AREA), np.uint8
            ),
            conditions,
        )
        for box in (box for each in scene.widgets for box in (each.body, *each.marks.values())):
            x, y = (round(each / _FACTOR) - rng.randint(4, _SIDE - 4) for each in box.centre)
            large = scene.picture[_FACTOR * y :, _FACTOR * x :][
                : _FACTOR * _SIDE, : _FACTOR * _SIDE
            ]
            pairs.append((small[y : y + _SIDE, x : x + _SIDE], large))
    return [pair for pair in pairs if pair[0].shape[:2] == (_SIDE, _SIDE)]


def _trained(seed: int, steps: int) -> nn.Module:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    pairs = _pairs(rng)
    network = _OnPictures(EdsrModel(EdsrConfig(scale=_FACTOR, n_resblocks=4, n_feats=24)))
    # super-image makes these two layers, and never uses them.
    del network.edsr.sub_mean, network.edsr.add_mean

    def loss() -> Tensor:
        batch = zip(*rng.sample(pairs, _BATCH), strict=True)
        small, large = (torch.from_numpy(np.stack(each)) for each in batch)
        return (network(small) - large).abs().mean() / 255

    fit("upscaler", network, loss, steps)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--weights", help="a folder with super-image's config and 4x weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=4000)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(1)
    if options.weights:
        edsr = EdsrModel.from_pretrained(options.weights, scale=_FACTOR)
        network = _OnPictures(getattr(edsr, "module", edsr))
    else:
        network = _trained(options.seed, options.steps)
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, _SIDE, _SIDE, 3, dtype=torch.uint8),),
        options.file,
        input_names=["pictures"],
        dynamic_axes={"pictures": {1: "rows", 2: "columns"}},
        opset_version=17,
        dynamo=False,
    )


if __name__ == "__main__":
    main()
