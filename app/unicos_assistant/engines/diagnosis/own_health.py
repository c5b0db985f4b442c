"""Judges what one device shows on its own bits, without regard to its alarms or members."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.health import Condition, Unreadable
from unicos_assistant.domain.plant import Device
from unicos_assistant.domain.severity import Severity
from unicos_assistant.engines.diagnosis.health_flags import (
    HAS_ALARM,
    HAS_OVERRIDE,
    HAS_UNKNOWN_BITS,
    HAS_UNREAD,
    HAS_UNVERIFIED,
    HAS_WARNING,
)
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.positions import unanswered_order
from unicos_assistant.engines.diagnosis.run_state import ask_for_latch_history
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.engines.diagnosis.triggers import mismatch

ALARMS = frozenset({Kind.ALARM, Kind.ALARM_STATUS})
WARNINGS = frozenset({Kind.WARNING, Kind.IO_ERROR, Kind.POSITION_MISMATCH, Kind.FEEDBACK_MISMATCH})
HOLDS = frozenset(Kind) - ALARMS - WARNINGS - OVERRIDES
"""Every other kind that a device can show, so that one added later cannot pass for harmless."""


class OwnHealth(NamedTuple):
    """What one device shows, without regard to any other."""

    conditions: tuple[Condition, ...] = ()
    unreadable: Unreadable | None = None
    flags: int = 0
    may_be_held: bool = False

    @property
    def raised(self) -> list[Condition]:
        """The conditions that an alarm object passes on to the devices that it guards or watches."""
        return [each for each in self.conditions if each.kind in (Kind.ALARM, Kind.WARNING)]


def own_health(inquiry: Inquiry, alias: str, *, is_survey: bool) -> OwnHealth:
    """Judges one device. In a survey, a device that the snapshot lacks was found quiet."""
    snapshot = inquiry.snapshot
    device, is_refused = snapshot.devices.get(alias), alias in snapshot.unread
    if device is None and is_survey and not is_refused:
        return OwnHealth()
    if device and not is_refused and _is_plainly_quiet(inquiry, device):
        return _quiet(*inquiry.index.register_doubts(alias))
    if (state := inquiry.state(alias)) is None:
        return OwnHealth((), Unreadable.NOT_GIVEN if is_refused else Unreadable.MISSING, HAS_UNREAD)
    unreadable = _why_unreadable(state) or (Unreadable.NOT_GIVEN if is_refused else None)
    if not unreadable and snapshot.outdated_by(alias):
        unreadable = Unreadable.OUTDATED
    if state.unusable_reason:
        return OwnHealth((), unreadable, HAS_UNREAD)
    conditions = _conditions(inquiry, state)
    flags = flags_of(conditions) | _quiet(*inquiry.index.register_doubts(alias)).flags
    if unreadable:
        flags |= HAS_UNREAD
    if state.may_be_held:
        flags |= HAS_WARNING
    return OwnHealth(conditions, unreadable, flags, state.may_be_held)


def severity_of(kind: Kind) -> Severity:
    if kind is Kind.MANUAL:
        return Severity.NOTICE
    return Severity.WARNING if kind in WARNINGS or kind in OVERRIDES else Severity.ALARM


def flags_of(conditions: Iterable[Condition]) -> int:
    flags = 0
    for condition in conditions:
        if condition.kind in OVERRIDES:
            flags |= HAS_OVERRIDE
        elif condition.severity is Severity.ALARM:
            flags |= HAS_ALARM
        else:
            flags |= HAS_WARNING
    return flags


def _is_plainly_quiet(inquiry: Inquiry, device: Device) -> bool:
    snapshot, index = inquiry.snapshot, inquiry.index
    front_end = snapshot.front_ends.get(device.front_end)
    if front_end is None or front_end.status != 0 or snapshot.outdated_by(device.alias):
        return False
    # A feedback can be at odds with its command although no bit says so.
    return index.is_quiet(device.alias) and not index.has_command_input(device.alias)


@cache
def _quiet(rests_on_unverified_bits: bool, has_unknown_bits: bool) -> OwnHealth:
    """Returns the health of a device with no condition. Most devices share one of these four."""
    flags = HAS_UNVERIFIED if rests_on_unverified_bits else 0
    if has_unknown_bits:
        flags |= HAS_UNKNOWN_BITS
    return OwnHealth(flags=flags)


def _conditions(inquiry: Inquiry, state: DeviceState) -> tuple[Condition, ...]:
    ask_for_latch_history(inquiry, state)
    troubles = [
        *(Trouble(state.alias, kind) for kind in state.troubles),
        *unanswered_order(inquiry, state),
        *mismatch(inquiry, state, inquiry.snapshot.now_of(state.alias)),
    ]
    return tuple(
        Condition(state.alias, each.kind, _severity_on(state, each.kind), inquiry.start_of(each))
        for each in troubles
    )


def _severity_on(state: DeviceState, kind: Kind) -> Severity:
    is_position_alarm = kind is Kind.POSITION_MISMATCH and state.flag("PosAlSt")
    return Severity.ALARM if is_position_alarm else severity_of(kind)


def _why_unreadable(state: DeviceState) -> Unreadable | None:
    if not state.doubt:
        return None
    histories = [each for each in state.device.elements.values() if each]
    reasons = (
        (state.is_frozen, Unreadable.FRONT_END_DOWN),
        (state.device.invalid, Unreadable.INVALID),
        (not histories, Unreadable.NO_ELEMENTS),
        (state.unusable_reason, Unreadable.UNDECODABLE),
        (state.front_end is None or state.front_end.status is None, Unreadable.FRONT_END_UNKNOWN),
        (any(each[-1][1] is None for each in histories), Unreadable.NO_VALUE),
    )
    return next((reason for applies, reason in reasons if applies), Unreadable.UNDECODABLE)
