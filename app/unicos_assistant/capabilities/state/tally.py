"""Sorts the devices that a query is about into those that meet its conditions and those that do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.thresholds import comparable, compared, with_reference_read
from unicos_assistant.capabilities.state.values import family_of, is_unread
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.plant import RUNNING_FAMILIES, Family
from unicos_assistant.domain.query import (
    Comparison,
    Noun,
    OwnLevel,
    Query,
    State,
    StateTest,
)
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state_tests import (
    KINDS_OF_STATE,
    TROUBLE_STATES,
    Truth,
    every,
    passes,
    some,
)

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_FAMILIES_OF_STATE = {
    **dict.fromkeys((State.ON, State.OFF, State.OPEN, State.CLOSED), frozenset({Family.ACTUATOR})),
    **dict.fromkeys((State.ACTIVE, State.INACTIVE), frozenset({Family.ALARM})),
    **dict.fromkeys((State.AUTO, State.MANUAL, State.LOCAL), RUNNING_FAMILIES),
    **dict.fromkeys((State.HIGH, State.LOW), frozenset({Family.SENSOR})),
}
"""What "anything" means in "is anything running"."""
_STATE_OF_NOUN = {Noun.ALARM: State.ALARM, Noun.INTERLOCK: State.INTERLOCKED}


@dataclass(frozen=True)
class Tally:
    judge: Judge
    query: Query
    """With any condition that its wording implies."""
    matching: list[str]
    failing: list[str]
    unknown: list[str]
    not_reported: list[str]
    caveats: Caveats

    @property
    def total(self) -> int:
        return len(self.matching) + len(self.failing) + len(self.unknown)

    @property
    def is_complete(self) -> bool:
        return not (self.unknown or self.caveats.has_unread)


def tally(services: "Services", query: Query) -> Tally:
    """Reads the plant. Raises `UnclearQuestionError` if a quantity cannot be compared with any device."""
    query = _with_implied_state(query)
    named = query.devices() if query.subjects else query.scope and query.scope.aliases
    reference = query.comparison and query.comparison.reference
    is_about_all = named is None or any(each.is_bare_noun for each in query.subjects)
    wanted = [*(named or ()), *(reference.checked() if reference else ())]
    if query.comparison and query.comparison.own_level is OwnLevel.SET_POINT:
        readers = services.inventory.devices().readers
        wanted += [controller for each in wanted for controller in readers.get(each, ())]
    judge = services.inventory.judge(None if is_about_all else wanted)
    snapshot, excluded = judge.inquiry.snapshot, set(query.excluded)
    candidates = [each for each in _candidates(judge, query) if each not in excluded]
    comparison = query.comparison and with_reference_read(judge, query.comparison)
    if comparison:
        candidates = comparable(judge, candidates, comparison, is_named=bool(query.subjects))

    found: dict[Truth, list[str]] = defaultdict(list)
    for name in candidates:
        found[_truth(judge, name, query, comparison)].append(name)
    if not query.subjects and any(each.state is State.FAULTY for each in query.states):
        found[Truth.YES] = [
            each for each in found[Truth.YES] if not _only_members_fault(judge, each)
        ]
    unread = caveats.of_unread(snapshot, [*snapshot.failed_sources, *found[Truth.UNKNOWN]])
    if is_about_all and not query.scope and (snapshot.is_survey or snapshot.covers):
        unread = caveats.of_plant(judge.inquiry)
    return Tally(
        judge,
        query,
        found[Truth.YES],
        found[Truth.NO],
        found[Truth.UNKNOWN],
        found[Truth.NOT_REPORTED],
        unread,
    )


def _with_implied_state(query: Query) -> Query:
    """To ask for "the alarms" is to ask for the active ones."""
    is_implied = query.subjects and all(each.noun in _STATE_OF_NOUN for each in query.subjects)
    states = {each.state for each in query.states if not each.is_negated}
    if is_implied and not query.states:
        return replace(query, states=(StateTest(State.ACTIVE),))
    if is_implied and State.ACKNOWLEDGED in states and State.ACTIVE not in states:
        return replace(query, states=(StateTest(State.ACTIVE), *query.states))
    return query


def _candidates(judge: Judge, query: Query) -> list[str]:
    snapshot = judge.inquiry.snapshot
    in_scope = list(query.scope.aliases if query.scope else snapshot.devices)
    if query.subjects:
        nouns = [each.noun for each in query.subjects if each.is_bare_noun]
        extras = [
            alias for noun in nouns for alias in _without_alarm_object(judge, in_scope, noun, query)
        ]
        return list(dict.fromkeys([*query.devices(), *extras]))
    families = [_FAMILIES_OF_STATE.get(each.state) for each in query.states]
    if families and all(families) if query.any_state else any(families):
        allowed = frozenset().union(*filter(None, families))
        return [alias for alias in in_scope if family_of(judge, alias) in allowed]
    if not query.scope and any(each.state is State.FAULTY for each in query.states):
        return [*snapshot.front_ends, *in_scope]
    return in_scope


def _without_alarm_object(
    judge: Judge, aliases: Sequence[str], noun: Noun, query: Query
) -> list[str]:
    """Finds the devices whose own bits show an alarm that no alarm object stands for.

    Leaving these out would answer "no alarms" in a plant that has some.
    """
    if any(each.state is State.UNACKNOWLEDGED and not each.is_negated for each in query.states):
        test = StateTest(State.UNACKNOWLEDGED)
        showing = [each for each in aliases if passes(judge, each, test) is Truth.YES]
    else:
        test, kinds = StateTest(State.ACTIVE), KINDS_OF_STATE[_STATE_OF_NOUN[noun]]
        showing = [
            each for each in aliases if any(one.kind in kinds for one in judge.conditions(each))
        ]

    def has_alarm_object(alias: str) -> bool:
        related = [*judge.alarms_of(alias), *judge.beneath(alias)]
        related += (
            each for held in judge.health(alias).holds_above for each in judge.alarms_of(held.alias)
        )
        return any(
            family_of(judge, each) is Family.ALARM and passes(judge, each, test) is Truth.YES
            for each in related
        )

    others = [each for each in showing if family_of(judge, each) is not Family.ALARM]
    return [each for each in others if not has_alarm_object(each)]


def _truth(judge: Judge, name: str, query: Query, comparison: Comparison | None) -> Truth:
    snapshot = judge.inquiry.snapshot
    tests = query.states
    if snapshot.is_survey and name not in snapshot.devices and name not in snapshot.front_ends:
        # A survey leaves out the quiet devices, of which nothing else is then known.
        is_quiet = not comparison and not any(each.status for each in snapshot.front_ends.values())
        is_trouble = all(each.state in TROUBLE_STATES and not each.is_negated for each in tests)
        return Truth.NO if is_quiet and is_trouble and tests else Truth.UNKNOWN
    noun = next((each.noun for each in query.subjects if each.noun in _STATE_OF_NOUN), None)
    if noun and family_of(judge, name) is not Family.ALARM:
        # A device that stands for its own alarm bit is "active" when that bit is set.
        tests = tuple(
            each._replace(state=_STATE_OF_NOUN[noun]) if each.state is State.ACTIVE else each
            for each in tests
        )
    elif query.subjects and family_of(judge, name) not in (None, *RUNNING_FAMILIES):
        # A sensor or an alarm has "tripped" when it is in alarm.
        tests = tuple(
            each._replace(state=State.ALARM) if each.state is State.TRIPPED else each
            for each in tests
        )
    truths = [passes(judge, name, each) for each in tests]
    if comparison:
        truths.append(compared(judge, name, comparison))
    if not truths and any(each.noun is Noun.MEASUREMENT for each in query.subjects):
        return Truth.UNKNOWN if is_unread(judge, name) else Truth.YES
    return some(truths) if query.any_state else every(truths)


def _only_members_fault(judge: Judge, name: str) -> bool:
    """A list of what is in trouble names the devices themselves, and not every unit above them."""
    if name not in judge.inquiry.snapshot.devices:
        return False
    health = judge.health(name)
    return not (health.alarms or health.holds or health.warnings)
