"""Draws panels in fonts and conditions that training never saw."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PIL import Image

from benchmarks.qt_canvas import QtCanvas
from training.drawings.conditions import (
    HELD_OUT_FACES,
    HELD_OUT_QUALITIES,
    HELD_OUT_ZOOMS,
    Conditions,
    any_colour,
    find_face,
    grey,
)
from training.drawings.scenes import Scene, SceneBuilder, pillow_canvas

Degradation = Callable[[Conditions, random.Random], Conditions]

DEGRADATIONS: dict[str, Degradation] = {
    "Clean": lambda base, _: base,
    "Sub-pixel text": lambda base, rng: replace(base, smoothing=rng.choice(["rgb", "bgr"])),
    "Text not smoothed": lambda base, _: replace(base, smoothing="none"),
    "Other backgrounds and pipes": lambda base, rng: replace(
        base, background=grey(rng, 10, 170, 20), pipes=(any_colour(rng), any_colour(rng, 60))
    ),
    "Drawn at 110-190%": lambda base, rng: replace(base, scale=rng.choice(HELD_OUT_ZOOMS)),
    "Stretched to 110-190%": lambda base, rng: replace(
        base, zoom=rng.choice(HELD_OUT_ZOOMS), resampling=Image.Resampling(rng.randrange(4))
    ),
    "JPEG, quality 60-85": lambda base, rng: replace(
        base, jpeg_quality=rng.choice(HELD_OUT_QUALITIES)
    ),
    "16-bit colour, shifted by up to 12": lambda base, rng: replace(
        base, sixteen_bit=True, colour_shift=any_colour(rng, -12, 12)
    ),
    "Overlapping symbols": lambda base, _: replace(base, overlap=0.6),
}


def scenes(name: str, seed: str, faces: Sequence[str] = HELD_OUT_FACES) -> Iterator[Scene]:
    """Yields panels without end under one degradation.

    Qt draws half of those that need no sub-pixel text.
    """
    rng = random.Random(f"{seed}/{name}")
    while True:
        base = Conditions(
            find_face(rng.choice(faces)),
            find_face("PTS55F.ttf"),
            "grey",
            smooth_shapes=rng.random() < 0.3,
        )
        conditions = DEGRADATIONS[name](base, rng)
        by_qt = conditions.smoothing in ("grey", "none") and rng.random() < 0.5
        builder = SceneBuilder(
            rng, (560, 320), conditions, make_canvas=QtCanvas if by_qt else pillow_canvas
        )
        yield builder.pack(gaps=(12, 36), margin=16)
