"""Puts a trouble into words, and says what to check next."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace

from unicos_assistant.domain.diagnosis import Event, Kind
from unicos_assistant.domain.text import (
    joined,
    msg,
    msg_context,
    sentences,
    transformed,
    translatable,
)
from unicos_assistant.domain.wording import listed, lower_first, marked_unverified
from unicos_assistant.engines.diagnosis.hold_wording import in_context, release_of
from unicos_assistant.engines.diagnosis.holds import LATCH
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.phrases import value_words
from unicos_assistant.engines.diagnosis.state import DeviceState

_CHECK_THE_LOGIC = msg(
    "Nothing linked to it explains this. The cause may lie outside the known links: see the logic."
)
_ALARM_REMARKS = {
    Kind.MASKED: msg_context("alarm", "masked"),
    Kind.BLOCKED: msg_context("alarm", "blocked"),
}
_LATCH_EVIDENCE = ("AlUnAck", "FuStopISt")
NEXT_CHECKS: Mapping[Kind, str] = {
    Kind.FRONT_END: msg(
        "Check the PLC and its network link. Until then, trust nothing that its devices show."
    ),
    Kind.IO_ERROR: msg("Check the sensor, its wiring and its I/O card."),
    Kind.POSITION_MISMATCH: msg("Check the device in the field, its supply and its feedback."),
    Kind.FEEDBACK_MISMATCH: msg("Check whether the equipment moved, and its switch."),
    Kind.FORCED: msg("Find out who forced it, and why, before releasing it."),
    Kind.LOCAL: msg("Find out who is working on it in the field."),
    Kind.MANUAL: msg("Find out why it was put in manual before returning it to auto."),
    Kind.SIMULATED: msg("Find out who is simulating it from the programming tool."),
    Kind.SIGNAL: msg("Check the process at this sensor, and compare it with another reading."),
    Kind.PROGRAM_STATUS: msg(
        "The program sets this value: check the step or the parameter behind it."
    ),
    Kind.WAITING_FOR_RESTART: msg(
        "The stop has cleared. It needs an allow restart, once that is safe."
    ),
    Kind.BLOCKED: msg("Find out who blocked it: it gives no protection meanwhile."),
    Kind.MASKED: msg("Find out who masked it: it does not reach the alarm list meanwhile."),
}


def next_check(inquiry: Inquiry, cause: Trouble) -> str:
    """Returns the advice on what to check first for a cause."""
    if cause.kind is Kind.SIGNAL:
        inputs = inquiry.states[cause.alias].device.inputs
        if unseen := [alias for alias in inputs if alias in inquiry.unread]:
            return msg(
                "It may only suffer from {names}, which cannot be read: check there first.",
                names=listed(unseen),
            )
    if cause.kind is Kind.FULL_STOP:
        state = inquiry.states[cause.alias]
        if (hold := state.hold(Kind.FULL_STOP)) and hold.has_cleared:
            return sentences(
                msg("Find what raised the full stop in the alarm history."), release_of(state, hold)
            )
    return NEXT_CHECKS.get(cause.kind, _CHECK_THE_LOGIC)


def event_of(inquiry: Inquiry, trouble: Trouble) -> Event:
    """Describes a trouble, with its start and the element or bit that shows it."""
    alias, kind = trouble
    if kind is Kind.FRONT_END:
        return _front_end_event(inquiry, alias)
    state = inquiry.states[alias]
    signal, what, is_sure = _wording(inquiry, state, trouble)
    if kind in (Kind.ALARM, Kind.WARNING):
        remarks = [words for each, words in _ALARM_REMARKS.items() if each in state.troubles]
        what = joined(", ", [what, *remarks])
    signals = _LATCH_EVIDENCE if signal == LATCH else (signal,)
    sources = [state.sources[each] for each in signals if each in state.sources]
    is_sure = is_sure and all(each.bit.is_confirmed for each in sources if each.bit)
    evidence = joined(", ", (each.label for each in sources))
    at = inquiry.start_of(trouble)
    return Event(alias, kind, what, at, state.device.front_end, evidence, not is_sure)


def _front_end_event(inquiry: Inquiry, name: str) -> Event:
    front_end = inquiry.snapshot.front_ends[name]
    code = front_end.status or 0
    known = inquiry.decoder.profile.front_end_codes.get(code)
    if known is None:
        words = msg("Fault, code {code}, which the site profile does not list", code=code)
    elif known.detail:
        detail = transformed(
            lower_first(translatable(known.detail)), lambda text: text.rstrip(".: ")
        )
        words = msg(
            "{meaning}, code {code}: {detail}",
            meaning=translatable(known.meaning),
            code=code,
            detail=detail,
        )
    else:
        words = msg("{meaning}, code {code}", meaning=translatable(known.meaning), code=code)
    is_unverified = bool(known and not known.is_confirmed)
    evidence = msg("front-end status {code}", code=code)
    return Event(name, Kind.FRONT_END, words, front_end.since, name, evidence, is_unverified)


def _wording(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> tuple[str, str, bool]:
    """Returns the signal that shows a trouble, what it says, and whether that meaning is confirmed."""
    if sign := inquiry.evidence.get(trouble):
        return sign.signal, sign.what, True
    if state.unusable_reason:
        return "", msg("Cannot be read, but would stop for this"), True
    if trouble.kind is Kind.STOPPED:
        what = msg("Off") if state.is_off else msg("Held by its master or interlock")
        return state.running_signal or "", what, True
    signal = state.troubles[trouble.kind]
    if signal == LATCH and state.flag("FuStopISt"):
        signal = "FuStopISt"
    if entry := inquiry.decoder.profile.signals.get(signal):
        meaning = in_context(state, trouble.kind, translatable(entry.meaning))
        return signal, meaning, entry.is_confirmed_for(state.device.type)
    return signal, msg("{signal} is raised", signal=signal), False


def last_seen(inquiry: Inquiry, state: DeviceState) -> str:
    """Says what a frozen device showed last, in words that cannot be taken for its present state."""
    signals = inquiry.decoder.profile.signals
    shown = [
        name
        for name in signals
        if state.flag(name) is (name != "EnRstartSt") and name not in ("RunOSt", "AuOnRSt")
    ]
    shown.sort(key=lambda name: name not in ("OnSt", "OffSt"))
    words = [lower_first(translatable(signals[name].meaning)) for name in shown]
    words += [
        msg("at {value}", value=value_words(value, state.device.unit))
        for _, value in state.history("PosSt")[-1:]
        if not isinstance(value, bool)
    ]
    if not words:
        return ""
    seen = joined(msg_context("between words", " and "), words)
    if not all(signals[name].is_confirmed_for(state.device.type) for name in shown):
        seen = marked_unverified(seen)
    return msg(
        "{alias} was last seen {seen}; that may no longer be so.", alias=state.alias, seen=seen
    )


def first_out(inquiry: Inquiry, events: Iterable[Event]) -> tuple[Event, ...]:
    """Sorts events by their source's time, marking each step that two clocks could have reversed."""
    timed = sorted(((event.at, event) for event in events if event.at), key=lambda pair: pair[0])
    adrift = {name for name, each in inquiry.snapshot.front_ends.items() if not each.clock_ok}
    ordered = [event for _, event in timed[:1]]
    for (before, earlier), (after, later) in itertools.pairwise(timed):
        clocks = {earlier.front_end, later.front_end}
        doubt = inquiry.clock_doubt(earlier.front_end, later.front_end)
        is_close = after - before <= doubt or bool(clocks & adrift)
        ordered.append(replace(later, is_order_uncertain=len(clocks) == 2 and is_close))
    return tuple(ordered)
