"""Turns findings into an answer: the verdict, the conclusion, and what was ruled out."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Kind, Verdict
from unicos_assistant.domain.health import Health
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import counted, listed, lower_first
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.diagnose import Findings
from unicos_assistant.engines.diagnosis.events import event_of, first_out, last_seen
from unicos_assistant.engines.diagnosis.health import Judge, severity_of
from unicos_assistant.engines.diagnosis.hold_wording import remarks_on
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.registers import RegisterCheck
from unicos_assistant.engines.diagnosis.state import State

_KNOWN_LINKS = "Only the known links were followed; hand-written PLC logic can hold others."
_CLEARED = {
    "No interlock": ("FuStopISt", "TStopISt", "StartISt"),
    "No I/O error": ("IOErrorW",),
    "No position mismatch": ("PosW",),
    "Not in manual, forced or local mode": ("MMoSt", "FoMoSt", "LDSt", "SoftLDSt"),
}


_ONLY_CARRY_A_CAUSE = (Kind.STOPPED, Kind.SIGNAL, Kind.PROGRAM_STATUS)


class Judgement(NamedTuple):
    judge: Judge
    health: Health


def judgement_of(inquiry: Inquiry, findings: Findings, subject: str | None) -> Judgement | None:
    """The health of what was asked about, unless the causes are already as grave as it could be.

    Judging a unit reads all that is under it, which a live plant is spared in that case.
    """
    if _severity(findings) in (Severity.UNTRUSTED, Severity.ALARM):
        return None
    snapshot = inquiry.snapshot
    if subject is None:
        judge = Judge(inquiry, is_survey=snapshot.is_survey)
        return Judgement(judge, judge.plant())
    if subject in snapshot.front_ends and subject not in snapshot.devices:
        judge = Judge(inquiry, is_survey=snapshot.is_survey)
        return Judgement(judge, judge.group(subject, snapshot.devices_of(subject)))
    judge = Judge(inquiry)
    return Judgement(judge, judge.health(subject))


def report(
    inquiry: Inquiry,
    findings: Findings,
    judgement: Judgement | None,
    subject: str | None,
    origin: Origin,
) -> Diagnosis:
    state, snapshot = inquiry.states.get(subject or ""), inquiry.snapshot
    unread = dict(inquiry.unread) if subject else caveats.unread_of_plant(inquiry)
    found = _caveats(inquiry, findings, judgement, subject)
    severities = [_severity(findings), judgement.health.severity if judgement else Severity.NORMAL]
    if findings.causes:
        verdict = Verdict.FAULT
        conclusion = _of_device(subject, findings) if subject else _of_plant(findings)
    elif state and state.may_be_held:
        verdict, conclusion = Verdict.UNKNOWN, f"{subject} is off, and {status.MAY_BE_HELD}."
    elif unread:
        verdict, conclusion = Verdict.UNKNOWN, _not_known(subject, unread)
        severities.append(Severity.UNKNOWN)
    elif found.in_alarm or found.with_warning:
        verdict, conclusion = _without_cause(snapshot, subject)
    else:
        verdict, conclusion = Verdict.HEALTHY, _nothing_wrong(inquiry, subject, state, found)
        severities.append(Severity.NOTICE if findings.overrides else Severity.NORMAL)
    return Diagnosis(
        conclusion=conclusion,
        severity=worst(severities),
        origin=origin,
        advice=findings.causes[0].next_check if findings.causes else "",
        could_not_look=verdict is Verdict.UNKNOWN and bool(unread),
        subject=subject,
        verdict=verdict,
        causes=findings.causes,
        standing=findings.standing,
        overrides=findings.overrides,
        timeline=first_out(inquiry, (event_of(inquiry, each) for each in findings.timed)),
        ruled_out=tuple(_ruled_out(inquiry, subject, state)),
        notes=tuple(filter(None, _notes(inquiry, findings, state))),
        unread=unread,
        snapshot=snapshot,
    ).with_caveats(found)


def _caveats(
    inquiry: Inquiry, findings: Findings, judgement: Judgement | None, subject: str | None
) -> Caveats:
    snapshot, state = inquiry.snapshot, inquiry.states.get(subject or "")
    if subject is None:
        found = caveats.of_plant(inquiry)
        if found.unread_devices == (caveats.WHOLE_PLANT,):
            found = replace(found, unread_devices=())  # The headline says so already.
    elif state and state.is_frozen:
        found = caveats.of_unread(snapshot, ())  # The headline names the front-end as the cause.
    else:
        found = caveats.of_unread(snapshot, (each for each in inquiry.unread if each != subject))
    if judgement is None:
        return found
    judge, health = judgement
    is_group = state is None
    aliases = (
        [each.alias for each in health.members]
        if is_group
        else [health.alias, *judge.beneath(health.alias)]
    )
    if not findings.causes:
        found = caveats.with_basis(found, judge, health, aliases)
    # The causes may be mild, and leave out something graver that the device's health takes in.
    if not findings.causes or health.gravest_trouble is Severity.ALARM:
        explained = {event.alias for cause in findings.causes for event in cause.chain}
        others = [each for each in aliases if each not in explained]
        troubled = [
            (each.alias, each.gravest_fault)
            for each in judge.group("", others).members
            if not (each.alias == subject and health.may_be_held)
        ]
        found = caveats.with_troubled(found, troubled)
        if subject in explained and (alarms := [each.alias for each in health.alarms]):
            found = replace(found, in_alarm=tuple(dict.fromkeys([*alarms, *found.in_alarm])))
    return found


def _severity(findings: Findings) -> Severity:
    return worst([Severity.NORMAL, *map(_cause_severity, (*findings.causes, *findings.standing))])


def _cause_severity(cause: Cause) -> Severity:
    if cause.root.kind is Kind.FRONT_END:
        return Severity.UNTRUSTED
    shown = (each.kind for each in cause.chain if each.kind not in _ONLY_CARRY_A_CAUSE)
    return worst([Severity.WARNING, *map(severity_of, shown)])


def _without_cause(snapshot: Snapshot, subject: str | None) -> tuple[Verdict, str]:
    """Some devices need attention, and the search for causes did not start from them."""
    if subject in snapshot.front_ends and subject not in snapshot.devices:
        return Verdict.HEALTHY, f"The link to {subject} is healthy, but not all of its devices are."
    return Verdict.UNKNOWN, f"No cause was found for {subject or 'the state of the plant'}."


def _said(cause: Cause) -> str:
    about = f" ({cause.description})" if cause.description else ""
    return f"{cause.root.alias}{about}: {lower_first(cause.root.marked_what)}."


def _of_device(subject: str, findings: Findings) -> str:
    first, others = findings.causes[0], len(findings.causes) - 1
    more = f" {counted(others, 'other cause')} too." if others else ""
    if first.root.alias == subject:
        return f"{subject}: {lower_first(first.root.marked_what)}.{more}"
    symptom = (
        "no fault of its own" if findings.are_beneath else lower_first(first.chain[-1].marked_what)
    )
    lead = "Under it is" if findings.are_beneath else "The cause is"
    return f"{subject}: {symptom}. {lead} {_said(first)}{more}"


def _of_plant(findings: Findings) -> str:
    causes, alarms = findings.causes, findings.alarms[True]
    lead = counted(len(causes), "standing fault" if causes[0].is_standing else "cause")
    behind = f" behind {counted(alarms, 'alarm')}" if alarms else ""
    if len(causes) == 1:
        return f"{lead}{behind}. {_said(causes[0])}"
    return f"{lead}{behind}: {listed([cause.root.alias for cause in causes], 4)}."


def _not_known(subject: str | None, unread: dict[str, str]) -> str:
    if caveats.WHOLE_PLANT in unread:
        return f"The plant could not be read: {unread[caveats.WHOLE_PLANT]}."
    if subject in unread:
        return f"The state of {subject} is not known: {unread[subject]}."
    return (
        f"The state of {subject or 'the plant'} is only partly known; no fault shows in that part."
    )


def _nothing_wrong(
    inquiry: Inquiry, subject: str | None, state: State | None, found: Caveats
) -> str:
    fault = "known fault" if found.unknown_bits else "fault"
    if state is None:
        return (
            f"The link to {subject} is healthy." if subject else f"No {fault} shows in the plant."
        )
    if not state.is_off:
        return f"No {fault} shows on {state.alias}."
    master = inquiry.states.get(state.device.master or "")
    with_master = f", like its master {master.alias}" if master and master.is_off else ""
    return f"{state.alias} is off{with_master}, and no {fault} holds it off."


def _healthy_front_ends(snapshot: Snapshot) -> Iterator[str]:
    if healthy := [name for name, each in snapshot.front_ends.items() if each.status == 0]:
        yield f"The link to {listed(healthy)} is healthy"


def _ruled_out(inquiry: Inquiry, subject: str | None, state: State | None) -> Iterator[str]:
    if subject is None:
        yield from _healthy_front_ends(inquiry.snapshot)
    if state is None or state.blindness:
        return
    if state.front_end and state.front_end.status == 0:
        yield f"The link to {state.front_end.name} is healthy"
    yield from _cleared_signals(inquiry, state)
    alarms = [inquiry.states[alias] for alias in state.device.alarms if alias in inquiry.states]
    if quiet := [each.alias for each in alarms if not each.blindness and each.flag("ISt") is False]:
        yield f"Not in alarm: {listed(quiet)}"
    master = inquiry.states.get(state.device.master or "")
    if master and not master.blindness and master.is_off is False and not master.troubles:
        yield f"Its master, {master.alias}, is running"


def _cleared_signals(inquiry: Inquiry, state: State) -> Iterator[str]:
    has_unknown_bits = any(RegisterCheck(inquiry.decoder).unknown_bits(state.device))
    for words, signals in _CLEARED.items():
        flags = [state.flag(signal) for signal in signals]
        is_contradicted = ("FuStopISt" in signals and (state.holds or state.may_be_held)) or (
            "PosW" in signals and state.flag("PosAlSt")
        )
        if False not in flags or any(flags) or is_contradicted:
            continue
        cleared = [signal for signal in signals if state.flag(signal) is False]
        bits = [bit for signal in cleared if (bit := state.sources[signal].bit)]
        said = words if None not in flags[:3] else f"Not raised: {', '.join(cleared)}"
        if bits and has_unknown_bits:
            said += " among the bits that the site profile knows"
        yield said if all(bit.is_confirmed for bit in bits) else f"{said} (unverified)"


def _notes(inquiry: Inquiry, findings: Findings, state: State | None) -> Iterator[str]:
    if state and state.is_frozen:
        yield last_seen(inquiry, state)
    if state:
        yield from remarks_on(inquiry, state)
    for loop in findings.loops[:3] or _loop_of_masters(inquiry, state):
        yield f"The links go round in a cycle through {listed(loop)}."
    roots = first_out(inquiry, (cause.root for cause in findings.causes))
    doubtful = [
        (one, other) for one, other in itertools.pairwise(roots) if other.is_order_uncertain
    ]
    for one, other in doubtful[:3]:
        yield (
            f"Whether {one.alias} or {other.alias} came first is uncertain: "
            f"{one.front_end} and {other.front_end} have clocks of their own."
        )
    if findings.causes or (state and state.is_off):
        yield _KNOWN_LINKS


def _loop_of_masters(inquiry: Inquiry, state: State | None) -> list[tuple[str, ...]]:
    trail: dict[str, int] = {}
    device = state.device if state else None
    while device and device.alias not in trail:
        trail[device.alias] = len(trail)
        device = inquiry.snapshot.devices.get(device.master or "")
    return [tuple(trail)[trail[device.alias] :]] if device else []
