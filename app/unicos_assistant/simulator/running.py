"""A plant that runs: time passes, faults spread, and the PLCs report what changes."""

import heapq
import random
import threading
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from unicos_assistant.domain.plant import Device, FrontEnd, Sample, Snapshot
from unicos_assistant.simulator.blueprint import Blueprint, Part, Role
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.logic import Logic, Signals
from unicos_assistant.simulator.on_off import Command
from unicos_assistant.simulator.publishing import Style, elements_of

COUNTER_STALLED = 10
_SPIKE = timedelta(seconds=10)
_DELAYS = {Role.SENSOR: (1.5, 4.0), Role.FEEDBACK: (0.2, 0.6), Role.ALARM: (0.1, 0.9)}
_SCAN_DELAY = (0.04, 0.12)
_KEPT_SAMPLES = 2000
_RIPPLE = 0.004


class RunningPlant:
    """Any thread may use it."""

    def __init__(
        self, blueprint: Blueprint, start: datetime, rng: random.Random, style: Style = Style.BOTH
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
            alias: {} for alias in blueprint.parts
        }
        self._devices: dict[str, Device] = {}
        self._timers: dict[str, datetime] = {}
        self._start_up()

    def run_until(self, moment: datetime) -> None:
        with self._lock:
            while self._due and self._due[0][0] <= moment:
                self.now, alias = heapq.heappop(self._due)
                self._waiting.discard(alias)
                if alias in self._spikes and self._spikes[alias] <= self.now:
                    del self._spikes[alias], self.logic.faults[alias]
                self._scan(self.blueprint.parts[alias])
            self.now = max(self.now, moment)

    def inject(self, name: str, fault: Fault) -> None:
        """`name` is a PLC's for a stall, and otherwise a part's, whose earlier fault it replaces."""
        with self._lock:
            if fault is Fault.STALL:
                self._front_ends[name] = FrontEnd(name, COUNTER_STALLED, self.now)
                return
            self.logic.set_fault(name, fault)
            self._spikes.pop(name, None)
            if fault is Fault.SPIKE:
                self._spikes[name] = self.now + _SPIKE
                heapq.heappush(self._due, (self._spikes[name], name))
            self._scan(self.blueprint.parts[name])

    def remove_fault(self, name: str | None = None) -> None:
        """Remove the fault of one part or PLC, or of all. What a full stop holds stays held."""
        with self._lock:
            for each in [name] if name else [*self._front_ends, *self.logic.faults]:
                if each in self._front_ends:
                    self._reconnect(each)
                else:
                    self.logic.set_fault(each, None)
                    self._spikes.pop(each, None)
                    self._scan(self.blueprint.parts[each])

    def send(self, command: Command, alias: str | None = None) -> None:
        """Send an operator's command to one part, or to all. None reaches a stalled PLC."""
        with self._lock:
            for part in [self.blueprint.parts[alias]] if alias else self.blueprint.parts.values():
                if part.has_interlocks and not self._front_ends[part.plc].status:
                    self.logic.send(part.alias, command)
                    self._scan(part)

    def repair(self) -> None:
        """Mend every fault, acknowledge every full stop and allow every restart, all at once."""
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
        """Every analog sensor reports again, with a little noise, and some with an error."""
        with self._lock:
            for part in self.blueprint.parts.values():
                if part.role is Role.SENSOR and part.scale.is_analog:
                    error = (errors or {}).get(part.alias, 0)
                    self._report(part, self._rng.gauss(error, _RIPPLE * part.scale.usual))

    def reported(self, alias: str) -> tuple[Signals, bool]:
        """What the SCADA last heard of a part, and whether that is old."""
        with self._lock:
            return self._reported[alias], bool(
                self._front_ends[self.blueprint.parts[alias].plc].status
            )

    def snapshot(self) -> Snapshot:
        with self._lock:
            for alias in self.blueprint.parts.keys() - self._devices.keys():
                self._devices[alias] = self._device(self.blueprint.parts[alias])
            devices = {alias: self._devices[alias] for alias in sorted(self._devices)}
            return Snapshot(
                self.blueprint.system, self.now, dict(self._front_ends), devices, is_simulated=True
            )

    def _start_up(self) -> None:
        # A part is added after all that it follows, so one pass reaches the steady state.
        for alias, part in self.blueprint.parts.items():
            self.logic.signals[alias] = self.logic.scan(part, self.now)
            self._report(part)

    def _reconnect(self, plc: str) -> None:
        if self._front_ends[plc].status:
            self._front_ends[plc] = FrontEnd(plc, 0, self.now)
            for part in self.blueprint.parts.values():
                if part.plc == plc:
                    self._report(part)

    def _scan(self, part: Part) -> None:
        signals = self.logic.scan(part, self.now)
        timer = self.logic.next_change(part.alias)
        if timer and timer != self._timers.get(part.alias):
            self._timers[part.alias] = timer
            heapq.heappush(self._due, (timer, part.alias))
        if signals == self.logic.signals[part.alias]:
            return
        self.logic.signals[part.alias] = signals
        self._report(part)
        for other in self.logic.neighbours(part):
            if other.alias not in self._waiting:
                self._waiting.add(other.alias)
                delay = round(self._rng.uniform(*_DELAYS.get(other.role, _SCAN_DELAY)), 3)
                heapq.heappush(self._due, (self.now + timedelta(seconds=delay), other.alias))

    def _report(self, part: Part, noise: float = 0) -> None:
        if self._front_ends[part.plc].status:
            return
        signals = self._reported[part.alias] = dict(self.logic.signals[part.alias])
        if noise:
            signals["PosSt"] = round(signals["PosSt"] + noise, 3)
        stamp = (self.now + timedelta(seconds=self.blueprint.clock_errors[part.plc])).astimezone(
            UTC
        )
        for name, value in elements_of(part.type, signals, self._style).items():
            history = self._histories[part.alias].setdefault(name, [])
            if not history or history[-1][1] != value:
                history.append((stamp, value))
                del history[:-_KEPT_SAMPLES]
        self._devices.pop(part.alias, None)

    def _device(self, part: Part) -> Device:
        under, readers = self.logic.under[part.alias], self.logic.readers[part.alias]
        is_sensor = part.role is Role.SENSOR
        return Device(
            part.alias,
            part.type,
            part.plc,
            part.description,
            master=part.master,
            parents=(
                *filter(None, [part.master or part.owner]),
                *(each.alias for each in readers if is_sensor),
            ),
            children=(*(each.alias for each in under), *(() if is_sensor else part.inputs)),
            alarms=tuple(each.alias for each in under if each.role is Role.ALARM),
            inputs=part.inputs,
            interlock=part.interlock,
            elements={
                name: tuple(history) for name, history in self._histories[part.alias].items()
            },
            unit=part.scale.unit,
            masked=bool(self._reported[part.alias].get("Masked")),
        )
