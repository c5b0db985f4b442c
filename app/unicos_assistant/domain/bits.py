"""Bits of a status register that have no known meaning."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class UnknownBits:
    """Bits that are set in a status register, and to which the site profile gives no meaning."""

    alias: str
    register: str
    bits: tuple[int, ...]

    def __str__(self) -> str:
        noun = "bit" if len(self.bits) == 1 else "bits"
        return f"{self.alias} {self.register} {noun} {', '.join(map(str, self.bits))}"
