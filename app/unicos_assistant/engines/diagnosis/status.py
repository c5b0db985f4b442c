"""Puts the judgement of devices, front-ends and subsystems into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.health import Condition, Health, Member
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.reports import ReportLine
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import (
    joined,
    msg,
    msg_context,
    msg_plural,
)
from unicos_assistant.domain.wording import listed, lower_first, upper_first
from unicos_assistant.engines.diagnosis.events import event_of, last_seen
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.phrases import (
    MAY_BE_HELD,
    clauses,
    no_fresh_data,
    value_words,
)
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES

_MAX_DETAIL_LINES = 200
_MEMBER_WORDS = {
    Severity.ALARM: msg_context("members", "in alarm or interlocked"),
    Severity.UNKNOWN: msg_context("members", "not known"),
    Severity.WARNING: msg_context("members", "with a warning"),
    Severity.NOTICE: msg_context("members", "overridden"),
}
_UNKNOWN_BITS = msg_context("members", "with unknown bits set")
_DATA = msg_context("status line", "Data")
_STATE = msg_context("status line", "State")
_TROUBLE = msg_context("status line", "Trouble")
_VALUE = msg_context("status line", "Value")


def device_lines(judge: Judge, health: Health) -> list[ReportLine]:
    """Returns the lines of one device's status, with what it showed last if it cannot be read."""
    lines = _present_lines(judge, health)
    state = judge.inquiry.states.get(health.alias)
    if state and not health.is_readable and (seen := last_seen(judge.inquiry, state)):
        lines.insert(1, ReportLine(msg_context("status line", "Before"), seen, Severity.UNKNOWN))
    return lines


def device_summary(judge: Judge, health: Health) -> str:
    """Gives a device's present state in one phrase, in the same words as its lines."""
    return joined(", ", (line.text for line in _present_lines(judge, health)))


def repeats_an_alarm(condition: Condition, health: Health) -> bool:
    """Whether a condition is a device's `AlSt`, which only sums up alarms that are listed too."""
    return condition.kind is Kind.ALARM_STATUS and any(
        each.alias != health.alias for each in health.alarms
    )


def linked_lines(health: Health) -> Iterator[ReportLine]:
    """Yields what a device's alarms and members show."""
    if alarms := [each for each in health.alarms if each.alias != health.alias]:
        text = msg("in alarm ({names})", names=listed([each.alias for each in alarms], 3))
        yield ReportLine(msg("Alarm"), text, alarms[0].severity, _earliest(alarms))
    if warnings := [each for each in health.warnings if each.alias != health.alias]:
        text = msg("with a warning ({names})", names=listed([each.alias for each in warnings], 3))
        yield ReportLine(msg("Warning"), text, warnings[0].severity, _earliest(warnings))
    if members := [each for each in health.members if health.is_readable or each.has_fault]:
        text = msg("under it: {members}", members=member_counts(members))
        yield ReportLine(msg_context("status line", "Members"), text, members[0].severity)


def member_counts(members: Iterable[Member]) -> str:
    """Counts members by their state. One that has a fault and is partly unread counts under both."""
    names: dict[str, list[str]] = {words: [] for words in (*_MEMBER_WORDS.values(), _UNKNOWN_BITS)}
    for member in members:
        if member.severity is Severity.NOTICE and not member.has_override:
            names[_UNKNOWN_BITS].append(member.alias)
            continue
        for severity in {member.severity, member.gravest_fault} - {Severity.NORMAL}:
            names[_MEMBER_WORDS[severity]].append(member.alias)
    return clauses(
        msg("{count:,} {state} ({names})", count=len(own), state=words, names=listed(own, 2))
        for words, own in names.items()
        if own
    )


def detail_lines(judge: Judge, aliases: Iterable[str]) -> list[ReportLine]:
    """Returns what each of these devices shows itself, worst first."""
    lines = by_severity(condition_lines(judge, aliases))
    shown = lines[:_MAX_DETAIL_LINES]
    if rest := lines[_MAX_DETAIL_LINES:]:
        shown.append(
            ReportLine(
                msg("{count:,} more", count=len(rest)), msg("Not listed here"), rest[0].severity
            )
        )
    return shown


