"""Eighteen situations of the real OnOff block, with the registers that its published model gives.

The model is REQ_1-8_correct-nored_ttmc.system of github.com/ftsrg/theta at commit 0be2e8d5, run
with a 100 ms cycle and no feedback. A step is a command, or the inputs that change.
"""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from tests.support.plants import NOW
from unicos_assistant.simulator.elements import ElementStyle, elements_of
from unicos_assistant.simulator.on_off import Command, Inputs, OnOffBlock, Parameters

AU_MRW = 1 << 8
"""The model's formula for this bit of StsReg01 is probably mistranslated, so it is not compared."""
ON, OFF = {"auto_on": True, "auto_off": False}, {"auto_on": False, "auto_off": True}
STOP, CLEAR = {"full_stop": True}, {"full_stop": False}
PAUSE, RESUME = {"temporary_stop": True}, {"temporary_stop": False}
NO_START = {"start_interlock": True}
ACK, RESTART = Command.ACKNOWLEDGE, Command.ALLOW_RESTART
WITH_RESTART = Parameters(needs_allow_restart=True)
FAIL_SAFE_ON = Parameters(is_fail_safe_on=True)
PLAIN = Parameters()


class Vector(NamedTuple):
    first: int
    second: int
    steps: list
    parameters: Parameters = PLAIN


VECTORS = {
    "auto off": Vector(0x0006, 0x0858, [OFF]),
    "auto on": Vector(0x0005, 0x0847, [ON]),
    "full stop": Vector(0x1006, 0x0C46, [ON, STOP]),
    "full stop gone": Vector(0x1006, 0x0846, [ON, STOP, CLEAR]),
    "full stop acknowledged": Vector(0x0005, 0x0847, [ON, STOP, CLEAR, ACK]),
    "restart: full stop": Vector(0x1006, 0x0446, [ON, STOP], WITH_RESTART),
    "restart: allowed too early": Vector(0x1006, 0x0046, [ON, STOP, CLEAR, RESTART], WITH_RESTART),
    "restart: acknowledged": Vector(0x0006, 0x0046, [ON, STOP, CLEAR, RESTART, ACK], WITH_RESTART),
    "temporary stop": Vector(0x1806, 0x0846, [ON, PAUSE]),
    "temporary stop gone": Vector(0x1005, 0x0847, [ON, PAUSE, RESUME]),
    "start interlock, running": Vector(0x1405, 0x0847, [ON, NO_START]),
    "start interlock, asked on": Vector(0x1406, 0x0846, [OFF, NO_START, ON]),
    "fail-safe on": Vector(0x1005, 0x0C59, [OFF, STOP], FAIL_SAFE_ON),
    "forced off": Vector(0x0112, 0x0858, [OFF, Command.FORCED]),
    "forced inhibited": Vector(0x2006, 0x0858, [OFF, Command.FORCED, {"inhibit_forced": True}]),
    "manual on": Vector(0x0109, 0x084D, [OFF, Command.MANUAL, Command.ON]),
    "manual after a full stop": Vector(
        0x010A, 0x0858, [OFF, Command.MANUAL, Command.ON, STOP, CLEAR, ACK]
    ),
    "hardware local": Vector(0x0022, 0x0826, [ON, {"hardware_local": True, "switch_on": True}]),
}


def played(steps, parameters=PLAIN):
    """The block's signals after each change, with one step a minute up to the present."""
    block, inputs, records = OnOffBlock(parameters), Inputs(), []
    for index, step in enumerate(steps):
        now = NOW - timedelta(minutes=len(steps) - index)
        is_command = isinstance(step, Command)
        inputs = inputs if is_command else replace(inputs, **step)
        records.append((now, block.cycle(now, inputs, [step] if is_command else [])))
        while at := block.next_change:
            records.append((at, block.cycle(at, inputs)))
    return records


def elements(steps, parameters=PLAIN, style=ElementStyle.REGISTERS):
    """The history of each element, as a plant file would give it."""
    found = {}
    for at, signals in played(steps, parameters):
        for name, value in elements_of("CPC_OnOff", signals, style).items():
            history = found.setdefault(name, [])
            if not history or history[-1][1] != value:
                history.append([at.isoformat(), value])
    return found
