"""A dry run is blocked by whatever holds a UNICOS device, and by whatever cannot be read."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.outside import run
from tests.support.plants import device, document, fell, rose, saved, steady
from tests.support.servers import Stub
from unicos_assistant import api
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.services.procedures.execution import Execution
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.server import PlantServer

START = "start P_101, then wait until PT_101 is above 3 bar"


def dry_run(services, words):
    return services.planner.rehearse(services.planner.draft(words).procedure)


def services_on(*sources):
    return api.build_services(api.Settings(plant=PlantSettings(sources=tuple(map(str, sources)))))


@pytest.fixture
def on_file(tmp_path):
    def rehearse(words, *devices, **statuses):
        return dry_run(
            services_on(saved(tmp_path / "p.json", document(*devices, **statuses))), words
        )

    return rehearse


def pump(**fields):
    return device("P_1", "OnOff", **fields)


def demo_with(name, fault):
    now = datetime.now(UTC).replace(microsecond=0)
    plant = demo_plant(now - timedelta(minutes=2))
    plant.inject(name, fault)
    plant.run_until(now)
    return PlantServer(plant.snapshot)


def test_starting_the_overheated_pump_is_blocked_by_its_full_stop():
    with demo_with("TSH_101", Fault.EXCURSION) as server:
        services = demo_services(server.url)
        plan = dry_run(services, START)
        assert "It cannot run as it is. P_101 is held by a full stop" in plan.conclusion
        with pytest.raises(api.BadInputError, match="full stop"):
            Execution(services, plan.procedure, plan.code)
        with api.Assistant(services) as assistant:
            assert "P_101 is held by a full stop" in assistant.ask(f"dry run: {START}").conclusion
            french = assistant.ask("simule la procédure pour démarrer P_101")
            assert "ne peut pas être exécutée" in french.conclusion
        stopping = dry_run(services, "stop P_101")
    assert (stopping.obstacles, "full stop" in stopping.present[0, 0]) == ((), True)


def test_a_stalled_link_blocks_it_and_sets_the_exit_status():
    with demo_with("PLC_PRI", Fault.STALL) as server:
        done = run("procedure", "run", START, "--plant", server.url, "--json")
    answer = json.loads(done.stdout)
    assert "P_101, PT_101 could not be read" in answer["conclusion"]
    assert (done.returncode, "no fresh data from PLC_PRI" in answer["obstacles"][0]) == (3, True)


def test_a_plant_that_does_not_answer_is_not_said_to_lack_the_device():
    with Stub(lambda _: None) as server:
        plan = dry_run(services_on(server.url), "start P_101")
    assert "P_101 could not be read" in plan.conclusion
    assert "neither" not in " ".join(plan.obstacles)


@pytest.mark.parametrize(
    ("first", "second", "words", "reason"),
    [
        (0x0006, 0x0858, "start P_1", None),
        (0x0005, 0x0847, "stop P_1", None),
        (0x1006, 0x0C46, "start P_1", "held by a full stop"),
        (0x1006, 0x0C46, "stop P_1", None),
        (0x1006, 0x0846, "start P_1", "full stop that has cleared and is not acknowledged"),
        (0x1006, 0x0046, "start P_1", "then an allow restart"),
        (0x0006, 0x0046, "start P_1", "waiting for allow restart"),
        (0x1806, 0x0846, "start P_1", "temporary stop"),
        (0x1005, 0x0847, "stop P_1 then start P_1", None),
        (0x1405, 0x0847, "stop P_1", None),
        (0x1405, 0x0847, "stop P_1 then start P_1", "start interlock"),
        (0x1406, 0x0846, "start P_1", "start interlock"),
        (0x1005, 0x0C59, "stop P_1", "held by a full stop"),
        (0x1006, 0x0858, "start P_1", "may be held"),
    ],
)
def test_the_registers_of_the_real_block_decide(on_file, first, second, words, reason):
    plan = on_file(words, pump(StsReg01=steady(first), StsReg02=steady(second)))
    if reason:
        assert reason in plan.conclusion
    assert ("It can run" in plan.conclusion) == (reason is None)


OFF = {"OnSt": steady(False)}
UNIT = device("U_1", "ProcessControlObject", OnSt=fell(60), FuStopISt=rose(60))


@pytest.mark.parametrize(
    ("devices", "reason"),
    [
        ([pump(master="U_1", **OFF), UNIT], "under U_1, which is held by a full stop"),
        ([pump(master="U_1", **OFF), UNIT | {"invalid": True}], "U_1 could not be read"),
        (
            [pump(**OFF), device("A_1", "DigitalAlarm", master="P_1", interlock="SI", ISt=rose(9))],
            "A_1 is active, and is a start interlock",
        ),
        ([pump(alarms=["A_1"], **OFF), device("A_1", "DigitalAlarm")], "A_1 could not be read"),
        ([pump(invalid=True, **OFF)], "marked invalid"),
        ([pump()], "gives no values"),
        ([pump(FuStopISt=steady(None), **OFF)], "FuStopISt has no value"),
        ([device("P_1", "AnalogInput", PosSt=steady(2.0))], "can only be read"),
    ],
)
def test_masters_alarms_and_doubtful_data_block_a_start(on_file, devices, reason):
    plan = on_file("start P_1", *devices)
    assert reason in " ".join(plan.obstacles)
    assert "It cannot run" in plan.conclusion


def test_a_forced_sensor_cannot_be_waited_for(on_file):
    sensor = device("PT_1", "AnalogInput", PosSt=steady(4.0), FoMoSt=steady(True))
    assert "measures nothing" in on_file("wait until PT_1 is above 3", sensor).obstacles[0]


def test_a_device_s_unit_is_checked(on_file):
    sensor = device("PT_1", "AnalogInput", unit="bar", PosSt=steady(4.0))
    assert on_file("wait until PT_1 is below 0.5 bar", sensor).obstacles == ()
    with pytest.raises(api.BadInputError, match="PT_1 is in bar, not in mbar"):
        on_file("wait until PT_1 is below 500 mbar", sensor)


def test_a_recording_can_be_rehearsed_on_and_is_never_run_on(tmp_path):
    path = saved(tmp_path / "p.json", document(pump(**OFF)))
    plan = dry_run(services := services_on(path), "start P_1")
    assert "going by a recording of 2026-03-0" in plan.conclusion
    with pytest.raises(api.BadInputError, match="is a recording"):
        Execution(services, plan.procedure, plan.code)
    with demo_with("TSH_101", Fault.EXCURSION) as server:
        beside_a_live_plant = dry_run(services_on(server.url, path), "start P_1")
    assert "known only from a recording" in beside_a_live_plant.obstacles[0]
