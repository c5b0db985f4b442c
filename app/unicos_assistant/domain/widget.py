"""What was seen of a widget, before any meaning is given to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from unicos_assistant.domain.geometry import Box

Rgb: TypeAlias = tuple[int, int, int]


class Colour(StrEnum):
    GREEN = "green"
    YELLOW = "yellow"
    RED = "red"
    CYAN = "cyan"
    ORANGE = "orange"
    WHITE = "white"
    PURPLE = "purple"


class Fill(StrEnum):
    FULL = "full"
    HALF = "half"
    EMPTY = "empty"


class Shape(StrEnum):
    VALVE = "valve"
    PUMP = "pump"
    HEATER = "heater"
    MOTOR = "motor"
    DAMPER = "damper"
    SQUARE = "square"
    CIRCLE = "circle"
    ALARM = "alarm"
    VALUE = "value"
    BOX = "box"


class Corner(StrEnum):
    TOP_LEFT = "top_left"
    TOP_RIGHT = "top_right"
    BOTTOM_LEFT = "bottom_left"
    BOTTOM_RIGHT = "bottom_right"

    @classmethod
    def at(cls, *, left: bool, top: bool) -> "Corner":
        return cls(f"{'top' if top else 'bottom'}_{'left' if left else 'right'}")

    @property
    def is_left(self) -> bool:
        return self.endswith("left")

    @property
    def is_top(self) -> bool:
        return self.startswith("top")


class Motion(StrEnum):
    """What the body did over time. One picture can only give `NOT_WATCHED`."""

    NOT_WATCHED = "not_watched"
    STEADY = "steady"
    BLINKING = "blinking"
    CHANGED = "changed"


@dataclass(frozen=True)
class Body:
    """The symbol itself. What could not be read is None; so is the fill of a value."""

    box: Box
    shape: Shape | None
    colour: Colour | None
    fill: Fill | None

    @property
    def is_readable(self) -> bool:
        return self.colour is not None and (self.fill is not None or self.shape is Shape.VALUE)


@dataclass(frozen=True)
class CornerMark:
    """One or two letters in a corner."""

    text: str
    colour: Colour


@dataclass(frozen=True)
class Widget:
    """One device's symbol on a panel, with the letters in its corners and its name."""

    body: Body
    extent: Box
    """The area of the body and all that belongs to it, which is shown as evidence."""
    marks: Mapping[Corner, CornerMark] = field(default_factory=dict)
    unreadable_corners: frozenset[Corner] = frozenset()
    """A corner that is neither here nor in `marks` was seen to be blank."""
    alias: str | None = None
    motion: Motion = Motion.NOT_WATCHED

    @property
    def unreadable(self) -> tuple[str, ...]:
        corners = tuple(corner.value for corner in Corner if corner in self.unreadable_corners)
        return corners if self.body.is_readable else ("body", *corners)
