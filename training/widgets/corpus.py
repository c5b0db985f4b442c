"""The drawn tiles that all three networks learn from."""

import random
from dataclasses import replace

from training.drawings.conditions import grey, training_conditions
from training.drawings.scenes import Scene, Stage

_TILE = (280, 160)
_STRAY_SHARE = 0.16
_FOREIGN_SHARE = 0.09


def draw_tile(seed: str) -> Scene:
    rng = random.Random(seed)
    conditions = training_conditions(rng)
    is_foreign = rng.random() < _FOREIGN_SHARE
    if is_foreign and rng.random() < 0.4:
        conditions = replace(conditions, background=grey(rng, 235, 255))
    stage = Stage(rng, _TILE, conditions, _STRAY_SHARE)
    if is_foreign:
        return stage.foreign()
    stage.run_stray_pipes(rng.choice([0, 0, 0, 1, 2]))
    return stage.pack(gaps=(4, rng.choice([12, 30])), clutter=0.2)
