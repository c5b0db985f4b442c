"""Runs a simulated plant: time passes, faults spread, and the PLCs report what changes."""

import heapq
import random
import threading
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from unicos_assistant.domain.plant import Device, FrontEnd, Sample, Snapshot
from unicos_assistant.simulator.blueprint import Blueprint, DeviceSpec, Role
from unicos_assistant.simulator.elements import ElementStyle, elements_of
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.logic import Logic, Signals
from unicos_assistant.simulator.on_off import Command

COUNTER_STALLED = 10
_SPIKE = timedelta(seconds=10)
_DELAYS = {Role.SENSOR: (1.5, 4.0), Role.FEEDBACK: (0.2, 0.6), Role.ALARM: (0.1, 0.9)}
_SCAN_DELAY = (0.04, 0.12)
_KEPT_SAMPLES = 2000
_RIPPLE = 0.004


class RunningPlant:
    """A discrete-event simulation of a blueprint. Any thread may use it."""

    def __init__(
        self,
        blueprint: Blueprint,
        start: datetime,
        rng: random.Random,
        style: ElementStyle = ElementStyle.BOTH,
    ) -> None:
        self.blueprint, self.logic, self.now = blueprint, Logic(blueprint, start), start
        self._rng, self._style = rng, style
        self._lock = threading.RLock()
        self._due: list[tuple[datetime, str]] = []
        self._waiting: set[str] = set()
        self._spikes: dict[str, datetime] = {}
        self._front_ends = {name: FrontEnd(name, 0, start) for name in blueprint.clock_errors}
        self._reported: dict[str, Signals] = {}
        self._histories: dict[str, dict[str, list[Sample]]] = {
            alias: {} for alias in blueprint.specs
        }
        self._devices: dict[str, Device] = {}
        self._timers: dict[str, datetime] = {}
        self._start_up()

    def run_until(self, moment: datetime) -> None:
        """Processes every scan that is due by this moment."""
        with self._lock:
            while self._due and self._due[0][0] <= moment:
                self.now, alias = heapq.heappop(self._due)
                self._waiting.discard(alias)
                if alias in self._spikes and self._spikes[alias] <= self.now:
                    del self._spikes[alias], self.logic.faults[alias]
                self._scan(self.blueprint.specs[alias])
            self.now = max(self.now, moment)

    def inject(self, name: str, fault: Fault) -> None:
        """Injects a fault.

        For a stall, `name` is a PLC. Otherwise it is a device, whose earlier fault ends.
        """
        with self._lock:
            if fault is Fault.STALL:
                self._front_ends[name] = FrontEnd(name, COUNTER_STALLED, self.now)
                return
            self.logic.set_fault(name, fault)
            self._spikes.pop(name, None)
            if fault is Fault.SPIKE:
                self._spikes[name] = self.now + _SPIKE
                heapq.heappush(self._due, (self._spikes[name], name))
            self._scan(self.blueprint.specs[name])

    def remove_fault(self, name: str | None = None) -> None:
        """Removes the fault of one device or PLC, or of all. Whatever a full stop holds stays held."""
        with self._lock:
            for each in [name] if name else [*self._front_ends, *self.logic.faults]:
                if each in self._front_ends:
                    self._reconnect(each)
                else:
                    self.logic.set_fault(each, None)
                    self._spikes.pop(each, None)
                    self._scan(self.blueprint.specs[each])

    def send(self, command: Command, alias: str | None = None) -> None:
        """Sends an operator's command to one device, or to all. No command reaches a stalled PLC."""
        with self._lock:
            for spec in [self.blueprint.specs[alias]] if alias else self.blueprint.specs.values():
                if spec.has_interlocks and not self._front_ends[spec.plc].status:
                    self.logic.send(spec.alias, command)
                    self._scan(spec)

    def repair(self) -> None:
        """Removes every fault, acknowledges every full stop and allows every restart, all at once."""
        with self._lock:
            self.logic.reset()
            self._spikes.clear()
            self._front_ends |= {
                name: FrontEnd(name, 0, self.now)
                for name, each in self._front_ends.items()
                if each.status
            }
            self._start_up()

    def ripple(self, errors: Mapping[str, float] | None = None) -> None:
        """Makes every analog sensor report again with a little noise, plus its offset in `errors`."""
        with self._lock:
            for spec in self.blueprint.specs.values():
                if spec.role is Role.SENSOR and spec.scale.is_analog:
                    error = (errors or {}).get(spec.alias, 0)
                    self._report(spec, self._rng.gauss(error, _RIPPLE * spec.scale.usual))

    def reported(self, alias: str) -> tuple[Signals, bool]:
        """Returns the signals that the SCADA last received from a device, and whether they are old."""
        with self._lock:
            return self._reported[alias], bool(
                self._front_ends[self.blueprint.specs[alias].plc].status
            )

    def snapshot(self) -> Snapshot:
        with self._lock:
            for alias in self.blueprint.specs.keys() - self._devices.keys():
                self._devices[alias] = self._device(self.blueprint.specs[alias])
            devices = {alias: self._devices[alias] for alias in sorted(self._devices)}
            return Snapshot(
                self.blueprint.system, self.now, dict(self._front_ends), devices, is_simulated=True
            )

    def _start_up(self) -> None:
        # A device is added after all that it follows, so one pass reaches the steady state.
        for alias, spec in self.blueprint.specs.items():
            self.logic.signals[alias] = self.logic.scan(spec, self.now)
            self._report(spec)

    def _reconnect(self, plc: str) -> None:
        if self._front_ends[plc].status:
            self._front_ends[plc] = FrontEnd(plc, 0, self.now)
            for spec in self.blueprint.specs.values():
                if spec.plc == plc:
                    self._report(spec)

    def _scan(self, spec: DeviceSpec) -> None:
        signals = self.logic.scan(spec, self.now)
        timer = self.logic.next_change(spec.alias)
        if timer and timer != self._timers.get(spec.alias):
            self._timers[spec.alias] = timer
            heapq.heappush(self._due, (timer, spec.alias))
        if signals == self.logic.signals[spec.alias]:
            return
        self.logic.signals[spec.alias] = signals
        self._report(spec)
        for other in self.logic.neighbours(spec):
            if other.alias not in self._waiting:
                self._waiting.add(other.alias)
                delay = round(self._rng.uniform(*_DELAYS.get(other.role, _SCAN_DELAY)), 3)
                heapq.heappush(self._due, (self.now + timedelta(seconds=delay), other.alias))

    def _report(self, spec: DeviceSpec, noise: float = 0) -> None:
        if self._front_ends[spec.plc].status:
            return
        signals = self._reported[spec.alias] = dict(self.logic.signals[spec.alias])
        if noise:
            signals["PosSt"] = round(signals["PosSt"] + noise, 3)
        stamp = (self.now + timedelta(seconds=self.blueprint.clock_errors[spec.plc])).astimezone(
            UTC
        )
        for name, value in elements_of(spec.type, signals, self._style).items():
            history = self._histories[spec.alias].setdefault(name, [])
            if not history or history[-1][1] != value:
                history.append((stamp, value))
                del history[:-_KEPT_SAMPLES]
        self._devices.pop(spec.alias, None)

    def _device(self, spec: DeviceSpec) -> Device:
        under, readers = self.logic.under[spec.alias], self.logic.readers[spec.alias]
        is_sensor = spec.role is Role.SENSOR
        return Device(
            spec.alias,
            spec.type,
            spec.plc,
            spec.description,
            master=spec.master,
            parents=(
                *filter(None, [spec.master or spec.owner]),
                *(each.alias for each in readers if is_sensor),
            ),
            children=(*(each.alias for each in under), *(() if is_sensor else spec.inputs)),
            alarms=tuple(each.alias for each in under if each.role is Role.ALARM),
            inputs=spec.inputs,
            interlock=spec.interlock,
            elements={
                name: tuple(history) for name, history in self._histories[spec.alias].items()
            },
            unit=spec.scale.unit,
            masked=bool(self._reported[spec.alias].get("Masked")),
        )
