"""Generates plants of any size with known faults. Names and the order of devices reveal nothing."""

import random
import string
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from unicos_assistant.domain.plant import Interlock, Snapshot
from unicos_assistant.simulator.blueprint import SWITCH, Blueprint, DeviceSpec, Role, SensorScale
from unicos_assistant.simulator.elements import ElementStyle
from unicos_assistant.simulator.faults import Fault, faults_for
from unicos_assistant.simulator.running_plant import RunningPlant

_NOW = datetime(2026, 3, 3, 3, 12, tzinfo=UTC)
_DEVICES_PER_PLC = 1_000
_INTERLOCKS: tuple[Interlock, ...] = ("FS", "FS", "TS", "TS", "SI", "AL", "AL")
_HARMLESS_OVERRIDES = (Fault.MANUAL_ON, Fault.FORCED_ON)
_FAULTS_OF_RUNNING_DEVICES = (
    Fault.STUCK,
    Fault.MANUAL_OFF,
    Fault.FORCED_OFF,
    Fault.LOCAL_OFF,
    Fault.NO_RESTART,
)


@dataclass(frozen=True)
class Incident:
    """A generated plant with the faults that were injected into it."""

    snapshot: Snapshot
    planted: dict[str, Fault]
    causes: frozenset[str]
    """The causes that a correct diagnosis finds. See `_FaultInjector.causes`."""


