from datetime import UTC, datetime

import pytest

from tests.support.plants import device, fell, recorded, rose, snapshot, steady, tripped
from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.health import Unread, Unreadable
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.simulator.demo import demo_plant


def judge_of(plant):
    return Judge(recorded(plant).inquiry(plant))


def health(alias, *devices, **options):
    return judge_of(snapshot(*devices, **options)).health(alias)


@pytest.fixture(scope="module")
def demo():
    return judge_of(demo_plant(datetime.now(UTC)).snapshot())


@pytest.mark.parametrize("alias", ["PT_201", "TSH_201"])
def test_a_sensor_is_in_alarm_when_its_alarm_is_active(demo, alias):
    found = demo.health(alias)
    assert (found.severity, found.is_ok) == ("alarm", False)
    assert [each.alias for each in found.alarms] == [f"{alias}_AL"]


def test_a_unit_answers_for_its_members(demo):
    found = demo.health("PLANT_PCO")
    assert (found.severity, found.own_severity, found.is_complete) == ("alarm", "normal", False)
    assert [(each.alias, each.severity) for each in found.members] == [
        ("SEC_PCO", "alarm"),
        ("DIS_PCO", "unknown"),
        ("PRI_PCO", "notice"),
    ]
    assert {"P_201", "TSH_201", "FSVE_015", "EH_101"} <= set(demo.beneath("PLANT_PCO"))
    assert demo.health("P_101").is_ok


@pytest.mark.parametrize(
    ("sensor", "alarm"),
    [
        ({"alarms": ["AL"]}, {}),
        ({"parents": ["AL"]}, {}),
        ({"children": ["AL"]}, {}),
        ({}, {"inputs": ["PT"]}),
        ({}, {"children": ["PT"]}),
        ({}, {"master": "PT"}),
    ],
)
def test_an_alarm_counts_whichever_way_it_is_linked(sensor, alarm):
    devices = (
        device("PT", "AnalogInput", PosSt=steady(1.0), **sensor),
        device("AL", "AnalogAlarm", "B", ISt=rose(60), **alarm),
    )
    assert health("PT", *devices).severity == "alarm"
    stalled = health("PT", *devices, B=10)
    assert (stalled.severity, stalled.is_ok, stalled.value) == ("unknown", None, 1.0)
    assert stalled.unread == (Unread("AL", Unreadable.FRONT_END_DOWN),)


@pytest.mark.parametrize(
    ("fields", "status", "reason", "severity"),
    [
        ({"PosSt": steady(1.0)}, 10, Unreadable.FRONT_END_DOWN, "untrusted"),
        ({"PosSt": steady(1.0)}, None, Unreadable.FRONT_END_UNKNOWN, "unknown"),
        ({"PosSt": steady(1.0), "invalid": True}, 0, Unreadable.INVALID, "untrusted"),
        ({}, 0, Unreadable.NO_ELEMENTS, "unknown"),
        ({"PosSt": rose(5, 1.0, None)}, 0, Unreadable.NO_VALUE, "unknown"),
        ({"StsReg07": steady(0)}, 0, Unreadable.UNDECODABLE, "unknown"),
    ],
)
def test_what_cannot_be_read_is_never_ok(fields, status, reason, severity):
    found = health("PT", device("PT", "AnalogInput", **fields), A=status)
    assert (found.severity, found.is_ok, found.unread) == (severity, None, (Unread("PT", reason),))


@pytest.mark.parametrize("signal", ["IOErrorW", "FoMoSt", "IOSimuW"])
def test_a_faulty_forced_or_simulated_signal_is_no_measurement(signal):
    found = health("PT", device("PT", "AnalogInput", PosSt=steady(4.0), **{signal: rose(9)}))
    assert (found.severity, found.value, found.doubtful_value) == ("warning", None, 4.0)


def test_a_device_that_stopped_with_its_master_names_the_hold():
    found = health("EV", *tripped())
    assert [(each.alias, each.kind) for each in found.holds_above] == [("PCO", "full_stop")]
    assert (found.severity, found.is_running) == ("warning", False)


def test_unknown_and_unverified_bits_reach_the_unit():
    judge = judge_of(
        snapshot(
            device("U", "ProcessControlObject", OnSt=steady(True), children=["P", "CV"]),
            device("P", "OnOff", StsReg01=steady(6), StsReg02=steady(0x8800)),
            device("CV", "Analog", StsReg01=steady(6)),
        )
    )
    assert judge.health("P").unknown_bits == (UnknownBits("P", "StsReg02", (15,)),)
    unit = judge.health("U")
    assert (unit.severity, unit.has_unknown_bits) == ("notice", True)
    assert unit.rests_on_unverified_bits


def test_a_long_cycle_of_links_is_judged_without_recursion():
    size = 3_000
    ring = [
        device(f"U{n}", "ProcessControlObject", master=f"U{(n + 1) % size}", OnSt=fell(9))
        for n in range(size)
    ]
    ring[7]["elements"]["FuStopISt"] = rose(9)
    judge = judge_of(snapshot(*ring))
    assert {judge.health(each["alias"]).severity for each in ring} == {"alarm"}
