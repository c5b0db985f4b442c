"""Plants that give few elements and little history, as real archives do."""

import random

import pytest

from tests.support.plants import (
    LONG_AGO,
    ago,
    causes,
    device,
    diagnoser,
    fell,
    rose,
    steady,
    tripped,
)


def unit(alias, **fields):
    """It gives its interlocks, and not whether it runs."""
    return device(alias, "ProcessControlObject", **({"FuStopISt": steady(False)} | fields))


def alarm(alias, *inputs, at=300, **fields):
    return device(alias, "DigitalAlarm", **({"inputs": list(inputs), "ISt": rose(at)} | fields))


def sampled(level):
    """Two hours of a noisy value, one sample a minute."""
    chance = random.Random(1)
    return [[ago(7200 - 60 * step), level(step) + chance.gauss(0, 0.05)] for step in range(120)]


def roots(diagnosis):
    return [alias for alias, _ in causes(diagnosis)]


@pytest.mark.parametrize(
    ("culprit", "innocent"),
    [
        (sampled(lambda step: 20 + 0.3 * step), sampled(lambda _: 20)),
        (sampled(lambda step: 293 if step < 114 else 299), sampled(lambda _: 293)),
        ([[ago(301), 0.1]], steady(3.1)),
        (rose(295, 4.0, 0.2), steady(4.0)),
        (fell(1500), steady(True)),
    ],
    ids=["slow ramp", "kelvin", "present values only", "stamped late", "long delay"],
)
def test_the_only_input_that_stirred_is_the_cause(culprit, innocent):
    kind = "AnalogInput" if isinstance(culprit[0][1], float) else "DigitalInput"
    plant = diagnoser(
        device("A", kind, PosSt=innocent), device("B", kind, PosSt=culprit), alarm("AL", "A", "B")
    )
    assert causes(plant.why_all()) == [("B", "signal")]


def test_of_two_inputs_that_never_moved_neither_is_blamed():
    switches = [device(name, "DigitalInput", PosSt=steady(True)) for name in "AB"]
    assert roots(diagnoser(*switches, alarm("AL", "A", "B")).why_all()) == ["AL"]


@pytest.mark.parametrize(
    ("sensor", "links"),
    [
        ({}, {"inputs": ["TT", "LIMIT"]}),
        ({}, {"inputs": ["LIMIT"], "children": ["TT"]}),
        ({}, {"master": "TT"}),
        ({"alarms": ["AL"]}, {}),
    ],
)
def test_an_alarm_finds_its_sensor_however_they_are_linked(sensor, links):
    plant = diagnoser(
        device("TT", "AnalogInput", PosSt=steady(40.0), **sensor),
        device("LIMIT", "AnalogParameter", PosSt=steady(35.0)),
        alarm("AL", **links),
    )
    assert roots(plant.why_all()) == ["TT"]


def test_an_alarm_that_stood_for_a_day_did_not_make_a_new_stop():
    old = [
        device("DS", "DigitalInput", PosSt=rose(100_000)),
        alarm("OLD", "DS", at=100_000, master="PCO", interlock="FS"),
    ]
    plant = diagnoser(*tripped(), *old)
    assert roots(plant.why("EV")) == roots(plant.why_all()) == ["PT"]
    assert [cause.root.alias for cause in plant.why_all().standing] == ["DS"]


@pytest.mark.parametrize("stopped", [499.9, 496.5])
def test_the_first_alarm_is_found_after_it_has_cleared_and_another_has_come(stopped):
    plant = diagnoser(
        device("FIRST", "DigitalInput", PosSt=[*fell(500), [ago(498), True]]),
        alarm("AL1", "FIRST", ISt=[*rose(500), [ago(498), False]], master="P"),
        device("FLOW", "DigitalInput", inputs=["P"], PosSt=fell(400)),
        alarm("AL2", "FLOW", at=399, master="P"),
        device("P", "OnOff", OnSt=fell(stopped), FuStopISt=rose(stopped)),
    )
    assert roots(plant.why("P")) == roots(plant.why_all()) == ["FIRST"]


