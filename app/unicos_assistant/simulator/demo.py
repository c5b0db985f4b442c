"""Builds the demo's cooling plant: two circuits and a distribution, each on its own PLC."""

import random
from datetime import datetime, timedelta

from unicos_assistant.domain.plant import Interlock
from unicos_assistant.simulator.blueprint import SWITCH, Blueprint, DeviceSpec, SensorScale
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.running_plant import RunningPlant

SCENARIOS = {
    "Pump P_101 overheats": ("TSH_101", Fault.EXCURSION),
    "Pump P_101 overheats for ten seconds": ("TSH_101", Fault.SPIKE),
    "The water at EH_101 is too hot for ten seconds": ("TT_101", Fault.SPIKE),
    "The primary tank runs dry": ("LT_101", Fault.EXCURSION),
    "A wire of PT_101 breaks": ("PT_101", Fault.BROKEN_WIRE),
    "Valve FSVE_001 sticks shut": ("FSVE_001", Fault.STUCK),
    "Somebody stops P_101 in manual": ("P_101", Fault.MANUAL_OFF),
    "The mains dip for ten seconds": ("ES_001", Fault.SPIKE),
    "The link to PLC_PRI stalls": ("PLC_PRI", Fault.STALL),
}
_PAST_FAULTS = (
    (timedelta(hours=30), "EH_101", Fault.FORCED_ON),
    (timedelta(hours=26), "FSVE_013", Fault.MANUAL_ON),
    (timedelta(hours=25), "FSVE_015", Fault.MANUAL_ON),
    (timedelta(minutes=11), "PLC_DIS", Fault.STALL),
    (timedelta(minutes=4), "TSH_201", Fault.EXCURSION),
)
"""The faults that the demo opens with, and how long before it opens each one happened."""
_WATER = SensorScale(24.1, 41.0, "°C")
_PRESSURE = SensorScale(4.2, 0.8, "bar")
_FLOW = SensorScale(38.0, 0.0, "m3/h")


def demo_plant(now: datetime) -> RunningPlant:
    """Returns the plant with three days of history up to `now`."""
    plant = RunningPlant(_blueprint(), now - timedelta(days=3), random.Random(1))
    minutes = [*range(30), *range(30, 20 * 60, 6)]
    ripples = [(timedelta(minutes=each, seconds=20), "", None) for each in minutes]
    for ago, name, fault in sorted([*_PAST_FAULTS, *ripples], key=lambda event: -event[0]):
        plant.run_until(now - ago)
        if fault:
            plant.inject(name, fault)
        else:
            plant.ripple(conductivity_drift(ago))
    plant.run_until(now)
    return plant


def conductivity_drift(ago: timedelta) -> dict[str, float]:
    """Returns the error of the conductivity, which has risen for five hours and is far from its alarm."""
    return {"QT_101": max(0.0, 0.03 * (5 - ago / timedelta(hours=1)))}


def _blueprint() -> Blueprint:
    plant = Blueprint("COOLING")
    top = plant.unit("PLANT_PCO", "Cooling plant", "PLC_PRI")
    _sensor_with_alarm(plant, "ES_001", "Mains failure", top, "FS")
    _sensor_with_alarm(plant, "HS_001", "Emergency stop", top, "FS")
    _sensor_with_alarm(plant, "TT_001", "Hall temperature", top, "AL", _WATER)
    _circuit(plant, plant.unit("PRI_PCO", "Primary circuit", "PLC_PRI", top), 1, "FSVE_001")
    _circuit(plant, plant.unit("SEC_PCO", "Secondary circuit", "PLC_SEC", top), 2, "FSVE_007")
    _distribution(plant, plant.unit("DIS_PCO", "Distribution", "PLC_DIS", top))
    plant.clock_errors |= {"PLC_SEC": 0.3, "PLC_DIS": -0.4}
    return plant


def _sensor_with_alarm(
    plant: Blueprint,
    alias: str,
    what: str,
    target: DeviceSpec,
    interlock: Interlock,
    scale: SensorScale = SWITCH,
    fed_by: DeviceSpec | None = None,
) -> DeviceSpec:
    """Adds a sensor and its alarm on `target`, and returns the sensor."""
    sensor = plant.sensor(alias, what, target.plc, scale, fed_by)
    if scale.is_analog:
        what += " high" if scale.bad > scale.usual else " low"
    plant.alarm(f"{alias}_AL", what, target, interlock, sensor)
    return sensor


