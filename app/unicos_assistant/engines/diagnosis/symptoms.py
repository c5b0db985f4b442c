"""Finds the troubles from which a diagnosis starts, for one device or for a whole plant."""

from collections import deque
from collections.abc import Iterator

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family
from unicos_assistant.engines.diagnosis.holds import request_from
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.phrases import STATUS_NOT_KNOWN, no_fresh_data
from unicos_assistant.engines.diagnosis.positions import unanswered_order
from unicos_assistant.engines.diagnosis.rules import explain
from unicos_assistant.engines.diagnosis.run_state import (
    MODES,
    ask_for_latch_history,
    may_be_stopped,
)
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.triggers import mismatch

OVERRIDES = frozenset({*MODES, Kind.SIMULATED, Kind.BLOCKED, Kind.MASKED})
"""The states that somebody chose. One is a cause if it is new or has an effect, and else only listed."""


def of_plant(inquiry: Inquiry) -> Iterator[Trouble]:
    """Yields the troubles of every front-end and device, and notes those that cannot be read."""
    snapshot = inquiry.snapshot
    for name in snapshot.front_ends:
        yield from of_front_end(inquiry, name)
    healthy = {name for name, each in snapshot.front_ends.items() if each.status == 0}
    inquiry.unread.update(snapshot.unread)
    frozen = {
        name: no_fresh_data(name) for name, each in snapshot.front_ends.items() if each.status
    }
    for alias, device in snapshot.devices.items():
        if device.front_end in frozen:
            inquiry.unread[alias] = frozen[device.front_end]
            continue
        is_quiet = device.front_end in healthy and inquiry.index.is_quiet(alias)
        if not is_quiet and (state := inquiry.state(alias)):
            yield from _symptoms_on(inquiry, state)


def of_front_end(inquiry: Inquiry, name: str) -> Iterator[Trouble]:
    status = inquiry.snapshot.front_ends[name].status
    if status is None:
        inquiry.unread[name] = STATUS_NOT_KNOWN
    elif status:
        yield Trouble(name, Kind.FRONT_END)


def of_device(inquiry: Inquiry, state: DeviceState) -> Iterator[Trouble]:
    """Yields a device's own troubles, its being off, and the alarms that concern it."""
    if state.is_frozen:
        yield Trouble(state.device.front_end, Kind.FRONT_END)
    if state.unusable_reason:
        return
    yield from _symptoms_on(inquiry, state)
    if may_be_stopped(state):
        yield Trouble(state.alias, Kind.STOPPED)
    if state.family in SIGNAL_FAMILIES:
        yield from _as_an_input(inquiry, state)
        yield from mismatch(inquiry, state, inquiry.snapshot.now_of(state.alias))
    else:
        for alarm in inquiry.alarms_of(state):
            yield from (
                Trouble(alarm.alias, kind)
                for kind in (Kind.ALARM, Kind.WARNING)
                if kind in alarm.troubles
            )


def left_overridden(state: DeviceState) -> list[Trouble]:
    """Returns a device's overrides. Even old ones answer a question about that very device."""
    return [
        Trouble(state.alias, kind)
        for kind in state.troubles
        if kind in OVERRIDES and not _is_harmless(state, kind)
    ]


def beneath(inquiry: Inquiry, top: DeviceState, superior_of: dict[str, str]) -> Iterator[Trouble]:
    """Yields the troubles of all that lies under a device, and fills `superior_of` with the way up."""
    queue = deque([top])
    while queue:
        state = queue.popleft()
        for child in inquiry.below(state):
            if child is not top and superior_of.setdefault(child.alias, state.alias) == state.alias:
                queue.append(child)
                yield from _symptoms_on(inquiry, child)


def _symptoms_on(inquiry: Inquiry, state: DeviceState) -> Iterator[Trouble]:
    ask_for_latch_history(inquiry, state)
    yield from unanswered_order(inquiry, state)
    for kind in state.troubles:
        if kind not in OVERRIDES or _override_matters(inquiry, state, kind):
            yield Trouble(state.alias, kind)


def _override_matters(inquiry: Inquiry, state: DeviceState, kind: Kind) -> bool:
    """Whether an override contradicts the logic, or is new and not harmless."""
    if kind in MODES and _contradicts_the_logic(state):
        return True
    if _is_harmless(state, kind):
        return False
    start = inquiry.start_of(Trouble(state.alias, kind))
    return start is not None and not inquiry.is_old(start, state.alias)


def _contradicts_the_logic(state: DeviceState) -> bool:
    asked, wanted = request_from(state, "Au"), request_from(state, "M")
    # What AuMRW means is not confirmed, so the two requests are compared where both are given.
    differs = state.flag("AuMRW") if None in (asked, wanted) else asked != wanted
    return bool((differs and not state.flag("LDSt")) or (asked and state.is_off))


def _is_harmless(state: DeviceState, kind: Kind) -> bool:
    """Whether an override is no fault: running in manual, or a mask or block on an active alarm."""
    if kind is Kind.MANUAL:
        return state.is_off is False and not _contradicts_the_logic(state)
    return kind in (Kind.MASKED, Kind.BLOCKED) and Kind.ALARM in state.troubles


def _as_an_input(inquiry: Inquiry, state: DeviceState) -> Iterator[Trouble]:
    """Yields the troubles that the active alarms of a signal put down to it.

    A sensor has no bit to say that it is tripping an alarm, so the alarm has to be examined.
    """
    device, snapshot = state.device, inquiry.snapshot
    readers = [*snapshot.readers.get(state.alias, ()), *snapshot.superiors.get(state.alias, ())]
    for reader in inquiry.linked(state, [*device.alarms, device.master, *device.parents, *readers]):
        for kind in (Kind.ALARM, Kind.WARNING):
            if reader.family is Family.ALARM and kind in reader.troubles:
                yield from (
                    each
                    for each in explain(inquiry, Trouble(reader.alias, kind)).upstream
                    if each.alias == state.alias
                )
