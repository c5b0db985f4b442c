"""Carries out one action."""

import math
from collections.abc import Callable
from typing import Protocol

from unicos_assistant.domain.capacity import Capacity, Storage, exact
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.machine import Channel
from unicos_assistant.domain.procedures import (
    Ask,
    Cycle,
    Log,
    Ramp,
    Read,
    Scan,
    Set,
    Step,
    Wait,
    WaitUntil,
)
from unicos_assistant.engines.procedures.control import RunControl
from unicos_assistant.engines.procedures.values import on_the_way, scan_points
from unicos_assistant.engines.procedures.wording import reading

_TICK_SECONDS = 0.2
_USUAL_RAMP_SECONDS = 5
_SETTLE_SECONDS, _OPERATOR_SECONDS = 10, 1800
_WATCH_SECONDS = 0.5


class RunEnvironment(Protocol):
    """Each method raises an `AssistantError` if it fails."""

    def channel(self, name: str) -> Channel | None:
        """None for a UNICOS device."""

    def read(self, name: str, *, as_state: bool = False) -> tuple[float, str]:
        """The read-back and its unit. As a state, a device is 1 when on and 0 when off."""

    def set_point(self, channel: Channel) -> float: ...

    def capacity(self, channel: Channel) -> Capacity | None:
        """Gives what the set point can hold, or None if the connector cannot tell."""

    def write(self, channel: Channel, value: float, waiting: Callable[[], None]) -> None:
        """Returns when the write has completed. Until then it keeps calling `waiting`."""

    def send(self, step: Log | Ask) -> str: ...


class Action:
    """`tell` gets how far it has come. If it is stopped or fails, the last of that is what was done."""

    def __init__(
        self, world: RunEnvironment, control: RunControl, tell: Callable[[str], None]
    ) -> None:
        self._world, self._control, self._report = world, control, tell
        self._capacity: Capacity | None = None
        self._last_written: float | None = None
        self._rows: list[str] = []
        """What a scan has measured so far."""

    def run(self, step: Step) -> None:
        match step:
            case Read():
                self._tell(self._reading(step.channel))
            case Wait():
                self._control.sleep(step.seconds)
            case WaitUntil():
                self._await(step.channel, step.goes, step.value, step.seconds)
            case Log() | Ask():
                self._tell(self._world.send(step))
            case Set() | Ramp() | Cycle() | Scan() if channel := self._world.channel(step.channel):
                self._move(step, channel)
            case Set() | Ramp():
                self._await(step.channel, "near", step.to, _OPERATOR_SECONDS)
            case _:
                raise CouldNotLookError("This step cannot be run.")

    def _tell(self, text: str) -> None:
        self._report("; ".join([*self._rows, text]))

    def _move(self, step: Set | Ramp | Cycle | Scan, channel: Channel) -> None:
        first, self._capacity = self._world.set_point(channel), self._world.capacity(channel)
        self._tell(f"Nothing written; it was set to {exact(first)} {channel.unit}".strip())
        usual_seconds = 0 if channel.rate else _USUAL_RAMP_SECONDS
        if isinstance(step, Set):
            self._go(channel, step.to, 0)
        elif isinstance(step, Ramp):
            self._go(channel, step.to, step.seconds or (usual_seconds if step.to != first else 0))
        elif isinstance(step, Cycle):
            low, high = channel.limits or (first, first)
            for target in (*[high, low] * step.times, first):
                self._go(channel, target, usual_seconds)
        else:
            for target in scan_points(step, self._capacity or Capacity()):
                self._go(channel, target, 0)
                readings = "".join(f", {name} {self._reading(name)}" for name in step.reads)
                self._rows.append(f"at {exact(target)}{readings}")
            self._go(channel, first, 0)

    def _go(self, channel: Channel, target: float, seconds: float) -> None:
        """Moves the set point to the target in small steps. Even a `set` keeps to the channel's rate."""
        start, capacity = self._world.set_point(channel), self._capacity or Capacity()
        # The states that lie between two others by their numbers are not on the way.
        if channel.rate and capacity.storage is not Storage.STATE:
            seconds = max(seconds, abs(target - start) / channel.rate)
        count, previous = max(math.ceil(seconds / _TICK_SECONDS), 1), start
        for done in range(1, count + 1):
            self._control.sleep(seconds / count)
            value = on_the_way(start, target, done / count, capacity)
            if value != previous or (done == count and start == target):
                self._write(channel, value)
            previous = value
        lead = f"Last written: {exact(target)}. "
        self._await(channel.name, "near", target, _SETTLE_SECONDS, lead)
        self._check_it_holds(channel)

    def _write(self, channel: Channel, value: float) -> None:
        amount = f"{exact(value)} {channel.unit}".strip()

        def waiting() -> None:
            self._tell(f"Sent {amount}, which has not completed yet")
            self._control.check()

        self._check_it_holds(channel)
        self._world.write(channel, value, waiting)
        self._last_written = value
        self._tell(f"Last written: {amount}")

    def _check_it_holds(self, channel: Channel) -> None:
        """Fails if the set point is no longer what this step wrote, so as not to fight another writer."""
        if self._capacity is None or self._last_written is None:
            return
        # A command such as "reset" falls back to its idle state by itself.
        if self._capacity.storage is Storage.STATE and channel.readback:
            return
        try:
            held = self._world.set_point(channel)
        except CouldNotLookError as error:
            raise CouldNotLookError(
                f"{str(error).rstrip('.')}. What {channel.name} holds now is not known."
            ) from error
        margin = channel.tolerance or 0
        if not math.isclose(held, self._last_written, rel_tol=1e-12, abs_tol=margin):
            raise CouldNotLookError(
                f"{channel.name} is set to {exact(held)}, and not to the "
                f"{exact(self._last_written)} that was written. Somebody else, or the control "
                "system, has changed it."
            )

    def _await(self, name: str, goes: str, target: float, seconds: float, lead: str = "") -> None:
        channel = self._world.channel(name)
        slack = (channel and channel.slack) or max(abs(target) / 50, 0.01)
        pause = _TICK_SECONDS / 4 if channel else _WATCH_SECONDS
        for _ in range(math.ceil(seconds / pause) + 1):
            try:
                value, unit = self._world.read(name, as_state=goes == "near" and target in (0, 1))
            except CouldNotLookError as error:
                if channel:
                    raise
                # The operator's step may well be what mends the link.
                self._tell(str(error))
            else:
                self._tell(f"{lead}Reads {reading(value, unit)}")
                if {
                    "above": value > target,
                    "below": value < target,
                    "near": abs(value - target) <= slack,
                }[goes]:
                    return
            self._control.sleep(pause)
        raise CouldNotLookError(f"{name} did not come {goes} {exact(target)} within {seconds:g} s.")

    def _reading(self, name: str) -> str:
        return reading(*self._world.read(name))
