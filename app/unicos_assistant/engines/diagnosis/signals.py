"""Lists the signals that show trouble, and looks up where the site profile places them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Device, Family, TroubleTest
from unicos_assistant.domain.profile import Bit, Profile
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.holds import LATCH

TROUBLES: Mapping[str, Kind] = {
    "HHAlSt": Kind.ALARM,
    "LLAlSt": Kind.ALARM,
    "ISt": Kind.ALARM,
    "HWSt": Kind.WARNING,
    "LWSt": Kind.WARNING,
    "WSt": Kind.WARNING,
    "FuStopISt": Kind.FULL_STOP,
    "TStopISt": Kind.TEMPORARY_STOP,
    "StartISt": Kind.START_INTERLOCK,
    "AlSt": Kind.ALARM_STATUS,
    "EnRstartSt": Kind.WAITING_FOR_RESTART,
    "IOErrorW": Kind.IO_ERROR,
    "IOSimuW": Kind.SIMULATED,
    "PosAlSt": Kind.POSITION_MISMATCH,
    "PosW": Kind.POSITION_MISMATCH,
    "FoMoSt": Kind.FORCED,
    "LDSt": Kind.LOCAL,
    "SoftLDSt": Kind.LOCAL,
    "MMoSt": Kind.MANUAL,
    "MAlBRSt": Kind.BLOCKED,
    "MIOErBRSt": Kind.BLOCKED,
    "AlBW": Kind.BLOCKED,
    "Masked": Kind.MASKED,
}
"""The signals that show trouble. Where several give one kind, the first says most."""
TROUBLE_WHEN_FALSE = "EnRstartSt"
REGISTER = re.compile(r"(ev)?StsReg\d+")
_WATCHED = (*TROUBLES, "AlUnAck")
"""`AlUnAck` is no trouble in itself, but it can be the only raised bit of a device that is held."""
_TYPE_PREFIX = "cpc_"


class SignalSource(NamedTuple):
    """The element that carries a signal, and its bit if that element is a register."""

    element: str
    bit: Bit | None = None

    def flag_in(self, value: float) -> bool:
        return bool(int(value) >> self.bit.bit & 1 if self.bit else value)

    @property
    def label(self) -> str:
        if self.bit is None:
            return self.element
        return msg("{register} bit {bit}", register=self.element, bit=self.bit.bit)


class SignalDecoder:
    """Holds the profile in a form that is quick to apply to many devices."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._families = {
            name.casefold(): family
            for family, members in profile.families.items()
            for name in members.types
        }
        # Older applications name their types without the prefix. The name still tells the part
        # that a device plays, but not where its bits lie, so layouts get no such fallback.
        self._families = {
            name.removeprefix(_TYPE_PREFIX): family for name, family in self._families.items()
        } | self._families
        self._layouts = {
            name.casefold(): layout.registers
            for layout in profile.layouts.values()
            for name in layout.types
        }
        known = [
            *TROUBLES,
            *profile.signals,
            "PosSt",
            *(name for registers in self._layouts.values() for name in registers),
            *(
                signal
                for registers in self._layouts.values()
                for bits in registers.values()
                for signal in bits
            ),
        ]
        self._spellings = {name.casefold(): name for name in known}
        self.leaf = cache(self._leaf)
        self.signal_sources = cache(self._find_sources)
        self._test_for = cache(self._find_test)

    def registers_of(self, device_type: str) -> Mapping[str, Mapping[str, Bit]]:
        """Returns the bit of each signal in each status register of a device type."""
        return self._layouts.get(device_type.casefold(), {})

    def is_latch_confirmed(self, device_type: str) -> bool:
        """Whether the profile confirms that this type behaves as the OnOff block does."""
        entry = self.profile.signals.get(LATCH)
        return entry is not None and entry.is_confirmed_for(device_type)

    def family_of(self, device: Device) -> Family:
        """Returns a device's family. A type that the profile lacks is judged by the elements given."""
        if family := self._families.get(device.type.casefold()):
            return family
        leaves = set(map(self.leaf, device.elements))
        if device.interlock or "ISt" in leaves:
            return Family.ALARM
        if named := {leaf for leaf in leaves if not REGISTER.fullmatch(leaf)}:
            # Sensors have a status register too, but only one.
            leaves = named | (leaves & {"StsReg02", "evStsReg02"})
        return Family.SENSOR if leaves <= {"PosSt", "IOErrorW"} else Family.ACTUATOR

    def trouble_tests(self) -> Iterator[TroubleTest]:
        """Yields what a data server must test to find every device that is worth a closer look."""
        for signal in _WATCHED:
            yield TroubleTest("", signal, 1, int(signal == TROUBLE_WHEN_FALSE))
        for layout in self.profile.layouts.values():
            for name in layout.types:
                for register in layout.registers:
                    test = self._test_for(name, register)
                    if test and (test[0] or REGISTER.fullmatch(register)):
                        yield TroubleTest(name, register, *test)

    def is_plainly_quiet(self, device: Device) -> bool:
        """Whether a device certainly shows no trouble. It is quick, and False only means "look closer"."""
        for element, history in device.elements.items():
            value = history[-1][1] if history else None
            if value is None or (test := self._test_for(device.type, element)) is None:
                return False
            mask, normal = test
            if mask and len(history) > 1 and self.leaf(element) == "FuStopISt":
                return False  # A full stop in the past may still hold the device.
            if mask and (not isinstance(value, int) or value & mask != normal):
                return False
        given = device.elements
        is_unchecked = ("OutOnOVSt" in given or "PosRSt" in given) and "PosW" not in given
        return bool(given) and not (device.invalid or device.masked or is_unchecked)

    def _leaf(self, element: str) -> str:
        """Returns the last part of an element's name, spelt as the profile spells it."""
        name = element.strip().rpartition(".")[2]
        return self._spellings.get(name.casefold(), name)

    def _find_sources(
        self, device_type: str, leaves: tuple[str, ...]
    ) -> Mapping[str, SignalSource]:
        """Returns the source of each signal in these elements. A named element wins over a bit."""
        from_bits = {
            signal: SignalSource(register, bit)
            for register, bits in self.registers_of(device_type).items()
            if register in leaves
            for signal, bit in bits.items()
        }
        return from_bits | {
            name: SignalSource(name) for name in leaves if not REGISTER.fullmatch(name)
        }

    def _find_test(self, device_type: str, element: str) -> tuple[int, int] | None:
        """Returns an element's mask and its normal value, or None for a register with no known layout."""
        leaf = self.leaf(element)
        if leaf in _WATCHED:
            return -1, int(leaf == TROUBLE_WHEN_FALSE)
        if bits := self.registers_of(device_type).get(leaf):
            mask = sum(1 << bit.bit for signal, bit in bits.items() if signal in _WATCHED)
            return mask, sum(
                1 << bit.bit for signal, bit in bits.items() if signal == TROUBLE_WHEN_FALSE
            )
        return None if REGISTER.fullmatch(leaf) else (0, 0)
