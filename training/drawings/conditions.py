"""Describes how screens differ, and which fonts, zooms and JPEG qualities are held out of training."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Rgb
from unicos_assistant.simulator.decorations import PANEL, PIPE
from unicos_assistant.simulator.fonts import BUILT_IN, Smoothing

# The commonest faces stand more than once, and so are drawn more often.
TRAINING_FACES = (
    *["DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf"] * 3,
    *["tahomabd.ttf"] * 2,
    "DejaVuSansCondensed-Bold.ttf",
    "DejaVuSansMono-Bold.ttf",
    "LiberationSansNarrow-Bold.ttf",
    "NimbusSans-Bold.otf",
    "FreeSansBold.ttf",
    "NotoSans-Bold.ttf",
    "OpenSans-ExtraBold.ttf",
    "OpenSans-Semibold.ttf",
    "Roboto-Bold.ttf",
    "RobotoCondensed-Bold.ttf",
    "Lato-Black.ttf",
    "Carlito-Bold.ttf",
    "Cantarell-Bold.otf",
    "Inter-Bold.otf",
    "B612-Bold.otf",
    "Andika-Bold.ttf",
    "URWGothic-Demi.otf",
    "UniversalisADFStd-Bold.otf",
    BUILT_IN,
)
PLAIN_FACES = ("DejaVuSans.ttf", "LiberationSans-Regular.ttf", "NotoSans-Regular.ttf")
HELD_OUT_FACES = (
    "Cabin-Bold.otf",
    "PTS75F.ttf",
    "ClearSans-Bold.ttf",
    "Oxygen-Sans-Bold.ttf",
    "Manrope-Bold.ttf",
    "Karla-Bold.otf",
)
HELD_OUT_QUALITIES = (60, 75, 85)
HELD_OUT_ZOOMS = (1.1, 1.35, 1.6, 1.9)

_FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/wine/fonts"))


@dataclass(frozen=True)
class Conditions:
    """The fonts and colours of one panel, and the damage that its screenshot has suffered."""

    face: str
    plain_face: str
    smoothing: Smoothing = "rgb"
    background: Rgb = PANEL
    pipes: tuple[Rgb, ...] = (PIPE,)
    scale: float = 1
    """The factor by which it is drawn larger, as by a program that knows the screen's scaling."""
    smooth_shapes: bool = False
    zoom: float = 1
    """The factor by which it is stretched after drawing, as by a remote desktop."""
    resampling: Image.Resampling = Image.Resampling.BILINEAR
    jpeg_quality: int | None = None
    sixteen_bit: bool = False
    colour_shift: Rgb = (0, 0, 0)
    overlap: float = 0
    """The share of widgets whose letters lie over the body, or are partly covered."""


@cache
def find_face(name: str) -> str:
    """Returns the path of an installed font file."""
    if name == BUILT_IN:
        return name
    for folder in _FONT_FOLDERS:
        for path in sorted(folder.rglob(name)):
            return str(path)
    raise BadInputError(f"The font {name} is missing: docs/training.md lists the packages.")


def degrade(picture: Picture, conditions: Conditions) -> Picture:
    """Applies the stretching, colour errors and compression that lie between a panel and its screenshot."""
    if conditions.zoom != 1:
        size = [round(side * conditions.zoom) for side in picture.shape[1::-1]]
        picture = np.array(Image.fromarray(picture).resize(size, conditions.resampling))
    if any(conditions.colour_shift):
        shifted = picture + np.array(conditions.colour_shift, np.int16)
        picture = shifted.clip(0, 255).astype(np.uint8)
    if conditions.sixteen_bit:
        kept = picture & np.array([0xF8, 0xFC, 0xF8], np.uint8)
        picture = kept | (kept >> np.array([5, 6, 5], np.uint8))
    if conditions.jpeg_quality:
        quality = [cv2.IMWRITE_JPEG_QUALITY, conditions.jpeg_quality]
        encoded = cv2.imencode(".jpg", picture[..., ::-1], quality)[1]
        picture = cast("Picture", cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
    return picture


def any_colour(rng: random.Random, low: int = 0, high: int = 255) -> Rgb:
    return rng.randint(low, high), rng.randint(low, high), rng.randint(low, high)


def grey(rng: random.Random, low: int, high: int, tint: int = 0) -> Rgb:
    level = rng.randint(low, high)
    return near(rng, (level, level, level), tint)


def near(rng: random.Random, colour: Rgb, spread: int) -> Rgb:
    """Returns a random colour whose channels are each within `spread` of this one's."""
    red, green, blue = (min(max(part + rng.randint(-spread, spread), 0), 255) for part in colour)
    return red, green, blue


def training_conditions(rng: random.Random) -> Conditions:
    """Returns random conditions that include none of the held-out ones."""
    sizes = [1.25, 1.5, 1.75, 2, 2, rng.uniform(0.92, 2.3)]
    size = rng.choice([1] * 5 + sizes)
    if any(abs(size - held_out) < 0.03 for held_out in HELD_OUT_ZOOMS):
        size = 1
    is_stretched = size < 1 or rng.random() < 0.6
    qualities = [q for q in range(45, 97) if all(abs(q - kept) > 1 for kept in HELD_OUT_QUALITIES)]
    backgrounds = [PANEL, grey(rng, 0, 120, 6), grey(rng, 20, 110, 30), grey(rng, 110, 215, 10)]
    usual_pipes: list[Rgb] = [(0, 255, 0), (0, 255, 255), (255, 255, 0), (255, 0, 0), (255,) * 3]
    pipes = [
        PIPE,
        PIPE,
        any_colour(rng),
        any_colour(rng, 60),
        grey(rng, 0, 255),
        rng.choice(usual_pipes),
    ]
    shift = rng.choice([0, 0, 0, 14])
    return Conditions(
        face=find_face(rng.choice(TRAINING_FACES)),
        plain_face=find_face(rng.choice(PLAIN_FACES)),
        smoothing=rng.choice(["none", "grey", "grey", "grey", "rgb", "rgb", "rgb", "bgr"]),
        background=rng.choices(backgrounds, [3, 3, 2, 2])[0],
        pipes=tuple(rng.sample(pipes, 2)),
        scale=1 if is_stretched else size,
        smooth_shapes=rng.random() < 0.25,
        zoom=size if is_stretched else 1,
        resampling=Image.Resampling(rng.choice([0, 0, 1, 2, 2, 3])),
        jpeg_quality=rng.choice(qualities) if rng.random() < 0.4 else None,
        sixteen_bit=rng.random() < 0.15,
        colour_shift=any_colour(rng, -shift, shift),
        overlap=0.15,
    )
