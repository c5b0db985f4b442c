from datetime import timedelta

import pytest

from tests.support.plants import NOW, causes, recorded
from unicos_assistant.simulator.demo import SCENARIOS, demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.generator import generate
from unicos_assistant.simulator.on_off import Command


def after(*faults):
    plant = demo_plant(NOW)
    plant.repair()
    plant.run_until(NOW + timedelta(hours=1))
    for name, fault in faults:
        plant.inject(name, fault)
    plant.run_until(plant.now + timedelta(minutes=1))
    return plant


def test_the_demo_has_three_plcs_and_all_main_types():
    plant = demo_plant(NOW).snapshot()
    assert len(plant.front_ends) == 3
    assert 130 < len(plant.devices) < 170
    assert len({device.type for device in plant.devices.values()}) >= 13


def test_a_repaired_plant_is_healthy():
    assert recorded(after().snapshot()).why_all().verdict == "healthy"


def test_a_stop_spreads_from_a_unit_to_its_dependants():
    plant = after(("LT_101", Fault.EXCURSION))
    assert plant.reported("PRI_PCO")[0]["FuStopISt"]
    assert plant.reported("P_101")[0]["OffSt"]
    assert not plant.reported("P_101")[0]["FuStopISt"]
    assert plant.reported("P_201")[0]["OnSt"]


def test_a_stalled_plc_reports_nothing_more():
    plant = after(("PLC_PRI", Fault.STALL), ("P_101", Fault.MANUAL_OFF))
    signals, is_old = plant.reported("P_101")
    assert is_old
    assert signals["OnSt"]


@pytest.mark.parametrize("title", SCENARIOS)
def test_each_fault_of_the_menu_is_found_first(title):
    assert (
        causes(recorded(after(SCENARIOS[title]).snapshot()).why_all())[0][0] == SCENARIOS[title][0]
    )


def test_a_seed_gives_one_plant():
    one, again, other = (generate(80, 2, seed).snapshot.devices for seed in (1, 1, 2))
    assert one == again != other


def test_the_demo_opens_with_a_stalled_plc_and_a_tripped_pump():
    plant = recorded(demo_plant(NOW).snapshot())
    assert causes(plant.why_all()) == [("PLC_DIS", "front_end"), ("TSH_201", "signal")]
    assert plant.why("P_201").conclusion.startswith("P_201: full stop interlock. The cause is TSH")


def test_a_tripped_pump_needs_a_repair_an_acknowledgement_and_an_allow_restart():
    plant = demo_plant(NOW)

    def then(action, *arguments):
        action(*arguments)
        plant.run_until(plant.now + timedelta(minutes=1))
        answer = recorded(plant.snapshot()).why("P_201")
        return answer.conclusion, causes(answer)

    words, found = then(plant.remove_fault, "TSH_201")
    assert ("held until acknowledged" in words, found) == (True, [("TSH_201", "signal")])
    assert then(plant.send, Command.ALLOW_RESTART, "P_201") == (words, found)
    words, found = then(plant.send, Command.ACKNOWLEDGE, "P_201")
    assert words.startswith("P_201: waiting for allow restart")
    assert found == [("TSH_201", "signal")]
    assert then(plant.send, Command.ALLOW_RESTART, "P_201")[1] == []
    assert plant.reported("P_201")[0]["OnSt"]


def test_the_three_steps_bring_the_whole_demo_back():
    plant = demo_plant(NOW)
    plant.remove_fault()
    for command in (Command.ACKNOWLEDGE, Command.ALLOW_RESTART):
        plant.run_until(plant.now + timedelta(minutes=1))
        plant.send(command)
    plant.run_until(plant.now + timedelta(minutes=1))
    assert recorded(plant.snapshot()).why_all().verdict == "healthy"
