"""Tells whether a device runs, since when it has been stopped, and which devices command it."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import RUNNING_FAMILIES, Family
from unicos_assistant.engines.diagnosis.holds import order_of
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.state import DeviceState

MODES = (Kind.FORCED, Kind.LOCAL, Kind.MANUAL)
STOPS = (Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.WAITING_FOR_RESTART)


def showing(states: Iterable[DeviceState], *kinds: Kind) -> list[Trouble]:
    """Returns the troubles of the given kinds that these devices show."""
    return [Trouble(each.alias, kind) for each in states for kind in kinds if kind in each.troubles]


def superiors(inquiry: Inquiry, state: DeviceState) -> list[DeviceState]:
    """Returns the devices that command this one, whichever end of the link names the other."""
    device = state.device
    found = inquiry.linked(
        state, [device.master, *device.parents, *inquiry.snapshot.superiors.get(state.alias, ())]
    )
    return [each for each in found if each.family in RUNNING_FAMILIES]


def ask_for_latch_history(inquiry: Inquiry, state: DeviceState) -> None:
    """Has a live plant send the history of a device that a past full stop may still hold."""
    if state.family not in RUNNING_FAMILIES or state.unusable_reason:
        return
    is_unacknowledged = state.flag("AlUnAck")
    is_untold = is_unacknowledged is None and state.flag("FuStopISt") is not None
    if is_unacknowledged or (is_untold and state.is_off):
        inquiry.histories_used.add(state.alias)


def cannot_tell(state: DeviceState) -> bool:
    """Whether a device can run or stop, but does not say which. Real units often give only interlocks."""
    return state.family in RUNNING_FAMILIES and (
        bool(state.unusable_reason) or state.is_off is None
    )


def may_be_stopped(state: DeviceState) -> bool:
    """Whether a readable device is off, is ordered off, or does not say that it runs."""
    if state.family not in RUNNING_FAMILIES or state.unusable_reason:
        return False
    if state.family is Family.ACTUATOR and state.flag("OnSt") and order_of(state) is not False:
        # An interlock drives it to its fail-safe position, and that may be on.
        return False
    return (
        state.is_off is not False
        or False in (state.flag("RunOSt"), state.flag("OnSt"))
        or any(kind in state.troubles for kind in STOPS)
    )


def stopped_since(inquiry: Inquiry, state: DeviceState) -> datetime | None:
    """Returns when a device stopped, or None if nothing says that it did.

    A device that does not report its state is taken to have stopped with its interlock or its
    master.
    """
    for each in _passing_a_stop_down(inquiry, state):
        if each.is_off and not each.unusable_reason:
            return inquiry.start_of(Trouble(each.alias, Kind.STOPPED))
        if start := _first_interlock(inquiry, each):
            return start
    return None


def held_since(inquiry: Inquiry, state: DeviceState) -> datetime | None:
    """Returns when an interlock came on a device, or on a master that it stopped with."""
    starts = (_first_interlock(inquiry, each) for each in _passing_a_stop_down(inquiry, state))
    return next(filter(None, starts), None)


def _first_interlock(inquiry: Inquiry, state: DeviceState) -> datetime | None:
    return min(filter(None, map(inquiry.start_of, showing([state], *STOPS))), default=None)


def _passing_a_stop_down(inquiry: Inquiry, state: DeviceState) -> Iterator[DeviceState]:
    """Yields a device and those above it, nearest first, up to any that is seen to run."""
    queue, seen = deque([state]), {state.alias}
    while queue:
        each = queue.popleft()
        if cannot_tell(each) or (each.is_off and may_be_stopped(each)):
            yield each
            above = [one for one in superiors(inquiry, each) if one.alias not in seen]
            seen.update(one.alias for one in above)
            queue.extend(above)
