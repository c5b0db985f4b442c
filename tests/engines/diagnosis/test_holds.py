import random
from datetime import timedelta

import pytest

from tests.support.on_off import (
    ACK,
    CLEAR,
    FAIL_SAFE_ON,
    NO_START,
    OFF,
    ON,
    PAUSE,
    RESTART,
    RESUME,
    STOP,
    VECTORS,
    WITH_RESTART,
    elements,
)
from tests.support.plants import (
    NOW,
    ago,
    causes,
    connected,
    device,
    diagnoser,
    fell,
    recorded,
    rose,
    snapshot,
    steady,
)
from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.engines.diagnosis.hold_wording import remarks_on
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.elements import ElementStyle
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.on_off import Command, Parameters
from unicos_assistant.simulator.server import PlantServer

HELD = "held until acknowledged, after a full stop that has cleared"
ANSWERS = {
    "auto off": (None, [], "P is off"),
    "auto on": (None, [], "No fault"),
    "full stop": ("full_stop", ["full_stop"], "P: full stop interlock."),
    "full stop gone": ("full_stop", ["full_stop"], f"P: {HELD}."),
    "full stop acknowledged": (None, [], "No fault"),
    "restart: full stop": (
        "full_stop",
        ["full_stop", "waiting_for_restart"],
        "P: full stop interlock.",
    ),
    "restart: allowed too early": (
        "full_stop",
        ["full_stop", "waiting_for_restart"],
        f"P: {HELD}, then waiting for allow restart.",
    ),
    "restart: acknowledged": (
        "waiting_for_restart",
        ["waiting_for_restart"],
        "P: waiting for allow restart.",
    ),
    "temporary stop": ("temporary_stop", ["temporary_stop"], "P: temporary stop interlock."),
    "temporary stop gone": (None, [], "No fault"),
    "start interlock, running": (
        "start_interlock",
        [],
        "P: start interlock, which does not stop it while it runs.",
    ),
    "start interlock, asked on": ("start_interlock", ["start_interlock"], "P: start interlock."),
    "fail-safe on": (
        "full_stop",
        ["full_stop"],
        "P: full stop interlock; it is held on, its fail-safe position.",
    ),
    "forced off": ("forced", [], "P: in forced mode."),
    "forced inhibited": (None, [], "P is off"),
    "manual on": ("manual", [], "P: in manual mode."),
    "manual after a full stop": ("manual", [], "P: in manual mode"),
    "hardware local": (
        "local",
        [],
        "P: in hardware local mode, in which the PLC has dropped its order to off.",
    ),
}
"""For each vector: the kind of the cause, the holds, and how the conclusion starts."""


def pump(given, **fields):
    return device("P", "OnOff", **fields, **given)


def present(given):
    return {name: history[-1:] for name, history in given.items()}


def registers(first, second):
    return {"StsReg01": [[ago(60), first]], "StsReg02": [[ago(60), second]]}


def state_of(one):
    plant = snapshot(one)
    return recorded(plant).inquiry(plant).state(one["alias"])


def holds(one):
    return [hold.kind for hold in state_of(one).holds]


def pulse(start, end, before=False, during=True):
    return [*rose(start, before, during), [ago(end), before]]


def guard(name, start, end=None):
    """A switch and its full stop alarm on P, which stood between so many seconds ago."""
    raised = pulse(start, end) if end else rose(start)
    return [
        device(name, "DigitalInput", PosSt=raised),
        device(f"{name}_AL", "DigitalAlarm", master="P", inputs=[name], interlock="FS", ISt=raised),
    ]


@pytest.mark.parametrize("form", ["published", "register history", "named", "named history"])
@pytest.mark.parametrize("name", VECTORS)
def test_each_vector_of_the_real_block(name, form):
    first, second, steps, parameters = VECTORS[name]
    named = elements(steps, parameters, ElementStyle.NAMED)
    given = {
        "published": registers(first, second),
        "register history": elements(steps, parameters),
        "named": present(named),
        "named history": named,
    }[form]
    kind, held_by, words = ANSWERS[name]
    plant = diagnoser(pump(given))
    answer = plant.why("P")
    assert answer.verdict == ("fault" if kind else "healthy")
    assert causes(answer) == causes(plant.why_all()) == ([("P", kind)] if kind else [])
    assert answer.conclusion.startswith(words)
    assert "unverified" not in answer.conclusion
    assert holds(pump(given)) == held_by
    assert not state_of(pump(given)).may_be_held or held_by


