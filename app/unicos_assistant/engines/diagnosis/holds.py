"""Works out what holds a device at its fail-safe position, whatever it is asked to do.

The rules are those of the PLC's OnOff block (docs/profile.md gives the source). The hard case is a
full stop whose cause has cleared: `FuStopISt` drops, but the block keeps a latch until the stop is
acknowledged, and that latch is in no register. It has to be deduced from the other signals.
"""

import itertools
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import RUNNING_FAMILIES

if TYPE_CHECKING:
    from unicos_assistant.engines.diagnosis.state import DeviceState

LATCH = "FullStopLatch"
"""The name of the latch among the profile's signals. No element or bit carries it."""
_SAME_SCAN = timedelta(seconds=1)
"""How far apart the stamps of two signals may be that changed in one PLC cycle."""
_MAX_TRAVEL_TIME = timedelta(minutes=2)
_OPERATOR_MODES = ("MMoSt", "FoMoSt", "SoftLDSt")


@dataclass(frozen=True)
class Hold:
    """One reason why a device stays at its fail-safe position, which may be off or on."""

    kind: Kind
    """`FULL_STOP`, `TEMPORARY_STOP`, `WAITING_FOR_RESTART` or `START_INTERLOCK`."""
    since: datetime | None
    signal: str
    """The signal that dates the hold: an interlock bit, `EnRstartSt` or `LATCH`."""
    has_cleared: bool = False
    """True for a full stop whose bit has dropped, and which only waits to be acknowledged."""
    is_certain: bool = True
    """False if the signals make the hold likely but leave another explanation open."""


def holds_of(state: "DeviceState") -> tuple[Hold, ...]:
    """Returns every hold that the signals of a readable device show, the full stop first."""
    found = [_full_stop(state), _temporary_stop(state), _restart(state), _start_interlock(state)]
    return tuple(filter(None, found))


def may_be_latched(state: "DeviceState") -> bool:
    """Whether a full stop could be waiting for acknowledgement, though nothing shows that it is.

    A latch only shows when a request is refused, and nobody may be asking the device to run.
    """
    if state.family not in RUNNING_FAMILIES or state.is_off is False:
        return False
    if state.flag("AlUnAck") is None:
        last_stop = _rises(state, "FuStopISt")[-1:]
        return any(not _has_moved_since(state, began) for began in last_stop)
    return bool(state.flag("AlUnAck")) and not _history_excludes_a_latch(state)


def request_of(state: "DeviceState") -> bool | None:
    """Whether whoever commands the device in its present mode asks for on. None if not known."""
    if state.flag("LDSt"):
        # The field switches reach the output only if a parameter says so.
        return None
    return request_from(state, "M" if any(map(state.flag, _OPERATOR_MODES)) else "Au")


def request_from(state: "DeviceState", source: Literal["Au", "M"]) -> bool | None:
    """Whether the logic (`Au`) or the operator (`M`) asks for on. None if not known."""
    asks_on, asks_off = state.flag(f"{source}OnRSt"), state.flag(f"{source}OffRSt")
    if asks_on is None:
        return None if asks_off is None else not asks_off
    # The block sets exactly one of the two, so two equal bits say nothing.
    return None if asks_on == asks_off else asks_on


def order_of(state: "DeviceState") -> bool | None:
    """Whether the block orders the equipment on, after its interlocks have acted."""
    signal = _order_signal(state)
    return state.flag(signal) if signal else None


def _order_signal(state: "DeviceState") -> str | None:
    return next((each for each in ("OutOnOVSt", "RunOSt") if state.flag(each) is not None), None)


def _full_stop(state: "DeviceState") -> Hold | None:
    began = _unacknowledged_stop(state)
    if state.flag("FuStopISt"):
        rose = state.since("FuStopISt")
        if began and began != rose:
            # The bit has come again, but the device has been held since the first time.
            return Hold(Kind.FULL_STOP, began, LATCH)
        return Hold(Kind.FULL_STOP, rose, "FuStopISt")
    if state.family not in RUNNING_FAMILIES:
        return None
    if began:
        return Hold(Kind.FULL_STOP, began, LATCH, has_cleared=True)
    if state.flag("AlUnAck") is None:
        return _stopped_and_never_restarted(state)
    return _latch_from_present_values(state) if state.flag("AlUnAck") else None


def _unacknowledged_stop(state: "DeviceState") -> datetime | None:
    """Returns the start of the first full stop in the history since the last acknowledgement."""
    waiting_since = state.since("AlUnAck") if state.flag("AlUnAck") else None
    if waiting_since is None:
        return None
    for began in _rises(state, "FuStopISt"):
        if began >= waiting_since - _SAME_SCAN and not _has_moved_since(state, began):
            return began
    return None


def _history_excludes_a_latch(state: "DeviceState") -> bool:
    """Whether the history shows `AlUnAck` rise, and that no full stop has begun since."""
    raised, stops = _edges(state, "AlUnAck"), state.history("FuStopISt")
    if not (raised and stops):
        return False
    limit = raised[-1] - _SAME_SCAN
    return stops[0][0] < limit and all(at < limit for at in _rises(state, "FuStopISt"))


