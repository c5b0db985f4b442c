"""Puts the judgement of devices, front-ends and subsystems into words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from unicos_assistant.diagnosis.events import event_of, last_seen
from unicos_assistant.diagnosis.health import Judge
from unicos_assistant.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.diagnosis.state import State, frozen_reason
from unicos_assistant.diagnosis.subsystems import Subsystems
from unicos_assistant.diagnosis.symptoms import OVERRIDES
from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.health import Condition, Health, Member
from unicos_assistant.domain.plant import Family, Value
from unicos_assistant.domain.reports import Line
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import counted, listed, lower_first

MAY_BE_HELD = "may be held by a full stop that is not acknowledged"
_MOST_MEMBER_LINES = 200
_MEMBER_WORDS = {
    Severity.ALARM: "in alarm or interlocked",
    Severity.UNKNOWN: "not known",
    Severity.WARNING: "with a warning",
    Severity.NOTICE: "overridden",
}
_UNKNOWN_BITS = "with unknown bits set"


def device_lines(judge: Judge, health: Health) -> list[Line]:
    """The lines of one device's status. Its headline is made of the same words."""
    inquiry = judge.inquiry
    state = inquiry.states.get(health.alias)
    if state is None:
        return [Line("Data", inquiry.unread[health.alias], Severity.UNKNOWN)]
    if not health.is_readable:
        return [*_blind_lines(inquiry, state, health), *linked_lines(health)]
    lines = [*_reading_lines(state, health)]
    for condition in health.conditions:
        if condition.alias == health.alias and not repeats_an_alarm(condition, health):
            name = "Override" if condition.kind in OVERRIDES else "Trouble"
            what = lower_first(condition_line(inquiry, condition).text)
            lines.append(Line(name, what, condition.severity, condition.since))
    if health.may_be_held:
        lines.append(Line("Trouble", MAY_BE_HELD, Severity.WARNING))
    elif health.is_unacknowledged and not health.holds:
        lines.append(Line("Alarm list", "not acknowledged", Severity.NOTICE))
    for hold in health.holds_above[:1]:
        what = lower_first(condition_line(inquiry, hold).text)
        text = f"its master {hold.alias} is held: {what}"
        lines.append(Line("Master", text, Severity.WARNING, hold.since))
    if reason := inquiry.unread.get(health.alias):
        lines.append(Line("Data", reason, Severity.UNKNOWN))
    return [*lines, *linked_lines(health)] or [Line("State", "shows no trouble")]


def repeats_an_alarm(condition: Condition, health: Health) -> bool:
    """A device's `AlSt` only sums up its alarms, which say more where they are known."""
    return condition.kind is Kind.ALARM_STATUS and any(
        each.alias != health.alias for each in health.alarms
    )


def linked_lines(health: Health) -> Iterator[Line]:
    """What a device's alarms and members show."""
    for name, words, conditions in (
        ("Alarm", "in alarm", health.alarms),
        ("Warning", "with a warning", health.warnings),
    ):
        if raised := [each for each in conditions if each.alias != health.alias]:
            since = min((each.since for each in raised if each.since), default=None)
            names = listed([each.alias for each in raised], 3)
            yield Line(name, f"{words} ({names})", raised[0].severity, since)
    if members := [each for each in health.members if health.is_readable or each.has_fault]:
        yield Line("Members", f"under it: {member_counts(members)}", members[0].severity)


def member_counts(members: Iterable[Member]) -> str:
    """A member that has a fault and could not be read in full is counted under both."""
    names: dict[str, list[str]] = {words: [] for words in (*_MEMBER_WORDS.values(), _UNKNOWN_BITS)}
    for member in members:
        if member.severity is Severity.NOTICE and not member.has_override:
            names[_UNKNOWN_BITS].append(member.alias)
            continue
        for severity in {member.severity, member.gravest_fault} - {Severity.NORMAL}:
            names[_MEMBER_WORDS[severity]].append(member.alias)
    return "; ".join(
        f"{len(own):,} {words} ({listed(own, 2)})" for words, own in names.items() if own
    )


def detail_lines(judge: Judge, aliases: Iterable[str]) -> list[Line]:
    """What each of these devices shows itself, worst first."""
    lines = by_severity(condition_lines(judge, aliases))
    shown = lines[:_MOST_MEMBER_LINES]
    if rest := lines[_MOST_MEMBER_LINES:]:
        shown.append(Line(f"{len(rest):,} more", "Not listed here", rest[0].severity))
    return shown


def condition_lines(judge: Judge, aliases: Iterable[str]) -> Iterator[Line]:
    for alias in aliases:
        yield from (condition_line(judge.inquiry, each) for each in judge.conditions(alias))
        if judge.may_be_held(alias):
            yield Line(alias, MAY_BE_HELD.capitalize(), Severity.WARNING)