@pytest.mark.parametrize("style", ElementStyle)
@pytest.mark.parametrize("seed", range(40))
def test_the_hidden_latch_is_never_missed_and_never_invented(seed, style):
    rng = random.Random(seed)
    parameters = Parameters(
        is_fail_safe_on=rng.random() < 0.3, needs_allow_restart=rng.random() < 0.3
    )
    choices = [ON, ON, OFF, STOP, CLEAR, CLEAR, PAUSE, RESUME, RESUME, RESTART, *Command]
    choices += [NO_START, {"start_interlock": False}, {"alarm": True}, {"alarm": False}]
    steps, is_latched, is_raised = [ON], False, False
    for step in rng.choices(choices, k=30):
        steps.append(step)
        is_latched = (is_latched or (step == STOP and not is_raised)) and step != ACK
        is_raised = (is_raised or step == STOP) and step != CLEAR
        given = elements(steps, parameters, style)
        assert ("full_stop" in holds(pump(given))) is (is_latched or is_raised), steps
        state = state_of(pump(present(given)))
        if state.hold(Kind.FULL_STOP):
            # While it waits for a restart, present values cannot tell whose AlUnAck it is.
            assert is_latched or is_raised or state.hold(Kind.WAITING_FOR_RESTART), steps
        elif is_latched and state.is_off:
            assert state.may_be_held, steps


@pytest.mark.parametrize(
    ("steps", "parameters"),
    [
        ([ON, STOP, CLEAR], Parameters()),
        ([ON, STOP, CLEAR], FAIL_SAFE_ON),
        ([ON, STOP, CLEAR], WITH_RESTART),
        ([ON, STOP, ACK, CLEAR], WITH_RESTART),
    ],
)
def test_the_cause_is_the_alarm_that_stood_when_the_stop_began(steps, parameters):
    began = 60 * (len(steps) - 1)
    plant = diagnoser(
        pump(elements(steps, parameters)),
        *guard("BEFORE", 4000, 3900),
        *guard("TSH", began + 0.1, 60),
    )
    assert causes(plant.why("P")) == causes(plant.why_all()) == [("TSH", "signal")]


def test_a_second_full_stop_does_not_hide_the_first():
    given = elements([ON, STOP, CLEAR, STOP])
    plant = diagnoser(pump(given), *guard("FIRST", 180, 120), *guard("SECOND", 60))
    assert causes(plant.why("P")) == [("FIRST", "signal"), ("SECOND", "signal")]


def test_an_alarm_that_came_after_the_stop_had_cleared_is_not_its_cause():
    late = device("LATE", "DigitalAlarm", master="P", interlock="TS", ISt=rose(60))
    plant = diagnoser(pump(elements([ON, STOP, CLEAR, PAUSE])), late)
    assert sorted(causes(plant.why("P"))) == [("LATE", "alarm"), ("P", "full_stop")]


def test_a_refused_order_outweighs_an_archive_that_missed_the_stop():
    given = {"StsReg01": rose(60, 0x0005, 0x1006), "StsReg02": rose(60, 0x0847, 0x0846)}
    assert diagnoser(pump(given)).why("P").conclusion.startswith(f"P: {HELD}.")


def test_a_held_device_says_what_releases_it():
    answer = diagnoser(pump(registers(0x1006, 0x0046))).why("P")
    assert "needs an acknowledgement and then an allow restart" in answer.advice
    assert answer.causes[0].root.evidence == "StsReg01 bit 12, StsReg02 bit 10"


def test_a_device_that_nobody_asks_to_run_may_be_held():
    given = elements([ON, Command.MANUAL, STOP, CLEAR])
    assert holds(pump(given)) == ["full_stop"]
    assert holds(pump(present(given))) == []
    assert state_of(pump(present(given))).may_be_held
    assert not state_of(pump(elements([OFF, PAUSE, RESUME]))).may_be_held


@pytest.mark.parametrize(("restarted", "found"), [(False, [("TSH", "signal")]), (True, [])])
def test_the_archived_elements_alone_show_a_stop_that_was_never_released(restarted, found):
    running = pulse(299, 100, True, False) if restarted else fell(299)
    given = {"OnSt": running, "FuStopISt": pulse(300, 200)}
    plant = diagnoser(pump(given), *guard("TSH", 300, 201))
    assert causes(plant.why("P")) == causes(plant.why_all()) == found
    assert ("may be held" in plant.why("P").conclusion) is not restarted


def test_the_latch_of_another_type_is_unverified():
    given = {"OnSt": fell(300), "FuStopISt": pulse(300, 200), "AlUnAck": rose(300)}
    answer = diagnoser(device("U", "ProcessControlObject", **given)).why("U")
    assert answer.conclusion.startswith(f"U: {HELD} (unverified).")


@pytest.mark.parametrize(
    "given",
    [
        {"OnSt": steady(True), "AuOnRSt": steady(True), "OutOnOVSt": steady(False)},
        {"OnSt": steady(False), "AuOnRSt": steady(True), "PosW": rose(50)},
    ],
    ids=["pulsed output", "stuck"],
)
def test_other_reasons_for_an_unmet_request_are_no_latch(given):
    assert holds(pump(given | {"AlUnAck": [[ago(60), True]]})) == []