def _latch_from_present_values(state: "DeviceState") -> Hold | None:
    """Deduces a latch while `AlUnAck` is up, from a refused request that no other hold explains."""
    if restart := _restart(state):
        if _history_excludes_a_latch(state):
            return None
        # Only a full stop clears EnRstartSt. AlUnAck could come from a later alarm, but the
        # device is held either way, and acknowledging before the allow restart always works.
        return Hold(Kind.FULL_STOP, restart.since, LATCH, has_cleared=True)
    if state.flag("TStopISt") or state.flag("StartISt") or not _refuses_its_request(state):
        return None
    # A refused order outweighs the history, since an archive can miss a short full stop.
    signal = _order_signal(state)
    if signal is None and _history_excludes_a_latch(state):
        return None
    # A held output does not change, so the stop is no older than the output's last change.
    moments = [state.since("AlUnAck"), *(_edges(state, signal)[-1:] if signal else ())]
    since = max(filter(None, moments), default=None)
    return Hold(Kind.FULL_STOP, since, LATCH, has_cleared=True, is_certain=signal is not None)


def _refuses_its_request(state: "DeviceState") -> bool:
    request, order = request_of(state), order_of(state)
    if request is None or request == order:
        return False
    if not request:
        return bool(order)
    # An output that only gives a pulse is off while the device runs, or fails to. PosW tells the
    # second case apart, since a device that is held off agrees with its order.
    is_off = state.is_off if order is None else state.is_off is not False
    return bool(is_off) and not state.flag("PosW")


def _stopped_and_never_restarted(state: "DeviceState") -> Hold | None:
    """Deduces a likely latch without `AlUnAck`: a full stop switched it off, and it is still off."""
    went_off = _edges(state, state.running_signal)[-1:] if state.running_signal else []
    if not (state.is_off and went_off):
        return None
    for began in _rises(state, "FuStopISt"):
        if began - _SAME_SCAN <= went_off[0] <= began + _MAX_TRAVEL_TIME:
            if _has_moved_since(state, began):
                continue
            return Hold(Kind.FULL_STOP, began, LATCH, has_cleared=True, is_certain=False)
    return None


def _has_moved_since(state: "DeviceState", stop: datetime) -> bool:
    """Whether the device has left the position that a stop drove it to, which proves a release."""
    if signal := _order_signal(state):
        return any(at > stop + _SAME_SCAN for at in _edges(state, signal))
    if state.running_signal is None:
        return False
    later = [at for at in _edges(state, state.running_signal) if at >= stop - _SAME_SCAN]
    # The first change can be the device travelling to its fail-safe position.
    return len(later) > 1 or any(at > stop + _MAX_TRAVEL_TIME for at in later)


def _temporary_stop(state: "DeviceState") -> Hold | None:
    if not state.flag("TStopISt"):
        return None
    return Hold(Kind.TEMPORARY_STOP, state.since("TStopISt"), "TStopISt")


def _restart(state: "DeviceState") -> Hold | None:
    if state.flag("EnRstartSt") is not False:
        return None
    if state.flag("OnSt") and not state.flag("FuStopISt") and not _is_restart_bit_credible(state):
        return None
    return Hold(Kind.WAITING_FOR_RESTART, state.since("EnRstartSt"), "EnRstartSt")


def _is_restart_bit_credible(state: "DeviceState") -> bool:
    """Whether a cleared `EnRstartSt` can be believed for a device that is on.

    A device can be held on, but a zero is also what an unused or misplaced bit reads.
    """
    element, bit = state.sources["EnRstartSt"]
    if bit is None or _edges(state, "EnRstartSt"):
        return True
    return bit.is_confirmed and bool(state.given(element)[-1][1])


def _start_interlock(state: "DeviceState") -> Hold | None:
    """Returns the hold of a start interlock, which acts only on a device at its fail-safe position."""
    if not state.flag("StartISt"):
        return None
    order, since = order_of(state), state.since("StartISt")
    is_on = bool(order) or state.is_off is False
    if is_on and not (order and request_of(state) is False):
        return None
    is_position_known = order is not None or state.is_off is not None
    return Hold(Kind.START_INTERLOCK, since, "StartISt", is_certain=is_position_known)


def _edges(state: "DeviceState", signal: str) -> list[datetime]:
    """Returns the times at which a signal changed. Its first sample is not known to be a change."""
    pairs = itertools.pairwise(state.history(signal))
    return [at for (_, before), (at, after) in pairs if bool(before) != bool(after)]


def _rises(state: "DeviceState", signal: str) -> list[datetime]:
    """Returns the start of each time that a flag was up. Falling edges come late, so they date nothing."""
    runs = itertools.groupby(state.history(signal), key=lambda sample: bool(sample[1]))
    return [next(samples)[0] for is_up, samples in runs if is_up]
