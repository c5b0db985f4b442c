"""Words the parts of a diagnosis that follow its causes: what was ruled out, and the notes."""

import itertools
from collections.abc import Iterator

from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import listed, marked_unverified
from unicos_assistant.engines.diagnosis.diagnose import Findings
from unicos_assistant.engines.diagnosis.events import first_out, last_seen
from unicos_assistant.engines.diagnosis.hold_wording import remarks_on
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.state import DeviceState

_MAX_NOTES_OF_A_KIND = 3
_ALL_CLEAR = (
    (msg("No interlock"), ("FuStopISt", "TStopISt", "StartISt")),
    (msg("No I/O error"), ("IOErrorW",)),
    (msg("No position mismatch"), ("PosW",)),
    (msg("Not in manual, forced or local mode"), ("MMoSt", "FoMoSt", "LDSt", "SoftLDSt")),
)
"""What can be said of a device when all of these signals are clear."""
_OPTIONAL_SIGNAL = "SoftLDSt"


def ruled_out(inquiry: Inquiry, subject: str | None, state: DeviceState | None) -> Iterator[str]:
    """Yields what was checked and found in order. With no subject, it is about the whole plant."""
    if subject is None:
        front_ends = inquiry.snapshot.front_ends
        if healthy := [name for name, each in front_ends.items() if each.status == 0]:
            yield msg("The link to {names} is healthy", names=listed(healthy))
    if state is None or state.unusable_reason:
        return
    if state.front_end and state.front_end.status == 0:
        yield msg("The link to {names} is healthy", names=state.front_end.name)
    yield from _clear_signals(inquiry, state)
    alarms = [inquiry.states[alias] for alias in state.device.alarms if alias in inquiry.states]
    if quiet := [
        each.alias for each in alarms if not each.unusable_reason and each.flag("ISt") is False
    ]:
        yield msg("Not in alarm: {names}", names=listed(quiet))
    master = inquiry.states.get(state.device.master or "")
    if master and not master.unusable_reason and master.is_off is False and not master.troubles:
        yield msg("Its master, {master}, is running", master=master.alias)


def notes_on(inquiry: Inquiry, findings: Findings, state: DeviceState | None) -> Iterator[str]:
    """Yields what the reader should know to weigh a diagnosis."""
    if state and state.is_frozen and (seen := last_seen(inquiry, state)):
        yield seen
    if state:
        yield from remarks_on(inquiry, state)
    for loop in findings.loops[:_MAX_NOTES_OF_A_KIND] or _loop_of_masters(inquiry, state):
        yield msg("The links go round in a cycle through {names}.", names=listed(loop))
    roots = first_out(inquiry, (cause.root for cause in findings.causes))
    doubtful = [
        (one, other) for one, other in itertools.pairwise(roots) if other.is_order_uncertain
    ]
    for one, other in doubtful[:_MAX_NOTES_OF_A_KIND]:
        yield msg(
            "Whether {one} or {other} came first is uncertain: "
            "{one_front_end} and {other_front_end} have clocks of their own.",
            one=one.alias,
            other=other.alias,
            one_front_end=one.front_end,
            other_front_end=other.front_end,
        )
    if findings.causes or (state and state.is_off):
        yield msg("Only the known links were followed; hand-written PLC logic can hold others.")


def _clear_signals(inquiry: Inquiry, state: DeviceState) -> Iterator[str]:
    _, has_unknown_bits = inquiry.index.register_doubts(state.alias)
    for all_clear, signals in _ALL_CLEAR:
        clear = [signal for signal in signals if state.flag(signal) is False]
        if not clear or any(map(state.flag, signals)) or _is_contradicted(state, signals):
            continue
        if set(signals) - set(clear) <= {_OPTIONAL_SIGNAL}:
            text = all_clear
        else:
            text = msg("Not raised: {signals}", signals=", ".join(clear))
        bits = [bit for signal in clear if (bit := state.sources[signal].bit)]
        if bits and has_unknown_bits:
            text = msg("{finding} among the bits that the site profile knows", finding=text)
        yield text if all(bit.is_confirmed for bit in bits) else marked_unverified(text)


def _is_contradicted(state: DeviceState, signals: tuple[str, ...]) -> bool:
    """Whether the device has the trouble that these signals stand for, although they are clear."""
    if "FuStopISt" in signals:
        return bool(state.holds) or state.may_be_held
    return "PosW" in signals and bool(state.flag("PosAlSt"))


def _loop_of_masters(inquiry: Inquiry, state: DeviceState | None) -> list[tuple[str, ...]]:
    trail: dict[str, int] = {}
    device = state.device if state else None
    while device and device.alias not in trail:
        trail[device.alias] = len(trail)
        device = inquiry.snapshot.devices.get(device.master or "")
    return [tuple(trail)[trail[device.alias] :]] if device else []
