"""Packs a device's signals into the named elements and status registers that a PLC publishes.

The bit tables are the simulator's own copy, so that a mistake in the site profile shows in the
tests.
"""

from collections.abc import Mapping
from enum import Enum, auto

from unicos_assistant.domain.plant import Value
from unicos_assistant.simulator.logic import Signals


class ElementStyle(Enum):
    """Which elements a data source gives: named ones, registers, or both."""

    NAMED = auto()
    REGISTERS = auto()
    BOTH = auto()


_FIRST_REGISTER = (
    "OnSt OffSt AuMoSt MMoSt FoMoSt LDSt IOErrorW IOSimuW "
    "AuMRW PosW StartISt TStopISt AlUnAck AuIhFoMo AlSt AuIhMMo"
)
_REQUESTS = "AuOnRSt MOnRSt AuOffRSt MOffRSt"
_STOPS = "- - - FuStopISt EnRstartSt SoftLDSt AlBW"
_IO = "AuMoSt - FoMoSt - IOErrorW IOSimuW"
_BIT_LAYOUTS = {
    ("OnOff",): (_FIRST_REGISTER, f"OutOnOVSt {_REQUESTS} HOnRSt HOffRSt {_STOPS} OutOffOVSt"),
    ("Analog", "AnaDig", "AnaDO"): (_FIRST_REGISTER, f"- - - - - - - {_STOPS}"),
    ("ProcessControlObject",): (
        _FIRST_REGISTER.replace("PosW", "-"),
        f"RunOSt {_REQUESTS} - - {_STOPS}",
    ),
    ("AnalogInput", "AnalogOutput"): (f"- - {_IO}",),
    ("DigitalInput", "DigitalOutput"): (f"PosSt - {_IO}",),
    ("DigitalAlarm", "AnalogAlarm"): ("ISt - - - - - IOErrorW IOSimuW - - - - AlUnAck",),
    ("Local",): ("OnSt OffSt - - - - IOErrorW IOSimuW - PosW",),
    ("Controller",): ("- - AuMoSt MMoSt FoMoSt - IOErrorW IOSimuW",),
}
"""For some device types, the signals of each register from bit 0 upwards. A dash is an unused bit."""
_REGISTERS: Mapping[str, Mapping[str, Mapping[str, int]]] = {
    f"CPC_{kind}": {
        f"StsReg0{number}": {name: bit for bit, name in enumerate(word.split()) if name != "-"}
        for number, word in enumerate(words, 1)
    }
    for kinds, words in _BIT_LAYOUTS.items()
    for kind in kinds
}
_OUTSIDE_REGISTERS = frozenset({"PosSt", "HHAlSt", "LLAlSt", "MAlBRSt"})
_ARCHIVED = frozenset(
    {"OnSt", "OffSt", "StartISt", "TStopISt", "FuStopISt", "AlSt", "PosSt", "ISt"}
)
"""The flags that real plants keep as elements of their own."""


def elements_of(device_type: str, signals: Signals, style: ElementStyle) -> dict[str, Value]:
    """Returns the elements that a source of this style publishes for these signals."""
    registers = _REGISTERS.get(device_type, {})
    elements: dict[str, Value] = {}
    for name, value in signals.items():
        if any(name in bits for bits in registers.values()):
            is_named = style is ElementStyle.NAMED or (
                style is ElementStyle.BOTH and name in _ARCHIVED
            )
        else:
            is_named = name in _OUTSIDE_REGISTERS
        if is_named:
            elements[name] = value
    if style is not ElementStyle.NAMED:
        for register, bits in registers.items():
            elements[register] = sum(1 << bit for name, bit in bits.items() if signals.get(name))
    return elements
