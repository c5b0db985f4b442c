"""Units of measurement: what each one measures, and conversion between them."""

import re
import unicodedata
from typing import NamedTuple


class Unit(NamedTuple):
    """A value in this unit is `value * scale + offset` in the first unit of its dimension."""

    dimension: str
    scale: float = 1
    offset: float = 0


_SCALES: dict[str, dict[str, float]] = {
    "pressure": {
        "bar|bars": 1,
        "mbar|millibar|millibars|hPa": 1e-3,
        "Pa|pascal|pascals": 1e-5,
        "kPa": 1e-2,
        "MPa": 10,
        "psi": 0.0689476,
        "Torr": 1.33322e-3,
    },
    "flow": {
        "m3/h|m3h|cubic metres per hour|cubic meters per hour|metres cubes par heure": 1,
        "m3/s": 3600,
        "m3/min": 60,
        "l/h|litres per hour|liters per hour|litres par heure": 1e-3,
        "l/min|lpm|litres per minute|liters per minute|litres par minute": 0.06,
        "l/s|litres per second|liters per second|litres par seconde": 3.6,
        "ml/min": 6e-5,
    },
    "mass_flow": {"kg/h": 1, "kg/s": 3600, "g/s": 3.6, "t/h|tonnes per hour": 1000},
    "normal_flow": {"Nm3/h": 1},
    "ratio": {"%|percent|per cent|pct|pour cent|pourcent|pourcents": 1},
    "concentration": {"ppm": 1, "ppb": 1e-3},
    "mass_concentration": {"mg/l": 1, "g/l": 1000, "ug/l|mg/m3": 1e-3},
    "length": {"m|metre|metres|meter|meters": 1, "cm": 0.01, "mm": 1e-3},
    "volume": {"m3": 1, "l|litre|litres|liter|liters": 1e-3},
    "mass": {"kg|kilo|kilos": 1, "g": 1e-3, "t|tonne|tonnes": 1000},
    "velocity": {"m/s": 1, "mm/s": 1e-3, "m/min": 1 / 60, "km/h": 1 / 3.6},
    "rotation": {"rpm|tr/min|tours par minute|1/min": 1},
    "frequency": {"Hz|hertz": 1, "kHz": 1e3},
    "current": {"A|amp|amps|ampere|amperes": 1, "mA": 1e-3, "kA": 1e3},
    "voltage": {"V|volt|volts": 1, "mV": 1e-3, "kV|kilovolts": 1e3},
    "power": {"W|watt|watts": 1, "kW|kilowatt|kilowatts": 1e3, "MW|megawatts": 1e6, "mW": 1e-3},
    "energy": {"kWh": 1, "MWh": 1e3},
    "conductivity": {"uS/cm|microsiemens": 1, "mS/cm": 1e3},
}
_TEMPERATURES = {
    "°C|C|degC|deg C|celsius|degrees C|degrees celsius|degres C|degres celsius": Unit(
        "temperature"
    ),
    "K|kelvin|kelvins": Unit("temperature", 1, -273.15),
    "°F|F|degF|deg F|fahrenheit|degrees F|degrees fahrenheit": Unit("temperature", 5 / 9, -160 / 9),
}
_QUANTITY_OF_DIMENSION = {
    "temperature": "temperature",
    "pressure": "pressure",
    "flow": "flow",
    "mass_flow": "flow",
    "normal_flow": "flow",
    "rotation": "speed",
    "frequency": "frequency",
    "current": "current",
    "voltage": "voltage",
    "power": "power",
    "conductivity": "conductivity",
    "mass": "weight",
}
_DEGREES = frozenset({"°", "deg", "degs", "degree", "degrees", "degre", "degres"})


def _plain(name: str) -> str:
    """Drops spaces and accents, and spells out superscripts and the micro sign."""
    decomposed = unicodedata.normalize("NFKD", name.replace("º", "°")).replace("μ", "u")
    return re.sub(r"[\s^\u0300-\u036f]", "", decomposed)


_UNITS = {
    _plain(spelling): unit
    for spellings, unit in (
        *_TEMPERATURES.items(),
        *(
            (spellings, Unit(dimension, scale))
            for dimension, scales in _SCALES.items()
            for spellings, scale in scales.items()
        ),
    )
    for spelling in spellings.split("|")
}
# Case matters only between milli and mega, which are told apart by the exact spelling above.
_UNITS_IN_ANY_CASE = {name.lower(): unit for name, unit in _UNITS.items() if name.lower() != "mw"}


def unit_named(name: str) -> Unit | None:
    plain = _plain(name)
    return _UNITS.get(plain) or _UNITS_IN_ANY_CASE.get(plain.lower())


def quantity_measured_in(name: str) -> str:
    """Returns the quantity that a unit measures, as the glossary calls it, or nothing if it has several."""
    if _plain(name).lower() in _DEGREES:
        return "temperature"
    unit = unit_named(name)
    return _QUANTITY_OF_DIMENSION.get(unit.dimension, "") if unit else ""


def converted(value: float, source: str, target: str) -> float | None:
    """Returns the value in the target unit, or None if the two units cannot be compared.

    A value with no unit is taken to be in the target's already.
    """
    if not source:
        return value
    given, wanted = unit_named(source), unit_named(target)
    if _plain(source).lower() in _DEGREES:
        is_in_degrees = _plain(target).lower().startswith(("°", "deg", "c", "f"))
        return (
            value if is_in_degrees and (not wanted or wanted.dimension == "temperature") else None
        )
    if given is None or wanted is None:
        return value if _plain(source).lower() == _plain(target).lower() else None
    if given.dimension != wanted.dimension:
        return None
    if given == wanted:
        return value
    # Rounding removes the last binary digits, which would make 300 kPa differ from 3 bar.
    return float(f"{(value * given.scale + given.offset - wanted.offset) / wanted.scale:.12g}")
