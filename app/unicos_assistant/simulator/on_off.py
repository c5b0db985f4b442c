"""The PLC's OnOff block as a state machine: modes, requests, interlocks and their acknowledgement.

It follows the published block that docs/profile.md cites, for a device with one steady output.
Pulsed outputs and a separate off output are left out. `AuMRW` is raised when the operator's and
the logic's requests differ, which the source does not confirm. `OnSt` without feedback, and `PosW`,
come one cycle sooner than in the PLC.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, StrEnum

_CYCLE = timedelta(milliseconds=100)
_STRETCH = timedelta(milliseconds=1500)


class Command(StrEnum):
    """A command that an operator can send to the block. Each acts once."""

    AUTO = "Auto mode"
    MANUAL = "Manual mode"
    FORCED = "Forced mode"
    SOFTWARE_LOCAL = "Local mode"
    ON = "On"
    OFF = "Off"
    ACKNOWLEDGE = "Acknowledge"
    ALLOW_RESTART = "Allow restart"


class Mode(Enum):
    """The software modes, each with the signal that shows it."""

    AUTO = "AuMoSt"
    MANUAL = "MMoSt"
    FORCED = "FoMoSt"
    SOFTWARE_LOCAL = "SoftLDSt"


@dataclass(frozen=True, slots=True)
class Parameters:
    """How one block is configured. The docstrings give the PLC's names."""

    is_fail_safe_on: bool = False
    """PFsPosOn"""
    needs_allow_restart: bool = False
    """PEnRstart"""
    allows_restart_during_stop: bool = False
    """PRstartFS"""
    has_hardware_local: bool = True
    """PHLD"""
    obeys_field_switches: bool = False
    """PHLDCmd"""
    has_on_feedback: bool = False
    """PHFOn"""
    has_off_feedback: bool = False
    """PHFOff"""
    infers_missing_feedback: bool = False
    """PAnim"""
    position_delay: timedelta = timedelta(seconds=1)
    """PWDt"""


@dataclass(frozen=True, slots=True)
class Inputs:
    """The signals that the logic and the field give to the block in one cycle."""

    auto_on: bool = False
    auto_off: bool = False
    auto_mode_request: bool = False
    auto_acknowledge: bool = False
    auto_restart: bool = False
    inhibit_manual: bool = False
    inhibit_forced: bool = False
    full_stop: bool = False
    temporary_stop: bool = False
    start_interlock: bool = False
    alarm: bool = False
    alarm_blocked: bool = False
    io_error: bool = False
    io_simulated: bool = False
    hardware_local: bool = False
    switch_on: bool = False
    switch_off: bool = False
    on_feedback: bool = False
    off_feedback: bool = False


class _StretchedBit:
    """A status bit that is looked at again only every 1.5 s, so that no short pulse is lost."""

    def __init__(self) -> None:
        self._rose: datetime | None = None
        self.drops_at: datetime | None = None

    def update(self, now: datetime, is_raised: bool) -> bool:
        if self.drops_at and (self.drops_at < now or (self.drops_at == now and not is_raised)):
            self._rose = self.drops_at = None
        if is_raised:
            self._rose, self.drops_at = self._rose or now, None
        elif self._rose and not self.drops_at:
            into_period = (now - self._rose) % (_STRETCH + _CYCLE)
            if _CYCLE <= into_period < _STRETCH or now - self._rose < _CYCLE:
                self.drops_at = now - into_period + _STRETCH
            else:
                self._rose = None
        return self._rose is not None


