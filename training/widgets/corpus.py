"""Draws the tiles that all three networks are trained on."""

import random
from dataclasses import replace

from training.drawings.conditions import grey, training_conditions
from training.drawings.scenes import Scene, SceneBuilder

_TILE = (280, 160)
_STRAY_SHARE = 0.16
_FOREIGN_SHARE = 0.09


def draw_tile(seed: str) -> Scene:
    """Draws one small panel, or sometimes a picture that is no panel.

    The same seed gives the same tile.
    """
    rng = random.Random(seed)
    conditions = training_conditions(rng)
    is_foreign = rng.random() < _FOREIGN_SHARE
    if is_foreign and rng.random() < 0.4:
        conditions = replace(conditions, background=grey(rng, 235, 255))
    builder = SceneBuilder(rng, _TILE, conditions, _STRAY_SHARE)
    if is_foreign:
        return builder.foreign()
    builder.run_stray_pipes(rng.choice([0, 0, 0, 1, 2]))
    return builder.pack(gaps=(4, rng.choice([12, 30])), clutter=0.2)
