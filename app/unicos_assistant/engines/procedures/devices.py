"""Tells a procedure what a UNICOS device reads, and what would keep it from moving."""

from collections.abc import Iterator, Sequence

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.text import joined, msg, msg_context
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.hold_wording import release_of
from unicos_assistant.engines.diagnosis.holds import Hold, order_of
from unicos_assistant.engines.diagnosis.run_state import superiors
from unicos_assistant.engines.diagnosis.state import DeviceState

_HOLDS = {
    Kind.FULL_STOP: msg("held by a full stop"),
    Kind.TEMPORARY_STOP: msg("held by a temporary stop"),
    Kind.START_INTERLOCK: msg("held by a start interlock"),
    Kind.WAITING_FOR_RESTART: msg("waiting for allow restart"),
}
_HELD = msg_context("hold", "held")
_INTERLOCKS = {
    "FS": msg("a full stop"),
    "TS": msg("a temporary stop"),
    "SI": msg("a start interlock"),
}
_OVERRIDES = {
    Kind.FORCED: msg_context("override", "forced"),
    Kind.LOCAL: msg_context("override", "local"),
    Kind.MANUAL: msg_context("override", "manual"),
    Kind.SIMULATED: msg_context("override", "simulated"),
    Kind.BLOCKED: msg_context("override", "blocked"),
    Kind.MASKED: msg_context("override", "masked"),
}


def value_of(judge: Judge, alias: str, *, as_state: bool) -> tuple[float, str]:
    """Gives a device's value and its unit. As a state, it is 1 when on and 0 when off.

    It raises `CouldNotLookError` if the device is stale or unread, or shows no real measurement.
    """
    health, state = judge.health(alias), _trusted_state(judge, alias)
    if health.is_running is not None and (as_state or health.value is None):
        if not health.is_running:
            return 0, msg("(off)")
        return (
            (0.5, msg("(between on and off)")) if state.flag("OnSt") is False else (1, msg("(on)"))
        )
    if health.value is not None:
        return float(health.value), state.device.unit
    if state.family is Family.ALARM and (is_active := state.flag("ISt")) is not None:
        return (1, msg("(active)")) if is_active else (0, msg("(not active)"))
    if health.doubtful_value is not None:
        raise CouldNotLookError(
            msg("{alias} is faulty, forced or simulated, so it measures nothing.", alias=alias)
        )
    raise CouldNotLookError(msg("{alias} gives neither a value nor a state.", alias=alias))


def condition_of(judge: Judge, alias: str) -> str:
    """Words what is wrong with a device in a few words, to stand beside its reading in a dry run."""
    health, state = judge.health(alias), judge.inquiry.state(alias)
    words = [_held(each) for each in state.holds[:1]] if state else []
    if health.alarms:
        words.append(msg("in alarm"))
    elif health.warnings:
        words.append(msg("with a warning"))
    words += [_OVERRIDES[each.kind] for each in health.overrides]
    return joined(", ", words)


def blocks_on(judge: Judge, alias: str, targets: Sequence[float]) -> Iterator[str]:
    """Says what would keep the operator from moving a device to these targets, in this order.

    A hold does not block a move to where it holds the device: stopping a tripped pump is allowed.
    """
    health, state = judge.health(alias), _trusted_state(judge, alias)
    if state.family in (Family.SENSOR, Family.ALARM):
        yield msg("{name} can only be read.", name=alias)
        return
    if any(target != _held_position(state) for target in targets):
        for hold in state.holds[:1]:
            yield msg(
                "{alias} is {hold}. {advice}",
                alias=alias,
                hold=_held(hold),
                advice=release_of(state, hold),
            )
    is_off, starts = state.is_off is not False, False
    for target in targets:
        starts, is_off = starts or (is_off and target != 0), target == 0
    if starts and not state.holds:
        yield from _blocks_on_starting(judge, state)
    for each in health.unread if any(targets) else ():
        yield msg(
            "{unread} could not be read, so it is not known whether it holds {alias}.",
            unread=each.alias,
            alias=alias,
        )


def _blocks_on_starting(judge: Judge, state: DeviceState) -> Iterator[str]:
    """Says what keeps a device from starting although it shows no hold of its own."""
    alias, health, inquiry = state.alias, judge.health(state.alias), judge.inquiry
    if Kind.START_INTERLOCK in state.troubles:
        yield msg(
            "{alias} has a start interlock, so it will not start again once it is stopped.",
            alias=alias,
        )
    if state.may_be_held:
        yield msg(
            "{alias} may be held by a full stop that has cleared and is not acknowledged.",
            alias=alias,
        )
    for above in health.holds_above[:1]:
        yield msg(
            "{alias} is under {unit}, which is {hold}.",
            alias=alias,
            unit=above.alias,
            hold=_HOLDS.get(above.kind, _HELD),
        )
    for master in superiors(inquiry, state):
        if master.unusable_reason:
            yield msg(
                "{unread} could not be read, so it is not known whether it holds {alias}.",
                unread=master.alias,
                alias=alias,
            )
    for condition in health.alarms:
        alarm = inquiry.snapshot.devices[condition.alias]
        guards_it = alarm.master == alias or alarm.alias in state.device.alarms
        if guards_it and (interlock := _INTERLOCKS.get(alarm.interlock or "")):
            yield msg(
                "{alarm} is active, and is {interlock} of {alias}.",
                alarm=alarm.alias,
                interlock=interlock,
                alias=alias,
            )


def _trusted_state(judge: Judge, alias: str) -> DeviceState:
    state = judge.inquiry.state(alias)
    if state is None or state.doubt:
        raise CouldNotLookError(
            msg(
                "{alias} could not be read: {reason}.",
                alias=alias,
                reason=judge.inquiry.unread[alias],
            )
        )
    return state


def _held_position(state: DeviceState) -> float | None:
    """Gives 0 or 1 if the device is known to be at the position that its hold drives it to."""
    order = order_of(state)
    if state.is_off and not order:
        return 0
    return 1 if order and state.flag("OnSt") else None


def _held(hold: Hold) -> str:
    words = _HOLDS[hold.kind]
    if hold.has_cleared:
        words = msg("{hold} that has cleared and is not acknowledged", hold=words)
    return words if hold.is_certain else msg("probably {hold}", hold=words)