@pytest.mark.parametrize(
    ("steps", "parameters", "kind"),
    [
        ([OFF, STOP, CLEAR], FAIL_SAFE_ON, "full_stop"),
        ([ON, NO_START, OFF], FAIL_SAFE_ON, "start_interlock"),
        (
            [OFF, STOP, CLEAR, ACK],
            Parameters(is_fail_safe_on=True, needs_allow_restart=True),
            "waiting_for_restart",
        ),
    ],
)
def test_a_device_can_be_held_on(steps, parameters, kind):
    answer = diagnoser(pump(present(elements(steps, parameters)))).why("P")
    assert causes(answer) == [("P", kind)]
    assert "it is held on" in answer.conclusion


def test_a_device_that_is_held_on_does_not_explain_a_stop_below_it():
    below = device("EV", "OnOff", master="P", OnSt=fell(30))
    answer = diagnoser(pump(elements([OFF, STOP], FAIL_SAFE_ON)), below).why("EV")
    assert causes(answer) == []


def test_a_manual_request_that_a_full_stop_reset_is_explained():
    answer = diagnoser(pump(elements(VECTORS["manual after a full stop"].steps))).why("P")
    assert "left off by a full stop that reset the operator's request" in answer.conclusion


def test_a_device_run_from_the_field_is_no_position_mismatch():
    given = {"OnSt": steady(True), "OutOnOVSt": fell(600), "LDSt": rose(600)}
    assert causes(diagnoser(pump(given)).why("P")) == [("P", "local")]


def test_a_pump_that_dropped_out_is_found_though_the_stop_came_before_its_warning():
    given = {"OnSt": fell(100), "OutOnOVSt": fell(95), "PosW": steady(False), "FuStopISt": rose(95)}
    flow, alarm = guard("FS", 96)
    plant = diagnoser(pump(given), flow | {"inputs": ["P"]}, alarm)
    assert causes(plant.why_all()) == [("P", "position_mismatch"), ("FS", "signal")]


@pytest.mark.parametrize(
    ("word", "words"), [(1 << 10, "position alarm"), (1 << 9 | 3, "both on or both off")]
)
def test_the_position_bits_of_a_local_object(word, words):
    plant = diagnoser(device("HV", "Local", StsReg01=rose(60, 1, word)))
    assert causes(plant.why_all()) == [("HV", "position_mismatch")]
    assert words in plant.why("HV").conclusion
    assert "unverified" not in plant.why("HV").conclusion


def test_a_type_without_the_prefix_has_a_family_but_no_layout():
    old = device("PT", "", PosSt=steady(4.0), StsReg01=steady(4))
    assert state_of(old | {"type": "AnalogInput"}).family == "sensor"
    assert state_of(old | {"type": "Unheard"}).family == "sensor"
    assert state_of(old | {"type": "ProcessControlObject"}).family == "unit"
    assert (
        "cannot decode" in state_of(pump(registers(5, 0x847)) | {"type": "OnOff"}).unusable_reason
    )


def test_a_live_survey_finds_a_held_device_that_shows_no_interlock_bit():
    plant = demo_plant(NOW)
    plant.repair()
    plant.inject("TT_201", Fault.SPIKE)
    plant.run_until(NOW + timedelta(minutes=5))
    with PlantServer(plant.snapshot) as server:
        live = connected(server.url)
        assert causes(live.why_all()) == [("TT_201", "signal")]
        assert live.why("EH_201").conclusion.startswith(f"EH_201: {HELD}. The cause is TT_201")


@pytest.mark.parametrize(
    ("steps", "feedback", "expected"),
    [
        ([ON], True, []),
        ([ON], False, ["only repeat the order"]),
        ([ON, PAUSE, RESUME], True, ["not acknowledged, which does not stop it"]),
        ([ON, STOP], True, ["When the cause has cleared, P still needs an acknowledgement."]),
        ([ON, STOP, ACK], True, ["it may restart when the cause clears"]),
        ([OFF, STOP, CLEAR], True, ["may be held by a full stop"]),
    ],
)
def test_the_notes_say_what_the_bits_leave_open(steps, feedback, expected):
    switch = device("FB", "DigitalInput", parents=["P"] if feedback else [], PosSt=steady(True))
    plant = snapshot(pump(present(elements(steps))), switch)
    inquiry = recorded(plant).inquiry(plant)
    notes = list(remarks_on(inquiry, inquiry.state("P")))
    assert len(notes) == len(expected)
    assert all(words in note for words, note in zip(expected, notes, strict=True))
