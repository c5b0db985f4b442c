"""Explains why a device is off."""

from datetime import datetime

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.positions import dropped_out, unanswered_order
from unicos_assistant.engines.diagnosis.rules.candidates import (
    began_no_later,
    could_lead_to,
    failed_front_ends,
    signals_among,
)
from unicos_assistant.engines.diagnosis.rules.explanation import Blame, Explanation
from unicos_assistant.engines.diagnosis.run_state import (
    MODES,
    ask_for_latch_history,
    cannot_tell,
    may_be_stopped,
    showing,
    superiors,
)
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.triggers import (
    LONGEST_DELAY,
)

_INTERLOCK_SIGNALS = ("FuStopISt", "TStopISt", "StartISt")


def explain_stop(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Collects all that could keep a device off: its own holds, its masters and its inputs."""
    is_seen_off = bool(state.is_off and not state.unusable_reason)
    above = superiors(inquiry, state)
    inputs = inquiry.linked(state, state.device.inputs) if is_seen_off else []
    upstream = _own_reasons(inquiry, state, trouble) + [
        Trouble(each.alias, Kind.STOPPED)
        for each in above + inputs
        if may_be_stopped(each) or cannot_tell(each)
    ]
    if is_seen_off:
        upstream += showing(inputs, Kind.ALARM) + showing(signals_among(inputs), Kind.IO_ERROR)
        upstream += _recent_overrides(inquiry, trouble, above, inputs)
        upstream += failed_front_ends(inquiry, above + inputs, trouble)
    return Explanation(tuple(dict.fromkeys(upstream)), Blame.NONE if is_seen_off else Blame.UNSEEN)


def _own_reasons(inquiry: Inquiry, state: DeviceState, stop: Trouble) -> list[Trouble]:
    """Returns the reasons for a stop that show on the device itself or on its alarms."""
    ask_for_latch_history(inquiry, state)
    found = [Trouble(state.alias, hold.kind) for hold in state.holds]
    found += showing([state], Kind.POSITION_MISMATCH)
    if not state.unusable_reason:
        found += _causing_modes(inquiry, state, stop, found) + unanswered_order(inquiry, state)
        found += dropped_out(inquiry, state, stop)
    gives_interlocks = any(state.flag(signal) is not None for signal in _INTERLOCK_SIGNALS)
    if not (gives_interlocks or state.is_frozen):
        acting = [each for each in inquiry.alarms_of(state) if each.device.interlock != "AL"]
        found += showing(acting, Kind.ALARM)
    return found


def _recent_overrides(
    inquiry: Inquiry, stop: Trouble, above: list[DeviceState], inputs: list[DeviceState]
) -> list[Trouble]:
    """Returns the overrides that came just before a stop.

    Somebody may have taken over a master that does not say whether it runs, or forced an input.
    """
    began, state = inquiry.start_of(stop), inquiry.states[stop.alias]
    overrides = showing(filter(cannot_tell, above), *MODES) + showing(
        signals_among(inputs), Kind.FORCED
    )
    return [
        each
        for each in overrides
        if could_lead_to(
            inquiry.start_of(each),
            began,
            inquiry.slack(state, inquiry.states[each.alias]),
            within=LONGEST_DELAY,
        )
    ]


def _causing_modes(
    inquiry: Inquiry, state: DeviceState, stop: Trouble, holds: list[Trouble]
) -> list[Trouble]:
    """Returns the manual, forced or local modes that explain a stop.

    A mode is no reason for a stop that an interlock made, nor for one that a master made later.
    """
    if not state.is_off or began_no_later(inquiry, stop, holds):
        return []
    stopped_masters = [
        Trouble(each.alias, Kind.STOPPED)
        for each in superiors(inquiry, state)
        if each.is_off and may_be_stopped(each)
    ]
    master_stops = [
        start
        for each in began_no_later(inquiry, stop, stopped_masters)
        if (start := inquiry.start_of(each))
    ]

    def is_due_to_master(mode: Trouble, master_stop: datetime) -> bool:
        """Whether the mode is much older than the master's stop, which the device then followed."""
        is_old_mode = (inquiry.start_of(mode) or master_stop) < master_stop - LONGEST_DELAY
        return is_old_mode and (inquiry.start_of(stop) or master_stop) < master_stop + LONGEST_DELAY

    return [
        mode
        for mode in showing([state], *MODES)
        if not any(is_due_to_master(mode, each) for each in master_stops)
    ]