def _equipment(
    plant: Blueprint,
    alias: str,
    what: str,
    unit: DeviceSpec,
    kind: str = "OnOff",
    *,
    is_spare: bool = False,
) -> DeviceSpec:
    actuator = plant.actuator(alias, what, unit, kind, is_spare=is_spare)
    plant.wire(actuator, None if kind == "Local" else f"{alias}_OUT", f"{alias}_FB")
    return actuator


def _circuit(plant: Blueprint, unit: DeviceSpec, number: int, inlet_alias: str) -> None:
    _sensor_with_alarm(
        plant, f"LT_{number}01", "Tank level", unit, "FS", SensorScale(61.0, 8.0, "%")
    )
    _sensor_with_alarm(plant, f"LS_{number}01", "Water on the floor", unit, "TS")
    _sensor_with_alarm(
        plant, f"QT_{number}01", "Conductivity", unit, "AL", SensorScale(0.4, 2.6, "uS/cm")
    )
    _equipment(plant, f"HV_{number}01", "Tank hand valve", unit, "Local")
    inlet = _equipment(plant, inlet_alias, "Inlet valve", unit)
    pumps = [
        _equipment(plant, f"P_{number}01", "Duty pump", unit),
        _equipment(plant, f"P_{number}02", "Spare pump", unit, is_spare=True),
    ]
    for index, pump in enumerate(pumps, 1):
        _sensor_with_alarm(
            plant, f"TSH_{number}0{index}", f"{pump.description} motor too hot", pump, "FS"
        )
        _sensor_with_alarm(
            plant,
            f"VT_{number}0{index}",
            f"{pump.description} vibration",
            pump,
            "AL",
            SensorScale(1.8, 9.5, "mm/s"),
        )
    _sensor_with_alarm(
        plant,
        f"PT_{number}00",
        "Suction pressure",
        pumps[0],
        "TS",
        SensorScale(1.6, 0.1, "bar"),
        inlet,
    )
    _sensor_with_alarm(
        plant,
        f"PDT_{number}01",
        "Filter pressure drop",
        pumps[1],
        "SI",
        SensorScale(0.2, 1.1, "bar"),
    )
    heater = _equipment(plant, f"EH_{number}01", "Heater", unit)
    plant.configure(heater.alias, is_fail_safe_on=False, needs_allow_restart=False)
    _sensor_with_alarm(
        plant, f"PT_{number}01", "Supply pressure", heater, "TS", _PRESSURE, pumps[0]
    )
    _sensor_with_alarm(plant, f"FT_{number}01", "Supply flow", unit, "AL", _FLOW, pumps[0])
    supply = _sensor_with_alarm(plant, f"TT_{number}01", "Supply temperature", heater, "FS", _WATER)
    _equipment(plant, f"CV_{number}01", "Control valve", unit, "Analog")
    plant.controller(f"CV_{number}01_PID", "Temperature controller", unit, supply)
    plant.setting(
        f"TT_{number}01_SP", "Temperature set point", unit.plc, "AnalogParameter", 24.0, "°C"
    )
    plant.setting(f"STEP_{number}01", "Sequence step", unit.plc, "WordStatus", 4)


def _distribution(plant: Blueprint, unit: DeviceSpec) -> None:
    _sensor_with_alarm(plant, "FT_301", "Total flow", unit, "AL", _FLOW)
    branches = (("Magnets", "OnOff"), ("Racks", "AnaDig"), ("Cavities", "OnOff"))
    for number, (load, kind) in enumerate(branches, 13):
        valve = _equipment(plant, f"FSVE_0{number}", f"{load} supply valve", unit, kind)
        _equipment(plant, f"HV_3{number}", f"{load} hand valve", unit, "Local")
        _sensor_with_alarm(plant, f"LS_3{number}", f"{load} leak", valve, "FS")
        _sensor_with_alarm(
            plant, f"PT_3{number}", f"{load} pressure", valve, "AL", _PRESSURE, valve
        )
        _sensor_with_alarm(
            plant,
            f"FT_3{number}",
            f"{load} flow",
            unit,
            "AL",
            SensorScale(12.5, 0.0, "m3/h"),
            valve,
        )
        _sensor_with_alarm(
            plant, f"TT_3{number}", f"{load} return temperature", valve, "AL", _WATER
        )