def condition_lines(judge: Judge, aliases: Iterable[str]) -> Iterator[ReportLine]:
    for alias in aliases:
        yield from (condition_line(judge.inquiry, each) for each in judge.conditions(alias))
        if judge.may_be_held(alias):
            yield ReportLine(alias, upper_first(MAY_BE_HELD), Severity.WARNING)


def condition_line(inquiry: Inquiry, condition: Condition) -> ReportLine:
    event = event_of(inquiry, Trouble(condition.alias, condition.kind))
    return ReportLine(condition.alias, event.marked_what, condition.severity, condition.since)


def override_lines(judge: Judge) -> list[ReportLine]:
    """Returns a line for each override in the plant, worst first."""
    found = (each for each in plant_conditions(judge) if each.kind in OVERRIDES)
    return by_severity(condition_line(judge.inquiry, each) for each in found)


def may_be_held_lines(judge: Judge) -> list[ReportLine]:
    return [
        ReportLine(alias, upper_first(MAY_BE_HELD), Severity.WARNING)
        for alias in judge.inquiry.snapshot.devices
        if judge.may_be_held(alias)
    ]


def plant_conditions(judge: Judge) -> Iterator[Condition]:
    """Yields what every device of the snapshot shows on its own bits."""
    for alias in judge.inquiry.snapshot.devices:
        yield from judge.conditions(alias)


def front_end_lines(inquiry: Inquiry) -> list[ReportLine]:
    """Describes the link to each front-end, worst first. It says nothing of the devices served."""
    snapshot = inquiry.snapshot
    names = dict.fromkeys([*snapshot.front_ends, *snapshot.used_front_ends])
    return by_severity(front_end_line(inquiry, name) for name in names)


def front_end_line(inquiry: Inquiry, name: str) -> ReportLine:
    snapshot = inquiry.snapshot
    front_end = snapshot.front_ends.get(name)
    count = snapshot.served[name] if front_end else len(snapshot.devices_of(name))
    devices = msg_plural("{count:,} device", "{count:,} devices", count) if count else ""
    if front_end is None or front_end.status is None:
        return ReportLine(
            name, clauses([msg("Its status is not known"), devices]), Severity.UNKNOWN
        )
    if front_end.status:
        fault = event_of(inquiry, Trouble(name, Kind.FRONT_END)).marked_what
        effect = msg("no fresh data from {devices}", devices=devices or msg("its devices"))
        return ReportLine(name, clauses([fault, effect]), Severity.UNTRUSTED, front_end.since)
    if not front_end.clock_ok:
        return ReportLine(name, clauses([msg("Its clock is adrift"), devices]), Severity.WARNING)
    if snapshot.outdated_by(name):
        return ReportLine(
            name, clauses([msg("Link healthy when it was recorded"), devices]), Severity.UNKNOWN
        )
    return ReportLine(name, clauses([msg("Link healthy"), devices]))


def subsystem_line(judge: Judge, name: str, aliases: Sequence[str]) -> ReportLine:
    """Sums up a subsystem. One that is named after a unit is never calmer than that unit."""
    snapshot = judge.inquiry.snapshot
    group = judge.group(name, aliases)
    texts, severities = [member_counts(group.members)], [group.severity]
    if unit := snapshot.devices.get(name):
        health, own = judge.health(name), set(aliases)
        if others := [each for each in health.members if each.alias not in own]:
            texts.append(msg("under it: {members}", members=member_counts(others)))
        if health.holds_above:
            texts.append(msg("its master {master} is held", master=health.holds_above[0].alias))
        severities.append(health.severity)
    severity = worst(severities)
    if any(texts):
        text = upper_first(clauses(texts))
    elif severity is Severity.NORMAL:
        text = msg("Nothing wrong")
    else:
        text = msg("See its own status")
    title = f"{name} ({unit.description})" if unit and unit.description else name
    if not unit and name in snapshot.front_ends:
        title = msg("{front_end} (its devices that belong to no unit)", front_end=name)
    return ReportLine(title, text, severity)


