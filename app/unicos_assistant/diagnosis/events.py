"""Puts a trouble into words, and says what to check next."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace

from unicos_assistant.diagnosis.hold_wording import in_context, release_of
from unicos_assistant.diagnosis.holds import LATCH
from unicos_assistant.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.diagnosis.state import State
from unicos_assistant.domain.diagnosis import Event, Kind
from unicos_assistant.domain.wording import listed, lower_first

_OUTSIDE = (
    "Nothing linked to it explains this. The cause may lie outside the known links: see the logic."
)
_LATCH_EVIDENCE = ("AlUnAck", "FuStopISt")
NEXT_CHECKS: Mapping[Kind, str] = {
    Kind.FRONT_END: "Check the PLC and its network link. Until then, trust nothing that its devices show.",
    Kind.IO_ERROR: "Check the sensor, its wiring and its I/O card.",
    Kind.POSITION_MISMATCH: "Check the device in the field, its supply and its feedback.",
    Kind.FEEDBACK_MISMATCH: "Check whether the equipment moved, and its switch.",
    Kind.FORCED: "Find out who forced it, and why, before releasing it.",
    Kind.LOCAL: "Find out who is working on it in the field.",
    Kind.MANUAL: "Find out why it was put in manual before returning it to auto.",
    Kind.SIMULATED: "Find out who is simulating it from the programming tool.",
    Kind.SIGNAL: "Check the process at this sensor, and compare it with another reading.",
    Kind.PROGRAM_STATUS: "The program sets this value: check the step or the parameter behind it.",
    Kind.WAITING_FOR_RESTART: "The stop has cleared. It needs an allow restart, once that is safe.",
    Kind.BLOCKED: "Find out who blocked it: it gives no protection meanwhile.",
    Kind.MASKED: "Find out who masked it: it does not reach the alarm list meanwhile.",
}


def next_check(inquiry: Inquiry, cause: Trouble) -> str:
    if cause.kind is Kind.SIGNAL:
        inputs = inquiry.states[cause.alias].device.inputs
        if unseen := [alias for alias in inputs if alias in inquiry.unread]:
            return f"It may only suffer from {listed(unseen)}, which cannot be read: check there first."
    if cause.kind is Kind.FULL_STOP:
        state = inquiry.states[cause.alias]
        if (hold := state.hold(Kind.FULL_STOP)) and hold.has_cleared:
            return f"Find what raised the full stop in the alarm history. {release_of(state, hold)}"
    return NEXT_CHECKS.get(cause.kind, _OUTSIDE)


def event_of(inquiry: Inquiry, trouble: Trouble) -> Event:
    alias, kind = trouble
    if kind is Kind.FRONT_END:
        return _front_end_event(inquiry, alias)
    state = inquiry.states[alias]
    signal, what, is_sure = _wording(inquiry, state, trouble)
    if kind in (Kind.ALARM, Kind.WARNING):
        what += "".join(
            f", {each}" for each in (Kind.MASKED, Kind.BLOCKED) if each in state.troubles
        )
    signals = _LATCH_EVIDENCE if signal == LATCH else (signal,)
    sources = [state.sources[each] for each in signals if each in state.sources]
    is_sure = is_sure and all(each.bit.is_confirmed for each in sources if each.bit)
    evidence = ", ".join(map(str, sources))
    at = inquiry.start_of(trouble)
    return Event(alias, kind, what, at, state.device.front_end, evidence, not is_sure)


def _front_end_event(inquiry: Inquiry, name: str) -> Event:
    front_end = inquiry.snapshot.front_ends[name]
    code = front_end.status or 0
    known = inquiry.decoder.profile.front_end_codes.get(code)
    words = (
        f"{known.meaning}, code {code}: {lower_first(known.detail)}".rstrip(".: ")
        if known
        else f"Fault, code {code}, which the site profile does not list"
    )
    is_unverified = bool(known and not known.is_confirmed)
    evidence = f"front-end status {code}"
    return Event(name, Kind.FRONT_END, words, front_end.since, name, evidence, is_unverified)


def _wording(inquiry: Inquiry, state: State, trouble: Trouble) -> tuple[str, str, bool]:
    """The signal that shows a trouble, what it says, and whether that meaning is confirmed."""
    if sign := inquiry.signs.get(trouble):
        return sign.signal, sign.what, True
    if state.blindness:
        return "", "Cannot be read, but would stop for this", True
    if trouble.kind is Kind.STOPPED:
        what = "Off" if state.is_off else "Held by its master or interlock"
        return state.running_signal or "", what, True
    signal = state.troubles[trouble.kind]
    if signal == LATCH and state.flag("FuStopISt"):
        signal = "FuStopISt"
    if entry := inquiry.decoder.profile.signals.get(signal):
        what = in_context(state, trouble.kind, entry.meaning)
        return signal, what, entry.is_confirmed_for(state.device.type)
    return signal, f"{signal} is raised", False


def last_seen(inquiry: Inquiry, state: State) -> str:
    """What a frozen device showed, never to be taken for its present state."""
    signals = inquiry.decoder.profile.signals
    shown = [
        name
        for name in signals
        if state.flag(name) is (name != "EnRstartSt") and name not in ("RunOSt", "AuOnRSt")
    ]
    shown.sort(key=lambda name: name not in ("OnSt", "OffSt"))
    words: list[str] = [lower_first(signals[name].meaning) for name in shown]
    words += [
        f"at {value:g} {state.device.unit}".strip()
        for _, value in state.history("PosSt")[-1:]
        if not isinstance(value, bool)
    ]
    is_sure = all(signals[name].is_confirmed_for(state.device.type) for name in shown)
    seen = " and ".join(words) + ("" if is_sure else " (unverified)")
    return f"{state.alias} was last seen {seen}; that may no longer be so." if words else ""


def first_out(inquiry: Inquiry, events: Iterable[Event]) -> tuple[Event, ...]:
    """Oldest first by source time, marking each step that two clocks could have reversed."""
    timed = sorted(((event.at, event) for event in events if event.at), key=lambda pair: pair[0])
    adrift = {name for name, each in inquiry.snapshot.front_ends.items() if not each.clock_ok}
    ordered = [event for _, event in timed[:1]]
    for (before, earlier), (after, later) in itertools.pairwise(timed):
        clocks = {earlier.front_end, later.front_end}
        doubt = inquiry.clock_doubt(earlier.front_end, later.front_end)
        is_close = after - before <= doubt or bool(clocks & adrift)
        ordered.append(replace(later, is_order_uncertain=len(clocks) == 2 and is_close))
    return tuple(ordered)
