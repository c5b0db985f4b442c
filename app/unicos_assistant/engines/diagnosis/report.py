"""Turns findings into an answer, with its verdict, its conclusion and its caveats."""

from dataclasses import replace
from typing import NamedTuple

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Kind, Verdict
from unicos_assistant.domain.health import Health
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import (
    msg,
    msg_plural,
    sentences,
)
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.diagnose import Findings
from unicos_assistant.engines.diagnosis.events import event_of, first_out
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.notes import notes_on, ruled_out
from unicos_assistant.engines.diagnosis.own_health import severity_of
from unicos_assistant.engines.diagnosis.phrases import WHOLE_PLANT, as_sentence, labelled_sentence
from unicos_assistant.engines.diagnosis.state import DeviceState

_ONLY_CARRY_A_CAUSE = (Kind.STOPPED, Kind.SIGNAL, Kind.PROGRAM_STATUS)


class Judgement(NamedTuple):
    """The health of what was asked about, with the judge that worked it out."""

    judge: Judge
    health: Health


def judgement_of(inquiry: Inquiry, findings: Findings, subject: str | None) -> Judgement | None:
    """Judges what was asked about, or returns None if the causes are as grave as it could be.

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
    """Builds the answer about a device or a front-end, or with no subject about the whole plant."""
    state, snapshot = inquiry.states.get(subject or ""), inquiry.snapshot
    unread = dict(inquiry.unread) if subject else caveats.unread_of_plant(inquiry)
    found = _caveats(inquiry, findings, judgement, subject)
    severities = [_severity(findings), judgement.health.severity if judgement else Severity.NORMAL]
    if findings.causes:
        verdict = Verdict.FAULT
        conclusion = _of_device(subject, findings) if subject else _of_plant(findings)
    elif state and state.may_be_held:
        verdict = Verdict.UNKNOWN
        conclusion = msg(
            "{alias} is off, and may be held by a full stop that is not acknowledged.",
            alias=subject,
        )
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
        ruled_out=tuple(ruled_out(inquiry, subject, state)),
        notes=tuple(notes_on(inquiry, findings, state)),
        unread=unread,
        snapshot=snapshot,
    ).with_caveats(found)


def _caveats(
    inquiry: Inquiry, findings: Findings, judgement: Judgement | None, subject: str | None
) -> Caveats:
    snapshot, state = inquiry.snapshot, inquiry.states.get(subject or "")
    if subject is None:
        found = caveats.of_plant(inquiry)
        if found.unread_devices == (WHOLE_PLANT,):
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
    """Concludes where some devices need attention, and the search did not start from them."""
    if subject is None:
        return Verdict.UNKNOWN, msg("No cause was found for the state of the plant.")
    if subject in snapshot.front_ends and subject not in snapshot.devices:
        return Verdict.HEALTHY, msg(
            "The link to {name} is healthy, but not all of its devices are.", name=subject
        )
    return Verdict.UNKNOWN, msg("No cause was found for {alias}.", alias=subject)


def _cause_sentence(cause: Cause) -> str:
    alias = cause.root.alias
    title = f"{alias} ({cause.description})" if cause.description else alias
    return labelled_sentence(title, lower_first(cause.root.marked_what))


def _of_device(subject: str, findings: Findings) -> str:
    first, *others = findings.causes
    if first.root.alias == subject:
        main = labelled_sentence(subject, lower_first(first.root.marked_what))
    elif findings.are_beneath:
        main = msg(
            "{alias}: no fault of its own. Under it is {cause}",
            alias=subject,
            cause=_cause_sentence(first),
        )
    else:
        main = msg(
            "{alias}: {symptom}. The cause is {cause}",
            alias=subject,
            symptom=lower_first(first.chain[-1].marked_what),
            cause=_cause_sentence(first),
        )
    if not others:
        return main
    return sentences(
        main, msg_plural("{count:,} other cause too.", "{count:,} other causes too.", len(others))
    )


def _of_plant(findings: Findings) -> str:
    causes = findings.causes
    if causes[0].is_standing:
        summary = msg_plural("{count:,} standing fault", "{count:,} standing faults", len(causes))
    else:
        summary = msg_plural("{count:,} cause", "{count:,} causes", len(causes))
    if findings.explained_alarms:
        summary = msg_plural(
            "{causes} behind {count:,} alarm",
            "{causes} behind {count:,} alarms",
            findings.explained_alarms,
            causes=summary,
        )
    if len(causes) == 1:
        return sentences(as_sentence(summary), _cause_sentence(causes[0]))
    return labelled_sentence(summary, listed([cause.root.alias for cause in causes], 4))


def _not_known(subject: str | None, unread: dict[str, str]) -> str:
    if WHOLE_PLANT in unread:
        return msg("The plant could not be read: {reason}.", reason=unread[WHOLE_PLANT])
    if subject is None:
        return msg("The state of the plant is only partly known; no fault shows in that part.")
    if subject in unread:
        return msg(
            "The state of {name} is not known: {reason}.", name=subject, reason=unread[subject]
        )
    return msg(
        "The state of {name} is only partly known; no fault shows in that part.", name=subject
    )


def _nothing_wrong(
    inquiry: Inquiry, subject: str | None, state: DeviceState | None, found: Caveats
) -> str:
    if subject is None:
        if found.unknown_bits:
            return msg("No known fault shows in the plant.")
        return msg("No fault shows in the plant.")
    if state is None:
        return msg("The link to {name} is healthy.", name=subject)
    if state.is_off:
        return _off_without_fault(inquiry, state, has_unknown_bits=bool(found.unknown_bits))
    if found.unknown_bits:
        return msg("No known fault shows on {alias}.", alias=subject)
    return msg("No fault shows on {alias}.", alias=subject)


def _off_without_fault(inquiry: Inquiry, state: DeviceState, *, has_unknown_bits: bool) -> str:
    master = inquiry.states.get(state.device.master or "")
    if master and master.is_off:
        is_off = msg(
            "{alias} is off, like its master {master}", alias=state.alias, master=master.alias
        )
    else:
        is_off = msg("{alias} is off", alias=state.alias)
    if has_unknown_bits:
        return msg("{is_off}, and no known fault holds it off.", is_off=is_off)
    return msg("{is_off}, and no fault holds it off.", is_off=is_off)
