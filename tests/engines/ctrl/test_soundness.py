"""Flipping an input in the evaluator may change only what the tracer has an edge for."""

import os
import random
from collections import defaultdict

import pytest

from tests.support.code import library_of, write
from tests.support.programs import program
from unicos_assistant.adapters.config.locations import DEMO_CODE
from unicos_assistant.domain.code import short_name
from unicos_assistant.engines.ctrl import subjects
from unicos_assistant.engines.ctrl.evaluator.animation import animate
from unicos_assistant.engines.ctrl.tracing.driver import trace_subject
from unicos_assistant.simulator.real_time_plant import RealTimePlant

PROGRAMS = int(os.environ.get("GENERATED_PROGRAMS", "60"))


class Points:
    alias = "DEVICE"

    def __init__(self, values, device_type):
        self.values, self.device_type = values, device_type

    def name_of(self, alias):
        return "S:un-PLC-App-Type-00001."

    def value_of(self, dpe):
        return self.values[short_name(dpe)]


def changes_seen(library, subject, rng, bits):
    edges = trace_subject(library, subject).edges

    def draw(values):
        drawing = animate(library, subject, Points(values, subject.device_type))
        assert not drawing.problems
        return {part: drawn.value for part, drawn in drawing.properties.items()}

    count = 0
    for _ in range(4):
        values = defaultdict(
            lambda: rng.getrandbits(bits) & rng.getrandbits(bits) if rng.random() < 0.6 else 0
        )
        before = draw(values)
        for name in list(values):
            for bit in range(bits):
                after = draw(defaultdict(int, values | {name: values[name] ^ 1 << bit}))
                changed = {part for part in before | after if before.get(part) != after.get(part)}
                assert changed <= {
                    (edge.shape, edge.property)
                    for edge in edges
                    if short_name(edge.dpe) == name and bit in (edge.bits or [bit])
                }, (name, bit)
                count += len(changed)
    return count


@pytest.mark.parametrize(
    "device_type", sorted({part.type for part in RealTimePlant().blueprint.specs.values()})
)
def test_the_sample_library(device_type):
    with library_of(DEMO_CODE) as library:
        assert changes_seen(
            library, subjects.of_type(library, device_type)[0], random.Random(1), 16
        )


def test_generated_programs(tmp_path):
    seen = 0
    for seed in range(PROGRAMS):
        rng = random.Random(seed)
        path = write(tmp_path, {f"{seed}.ctl": program(rng)}) / f"{seed}.ctl"
        with library_of(path) as library:
            try:
                seen += changes_seen(library, subjects.of_file(library, path)[0], rng, 4)
            except AssertionError as error:
                raise AssertionError(f"{error}\n{path.read_text()}") from error
    assert seen > PROGRAMS
