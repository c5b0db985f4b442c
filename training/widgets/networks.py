"""Defines the networks. Each takes pictures as the assistant holds them: bytes, with the colour last."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from unicos_assistant.engines.recognition.encoding import PartKind


def _layer(
    inputs: int, outputs: int, *, stride: int = 1, size: int = 3, spread: int = 1
) -> nn.Sequential:
    padding = spread * (size - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, spread, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _planes(pictures: Tensor) -> Tensor:
    # Zero, which is what a convolution pads with, is then the usual panel grey.
    return (pictures.permute(0, 3, 1, 2).float() - 84) / 128


class Locator(nn.Module):
    """A small U-Net. Its coarse levels see enough to tell a lone letter from a word's first."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _layer(3, 24, stride=2, size=4), _layer(24, 32, stride=2), _layer(32, 32)
        )
        self.middle = nn.Sequential(_layer(32, 48, stride=2), _layer(48, 48))
        self.coarse = nn.Sequential(
            _layer(48, 64, stride=2), _layer(64, 64), _layer(64, 48, spread=2)
        )
        self.middle_up = nn.Sequential(_layer(48, 48), _layer(48, 32, size=1))
        self.fine_up = _layer(32, 32)
        self.head = nn.Conv2d(32, 5 * len(PartKind), 1)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(_planes(pictures))
        middle = self.middle(fine)
        middle = self.middle_up(
            middle + functional.interpolate(self.coarse(middle), scale_factor=2)
        )
        return self.head(self.fine_up(fine + functional.interpolate(middle, scale_factor=2)))


class Classifier(nn.Module):
    """A network with several heads on one crop. Their scores are concatenated in its output."""

    def __init__(self, crop: tuple[int, int], heads: Mapping[str, int]) -> None:
        super().__init__()
        self.features = nn.Sequential(
            _layer(3, 32, stride=2, size=4),
            _layer(32, 48, stride=2),
            _layer(48, 48),
            _layer(48, 80, stride=2),
            _layer(80, 80),
            _layer(80, 32, size=1),
            nn.Flatten(),
            nn.Linear(32 * crop[0] * crop[1] // 64, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Linear(160, sum(heads.values()))

    def forward(self, crops: Tensor) -> Tensor:
        return self.head(self.features(_planes(crops)))


def export(network: nn.Module, example: Tensor, path: Path) -> None:
    """Writes a network as ONNX. The locator takes pictures of any size."""
    free = {0: "count", 1: "rows", 2: "columns"} if isinstance(network, Locator) else {0: "count"}
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["pictures"],
        output_names=["scores"],
        dynamic_axes={"pictures": free},
        opset_version=17,
        dynamo=False,
    )
