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
from unicos_assistant.domain.punctuation import as_sentence, without_full_stop
from unicos_assistant.domain.text import joined, msg, msg_context, sentences
from unicos_assistant.engines.procedures.control import RunControl
from unicos_assistant.engines.procedures.values import on_the_way, scan_points
from unicos_assistant.engines.procedures.wording import amount, reading

_TICK_SECONDS = 0.2
_DEFAULT_RAMP_SECONDS = 5
_SETTLE_SECONDS, _OPERATOR_SECONDS = 10, 1800
_WATCH_SECONDS = 0.5


class RunEnvironment(Protocol):
    """What a running procedure acts on. Each method raises an `AssistantError` if it fails."""

    def channel(self, name: str) -> Channel | None:
        """Returns the machine's channel of this name, or None for a UNICOS device."""

    def read(self, name: str, *, as_state: bool = False) -> tuple[float, str]:
        """Returns the read-back and its unit. As a state, a device is 1 when on and 0 when off."""

    def set_point(self, channel: Channel) -> float: ...

    def capacity(self, channel: Channel) -> Capacity | None:
        """Gives what the set point can hold, or None if the connector cannot tell."""

    def write(self, channel: Channel, value: float, waiting: Callable[[], None]) -> None:
        """Returns when the write has completed. Until then it keeps calling `waiting`."""

    def send(self, step: Log | Ask) -> str:
        """Sends a logbook entry or a call, and says what became of it."""


class Action:
    """Carries out one step, and passes its progress to `report`.

    If the step is stopped or fails, the last report says what was done.
    """

    def __init__(
        self, environment: RunEnvironment, control: RunControl, report: Callable[[str], None]
    ) -> None:
        self._environment, self._control, self._report = environment, control, report
        self._capacity: Capacity | None = None
        self._last_written: float | None = None
        self._rows: list[str] = []
        """What a scan has measured so far."""

    def run(self, step: Step) -> None:
        match step:
            case Read():
                self._report_progress(self._reading(step.channel))
            case Wait():
                self._control.sleep(step.seconds)
            case WaitUntil():
                self._await(step.channel, step.goes, step.value, step.seconds)
            case Log() | Ask():
                self._report_progress(self._environment.send(step))
            case Set() | Ramp() | Cycle() | Scan() if channel := self._environment.channel(
                step.channel
            ):
                self._move(step, channel)
            case Set() | Ramp():
                self._await(step.channel, "near", step.to, _OPERATOR_SECONDS)
            case _:
                raise CouldNotLookError(msg("This step cannot be run."))

    def _report_progress(self, text: str) -> None:
        self._report(joined("; ", [*self._rows, text]))

    def _move(self, step: Set | Ramp | Cycle | Scan, channel: Channel) -> None:
        first, self._capacity = (
            self._environment.set_point(channel),
            self._environment.capacity(channel),
        )
        self._report_progress(
            msg("Nothing written; it was set to {value}", value=amount(first, channel))
        )
        default_seconds = 0 if channel.rate else _DEFAULT_RAMP_SECONDS
        if isinstance(step, Set):
            self._move_to(channel, step.to, 0)
        elif isinstance(step, Ramp):
            self._move_to(
                channel, step.to, step.seconds or (default_seconds if step.to != first else 0)
            )
        elif isinstance(step, Cycle):
            low, high = channel.limits or (first, first)
            for target in (*[high, low] * step.times, first):
                self._move_to(channel, target, default_seconds)
        else:
            for target in scan_points(step, self._capacity or Capacity()):
                self._move_to(channel, target, 0)
                readings = [joined(" ", [name, self._reading(name)]) for name in step.reads]
                self._rows.append(
                    joined(
                        ", ",
                        [msg_context("scan point", "at {value}", value=exact(target)), *readings],
                    )
                )
            self._move_to(channel, first, 0)

    def _move_to(self, channel: Channel, target: float, seconds: float) -> None:
        """Moves the set point to the target in small steps. Even a `set` keeps to the channel's rate."""
        start, capacity = self._environment.set_point(channel), self._capacity or Capacity()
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
        lead = as_sentence(msg("Last written: {value}", value=exact(target)))
        self._await(channel.name, "near", target, _SETTLE_SECONDS, lead)
        self._check_set_point_unchanged(channel)

    def _write(self, channel: Channel, value: float) -> None:
        written = amount(value, channel)

        def waiting() -> None:
            self._report_progress(msg("Sent {value}, which has not completed yet", value=written))
            self._control.check()

        self._check_set_point_unchanged(channel)
        self._environment.write(channel, value, waiting)
        self._last_written = value
        self._report_progress(msg("Last written: {value}", value=written))

    def _check_set_point_unchanged(self, channel: Channel) -> None:
        """Fails if the set point is no longer what this step wrote, so as not to fight another writer."""
        if self._capacity is None or self._last_written is None:
            return
        # A command such as "reset" falls back to its idle state by itself.
        if self._capacity.storage is Storage.STATE and channel.readback:
            return
        try:
            held = self._environment.set_point(channel)
        except CouldNotLookError as error:
            raise CouldNotLookError(
                msg(
                    "{reason}. What {name} holds now is not known.",
                    reason=without_full_stop(error),
                    name=channel.name,
                )
            ) from error
        margin = channel.tolerance or 0
        if not math.isclose(held, self._last_written, rel_tol=1e-12, abs_tol=margin):
            raise CouldNotLookError(
                msg(
                    "{name} is set to {held}, and not to the {written} that was written. Somebody "
                    "else, or the control system, has changed it.",
                    name=channel.name,
                    held=exact(held),
                    written=exact(self._last_written),
                )
            )

    def _await(self, name: str, goes: str, target: float, seconds: float, lead: str = "") -> None:
        channel = self._environment.channel(name)
        slack = (channel and channel.slack) or max(abs(target) / 50, 0.01)
        pause = _TICK_SECONDS / 4 if channel else _WATCH_SECONDS
        for _ in range(math.ceil(seconds / pause) + 1):
            try:
                value, unit = self._environment.read(
                    name, as_state=goes == "near" and target in (0, 1)
                )
            except CouldNotLookError as error:
                if channel:
                    raise
                # The operator's step may well be what mends the link.
                self._report_progress(str(error))
            else:
                self._report_progress(
                    sentences(lead, msg("Reads {value}", value=reading(value, unit)))
                )
                if {
                    "above": value > target,
                    "below": value < target,
                    "near": abs(value - target) <= slack,
                }[goes]:
                    return
            self._control.sleep(pause)
        raise CouldNotLookError(_timed_out(name, goes, exact(target), seconds))

    def _reading(self, name: str) -> str:
        return reading(*self._environment.read(name))


def _timed_out(name: str, goes: str, target: str, seconds: float) -> str:
    if goes == "above":
        return msg(
            "{name} did not come above {target} within {seconds:g} s.",
            name=name,
            target=target,
            seconds=seconds,
        )
    if goes == "below":
        return msg(
            "{name} did not come below {target} within {seconds:g} s.",
            name=name,
            target=target,
            seconds=seconds,
        )
    return msg(
        "{name} did not come near {target} within {seconds:g} s.",
        name=name,
        target=target,
        seconds=seconds,
    )