def unread_lines(inquiry: Inquiry, unread: Mapping[str, str]) -> list[ReportLine]:
    """Returns one line for each reason why something could not be read."""
    aliases: dict[str, list[str]] = {}
    for alias, reason in unread.items():
        aliases.setdefault(reason, []).append(alias)
    for name, front_end in inquiry.snapshot.front_ends.items():
        if front_end.status:  # A survey does not list the devices behind it.
            aliases.setdefault(no_fresh_data(name), [msg("The devices of {name}", name=name)])
    return [
        ReportLine(listed(names, 3), reason, Severity.UNKNOWN) for reason, names in aliases.items()
    ]


def by_severity(lines: Iterable[ReportLine]) -> list[ReportLine]:
    return sorted(lines, key=lambda line: (line.severity.rank, line.name))


def _present_lines(judge: Judge, health: Health) -> list[ReportLine]:
    inquiry = judge.inquiry
    state = inquiry.states.get(health.alias)
    if state is None:
        return [ReportLine(_DATA, inquiry.unread[health.alias], Severity.UNKNOWN)]
    if not health.is_readable:
        since = state.front_end.since if state.front_end and state.is_frozen else None
        return [
            ReportLine(_DATA, state.unusable_reason, health.own_severity, since),
            *linked_lines(health),
        ]
    lines = [
        *_reading_lines(state, health),
        *_trouble_lines(inquiry, health),
        *linked_lines(health),
    ]
    return lines or [ReportLine(_STATE, msg("shows no trouble"))]


def _trouble_lines(inquiry: Inquiry, health: Health) -> Iterator[ReportLine]:
    """Yields a readable device's own troubles and overrides, its master's hold, and gaps in its data."""
    for condition in health.conditions:
        if condition.alias == health.alias and not repeats_an_alarm(condition, health):
            name = (
                msg_context("status line", "Override") if condition.kind in OVERRIDES else _TROUBLE
            )
            text = lower_first(condition_line(inquiry, condition).text)
            yield ReportLine(name, text, condition.severity, condition.since)
    if health.may_be_held:
        yield ReportLine(_TROUBLE, MAY_BE_HELD, Severity.WARNING)
    elif health.is_unacknowledged and not health.holds:
        yield ReportLine(
            msg_context("status line", "Alarm list"),
            msg_context("status", "not acknowledged"),
            Severity.NOTICE,
        )
    for hold in health.holds_above[:1]:
        what = lower_first(condition_line(inquiry, hold).text)
        text = msg("its master {master} is held: {hold}", master=hold.alias, hold=what)
        yield ReportLine(msg_context("status line", "Master"), text, Severity.WARNING, hold.since)
    if reason := inquiry.unread.get(health.alias):
        yield ReportLine(_DATA, reason, Severity.UNKNOWN)


def _reading_lines(state: DeviceState, health: Health) -> Iterator[ReportLine]:
    unit = state.device.unit
    if health.value is not None:
        yield ReportLine(_VALUE, value_words(health.value, unit), since=health.value_time)
    elif health.doubtful_value is not None:
        text = msg(
            "shows {value}, which cannot be relied on",
            value=value_words(health.doubtful_value, unit),
        )
        yield ReportLine(_VALUE, text, Severity.WARNING, health.value_time)
    if state.running_signal:
        yield ReportLine(_STATE, _running_words(state), since=state.since(state.running_signal))
    elif state.family is Family.ALARM and state.flag("ISt") is False:
        yield ReportLine(_STATE, msg_context("status", "not active"), since=state.since("ISt"))
    if health.is_auto and not health.overrides:
        yield ReportLine(msg_context("status line", "Mode"), msg_context("status", "auto"))


def _running_words(state: DeviceState) -> str:
    if state.is_off:
        return msg_context("status", "off")
    if state.flag("OnSt") is False:
        return msg_context("status", "between on and off")
    return msg_context("status", "on")


def _earliest(conditions: Iterable[Condition]) -> datetime | None:
    return min((each.since for each in conditions if each.since), default=None)
