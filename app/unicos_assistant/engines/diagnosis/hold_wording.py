"""Puts holds into words: what holds a device, in which position, and what would release it."""

from collections.abc import Iterator

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Family
from unicos_assistant.engines.diagnosis.holds import Hold, order_of
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.state import State

_INTERLOCKS = (Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.WAITING_FOR_RESTART, Kind.START_INTERLOCK)


def in_context(state: State, kind: Kind, meaning: str) -> str:
    """The profile's meaning of a trouble, with what the device's other signals add to it."""
    if kind in _INTERLOCKS:
        return _interlock(state, kind, meaning)
    if state.troubles[kind] == "PosW" and state.device.type.casefold() == "cpc_local":
        # A Local object has no order. Its warning compares its two switches with each other.
        return "Its two position switches are both on or both off"
    if kind is Kind.LOCAL and _has_dropped_its_order(state):
        return f"{meaning}, in which the PLC has dropped its order to off"
    if kind in (Kind.MANUAL, Kind.FORCED, Kind.LOCAL) and _was_reset_by_a_full_stop(state):
        return f"{meaning}, and left off by a full stop that reset the operator's request"
    return meaning


def release_of(state: State, hold: Hold) -> str:
    """What has to happen for a hold to end, as a full sentence."""
    if hold.kind is Kind.WAITING_FOR_RESTART:
        return f"{state.alias} needs an allow restart, once that is safe."
    if hold.kind is not Kind.FULL_STOP:
        return f"{state.alias} is released as soon as the cause of its {_name(hold)} clears."
    steps = "an acknowledgement"
    if state.hold(Kind.WAITING_FOR_RESTART):
        steps += " and then an allow restart"
    if not hold.is_certain:
        return f"Check whether {state.alias} still needs {steps}. It may restart at once."
    if hold.has_cleared:
        return f"{state.alias} needs {steps}, once that is safe. It may restart at once."
    if state.flag("AlUnAck") is False:
        if state.hold(Kind.WAITING_FOR_RESTART):
            return f"The full stop of {state.alias} is acknowledged, and its cause has to clear."
        return (
            f"The full stop of {state.alias} is acknowledged: it may restart when the cause clears."
        )
    return f"When the cause has cleared, {state.alias} still needs {steps}."


def remarks_on(inquiry: Inquiry, state: State) -> Iterator[str]:
    """Notes for an answer about one device: how its hold ends, and what its bits leave open."""
    if state.blindness:
        return
    if state.holds:
        yield _marked(inquiry, state, release_of(state, state.holds[0]))
    if state.may_be_held:
        yield (
            f"{state.alias} may be held by a full stop that has cleared and is not acknowledged: "
            "its signals do not tell."
        )
    elif state.flag("AlUnAck") and not state.holds and state.family is not Family.ALARM:
        yield f"An alarm or interlock of {state.alias} is not acknowledged, which does not stop it."
    if _may_only_echo_its_order(inquiry, state):
        yield (
            f"No feedback of {state.alias} is known. Without one, its on and off states only "
            "repeat the order and prove nothing about the equipment."
        )


def _marked(inquiry: Inquiry, state: State, sentence: str) -> str:
    """The way that holds end is confirmed for the same device types as the latch is."""
    if inquiry.decoder.is_latch_confirmed(state.device.type):
        return sentence
    return f"{sentence.removesuffix('.')} (unverified for this device type)."


def _name(hold: Hold) -> str:
    return hold.kind.value.replace("_", " ")


def _interlock(state: State, kind: Kind, meaning: str) -> str:
    hold = state.hold(kind)
    if hold is None:
        return f"{meaning}, which does not stop it while it runs"
    if not hold.is_certain and hold.has_cleared:
        return "Stopped by a full stop that has cleared, and may be held until it is acknowledged"
    if hold.has_cleared and state.hold(Kind.WAITING_FOR_RESTART):
        meaning += ", then waiting for allow restart"
    if state.family is not Family.ACTUATOR or not state.flag("OnSt"):
        return meaning
    order = order_of(state)
    if order is None:
        return f"{meaning}; it is on, which may be its fail-safe position"
    if order:
        return f"{meaning}; it is held on, its fail-safe position"
    return f"{meaning}; it still reports on"


def _has_dropped_its_order(state: State) -> bool:
    is_asked = state.flag("HOnRSt") or (state.flag("AuOnRSt") and not state.flag("HOffRSt"))
    return bool(state.flag("LDSt") and is_asked and not state.holds and order_of(state) is False)


def _was_reset_by_a_full_stop(state: State) -> bool:
    """Whether the operator's request for on ended in the very cycle in which a full stop came."""
    if state.holds or not state.is_off or state.flag("LDSt") or state.flag("MOnRSt") is not False:
        return False
    ended = state.since("MOnRSt")
    was_asked = any(value for _, value in state.history("MOnRSt"))
    return was_asked and any(value and at == ended for at, value in state.history("FuStopISt"))


def _may_only_echo_its_order(inquiry: Inquiry, state: State) -> bool:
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
