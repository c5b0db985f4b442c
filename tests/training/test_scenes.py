import random
from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawing import FONT, capture
from training.drawings import conditions
from training.drawings.scenes import SceneBuilder
from training.drawings.scoring import ReadingOutcome, score
from unicos_assistant.domain.widget import Colour, Corner


def scene_of(seed):
    return SceneBuilder(
        random.Random(seed), (560, 320), conditions.Conditions(FONT.face, FONT.face)
    ).pack((16, 36), margin=16)


def test_a_seed_fixes_the_drawing():
    assert np.array_equal(scene_of(1).picture, scene_of(1).picture)
    assert not np.array_equal(scene_of(1).picture, scene_of(2).picture)


def test_training_never_draws_what_is_held_out(monkeypatch):
    monkeypatch.setattr(conditions, "find_face", str)
    rng = random.Random(1)
    for drawn in (conditions.training_conditions(rng) for _ in range(3000)):
        assert {drawn.face, drawn.plain_face}.isdisjoint(conditions.HELD_OUT_FACES)
        assert drawn.jpeg_quality not in conditions.HELD_OUT_QUALITIES
        assert drawn.zoom * drawn.scale not in conditions.HELD_OUT_ZOOMS


@pytest.mark.parametrize(
    ("spoil", "outcome"),
    [
        (lambda widget: [widget], ReadingOutcome.RIGHT),
        (lambda widget: [replace(widget, marks={})], ReadingOutcome.WRONG),
        (
            lambda widget: [replace(widget, body=replace(widget.body, colour=Colour.ORANGE))],
            ReadingOutcome.WRONG,
        ),
        (
            lambda widget: [replace(widget, marks={}, unreadable_corners=frozenset(Corner))],
            ReadingOutcome.ABSTAINED,
        ),
        (lambda widget: [], ReadingOutcome.MISSED),
        (lambda widget: [widget, widget], ReadingOutcome.INVENTED),
    ],
)
def test_the_scoring_tells_each_kind_of_mistake(services, spoil, outcome):
    scene = scene_of(3)
    first, *rest = (
        reading.widget for reading in services.decoder.glance(capture(scene.picture)).readings
    )
    outcomes = {result.outcome for result in score(scene, [*spoil(first), *rest])}
    assert outcomes == {ReadingOutcome.RIGHT, outcome}
