"""Where a diagnosis starts: the troubles of one device, or of a whole plant."""

from collections import deque
from collections.abc import Iterator

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family
from unicos_assistant.engines.diagnosis.holds import request_from
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.positions import unanswered_order
from unicos_assistant.engines.diagnosis.rules import explain
from unicos_assistant.engines.diagnosis.running import MODES, ask_for_latch_history, may_be_stopped
from unicos_assistant.engines.diagnosis.state import State, frozen_reason
from unicos_assistant.engines.diagnosis.triggers import mismatch

OVERRIDES = frozenset({*MODES, Kind.SIMULATED, Kind.BLOCKED, Kind.MASKED})
"""What somebody chose. It is a cause when it is new or has an effect, and otherwise only listed."""


def of_plant(inquiry: Inquiry) -> Iterator[Trouble]:
    snapshot = inquiry.snapshot
    for name in snapshot.front_ends:
        yield from of_front_end(inquiry, name)
    healthy = {name for name, each in snapshot.front_ends.items() if each.status == 0}
    inquiry.unread.update(snapshot.unread)
    frozen = {
        name: frozen_reason(name) for name, each in snapshot.front_ends.items() if each.status
    }
    for alias, device in snapshot.devices.items():
        if device.front_end in frozen:
            inquiry.unread[alias] = frozen[device.front_end]
            continue
        is_quiet = device.front_end in healthy and inquiry.decoder.is_plainly_quiet(device)
        if not is_quiet and (state := inquiry.state(alias)):
            yield from _shown(inquiry, state)


def of_front_end(inquiry: Inquiry, name: str) -> Iterator[Trouble]:
    status = inquiry.snapshot.front_ends[name].status
    if status is None:
        inquiry.unread[name] = "its status is not known"
    elif status:
        yield Trouble(name, Kind.FRONT_END)


def of_device(inquiry: Inquiry, state: State) -> Iterator[Trouble]:
    if state.is_frozen:
        yield Trouble(state.device.front_end, Kind.FRONT_END)
    if state.blindness:
        return
    yield from _shown(inquiry, state)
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


def left_overridden(state: State) -> list[Trouble]:
    """Even old overrides answer a question about that very device."""
    return [
        Trouble(state.alias, kind)
        for kind in state.troubles
        if kind in OVERRIDES and not _is_harmless(state, kind)
    ]


def beneath(inquiry: Inquiry, top: State, superior_of: dict[str, str]) -> Iterator[Trouble]:
    """The troubles of all that lies under a device. Fills `superior_of` with the way back up."""
    queue = deque([top])
    while queue:
        state = queue.popleft()
        for child in inquiry.below(state):
            if child is not top and superior_of.setdefault(child.alias, state.alias) == state.alias:
                queue.append(child)
                yield from _shown(inquiry, child)


def _shown(inquiry: Inquiry, state: State) -> Iterator[Trouble]:
    ask_for_latch_history(inquiry, state)
    yield from unanswered_order(inquiry, state)
    for kind in state.troubles:
        trouble = Trouble(state.alias, kind)
        if (
            kind not in OVERRIDES
            or (kind in MODES and _defies_the_logic(state))
            or (
                not _is_harmless(state, kind)
                and (start := inquiry.start_of(trouble))
                and not inquiry.is_old(start, state.alias)
            )
        ):
            yield trouble


def _defies_the_logic(state: State) -> bool:
    asked, wanted = request_from(state, "Au"), request_from(state, "M")
    # What AuMRW means is not confirmed, so the two requests are compared where both are given.
    differs = state.flag("AuMRW") if None in (asked, wanted) else asked != wanted
    return bool((differs and not state.flag("LDSt")) or (asked and state.is_off))


def _is_harmless(state: State, kind: Kind) -> bool:
    """Running in manual is everyday work; and on an active alarm, a mask is a remark, not the fault."""
    if kind is Kind.MANUAL:
        return state.is_off is False and not _defies_the_logic(state)
    return kind in (Kind.MASKED, Kind.BLOCKED) and Kind.ALARM in state.troubles


def _as_an_input(inquiry: Inquiry, state: State) -> Iterator[Trouble]:
    """A sensor has no bit to say that it is tripping an alarm: only the alarm knows."""
    device = state.device
    readers = [
        alias
        for alias, other in inquiry.snapshot.devices.items()
        if state.alias in other.inputs or state.alias in other.children
    ]
    for reader in inquiry.linked(state, [*device.alarms, device.master, *device.parents, *readers]):
        for kind in (Kind.ALARM, Kind.WARNING):
            if reader.family is Family.ALARM and kind in reader.troubles:
                yield from (
                    each
                    for each in explain(inquiry, Trouble(reader.alias, kind)).upstream
                    if each.alias == state.alias
                )
