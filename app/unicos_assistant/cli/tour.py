"""Gives the demo's answers without a window: it reads the synoptic as a capture would, then asks why."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from unicos_assistant.assistant.commands import answer_command
from unicos_assistant.capabilities import dispatch
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.query import Query
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.screen_comparison import compare_with_plant
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


def tour(services: Services, plant: RealTimePlant) -> Iterator[Answer]:
    picture = draw_synoptic(plant.looks())
    origin = Origin(
        "The demo's synoptic", datetime.now().astimezone(), is_time_known=True, is_simulated=True
    )
    first, second = (
        services.decoder.decode(Capture(picture, origin, place_of(alias)))
        for alias in ("FSVE_013", "FSVE_014")
    )
    yield compare_with_plant(services.diagnoser, first)
    trace = replace(Query.about("trace", "FSVE_014"), widget=second.readings[0].widget)
    yield dispatch.answer(services, trace)
    yield answer_command(services, "why", ["FSVE_015"])
    yield answer_command(services, "first_out")
    yield services.searcher.search("Has TSH_201 tripped before?", top=2)
