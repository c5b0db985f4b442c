"""Simulates the PLC logic, which computes each device's signals from those of its neighbours.

It runs only from cause to effect.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias

from unicos_assistant.simulator.blueprint import Blueprint, DeviceSpec, Role
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.on_off import Command, Inputs, OnOffBlock, Parameters

Signals: TypeAlias = dict[str, float | bool]

_READS_BADLY = (Fault.EXCURSION, Fault.SPIKE, Fault.BROKEN_WIRE, Fault.FORCED_VALUE)
_OVERRIDES = {
    Fault.MANUAL_OFF: (Command.MANUAL, Command.OFF),
    Fault.MANUAL_ON: (Command.MANUAL, Command.ON),
    Fault.FORCED_OFF: (Command.FORCED, Command.OFF),
    Fault.FORCED_ON: (Command.FORCED, Command.ON),
}
"""The faults that an operator makes, with the commands that make them."""


class Logic:
    """The signals and faults of every device, and the program that each role runs."""

    def __init__(self, blueprint: Blueprint, start: datetime) -> None:
        self.specs = blueprint.specs
        self.signals: dict[str, Signals] = {alias: {} for alias in self.specs}
        self.faults: dict[str, Fault] = {}
        self.tripping_sensors: set[str] = set()
        """The sensors that have set an alarm off, rather than joined one that stood."""
        self.under: defaultdict[str, list[DeviceSpec]] = defaultdict(list)
        """Each device's alarms, its I/O, and what it commands."""
        self.readers: defaultdict[str, list[DeviceSpec]] = defaultdict(list)
        for spec in self.specs.values():
            if above := spec.master or spec.owner:
                self.under[above].append(spec)
            for alias in spec.inputs:
                self.readers[alias].append(spec)
        self._now = start
        self._blocks: dict[str, OnOffBlock] = {}
        self._commands: defaultdict[str, list[Command]] = defaultdict(list)
        self._tripped_by_the_program: set[str] = set()
        self._programs: Mapping[Role, Callable[[DeviceSpec], Signals]] = {
            Role.SENSOR: self._sensor,
            Role.FEEDBACK: lambda spec: self._wired(spec, "IsRunning"),
            Role.OUTPUT: lambda spec: self._wired(spec, "OutOnOVSt"),
            Role.SETTING: lambda spec: {"PosSt": spec.scale.usual},
            Role.ALARM: self._alarm,
            Role.ACTUATOR: self._actuator,
            Role.UNIT: self._unit,
            Role.CONTROLLER: self._controller,
        }

    def scan(self, spec: DeviceSpec, now: datetime) -> Signals:
        """Runs one device's program once, and returns its new signals."""
        self._now = now
        return self._programs[spec.role](spec)

    def next_change(self, alias: str) -> datetime | None:
        """Returns when a device must be scanned again because one of its timers runs out."""
        block = self._blocks.get(alias)
        return block.next_change if block else None

    def send(self, alias: str, *commands: Command) -> None:
        """Queues an operator's commands for the device's next scan."""
        if alias in self._blocks:
            self._commands[alias] += commands

    def set_fault(self, alias: str, fault: Fault | None) -> None:
        """Replaces the device's fault, or removes it if `fault` is None.

        Neither acknowledges anything.
        """
        if self.faults.pop(alias, None) in _OVERRIDES:
            self.send(alias, Command.AUTO)
        if fault is None:
            return
        self.faults[alias] = fault
        self.send(alias, *_OVERRIDES.get(fault, ()))
        if fault is Fault.NO_RESTART:
            # A short full stop from logic that no alarm shows, which somebody acknowledges.
            self._tripped_by_the_program.add(alias)
            self.send(alias, Command.ACKNOWLEDGE)

    def reset(self) -> None:
        """Forgets every fault, latch and mode, as if the PLCs had just started."""
        self.faults.clear()
        self._blocks.clear()
        self.signals = {alias: {} for alias in self.specs}

    def neighbours(self, spec: DeviceSpec) -> list[DeviceSpec]:
        """Returns the devices whose signals may depend on this one's."""
        above = spec.master or spec.owner
        return [
            *self.under[spec.alias],
            *self.readers[spec.alias],
            *([self.specs[above]] if above else []),
        ]

    def reads_badly(self, alias: str) -> bool:
        scale = self.specs[alias].scale
        return scale.is_bad(self.signals[alias].get("PosSt", scale.usual))

    def _is(self, alias: str | None, signal: str, *, at_start: bool = False) -> bool:
        return bool(self.signals[alias].get(signal, at_start)) if alias else at_start

    def _io(self, spec: DeviceSpec, value: float | bool) -> Signals:
        fault = self.faults.get(spec.alias)
        return {
            "PosSt": value,
            "IOErrorW": fault in (Fault.IO_ERROR, Fault.BROKEN_WIRE),
            "IOSimuW": False,
            "FoMoSt": fault is Fault.FORCED_VALUE,
            "AuMoSt": fault is not Fault.FORCED_VALUE,
        }

    def _sensor(self, spec: DeviceSpec) -> Signals:
        is_fed = all(self._is(alias, "IsRunning", at_start=True) for alias in spec.inputs)
        is_bad = self.faults.get(spec.alias) in _READS_BADLY or not is_fed
        return self._io(spec, spec.scale.bad if is_bad else spec.scale.usual)

    def _wired(self, spec: DeviceSpec, signal: str) -> Signals:
        return self._io(spec, spec.scale.usual if self._is(spec.owner, signal) else spec.scale.bad)

    def _inherited(self, aliases: Iterable[str]) -> Signals:
        sources = [(self.specs[alias].role, self.signals[alias]) for alias in aliases]
        return {
            "IOErrorW": any(each.get("IOErrorW") for _, each in sources),
            "IOSimuW": any(
                each.get("IOSimuW") or (role is Role.SENSOR and each.get("FoMoSt"))
                for role, each in sources
            ),
        }

    def _alarm(self, spec: DeviceSpec) -> Signals:
        fault, is_active = self.faults.get(spec.alias), any(map(self.reads_badly, spec.inputs))
        if not self._is(spec.alias, "ISt"):
            self.tripping_sensors.update(filter(self.reads_badly, spec.inputs))
        signals: Signals = {
            "ISt": is_active,
            "AlUnAck": is_active,
            "MAlBRSt": fault is Fault.BLOCKED,
            "Masked": fault is Fault.MASKED,
        }
        if spec.type == "CPC_AnalogAlarm":
            scale = self.specs[spec.inputs[0]].scale
            signals |= {
                "HHAlSt": is_active and scale.bad > scale.usual,
                "LLAlSt": is_active and scale.bad < scale.usual,
            }
        return signals | self._inherited(spec.inputs)

    def _block_inputs(self, spec: DeviceSpec) -> Inputs:
        under = self.under[spec.alias]
        alarms = [each for each in under if each.role is Role.ALARM]
        raised = {
            each.interlock
            for each in alarms
            if self._is(each.alias, "ISt") and not self._is(each.alias, "MAlBRSt")
        }
        is_asked = self._is(spec.master, "RunOSt", at_start=True) and not spec.is_spare
        inherited = self._inherited(each.alias for each in under if each.role is not Role.UNIT)
        return Inputs(
            auto_on=is_asked,
            auto_off=not is_asked,
            full_stop="FS" in raised,
            temporary_stop="TS" in raised,
            start_interlock="SI" in raised,
            alarm="AL" in raised,
            alarm_blocked=any(self._is(each.alias, "MAlBRSt") for each in alarms),
            io_error=bool(inherited["IOErrorW"]),
            io_simulated=bool(inherited["IOSimuW"]),
            hardware_local=self.faults.get(spec.alias) is Fault.LOCAL_OFF,
        )

    def _run_block(self, spec: DeviceSpec) -> Signals:
        """Runs the OnOff block.

        Units and analog actuators use it too, as no source describes their own.
        """
        if spec.alias not in self._blocks:
            has_feedback = spec.role is Role.ACTUATOR
            self._blocks[spec.alias] = OnOffBlock(
                Parameters(
                    is_fail_safe_on=spec.is_fail_safe_on,
                    needs_allow_restart=spec.needs_allow_restart,
                    has_on_feedback=has_feedback,
                    infers_missing_feedback=has_feedback,
                )
            )
        block, inputs = self._blocks[spec.alias], self._block_inputs(spec)
        inputs = replace(inputs, on_feedback=self._is(spec.alias, "IsRunning"))
        commands = self._commands.pop(spec.alias, [])
        if spec.alias in self._tripped_by_the_program:
            self._tripped_by_the_program.remove(spec.alias)
            block.cycle(self._now, replace(inputs, full_stop=True))
        for command in commands:
            block.cycle(self._now, inputs, [command])
        signals = block.cycle(self._now, inputs)
        # The equipment follows its order at once, unless it is stuck.
        is_running = block.is_ordered_on and self.faults.get(spec.alias) is not Fault.STUCK
        if is_running != inputs.on_feedback:
            signals = block.cycle(self._now, replace(inputs, on_feedback=is_running))
        return {**signals, "IsRunning": is_running}

    def _hand_valve(self, spec: DeviceSpec) -> Signals:
        """A Local object only reports two switches, and warns when they contradict each other."""
        is_stuck = self.faults.get(spec.alias) is Fault.STUCK
        inherited = self._inherited(each.alias for each in self.under[spec.alias])
        return inherited | {
            "IsRunning": not is_stuck,
            "OnSt": not is_stuck,
            "OffSt": False,
            "PosW": is_stuck,
        }

    def _actuator(self, spec: DeviceSpec) -> Signals:
        if spec.type == "CPC_Local":
            return self._hand_valve(spec)
        signals = self._run_block(spec)
        if spec.type in ("CPC_Analog", "CPC_AnaDig"):
            # A control valve works between its ends, where it is neither on nor off.
            return signals | {"OnSt": False, "PosSt": 45.0 if signals["IsRunning"] else 0.0}
        return signals

    def _unit(self, spec: DeviceSpec) -> Signals:
        signals = self._run_block(spec)
        return signals | {"RunOSt": signals["OutOnOVSt"]}

    def _controller(self, spec: DeviceSpec) -> Signals:
        return {"AuMoSt": True, "MMoSt": False, "FoMoSt": False} | self._inherited(spec.inputs)
