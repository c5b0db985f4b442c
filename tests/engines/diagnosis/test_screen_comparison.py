import pytest

from tests.support.plants import recorded
from unicos_assistant.domain.answer import Origin
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.screen_comparison import compare_with_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


@pytest.mark.parametrize("fault", [None, Fault.FORCED_OFF, Fault.STUCK])
def test_a_screen_that_lags_the_plant_is_flagged(services, fault):
    plant = RealTimePlant()
    capture = Capture(
        draw_synoptic(plant.looks()),
        Origin("test", plant.snapshot().taken_at, is_time_known=True),
        place_of("FSVE_001"),
    )
    if fault:
        plant.inject("FSVE_001", fault)
    answer = compare_with_plant(recorded(plant.snapshot()), services.decoder.decode(capture))
    assert ("disagree on FSVE_001" in answer.conclusion) is bool(fault)
    assert (
        "Agrees with the screen" in [each.meaning for each in answer.readings[0].statements]
    ) is not bool(fault)
