"""Defines a procedure as a tree of actions. It is data, so that it can be checked, shown and confirmed."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, FiniteFloat, model_validator

from unicos_assistant.domain.plant import Name
from unicos_assistant.domain.schema import StrictModel

MAX_DEPTH, MAX_STEPS = 12, 500
MAX_DESCRIPTION_CHARACTERS = 4000
_Seconds: TypeAlias = Annotated[float, Field(gt=0, le=86_400)]
_Text: TypeAlias = Annotated[str, Field(min_length=1, max_length=2000)]


class Read(StrictModel):
    """Reads a channel or a device."""

    do: Literal["read"] = "read"
    channel: Name


class Set(StrictModel):
    """Moves a set point to a value, no faster than the channel's rate."""

    do: Literal["set"] = "set"
    channel: Name
    to: FiniteFloat


class Ramp(StrictModel):
    """Moves a set point to a value gradually."""

    do: Literal["ramp"] = "ramp"
    channel: Name
    to: FiniteFloat
    seconds: _Seconds | None = None
    """It is never faster than the channel's rate."""


class Cycle(StrictModel):
    """Moves a set point to the channel's upper limit, to its lower, and back to where it was."""

    do: Literal["cycle"] = "cycle"
    channel: Name
    times: int = Field(default=1, ge=1, le=20)


class Scan(StrictModel):
    """Steps a set point through a range, reading other channels at each point, and then puts it back."""

    do: Literal["scan"] = "scan"
    channel: Name
    start: FiniteFloat
    to: FiniteFloat
    points: int = Field(default=5, ge=2, le=200)
    reads: tuple[Name, ...] = Field(default=(), max_length=50)


class Wait(StrictModel):
    """Waits for a fixed time."""

    do: Literal["wait"] = "wait"
    seconds: _Seconds


class WaitUntil(StrictModel):
    """Waits until a reading goes above, below or near a value."""

    do: Literal["wait_until"] = "wait_until"
    channel: Name
    goes: Literal["above", "below", "near"]
    value: FiniteFloat
    seconds: _Seconds = 60
    """The time after which the step fails."""


class Log(StrictModel):
    """Writes a logbook entry, which also holds what the run has done so far."""

    do: Literal["log"] = "log"
    text: _Text


class Ask(StrictModel):
    """Sends a message to the expert on call. It does not wait for the reply."""

    do: Literal["ask"] = "ask"
    text: _Text


class Use(StrictModel):
    """Runs a procedure of the site's library. A draft has that procedure's steps in place of this one."""

    do: Literal["use"] = "use"
    name: Name


class Series(StrictModel):
    """Runs steps one after the other."""

    do: Literal["series"] = "series"
    steps: tuple["Step", ...] = Field(min_length=1)


class Parallel(StrictModel):
    """Runs steps at the same time. If one fails, the others are stopped."""

    do: Literal["parallel"] = "parallel"
    steps: tuple["Step", ...] = Field(min_length=1, max_length=50)


Step: TypeAlias = Annotated[
    Read | Set | Ramp | Cycle | Scan | Wait | WaitUntil | Log | Ask | Use | Series | Parallel,
    Field(discriminator="do"),
]
Move: TypeAlias = Set | Ramp | Cycle | Scan
StepPath: TypeAlias = tuple[int, ...]
"""A step's position. It begins with 0 in the procedure's steps, and 1 in its clean-up."""
STEPS: StepPath = (0,)
CLEAN_UP: StepPath = (1,)


class Procedure(StrictModel):
    """A named tree of steps, with those that make things safe if it does not finish."""

    name: Name
    description: str = Field(default="", max_length=MAX_DESCRIPTION_CHARACTERS)
    goals: tuple[Name, ...] = ()
    """Other words by which it is asked for."""
    steps: tuple[Step, ...] = Field(min_length=1)
    clean_up: tuple[Step, ...] = ()
    """The steps that run after a failure or an abort."""

    def walk(self) -> Iterator[tuple[StepPath, Step]]:
        yield from walk(self.steps, STEPS)
        yield from walk(self.clean_up, CLEAN_UP)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for count, (path, _) in enumerate(self.walk(), 1):
            if len(path) > MAX_DEPTH + 1 or count > MAX_STEPS:
                raise ValueError(f"a procedure may have {MAX_STEPS} steps, nested {MAX_DEPTH} deep")
        return self


def walk(steps: tuple[Step, ...], above: StepPath) -> Iterator[tuple[StepPath, Step]]:
    """Yields each step with its path, a parent before its children."""
    for number, step in enumerate(steps):
        yield (*above, number), step
        if isinstance(step, Series | Parallel):
            yield from walk(step.steps, (*above, number))


def channels_of(step: Step) -> tuple[str, ...]:
    """Returns the names that a step moves or reads."""
    return (step.channel, *getattr(step, "reads", ())) if hasattr(step, "channel") else ()