def generate(
    devices: int, faults: int, seed: int, *, stalled: int = 0, now: datetime = _NOW
) -> Incident:
    """Generates a plant of about `devices` devices, and injects `faults` faults.

    The first `stalled` of them are stalled PLCs. A small plant may have no room for them all.
    """
    rng = random.Random(seed)
    blueprint = _Builder(rng).build(devices)
    plant = RunningPlant(blueprint, now - timedelta(days=9), rng, rng.choice(list(ElementStyle)))
    injector = _FaultInjector(plant, rng)
    injector.leave_overrides(devices // 100 + 1)
    for minutes in (58, 45, 33, 21):
        plant.run_until(now - timedelta(minutes=minutes))
        plant.ripple()
    # Half of the incidents have their faults within seconds of each other.
    spread = rng.choice([8, 900])
    ages = sorted((rng.uniform(0, spread) for _ in range(faults)), reverse=True)
    for index, seconds in enumerate(ages):
        plant.run_until(now - timedelta(seconds=round(90 + seconds, 3)))
        injector.inject_one(must_stall=index < stalled)
    plant.run_until(now)
    return Incident(plant.snapshot(), injector.planted, injector.causes())


class _Builder:
    """Lays out a random hierarchy of units, equipment and alarms."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._taken = rng, set[str]()
        self._plant = Blueprint("GENERATED")

    def build(self, devices: int) -> Blueprint:
        rng, plant = self._rng, self._plant
        count = max(3, devices // _DEVICES_PER_PLC)
        units: list[tuple[DeviceSpec, int]] = []
        running: list[DeviceSpec] = []
        for number in range(1, count + 1):
            plc = self._name()
            plant.clock_errors[plc] = round(rng.uniform(-2, 2), 3)
            while len(plant.specs) < devices * number / count:
                shallow = [(unit, depth) for unit, depth in units[-40:] if depth < 4]
                master, depth = (
                    rng.choice(shallow) if shallow and rng.random() < 0.85 else (None, 0)
                )
                units.append((plant.unit(self._name(), "", plc, master), depth + 1))
                self._equip(units[-1][0], running)
        self._configure_blocks()
        return plant

    def _configure_blocks(self) -> None:
        """Makes half of the blocks need an allow restart, and some OnOffs fail-safe on."""
        specs = list(self._plant.specs.values())
        # One that is switched on by the alarm of a sensor that it feeds would hunt for ever.
        feeders = {alias for spec in specs if spec.role is Role.SENSOR for alias in spec.inputs}
        for spec in specs:
            if spec.has_interlocks:
                rng = random.Random(spec.alias)
                may_be_on = spec.type == "CPC_OnOff" and spec.alias not in feeders
                self._plant.configure(
                    spec.alias,
                    is_fail_safe_on=may_be_on and rng.random() < 0.25,
                    needs_allow_restart=rng.random() < 0.5,
                )

    def _name(self) -> str:
        while True:
            name = (
                "".join(self._rng.choices(string.ascii_uppercase, k=3))
                + f"_{self._rng.randrange(10_000):04}"
            )
            if name not in self._taken:
                self._taken.add(name)
                return name

    def _equip(self, unit: DeviceSpec, running: list[DeviceSpec]) -> None:
        rng, plant = self._rng, self._plant
        sensors = [self._add_alarm(unit, running) for _ in range(rng.randint(1, 2))]
        for _ in range(rng.randint(1, 4)):
            kind = rng.choice(["OnOff", "OnOff", "OnOff", "Analog", "AnaDig", "AnaDO", "Local"])
            actuator = plant.actuator(self._name(), "", unit, kind, is_spare=rng.random() < 0.12)
            plant.wire(actuator, None if kind == "Local" else self._name(), self._name())
            if kind != "Local":
                if not actuator.is_spare:
                    running.append(actuator)
                sensors += [self._add_alarm(actuator, running) for _ in range(rng.randint(0, 2))]
        if rng.random() < 0.4:
            plant.controller(self._name(), "", unit, rng.choice(sensors))
        if rng.random() < 0.4:
            plant.setting(
                self._name(), "", unit.plc, "AnalogParameter", round(rng.uniform(1, 90), 1)
            )

    def _add_alarm(self, target: DeviceSpec, running: list[DeviceSpec]) -> DeviceSpec:
        """Adds an alarm on one to three sensors, some of them fed by equipment, and returns the first
        sensor.
        """
        rng, sensors = self._rng, []
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            usual = round(rng.uniform(2, 300), 1)
            scale = rng.choice(
                [
                    SWITCH,
                    SensorScale(True, False),
                    SensorScale(usual, round(usual * 0.2, 1)),
                    SensorScale(usual, round(usual * 1.7, 1)),
                ]
            )
            fed_by = rng.choice(running[-8:]) if running and rng.random() < 0.3 else None
            sensors.append(self._plant.sensor(self._name(), "", target.plc, scale, fed_by))
        self._plant.alarm(self._name(), "", target, rng.choice(_INTERLOCKS), *sensors)
        return sensors[0]


class _FaultInjector:
    """Chooses faults that will show in the plant's data, and remembers them."""

    def __init__(self, plant: RunningPlant, rng: random.Random) -> None:
        self._plant, self._logic, self._rng = plant, plant.logic, rng
        self._specs = list(plant.blueprint.specs.values())
        self.planted: dict[str, Fault] = {}

    def leave_overrides(self, count: int) -> None:
        """Adds a few old and harmless overrides, as real plants always have."""
        for spec in self._rng.sample(self._specs, min(count * 4, len(self._specs))):
            harmless = [
                each for each in faults_for(spec) if each in (*_HARMLESS_OVERRIDES, Fault.MASKED)
            ]
            if harmless and not spec.is_spare:
                self._plant.inject(spec.alias, self._rng.choice(harmless))

    def inject_one(self, *, must_stall: bool) -> None:
        for _ in range(200):
            spec = self._rng.choice(self._specs)
            if spec.plc in self.planted:
                continue
            if must_stall or self._rng.random() < 0.06:
                name, fault = spec.plc, Fault.STALL
            elif choices := [each for each in faults_for(spec) if self._would_show(spec, each)]:
                name, fault = spec.alias, self._rng.choice(choices)
            else:
                continue
            self.planted[name] = fault
            self._plant.inject(name, fault)
            return

    def causes(self) -> frozenset[str]:
        """Returns the injected faults that can still be seen, and each sensor that they drove into
        alarm.

        Nothing can be seen behind a stalled PLC. Nor can a stuck device that was ordered off before
        it had any effect.
        """
        logic, specs = self._logic, self._plant.blueprint.specs
        found: set[str] = set()
        for name, fault in self.planted.items():
            starved = {
                each.alias for each in logic.readers[name] if each.role is Role.SENSOR
            } & logic.tripping_sensors
            if fault is not Fault.STUCK or logic.signals[name]["PosW"] or starved:
                found |= {name, *starved}
        return frozenset(
            name for name in found if name not in specs or specs[name].plc not in self.planted
        )

    def _would_show(self, spec: DeviceSpec, fault: Fault) -> bool:
        logic = self._logic
        if spec.alias in logic.faults or fault in (*_HARMLESS_OVERRIDES, Fault.MASKED):
            return False
        if fault in _FAULTS_OF_RUNNING_DEVICES:
            return bool(logic.signals[spec.alias]["IsRunning"])
        alarms = [each for each in logic.readers[spec.alias] if each.role is Role.ALARM]
        if fault is Fault.SPIKE and not any(
            each.interlock == "FS" and each.alias not in self.planted for each in alarms
        ):
            return False
        # A second reason for an alarm that already stands changes nothing that the plant reports.
        return not any(logic.signals[each.alias].get("ISt") for each in (spec, *alarms))
