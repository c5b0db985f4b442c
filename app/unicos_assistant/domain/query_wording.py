"""Puts the parts of a query into words, for conclusions and for the line that restates a question."""

from dataclasses import replace

from unicos_assistant.domain.query import (
    Behaviour,
    Comparison,
    Link,
    Operator,
    OwnLevel,
    Part,
    Quantity,
    Query,
    Rank,
    Selection,
    State,
)
from unicos_assistant.domain.text import Message, joined, msg, msg_context, transformed
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import listed

_MAX_NAMES = 4
_STATES = {
    State.ON: msg_context("state", "running"),
    State.OFF: msg_context("state", "stopped"),
    State.OPEN: msg_context("state", "open"),
    State.CLOSED: msg_context("state", "closed"),
    State.ACTIVE: msg_context("state", "active"),
    State.INACTIVE: msg_context("state", "inactive"),
    State.ALARM: msg_context("state", "in alarm"),
    State.WARNING: msg_context("state", "with a warning"),
    State.TRIPPED: msg_context("state", "tripped"),
    State.INTERLOCKED: msg_context("state", "interlocked"),
    State.FULL_STOP: msg_context("state", "in full stop"),
    State.TEMPORARY_STOP: msg_context("state", "in temporary stop"),
    State.START_INTERLOCK: msg_context("state", "under a start interlock"),
    State.UNACKNOWLEDGED: msg_context("state", "unacknowledged"),
    State.ACKNOWLEDGED: msg_context("state", "acknowledged"),
    State.AUTO: msg_context("state", "in auto"),
    State.MANUAL: msg_context("state", "in manual"),
    State.FORCED: msg_context("state", "forced"),
    State.LOCAL: msg_context("state", "in local"),
    State.SIMULATED: msg_context("state", "simulated"),
    State.MASKED: msg_context("state", "masked or blocked"),
    State.OVERRIDDEN: msg_context("state", "overridden"),
    State.IO_ERROR: msg_context("state", "with an I/O error"),
    State.POSITION_ERROR: msg_context("state", "out of position"),
    State.STALE: msg_context("state", "without fresh data"),
    State.FRESH: msg_context("state", "giving fresh data"),
    State.OK: msg_context("state", "free of trouble"),
    State.FAULTY: msg_context("state", "in trouble"),
    State.HIGH: msg_context("state", "too high"),
    State.LOW: msg_context("state", "too low"),
}
RANKS = {
    Rank.HIGHEST: msg("the highest"),
    Rank.LOWEST: msg("the lowest"),
    Rank.OLDEST: msg("the oldest"),
    Rank.NEWEST: msg("the newest"),
}
LINKS = {
    Link.MASTER: msg_context("link", "master"),
    Link.PARENTS: msg_context("link", "parents"),
    Link.CHILDREN: msg_context("link", "children"),
    Link.ALARMS: msg_context("link", "alarms"),
    Link.FRONT_END: msg_context("link", "front-end"),
}
BEHAVIOURS = {
    Behaviour.DRIFT: msg_context("behaviour", "drift"),
    Behaviour.FROZEN: msg_context("behaviour", "frozen value"),
    Behaviour.NOISE: msg_context("behaviour", "noise"),
    Behaviour.OSCILLATION: msg_context("behaviour", "oscillation"),
    Behaviour.SPIKE: msg_context("behaviour", "spikes"),
    Behaviour.STEP: msg_context("behaviour", "step"),
    Behaviour.CHATTER: msg_context("behaviour", "chattering"),
    Behaviour.FLOOD: msg_context("behaviour", "alarm flood"),
}


def condition_words(query: Query) -> Message:
    """Returns the query's states and comparison, such as "running and not in auto"."""
    tests = [_negated(_STATES[each.state], is_negated=each.is_negated) for each in query.states]
    if comparison := query.comparison:
        tests.append(_negated(_comparison_words(comparison), is_negated=comparison.is_negated))
    conjunction = (
        msg_context("between states", "or")
        if query.any_state
        else msg_context("between states", "and")
    )
    return joined(transformed(conjunction, lambda word: f" {word} "), tests)


def selection_words(selection: Selection) -> str:
    """Returns the words as typed, with the devices that they were taken to mean."""
    if not selection.is_described:
        return listed(selection.aliases, _MAX_NAMES)
    if selection.is_group or not selection.aliases:
        return msg("“{words}”", words=selection.words)
    return msg(
        "{names} (“{words}”)", names=listed(selection.aliases, _MAX_NAMES), words=selection.words
    )


def restated(title: str, query: Query) -> Message:
    """Says in one line how a question was understood."""
    parts = [part_words(query, part) for part in Part if part in query.parts]
    if query.excluded:
        parts.append(msg("except {names}", names=listed(query.excluded, _MAX_NAMES)))
    parts += (msg("“{words}”", words=words) for words in query.leftover)
    details = joined(" · ", parts)
    return (
        msg("{title}: {details}", title=title, details=details) if details else joined("", [title])
    )


def part_words(query: Query, part: Part) -> str:
    words = {
        Part.SUBJECTS: joined(", ", map(selection_words, query.subjects)),
        Part.SCOPE: query.scope and msg("in “{words}”", words=query.scope.words),
        Part.CAUSE: query.cause and msg("because of {cause}", cause=selection_words(query.cause)),
        Part.STATES: condition_words(replace(query, comparison=None)),
        Part.COMPARISON: condition_words(replace(query, states=())),
        Part.RANK: query.rank and RANKS[query.rank],
        Part.LINK: query.link and LINKS[query.link],
        Part.BEHAVIOURS: joined(", ", (BEHAVIOURS[each] for each in query.behaviours)),
        Part.PERIOD: period_words(query.period) if query.period else "",
    }
    return words[part] or ""


def period_words(period: Period) -> Message:
    start, end = (f"{each.astimezone():%Y-%m-%d %H:%M}" if each else "" for each in period)
    if start and end:
        return (
            msg("at {time}", time=start)
            if start == end
            else msg("from {start} until {end}", start=start, end=end)
        )
    return msg("since {time}", time=start) if start else msg("until {time}", time=end)


def quantity_words(quantity: Quantity) -> str:
    return f"{quantity.value:g} {quantity.unit}".strip()


def _comparison_words(comparison: Comparison) -> Message:
    if comparison.own_level and comparison.operator is Operator.BETWEEN:
        return msg("within the limits")
    values = _compared_with(comparison)
    value = values[0]
    match comparison.operator:
        case Operator.ABOVE:
            return msg("above {value}", value=value)
        case Operator.BELOW:
            return msg("below {value}", value=value)
        case Operator.AT_LEAST:
            return msg("at least {value}", value=value)
        case Operator.AT_MOST:
            return msg("at most {value}", value=value)
        case Operator.EQUAL:
            return msg("equal to {value}", value=value)
        case Operator.BETWEEN:
            return msg("between {low} and {high}", low=value, high=values[-1])


def _compared_with(comparison: Comparison) -> list[str]:
    if comparison.reference:
        return [selection_words(comparison.reference)]
    if comparison.own_level is OwnLevel.SET_POINT:
        return [msg("the set point")]
    if comparison.own_level is OwnLevel.LIMITS:
        return [msg("the limit")]
    return list(map(quantity_words, comparison.quantities)) or ["…"]


def _negated(words: Message, *, is_negated: bool) -> Message:
    return msg("not {state}", state=words) if is_negated else words
