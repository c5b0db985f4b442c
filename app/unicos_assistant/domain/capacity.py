"""The values that a set point of a control system can hold."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from unicos_assistant.domain.text import msg


class Storage(Enum):
    """How the control system stores a value."""

    DOUBLE = auto()
    SINGLE = auto()
    """A 32-bit float, which keeps about seven digits."""
    INTEGER = auto()
    STATE = auto()
    """The number of one of several states, which have no order of size."""


@dataclass(frozen=True)
class Capacity:
    """What one set point can hold. A control system silently rounds, clamps or wraps anything else."""

    storage: Storage = Storage.DOUBLE
    low: float = -math.inf
    high: float = math.inf
    states: tuple[str, ...] = ()
    """The name of each state, by its number. A number with an empty name is not in use."""
    unwritable: str = ""
    """The sentence that says why nothing can be written, if that is so."""

    @property
    def is_whole(self) -> bool:
        return self.storage in (Storage.INTEGER, Storage.STATE)

    def refusal(self, name: str, value: float) -> str:
        """Says why the set point would not hold exactly this value. It is empty if it would."""
        if self.unwritable:
            return self.unwritable
        if self.states and not self.state_name(value):
            known = ", ".join(
                f"{number} ({each})" for number, each in enumerate(self.states) if each
            )
            return msg(
                "{name} has no state {value}. Its states are {states}.",
                name=name,
                value=exact(value),
                states=known,
            )
        if not (math.isfinite(value) and self.low <= value <= self.high):
            return msg(
                "{value} is outside what the control system takes for {name}, {low} to {high}.",
                value=exact(value),
                name=name,
                low=exact(self.low),
                high=exact(self.high),
            )
        if self.is_whole and not float(value).is_integer():
            return msg(
                "{name} holds only whole numbers, so it cannot be set to {value}.",
                name=name,
                value=exact(value),
            )
        if self.storage is Storage.SINGLE and as_single(value) != value:
            return msg(
                "{name} keeps about seven digits, so it would hold {held} and not {value}.",
                name=name,
                held=exact(as_single(value)),
                value=exact(value),
            )
        return ""

    def state_name(self, value: float) -> str:
        """Gives the name of the state with this number, or an empty text if there is none."""
        return next((each for number, each in enumerate(self.states) if number == value), "")


def as_single(value: float) -> float:
    """Gives the shortest decimal that stands for the 32-bit float nearest to the value."""
    return float(str(np.float32(value)))


def exact(value: float) -> str:
    """Writes a value with all its digits, so that what the operator confirms is what is written."""
    return repr(float(value) + 0.0).removesuffix(".0")
