"""Asks about the present state with typed queries, so that nothing here depends on the parser."""

import json

import pytest

from unicos_assistant import api
from unicos_assistant.capabilities import dispatch
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.query import (
    Comparison,
    Operator,
    OwnLevel,
    Quantity,
    Query,
    Rank,
    Selection,
    State,
    StateTest,
)

AT = "2026-03-01T03:00:00+00:00"


def device(alias, kind, elements, **fields):
    histories = {name: [[AT, value]] for name, value in elements.items()}
    return {
        "alias": alias,
        "type": f"CPC_{kind}",
        "front_end": "PLC_A",
        "elements": histories,
        **fields,
    }


def pump(alias, is_on, **fields):
    return device(alias, "OnOff", {"OnSt": is_on, "OffSt": not is_on, "AuMoSt": True}, **fields)


@pytest.fixture
def ask(tmp_path):
    devices = [
        pump("K1", True),
        pump("K2", False),
        pump("K3", True, invalid=True),
        device("P1", "AnalogInput", {"PosSt": 2.5}, unit="bar", limits=[1, 2]),
        device("P2", "AnalogInput", {"PosSt": 1800}, unit="mbar", limits=[1000, 3000]),
        device("T1", "AnalogInput", {"PosSt": 20}, unit="°C"),
        device("C1", "Controller", {"MV": 2.5, "ActSP": 3}, inputs=["P1"]),
    ]
    plant = {
        "format": 1,
        "system": "S",
        "taken_at": AT,
        "front_ends": [{"name": "PLC_A", "status": 0}],
        "devices": devices,
    }
    (tmp_path / "plant.json").write_text(json.dumps(plant))
    services = api.build_services(plants=[str(tmp_path / "plant.json")])

    def ask(intent, names, **parts):
        subject = Selection(names, tuple(names.split()), is_group=" " in names)
        return dispatch.answer(services, Query(intent=intent, subjects=(subject,), **parts))

    yield ask
    services.close()


@pytest.mark.parametrize(
    ("names", "test", "yes"),
    [
        ("K1", StateTest(State.ON), True),
        ("K1", StateTest(State.ON, is_negated=True), False),
        ("K2", StateTest(State.OFF), True),
        ("K3", StateTest(State.ON), None),
        ("K3", StateTest(State.ON, is_negated=True), None),
        ("K1 K3", StateTest(State.ON), None),
        ("K2 K3", StateTest(State.ON), False),
        ("T1", StateTest(State.ON), None),
    ],
)
def test_yes_or_no_comes_first_and_what_was_not_read_is_neither(ask, names, test, yes):
    answer = ask("check", names, states=(test,))
    assert answer.result.yes is yes
    assert answer.conclusion.startswith(
        {True: "Yes.", False: "No.", None: "That is not known"}[yes]
    )


def test_a_list_names_what_it_could_not_read(ask):
    answer = ask("list", "K1 K2 K3", states=(StateTest(State.ON),))
    assert (answer.result.devices, answer.result.count) == (("K1",), 1)
    assert "K3" in answer.conclusion


def test_none_needs_every_device_to_have_been_read(ask):
    assert ask("any", "K2 K3", states=(StateTest(State.ON),)).outcome == "unknown"


@pytest.mark.parametrize(
    ("comparison", "devices"),
    [
        (Comparison(Operator.ABOVE, (Quantity(2000, "mbar"),)), ("P1",)),
        (Comparison(Operator.BELOW, (Quantity(2, "bar"),)), ("P2",)),
        (Comparison(Operator.BETWEEN, own_level=OwnLevel.LIMITS), ("P2",)),
        (Comparison(Operator.BETWEEN, own_level=OwnLevel.LIMITS, is_negated=True), ("P1",)),
        (Comparison(Operator.ABOVE, own_level=OwnLevel.LIMITS), ("P1",)),
        (Comparison(Operator.BELOW, own_level=OwnLevel.SET_POINT), ("P1",)),
    ],
)
def test_readings_are_compared_in_their_own_units(ask, comparison, devices):
    assert ask("list", "P1 P2", comparison=comparison).result.devices == devices


def test_a_difference_and_the_highest_allow_for_units(ask):
    assert ask("compare", "P1 P2").result.value == pytest.approx(0.7)
    assert ask("extreme", "P1 P2", rank=Rank.HIGHEST).result.devices == ("P1",)


def test_the_distance_from_a_set_point_has_its_direction(ask):
    comparison = Comparison(Operator.EQUAL, own_level=OwnLevel.SET_POINT)
    answer = ask("compare", "P1", comparison=comparison)
    assert answer.conclusion.startswith("P1 is 0.5 bar below its set point.")
    assert answer.result.value == 0.5


def test_a_unit_that_does_not_fit_is_refused(ask):
    with pytest.raises(UnclearQuestionError, match="cannot be compared"):
        ask("check", "T1", comparison=Comparison(Operator.ABOVE, (Quantity(3, "bar"),)))


def test_a_value_comes_with_its_limits_and_set_point(ask):
    text = api.as_text(ask("value", "P1"))
    assert all(each in text for each in ("2.5 bar", "High limit at 2 bar", "Set point 3 bar"))
    assert ask("setpoint", "T1").outcome == "unknown"


@pytest.mark.parametrize("states", [(), (StateTest(State.ON),)])
def test_the_longest_running_is_not_taken_for_the_oldest_trouble(ask, states):
    assert ask("extreme", "K1 K2", rank=Rank.OLDEST, states=states).outcome == "unsupported"
