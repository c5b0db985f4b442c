"""Puts holds into words: what holds a device, in which position, and what would release it."""

from collections.abc import Iterator

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.text import (
    msg,
    transformed,
)
from unicos_assistant.engines.diagnosis.holds import Hold, order_of
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.state import DeviceState

_INTERLOCKS = (Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.WAITING_FOR_RESTART, Kind.START_INTERLOCK)


def in_context(state: DeviceState, kind: Kind, meaning: str) -> str:
    """Returns the profile's meaning of a trouble, with what the device's other signals add to it."""
    if kind in _INTERLOCKS:
        return _interlock_words(state, kind, meaning)
    if state.troubles[kind] == "PosW" and state.device.type.casefold() == "cpc_local":
        # A Local object has no order. Its warning compares its two switches with each other.
        return msg("Its two position switches are both on or both off")
    if kind is Kind.LOCAL and _has_dropped_its_order(state):
        return msg("{mode}, in which the PLC has dropped its order to off", mode=meaning)
    if kind in (Kind.MANUAL, Kind.FORCED, Kind.LOCAL) and _was_reset_by_a_full_stop(state):
        return msg(
            "{mode}, and left off by a full stop that reset the operator's request", mode=meaning
        )
    return meaning


def release_of(state: DeviceState, hold: Hold) -> str:
    """Says in a full sentence what has to happen for a hold to end."""
    alias = state.alias
    if hold.kind is Kind.WAITING_FOR_RESTART:
        return msg("{alias} needs an allow restart, once that is safe.", alias=alias)
    if hold.kind is Kind.TEMPORARY_STOP:
        return msg(
            "{alias} is released as soon as the cause of its temporary stop clears.", alias=alias
        )
    if hold.kind is Kind.START_INTERLOCK:
        return msg(
            "{alias} is released as soon as the cause of its start interlock clears.", alias=alias
        )
    return _release_of_full_stop(state, hold)


def _release_of_full_stop(state: DeviceState, hold: Hold) -> str:
    alias, needs_restart = state.alias, bool(state.hold(Kind.WAITING_FOR_RESTART))
    steps = (
        msg("an acknowledgement and then an allow restart")
        if needs_restart
        else msg("an acknowledgement")
    )
    if not hold.is_certain:
        return msg(
            "Check whether {alias} still needs {steps}. It may restart at once.",
            alias=alias,
            steps=steps,
        )
    if hold.has_cleared:
        return msg(
            "{alias} needs {steps}, once that is safe. It may restart at once.",
            alias=alias,
            steps=steps,
        )
    if state.flag("AlUnAck") is not False:
        return msg(
            "When the cause has cleared, {alias} still needs {steps}.", alias=alias, steps=steps
        )
    if needs_restart:
        return msg(
            "The full stop of {alias} is acknowledged, and its cause has to clear.", alias=alias
        )
    return msg(
        "The full stop of {alias} is acknowledged: it may restart when the cause clears.",
        alias=alias,
    )


def remarks_on(inquiry: Inquiry, state: DeviceState) -> Iterator[str]:
    """Yields the notes on one device: how its hold ends, and what its bits leave open."""
    if state.unusable_reason:
        return
    if state.holds:
        yield _marked_if_unverified(inquiry, state, release_of(state, state.holds[0]))
    if state.may_be_held:
        yield msg(
            "{alias} may be held by a full stop that has cleared and is not acknowledged: "
            "its signals do not tell.",
            alias=state.alias,
        )
    elif state.flag("AlUnAck") and not state.holds and state.family is not Family.ALARM:
        yield msg(
            "An alarm or interlock of {alias} is not acknowledged, which does not stop it.",
            alias=state.alias,
        )
    if _may_only_echo_its_order(inquiry, state):
        yield msg(
            "No feedback of {alias} is known. Without one, its on and off states only "
            "repeat the order and prove nothing about the equipment.",
            alias=state.alias,
        )


def _marked_if_unverified(inquiry: Inquiry, state: DeviceState, sentence: str) -> str:
    """Marks a sentence on how a hold ends, which is confirmed for the same types as the latch is."""
    if inquiry.decoder.is_latch_confirmed(state.device.type):
        return sentence
    statement = transformed(sentence, lambda text: text.removesuffix("."))
    return msg("{statement} (unverified for this device type).", statement=statement)


def _interlock_words(state: DeviceState, kind: Kind, meaning: str) -> str:
    hold = state.hold(kind)
    if hold is None:
        return msg("{interlock}, which does not stop it while it runs", interlock=meaning)
    if not hold.is_certain and hold.has_cleared:
        return msg(
            "Stopped by a full stop that has cleared, and may be held until it is acknowledged"
        )
    if hold.has_cleared and state.hold(Kind.WAITING_FOR_RESTART):
        meaning = msg("{interlock}, then waiting for allow restart", interlock=meaning)
    if state.family is not Family.ACTUATOR or not state.flag("OnSt"):
        return meaning
    order = order_of(state)
    if order is None:
        return msg("{interlock}; it is on, which may be its fail-safe position", interlock=meaning)
    if order:
        return msg("{interlock}; it is held on, its fail-safe position", interlock=meaning)
    return msg("{interlock}; it still reports on", interlock=meaning)


def _has_dropped_its_order(state: DeviceState) -> bool:
    is_asked = state.flag("HOnRSt") or (state.flag("AuOnRSt") and not state.flag("HOffRSt"))
    return bool(state.flag("LDSt") and is_asked and not state.holds and order_of(state) is False)


def _was_reset_by_a_full_stop(state: DeviceState) -> bool:
    """Whether the operator's request for on ended in the very cycle in which a full stop came."""
    if state.holds or not state.is_off or state.flag("LDSt") or state.flag("MOnRSt") is not False:
        return False
    ended = state.since("MOnRSt")
    was_asked = any(value for _, value in state.history("MOnRSt"))
    return was_asked and any(value and at == ended for at, value in state.history("FuStopISt"))


def _may_only_echo_its_order(inquiry: Inquiry, state: DeviceState) -> bool:
    """Whether an actuator reports on with no known feedback, so that it may only repeat its order."""
    if state.family is not Family.ACTUATOR or not state.flag("OnSt"):
        return False
    if state.flag("PHFOn") or state.flag("PHFOff") or state.flag("PosW"):
        return False
    if not inquiry.decoder.is_latch_confirmed(state.device.type) or order_of(state) is False:
        return False
    snapshot = inquiry.snapshot
    below = [*state.device.children, *snapshot.subordinates.get(state.alias, ())]
    # A child that was not read may be the feedback.
    return not any(
        alias not in snapshot.devices
        or inquiry.decoder.family_of(snapshot.devices[alias]) is Family.SENSOR
        for alias in below
    )