class OnOffBlock:
    """One instance of the block.

    Call `cycle` whenever an input changes or a command arrives, and at the time `next_change`.
    """

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._previous = Inputs()
        self._mode = Mode.AUTO
        self._auto_request = self._manual_request = self._field_request = False
        self._is_unacknowledged = self._is_latched = False
        self._may_restart = True
        self.is_ordered_on = False
        self._bits = {
            name: _StretchedBit() for name in ("FuStopISt", "TStopISt", "StartISt", "AlSt")
        }
        self._warning_due: datetime | None = None
        self.next_change: datetime | None = None
        """When a status will change even though the inputs do not."""

    def cycle(
        self, now: datetime, inputs: Inputs, commands: Collection[Command] = ()
    ) -> dict[str, bool]:
        """Runs the block once, and returns the signals of its two status registers."""
        is_local = inputs.hardware_local and self._parameters.has_hardware_local
        self._update_latches(inputs, commands)
        if not is_local:
            self._update_mode(inputs, commands)
        self._update_requests(inputs, commands, is_local=is_local)
        order = self._order(inputs, is_local=is_local)
        if order != self.is_ordered_on:
            self._warning_due = None
        # The manual request catches up with these edges only in the next cycle.
        is_unsettled = self._rose(inputs, "full_stop", "switch_on", "switch_off")
        self.is_ordered_on, self._previous = order, inputs
        signals = self._position(now, inputs) | self._status(now, inputs, is_local=is_local)
        timers = [self._warning_due, *(bit.drops_at for bit in self._bits.values())]
        if is_unsettled:
            timers.append(now + _CYCLE)
        self.next_change = min((at for at in timers if at and at > now), default=None)
        return signals

    def _rose(self, inputs: Inputs, *names: str) -> bool:
        return any(getattr(inputs, name) and not getattr(self._previous, name) for name in names)

    def _update_latches(self, inputs: Inputs, commands: Collection[Command]) -> None:
        parameters = self._parameters
        if Command.ACKNOWLEDGE in commands or self._rose(inputs, "auto_acknowledge"):
            self._is_unacknowledged = self._is_latched = False
        elif self._rose(inputs, "full_stop", "temporary_stop", "start_interlock", "alarm"):
            self._is_unacknowledged = True
        is_restart_asked = Command.ALLOW_RESTART in commands or inputs.auto_restart
        is_cause_in_the_way = inputs.full_stop and not parameters.allows_restart_during_stop
        if is_restart_asked and not self._is_latched and not is_cause_in_the_way:
            self._may_restart = True
        if self._rose(inputs, "full_stop"):
            self._is_latched = True
            self._may_restart = not parameters.needs_allow_restart

    def _update_mode(self, inputs: Inputs, commands: Collection[Command]) -> None:
        if Command.FORCED in commands and not inputs.inhibit_forced:
            self._mode = Mode.FORCED
        if Command.MANUAL in commands and not inputs.inhibit_manual:
            self._mode = Mode.MANUAL
        if self._mode is Mode.MANUAL:
            is_taken_back = inputs.inhibit_manual or self._rose(inputs, "auto_mode_request")
        else:
            is_taken_back = inputs.inhibit_forced
        if is_taken_back or Command.AUTO in commands:
            self._mode = Mode.AUTO
        may_go_local = self._mode in (Mode.AUTO, Mode.MANUAL) and not inputs.inhibit_forced
        if Command.SOFTWARE_LOCAL in commands and may_go_local:
            self._mode = Mode.SOFTWARE_LOCAL

    def _is_fully_stopped(self, inputs: Inputs) -> bool:
        return inputs.full_stop or self._is_latched or not self._may_restart

    def _update_requests(
        self, inputs: Inputs, commands: Collection[Command], *, is_local: bool
    ) -> None:
        """Each request stands until the next one, and off wins over on."""
        fail_safe = self._parameters.is_fail_safe_on
        if inputs.auto_off or inputs.auto_on:
            self._auto_request = not inputs.auto_off
        elif self._is_fully_stopped(inputs):
            self._auto_request = fail_safe
        # The manual request follows whoever is in command, so a change of mode moves nothing.
        if is_local:
            obeys = self._parameters.obeys_field_switches
            asks_on = obeys and self._field_request and self._may_restart
            asks_off = obeys and not self._field_request
        elif self._mode is Mode.AUTO:
            asks_on, asks_off = self._auto_request, not self._auto_request
        else:
            asks_on, asks_off = Command.ON in commands, Command.OFF in commands
        is_new_stop = self._rose(inputs, "full_stop")
        if asks_off or (is_new_stop and not fail_safe):
            self._manual_request = False
        elif asks_on or is_new_stop:
            self._manual_request = True
        if inputs.switch_off or inputs.switch_on:
            self._field_request = not inputs.switch_off

    def _order(self, inputs: Inputs, *, is_local: bool) -> bool:
        fail_safe = self._parameters.is_fail_safe_on
        cannot_start = inputs.start_interlock and self.is_ordered_on == fail_safe
        if inputs.temporary_stop or cannot_start or self._is_fully_stopped(inputs):
            return fail_safe
        if is_local:
            return self._field_request and self._parameters.obeys_field_switches
        return self._auto_request if self._mode is Mode.AUTO else self._manual_request

    def _position(self, now: datetime, inputs: Inputs) -> dict[str, bool]:
        parameters, order = self._parameters, self.is_ordered_on
        has_on, has_off = parameters.has_on_feedback, parameters.has_off_feedback
        is_on, is_off = has_on and inputs.on_feedback, has_off and inputs.off_feedback
        if not (has_on or has_off):
            is_on, is_off = order, not order
        elif parameters.infers_missing_feedback:
            is_on, is_off = is_on if has_on else not is_off, is_off if has_off else not is_on
        if (has_on and is_on != order) or (has_off and is_off == order) or (is_on and is_off):
            self._warning_due = self._warning_due or now + parameters.position_delay
        else:
            self._warning_due = None
        is_late = self._warning_due is not None and self._warning_due <= now
        return {"OnSt": is_on, "OffSt": is_off, "PosW": is_late}

    def _status(self, now: datetime, inputs: Inputs, *, is_local: bool) -> dict[str, bool]:
        causes = (inputs.full_stop, inputs.temporary_stop, inputs.start_interlock, inputs.alarm)
        is_overridden = self._mode is not Mode.AUTO and not is_local
        return {
            **{mode.value: mode is self._mode and not is_local for mode in Mode},
            **{
                name: bit.update(now, cause)
                for (name, bit), cause in zip(self._bits.items(), causes, strict=True)
            },
            "LDSt": is_local,
            "AuIhMMo": inputs.inhibit_manual,
            "AuIhFoMo": inputs.inhibit_forced,
            "IOErrorW": inputs.io_error,
            "IOSimuW": inputs.io_simulated,
            "AlBW": inputs.alarm_blocked,
            "AlUnAck": self._is_unacknowledged,
            "EnRstartSt": self._may_restart,
            "AuMRW": is_overridden and self._auto_request != self._manual_request,
            "OutOnOVSt": self.is_ordered_on,
            "AuOnRSt": self._auto_request,
            "AuOffRSt": not self._auto_request,
            "MOnRSt": self._manual_request,
            "MOffRSt": not self._manual_request,
            "HOnRSt": self._field_request,
            "HOffRSt": not self._field_request,
        }
