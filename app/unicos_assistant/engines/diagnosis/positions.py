"""Finds the position mismatches that no `PosW` shows at present."""

from datetime import timedelta

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.histories import apart_since, changes, was_raised
from unicos_assistant.engines.diagnosis.inquiry import Evidence, Inquiry, Trouble
from unicos_assistant.engines.diagnosis.run_state import STOPS, showing
from unicos_assistant.engines.diagnosis.state import DeviceState

_MAX_TRAVEL_TIME = timedelta(minutes=2)
_DEAD_BAND = 0.1
"""A share of the device's range. The PLC's own dead band is not known, so this one is wide."""
_USUAL_RANGE = 100


def unanswered_order(inquiry: Inquiry, state: DeviceState) -> list[Trouble]:
    """Finds a mismatch between order and position, for a device that gives no `PosW`."""
    if state.unusable_reason or state.flag("PosW") is not None or showing([state], *STOPS):
        return []
    if state.flag("LDSt"):
        # In hardware local the PLC may drop its order while the field switches run the device.
        return []
    sign = _ignored_output(inquiry, state) or _ignored_request(inquiry, state)
    if not (sign and sign.at) or inquiry.snapshot.now_of(state.alias) - sign.at < _MAX_TRAVEL_TIME:
        return []
    return [_mismatch(inquiry, state, sign)]


def dropped_out(inquiry: Inquiry, state: DeviceState, stop: Trouble) -> list[Trouble]:
    """Finds that a device stopped by itself while it was ordered to run.

    Only the history shows this, since its warning goes once the stop that follows orders it off.
    """
    began = inquiry.start_of(stop)
    if not (began and state.is_off and state.flag("PosW") is False):
        return []
    inquiry.histories_used.add(state.alias)
    holds = [inquiry.start_of(each) for each in showing([state], *STOPS)]
    if any(start and start <= began for start in holds):
        return []
    # PosW comes only after the block's own delay, and the stop that follows may come sooner.
    slack = inquiry.slack(state, state)
    what = msg("Stopped while it was ordered to run")
    rose = was_raised(state.history("PosW"), began, began + slack)
    if rose and rose >= began:
        return [_mismatch(inquiry, state, Evidence(began, what, "PosW"))]
    ordered = was_raised(state.history("OutOnOVSt"), began + slack, began + slack)
    if ordered and ordered < began:
        return [_mismatch(inquiry, state, Evidence(began, what, "OutOnOVSt"))]
    return []


def _mismatch(inquiry: Inquiry, state: DeviceState, sign: Evidence) -> Trouble:
    trouble = Trouble(state.alias, Kind.POSITION_MISMATCH)
    inquiry.evidence.setdefault(trouble, sign)
    return trouble


def _ignored_output(inquiry: Inquiry, state: DeviceState) -> Evidence | None:
    """Compares the state of an on-off device with its output."""
    ordered = state.since("OutOnOVSt")
    if ordered is None or state.running_signal is None:
        return None
    moved = state.since(state.running_signal) or ordered
    if state.is_off and state.flag("OutOnOVSt"):
        return Evidence(
            max(ordered, moved), msg("Off, although its output orders it on"), "OutOnOVSt"
        )
    if not state.flag("OnSt") or state.flag("OutOnOVSt"):
        return None
    inquiry.histories_used.add(state.alias)
    # An output that only gives a pulse is off for as long as the device runs.
    was_withdrawn = len(changes(state.history("OutOnOVSt"))) > 1
    if was_withdrawn and ordered - moved > _MAX_TRAVEL_TIME:
        return Evidence(ordered, msg("Still on, although its order was withdrawn"), "OutOnOVSt")
    return None


def _ignored_request(inquiry: Inquiry, state: DeviceState) -> Evidence | None:
    """Compares the position of an analog device with the position that is asked for."""
    position, request = state.history("PosSt"), state.history("PosRSt")
    if state.family is not Family.ACTUATOR or not (position and request):
        return None
    reached, asked = float(position[-1][1] or 0), float(request[-1][1] or 0)
    low, high = state.device.limits
    span = _USUAL_RANGE if low is None or high is None else high - low
    began = apart_since(position, request, _DEAD_BAND * max(span, abs(asked)))
    if began is None:
        return None
    inquiry.histories_used.add(state.alias)
    what = msg(
        "Stands at {reached:g}, although {asked:g} is asked for", reached=reached, asked=asked
    )
    return Evidence(began, what, "PosRSt")
