"""Says how far the site profile can be relied on for the status registers of a device."""

from collections.abc import Iterator
from functools import cache

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.plant import Device
from unicos_assistant.engines.diagnosis.signals import TROUBLES, SignalDecoder

_REGISTER_WIDTH = 32


class RegisterCheck:
    """Finds unverified and unknown bits. It works out each type and set of elements only once."""

    def __init__(self, decoder: SignalDecoder) -> None:
        self._decoder = decoder
        self._is_unverified = cache(self._find_unverified)
        self._known_bits = cache(self._find_known_bits)

    def rests_on_unverified_bits(self, device: Device) -> bool:
        """Whether any sign of trouble is read from a bit whose position is not confirmed."""
        return self._is_unverified(device.type, _given(device))

    def has_unverified_bits(self) -> bool:
        """Whether the profile places a sign of trouble on an unconfirmed bit for any type."""
        return any(
            signal in TROUBLES and not bit.is_confirmed
            for layout in self._decoder.profile.layouts.values()
            for bits in layout.registers.values()
            for signal, bit in bits.items()
        )

    def unknown_bits(self, device: Device) -> Iterator[UnknownBits]:
        """Yields the bits that are set in a device's registers and have no meaning in the profile."""
        for element, known in self._known_bits(device.type, _given(device)):
            value = int(device.elements[element][-1][1] or 0)
            if value < 0:
                # A 16-bit word that was read as a signed number.
                value &= 0xFFFF if value >= -0x8000 else 0xFFFF_FFFF
            if unknown := value & ~known:
                bits = tuple(bit for bit in range(_REGISTER_WIDTH) if unknown >> bit & 1)
                yield UnknownBits(device.alias, self._decoder.leaf(element), bits)

    def _find_unverified(self, device_type: str, elements: tuple[str, ...]) -> bool:
        leaves = set(map(self._decoder.leaf, elements))
        return any(
            signal in TROUBLES and signal not in leaves and not bit.is_confirmed
            for register, bits in self._decoder.registers_of(device_type).items()
            if register in leaves
            for signal, bit in bits.items()
        )

    def _find_known_bits(
        self, device_type: str, elements: tuple[str, ...]
    ) -> list[tuple[str, int]]:
        """Returns each status register among the elements, with the mask of its known bits."""
        layout = self._decoder.registers_of(device_type)
        return [
            (element, sum(1 << each.bit for each in layout.get(leaf, {}).values()))
            for element in elements
            if (leaf := self._decoder.leaf(element)).startswith("StsReg")
        ]


def _given(device: Device) -> tuple[str, ...]:
    return tuple(name for name, history in device.elements.items() if history)