def condition_line(inquiry: Inquiry, condition: Condition) -> Line:
    event = event_of(inquiry, Trouble(condition.alias, condition.kind))
    return Line(condition.alias, event.marked_what, condition.severity, condition.since)


def plant_conditions(judge: Judge) -> Iterator[Condition]:
    for alias in judge.inquiry.snapshot.devices:
        yield from judge.conditions(alias)


def front_end_lines(inquiry: Inquiry) -> list[Line]:
    """These describe the link to each front-end, and not the devices that it serves."""
    snapshot, lines = inquiry.snapshot, []
    served = Counter(device.front_end for device in snapshot.devices.values())
    for name in dict.fromkeys([*snapshot.front_ends, *served]):
        front_end = snapshot.front_ends.get(name)
        number = (front_end and front_end.devices) or served[name]
        count = counted(number, "device") if number else "its devices"
        tail = f"; {count}" if number else ""
        if front_end is None or front_end.status is None:
            lines.append(Line(name, f"Its status is not known{tail}", Severity.UNKNOWN))
        elif front_end.status:
            what = event_of(inquiry, Trouble(name, Kind.FRONT_END)).marked_what
            text = f"{what}; no fresh data from {count}"
            lines.append(Line(name, text, Severity.UNTRUSTED, front_end.since))
        elif not front_end.clock_ok:
            lines.append(Line(name, f"Its clock is adrift{tail}", Severity.WARNING))
        elif snapshot.outdated_by(name):
            lines.append(Line(name, f"Link healthy when it was recorded{tail}", Severity.UNKNOWN))
        else:
            lines.append(Line(name, f"Link healthy{tail}"))
    return by_severity(lines)


def subsystem_members(inquiry: Inquiry) -> dict[str, list[str]]:
    subsystems = Subsystems(inquiry)
    members: dict[str, list[str]] = {}
    for alias in inquiry.snapshot.devices:
        members.setdefault(subsystems.of(alias), []).append(alias)
    return members


def subsystem_line(judge: Judge, name: str, aliases: list[str]) -> Line:
    """A subsystem that is named after a unit is never calmer than that unit."""
    snapshot = judge.inquiry.snapshot
    group = judge.group(name, aliases)
    texts, severities = [member_counts(group.members)], [group.severity]
    if unit := snapshot.devices.get(name):
        health, own = judge.health(name), set(aliases)
        if others := [each for each in health.members if each.alias not in own]:
            texts.append(f"under it: {member_counts(others)}")
        texts += [f"its master {each.alias} is held" for each in health.holds_above[:1]]
        severities.append(health.severity)
    severity = worst(severities)
    text = "; ".join(filter(None, texts))
    if not text:
        text = "Nothing wrong" if severity is Severity.NORMAL else "See its own status"
    title = f"{name} ({unit.description})" if unit and unit.description else name
    if not unit and name in snapshot.front_ends:
        title = f"{name} (its devices that belong to no unit)"
    return Line(title, text[0].upper() + text[1:], severity)


def unread_lines(inquiry: Inquiry, unread: Mapping[str, str]) -> list[Line]:
    aliases: dict[str, list[str]] = {}
    for alias, reason in unread.items():
        aliases.setdefault(reason, []).append(alias)
    for name, front_end in inquiry.snapshot.front_ends.items():
        if front_end.status:  # A survey does not list the devices behind it.
            aliases.setdefault(frozen_reason(name), [f"The devices of {name}"])
    return [Line(listed(names, 3), reason, Severity.UNKNOWN) for reason, names in aliases.items()]


def by_severity(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (line.severity.rank, line.name))


def _blind_lines(inquiry: Inquiry, state: State, health: Health) -> Iterator[Line]:
    since = state.front_end.since if state.front_end and state.is_frozen else None
    yield Line("Data", state.blindness, health.own_severity, since)
    if seen := last_seen(inquiry, state):
        yield Line("Before", seen, Severity.UNKNOWN)


def _reading_lines(state: State, health: Health) -> Iterator[Line]:
    if health.value is not None:
        yield Line("Value", _value_words(health.value, state), since=health.value_time)
    elif health.doubtful_value is not None:
        text = f"shows {_value_words(health.doubtful_value, state)}, which cannot be relied on"
        yield Line("Value", text, Severity.WARNING, health.value_time)
    if state.running_signal:
        yield Line("State", _running_words(state), since=state.since(state.running_signal))
    elif state.family is Family.ALARM and state.flag("ISt") is False:
        yield Line("State", "not active", since=state.since("ISt"))
    if health.is_auto and not health.overrides:
        yield Line("Mode", "auto")


def _running_words(state: State) -> str:
    if state.is_off:
        return "off"
    return "between on and off" if state.flag("OnSt") is False else "on"


def _value_words(value: Value, state: State) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g} {state.device.unit}".strip()