@pytest.mark.parametrize(
    "downstream",
    [
        [alarm("NEXT", "MID", at=290)],
        [
            device("FT", "AnalogInput", inputs=["MID"], PosSt=rose(291, 9.0, 0.0)),
            alarm("NEXT", "FT", at=290),
        ],
        [device("NEXT", "OnOff", master="MID", FuStopISt=rose(297))],
        [device("NEXT", "OnOff", master="PCO", AlSt=rose(297))],
        [
            device("FB", "DigitalInput", parents=["EV"], PosSt=fell(297)),
            alarm("NEXT", "FB", at=290),
        ],
    ],
    ids=["alarm", "sensor", "interlock", "alarm status", "feedback"],
)
def test_a_stop_spreads_through_units_that_do_not_show_it(downstream):
    plant = diagnoser(*tripped(), unit("MID", master="PCO"), *downstream)
    assert roots(plant.why("NEXT")) == roots(plant.why_all()) == ["PT"]


def test_a_stop_spreads_through_a_master_that_gives_no_values():
    sensor, trip, master, valve = tripped()
    answer = diagnoser(sensor, trip, master | {"elements": {}}, valve).why("EV")
    assert answer.causes[0].path == ("PT", "AL", "PCO", "EV")
    assert "PCO" in answer.unread


def test_a_unit_that_shows_nothing_is_never_the_cause():
    valve = device("EV", "OnOff", master="U", OnSt=fell(301))
    assert roots(diagnoser(unit("U"), valve, alarm("AL", "EV")).why_all()) == ["EV"]


def test_a_unit_stops_for_a_device_that_has_just_tripped():
    plant = diagnoser(*tripped(), unit("TOP", children=["PCO"], TStopISt=rose(297)))
    assert roots(plant.why("TOP")) == roots(plant.why_all()) == ["PT"]


@pytest.mark.parametrize(("seconds", "found"), [(101, ["X"]), (LONG_AGO // 2, [])])
@pytest.mark.parametrize(
    ("kind", "mode", "link"),
    [
        ("ProcessControlObject", "MMoSt", {"master": "X"}),
        ("DigitalInput", "FoMoSt", {"inputs": ["X"]}),
    ],
)
def test_an_override_just_before_a_stop_explains_it(kind, mode, link, seconds, found):
    plant = diagnoser(
        device("X", kind, **{mode: rose(seconds)}), device("EV", "OnOff", OnSt=fell(100), **link)
    )
    assert roots(plant.why("EV")) == found


def test_an_io_error_comes_down_from_a_controllers_measurement():
    plant = diagnoser(
        device("TT", "AnalogInput", IOErrorW=rose(100)),
        device("PID", "Controller", inputs=["TT"], children=["CV"], IOErrorW=rose(100)),
        device("CV", "Analog", IOErrorW=rose(100)),
    )
    assert roots(plant.why("CV")) == roots(plant.why_all()) == ["TT"]


@pytest.mark.parametrize(
    ("kind", "elements", "found"),
    [
        ("Analog", {"PosSt": steady(20.0), "PosRSt": rose(900, 20.0, 80.0)}, ["V"]),
        ("Analog", {"PosSt": steady(20.0), "PosRSt": rose(20, 20.0, 80.0)}, []),
        ("Analog", {"PosSt": rose(880, 20.0, 77.0), "PosRSt": rose(900, 20.0, 80.0)}, []),
        ("OnOff", {"OnSt": steady(True), "OutOnOVSt": fell(900)}, ["V"]),
        ("OnOff", {"OnSt": rose(902), "OutOnOVSt": [*rose(903), [ago(900), False]]}, []),
    ],
    ids=["stuck", "travelling", "arrived", "still on", "pulsed"],
)
def test_a_position_is_held_against_its_request(kind, elements, found):
    plant = diagnoser(device("V", kind, **elements))
    assert roots(plant.why("V")) == roots(plant.why_all()) == found


def test_a_sensor_fed_from_behind_a_stalled_plc_may_only_suffer():
    answer = diagnoser(
        device("PUMP", "OnOff", "B", OnSt=steady(True)),
        device("FT", "AnalogInput", inputs=["PUMP"], PosSt=rose(301, 9.0, 0.1)),
        alarm("AL", "FT"),
        B=10,
    ).why_all()
    assert roots(answer) == ["B", "FT"]
    assert "may only suffer from PUMP" in answer.causes[1].next_check
