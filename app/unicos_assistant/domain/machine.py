"""Describes a machine that procedures can drive: its channels, and what the site allows to be written."""

from collections import Counter
from typing import Annotated, Self, TypeAlias

from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from unicos_assistant.domain.plant import Name
from unicos_assistant.domain.schema import StrictModel


def _ordered(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("write the lower limit first")
    return limits


Limits: TypeAlias = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_ordered)]


class Channel(StrictModel):
    """One quantity of the machine, with its set point and its read-back."""

    name: Name
    meaning: str = ""
    kind: str = ""
    """Words by which several are asked for at once, such as `quadrupole magnet`."""
    unit: str = ""
    address: str = ""
    """The address of the set point. By default it is the channel's name."""
    readback: str = ""
    """The address of the read-back. By default it is that of the set point."""
    limits: Limits | None = None
    """The range of the set point. A channel with none can only be read."""
    rate: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The most that it may change in a second."""
    tolerance: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    position: FiniteFloat = 0
    """Its place along the line. Channels at one position keep the file's order."""

    @property
    def written_at(self) -> str:
        return self.address or self.name

    @property
    def read_at(self) -> str:
        return self.readback or self.written_at

    @property
    def slack(self) -> float:
        """How near the read-back must come. By default, a hundredth of the range."""
        return self.tolerance or ((self.limits[1] - self.limits[0]) / 100 if self.limits else 0)


class Machine(StrictModel):
    """The site's description of its machine. No name or set point may be listed twice."""

    name: Name = "Machine"
    channels: tuple[Channel, ...] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for names in (
            [each.name.lower() for each in self.channels],
            [each.written_at for each in self.channels],
        ):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{twice[0]} is listed twice")
        return self

    def channel(self, name: str) -> Channel | None:
        return next((each for each in self.channels if each.name == name), None)


class AllowList(StrictModel):
    """The channels that may be written, each with the range that is allowed."""

    channels: dict[Name, Limits] = Field(default_factory=dict)
