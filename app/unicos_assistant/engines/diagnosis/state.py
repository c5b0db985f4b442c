"""Reads one device's signals from its named elements and its status registers."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Device, FrontEnd, History
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.holds import LATCH, Hold, holds_of, may_be_latched
from unicos_assistant.engines.diagnosis.phrases import no_fresh_data
from unicos_assistant.engines.diagnosis.signals import (
    TROUBLE_WHEN_FALSE,
    TROUBLES,
    SignalDecoder,
)

_RUNNING_SIGNALS = ("OnSt", "OffSt", "RunOSt")


class DeviceState:
    """The signals of one device, with the reasons why they may not be trusted."""

    def __init__(self, device: Device, front_end: FrontEnd | None, decoder: SignalDecoder) -> None:
        self.device, self.alias, self.front_end = device, device.alias, front_end
        self.family = decoder.family_of(device)
        self._given = {
            decoder.leaf(name): history for name, history in device.elements.items() if history
        }
        self._registers = decoder.registers_of(device.type)
        self._histories: dict[str, History] = {}
        self._starts: dict[str, datetime | None] = {}
        self.sources = decoder.signal_sources(device.type, tuple(self._given))
        self.unusable_reason = self._why_unusable()
        """The reason why nothing that the device shows can be used. It is empty if something can."""
        self.doubt = self.unusable_reason or self._why_doubtful()
        """The reason why the device cannot be called healthy, even if it shows no trouble."""
        self.running_signal = self._best_running_signal()
        """The signal that best tells whether it runs, if it gives any."""

    @property
    def is_frozen(self) -> bool:
        """Whether its front-end is faulty. Its last bits then stay in place, and prove nothing."""
        return bool(self.front_end and self.front_end.status)

    def given(self, element: str) -> History:
        """Returns an element's samples as the source gave them, unread values included."""
        return self._given.get(element, ())

    def history(self, signal: str) -> History:
        """Returns a signal's samples, without unread values. A value may repeat."""
        if signal not in self._histories:
            source = self.sources.get(signal)
            samples = (
                [(at, value) for at, value in self._given[source.element] if value is not None]
                if source
                else []
            )
            if source and source.bit:
                samples = [(at, source.flag_in(value)) for at, value in samples]
            self._histories[signal] = tuple(samples)
        return self._histories[signal]

    def flag(self, signal: str) -> bool | None:
        """Returns a signal's present value, or None if the device does not give the signal."""
        if signal == "Masked" and self.device.masked:
            return True
        if source := self.sources.get(signal):
            for _, value in reversed(self._given[source.element]):
                if value is not None:
                    return source.flag_in(value)
        return None

    def since(self, signal: str) -> datetime | None:
        """Returns when the signal took its present value, or for `LATCH` when the full stop began."""
        if signal == LATCH:
            hold = self.hold(Kind.FULL_STOP)
            return hold.since if hold else None
        if signal not in self._starts:
            history = self.history(signal)
            start = len(history) - 1
            while start > 0 and history[start - 1][1] == history[-1][1]:
                start -= 1
            self._starts[signal] = history[start][0] if history else None
        return self._starts[signal]

    @cached_property
    def holds(self) -> tuple[Hold, ...]:
        """What keeps the device at its fail-safe position now, which may be off or on.

        It is empty for a device that cannot be read, so check `unusable_reason` first.
        """
        return () if self.unusable_reason else holds_of(self)

    def hold(self, kind: Kind) -> Hold | None:
        return next((each for each in self.holds if each.kind is kind), None)

    @cached_property
    def may_be_held(self) -> bool:
        """Whether a cleared full stop could still hold it, though its signals show no such hold."""
        return not self.unusable_reason and not self.hold(Kind.FULL_STOP) and may_be_latched(self)

    @cached_property
    def troubles(self) -> Mapping[Kind, str]:
        """Each trouble that the device has now, with the signal that shows it.

        Every hold is among them, so a full stop is listed until it is acknowledged.
        """
        found: dict[Kind, str] = {}
        if self.unusable_reason:
            return found
        holds = {each.kind: each for each in self.holds}
        for signal, kind in TROUBLES.items():
            if kind in holds:
                found[kind] = holds[kind].signal
            elif signal != TROUBLE_WHEN_FALSE and self.flag(signal):
                found.setdefault(kind, signal)
        if Kind.ALARM in found:
            found.pop(Kind.WARNING, None)
        return found

    @property
    def is_off(self) -> bool | None:
        """Whether the device is off or closed. It is None if the device does not say."""
        signal = self.running_signal
        return None if signal is None else self.flag(signal) is (signal == "OffSt")

    def _why_unusable(self) -> str:
        if self.is_frozen:
            return no_fresh_data(self.device.front_end)
        if self.device.invalid:
            return msg("its data is marked invalid")
        if not self._given:
            return msg("it gives no values")
        if not self.sources:
            return msg(
                "the site profile cannot decode its registers (type {type})", type=self.device.type
            )
        return ""

    def _why_doubtful(self) -> str:
        if self.front_end is None or self.front_end.status is None:
            return msg(
                "the state of its front-end, {name}, is not known", name=self.device.front_end
            )
        for name, history in self._given.items():
            if history[-1][1] is None:
                return msg("{element} has no value", element=name)
        if (
            "StsReg01" in self._given
            and not self._registers
            and not self.sources.keys() & TROUBLES.keys()
        ):
            return msg(
                "the site profile cannot decode StsReg01 (type {type})", type=self.device.type
            )
        return ""

    def _best_running_signal(self) -> str | None:
        given = [
            each
            for each in _RUNNING_SIGNALS
            if each in self.sources and self.flag(each) is not None
        ]
        if not given:
            return None
        if self.flag("RunOSt") is False and not self.flag("OnSt"):
            return "OnSt" if "OnSt" in given else "RunOSt"
        # A control valve between its ends is neither on nor off, and is certainly not stopped.
        return "OffSt" if "OffSt" in given and not self.flag("OnSt") else given[0]
