"""Bits of a status register that have no known meaning."""

from dataclasses import dataclass

from unicos_assistant.domain.text import msg_plural


@dataclass(frozen=True, slots=True)
class UnknownBits:
    """Bits that are set in a status register, and to which the site profile gives no meaning."""

    alias: str
    register: str
    bits: tuple[int, ...]

    @property
    def label(self) -> str:
        return msg_plural(
            "{alias} {register} bit {bits}",
            "{alias} {register} bits {bits}",
            len(self.bits),
            alias=self.alias,
            register=self.register,
            bits=", ".join(map(str, self.bits)),
        )
