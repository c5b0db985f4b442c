from datetime import timedelta

import pytest

from tests.support.on_off import (
    ACK,
    AU_MRW,
    CLEAR,
    FAIL_SAFE_ON,
    NO_START,
    OFF,
    ON,
    PLAIN,
    RESTART,
    STOP,
    VECTORS,
    WITH_RESTART,
    elements,
    played,
)
from tests.support.plants import NOW
from unicos_assistant.simulator.on_off import Command, Inputs, OnOffBlock, Parameters

LOCAL, AWAY = {"hardware_local": True}, {"hardware_local": False}
EARLY_RESTART = Parameters(needs_allow_restart=True, allows_restart_during_stop=True)


@pytest.mark.parametrize("name", VECTORS)
def test_the_block_gives_the_registers_of_the_real_one(name):
    first, second, steps, parameters = VECTORS[name]
    given = elements(steps, parameters)
    assert given["StsReg01"][-1][1] & ~AU_MRW == first & ~AU_MRW
    assert given["StsReg02"][-1][1] == second


@pytest.mark.parametrize(
    ("steps", "parameters", "is_on"),
    [
        ([ON, STOP, ACK], PLAIN, False),
        ([ON, STOP, ACK, CLEAR], PLAIN, True),
        ([ON, STOP, CLEAR, ACK, RESTART], WITH_RESTART, True),
        ([ON, STOP, ACK, RESTART, CLEAR], WITH_RESTART, False),
        ([ON, STOP, ACK, RESTART, CLEAR], EARLY_RESTART, True),
        ([ON, STOP, Command.FORCED, Command.ON], PLAIN, False),
        ([ON, NO_START, OFF], FAIL_SAFE_ON, True),
        ([{"auto_on": True, "auto_off": True}], PLAIN, False),
        ([ON, {"auto_on": False}], PLAIN, True),
        ([OFF, LOCAL, {"switch_on": True}], Parameters(obeys_field_switches=True), True),
        ([ON, {"io_error": True, "io_simulated": True, "alarm": True}], PLAIN, True),
    ],
)
def test_what_releases_and_what_moves_the_output(steps, parameters, is_on):
    assert played(steps, parameters)[-1][1]["OutOnOVSt"] is is_on


@pytest.mark.parametrize(
    ("steps", "mode"),
    [
        ([Command.MANUAL, {"auto_mode_request": True}], "AuMoSt"),
        ([Command.FORCED, {"auto_mode_request": True}], "FoMoSt"),
        ([{"inhibit_manual": True}, Command.MANUAL], "AuMoSt"),
        ([Command.FORCED, Command.SOFTWARE_LOCAL], "FoMoSt"),
        ([Command.MANUAL, Command.SOFTWARE_LOCAL], "SoftLDSt"),
        ([Command.MANUAL, LOCAL], "LDSt"),
        ([Command.MANUAL, LOCAL, AWAY], "MMoSt"),
    ],
)
def test_exactly_one_mode_shows(steps, mode):
    signals = played(steps)[-1][1]
    modes = ("AuMoSt", "MMoSt", "FoMoSt", "SoftLDSt", "LDSt")
    assert [each for each in modes if signals[each]] == [mode]


@pytest.mark.parametrize(("cause_lasts", "bit_lasts"), [(0.1, 1.5), (1.4, 1.5), (2.0, 3.1)])
def test_an_interlock_bit_outlasts_its_cause_but_the_output_does_not_wait(cause_lasts, bit_lasts):
    block = OnOffBlock(PLAIN)
    block.cycle(NOW, Inputs(auto_on=True, temporary_stop=True))
    signals = block.cycle(NOW + timedelta(seconds=cause_lasts), Inputs(auto_on=True))
    assert (signals["TStopISt"], signals["OutOnOVSt"]) == (True, True)
    assert block.next_change == NOW + timedelta(seconds=bit_lasts)
    assert not block.cycle(block.next_change, Inputs(auto_on=True))["TStopISt"]


def test_a_feedback_that_does_not_follow_warns_after_its_delay():
    parameters = Parameters(has_on_feedback=True, position_delay=timedelta(seconds=5))
    (asked, early), (warned, late) = played([ON], parameters)
    assert (early["PosW"], late["PosW"], late["OnSt"]) == (False, True, False)
    assert warned - asked == timedelta(seconds=5)
