"""Puts readings side by side, and finds the highest, the lowest, the oldest and the newest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.readings import from_set_point, present_state
from unicos_assistant.capabilities.state.tables import (
    MAX_NAMES,
    device_table,
    states_in_words,
    table_answer,
)
from unicos_assistant.capabilities.state.tally import Tally, tally
from unicos_assistant.capabilities.state.values import is_unread, reading_of
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import (
    Comparison,
    Noun,
    Operator,
    OwnLevel,
    Quantity,
    Query,
    Rank,
    State,
)
from unicos_assistant.domain.query_wording import RANKS, quantity_words
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.units import converted
from unicos_assistant.domain.wording import clock_time, listed, upper_first
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state_tests import KINDS_OF_STATE

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def compare(services: "Services", query: Query) -> Answer:
    """Gives the difference of two readings. Anything else is shown side by side."""
    comparison = query.comparison
    if comparison and comparison.own_level is OwnLevel.SET_POINT:
        return from_set_point(services, query)
    if comparison:  # "How much higher is A than B" names B as the other side of a comparison.
        if not comparison.reference:
            raise UnclearQuestionError(
                msg("I can give the difference between two devices, not from a number.")
            )
        query = replace(query, subjects=(*query.subjects, comparison.reference), comparison=None)
    if query.rank:
        return extreme(services, query)
    if len(query.subjects) == 1 and len(query.subjects[0].aliases) == 2:
        query = replace(query, subjects=(replace(query.subjects[0], is_group=True),))
    names = query.devices()
    if len(names) < 2:
        raise UnclearQuestionError(msg("Name two devices to compare."))
    judge = services.inventory.judge(names)
    snapshot = judge.inquiry.snapshot
    if len(names) > 2 or not all(each in snapshot.devices for each in names):
        return present_state(services, query)
    tables, states = [device_table(judge, msg("Devices"), names)], states_in_words(judge, names)
    if unread := [each for each in names if is_unread(judge, each)]:
        conclusion = sentences(msg("The difference is not known."), states)
        return table_answer(
            services, judge, conclusion, tables, None, caveats.of_unread(snapshot, unread, names)
        )
    if not all(reading_of(judge, each) for each in names):
        return present_state(services, query)
    lead, result = _difference(judge, names, comparison)
    return table_answer(services, judge, sentences(lead, states), tables, result)


def _difference(
    judge: Judge, names: Sequence[str], comparison: Comparison | None
) -> tuple[str, Result]:
    """Says how far two readings are apart, and whether the comparison that was asked holds."""
    values, unit = _in_one_unit(judge, names)
    higher, lower = sorted(names, key=values.__getitem__, reverse=True)
    difference = Quantity(float(f"{values[higher] - values[lower]:.6g}"), unit)
    lead = msg("They read the same.")
    if difference.value:
        lead = msg(
            "{higher} is {difference} above {lower}.",
            higher=higher,
            difference=quantity_words(difference),
            lower=lower,
        )
    yes = None
    if comparison and comparison.operator in (Operator.ABOVE, Operator.BELOW):
        first = higher if comparison.operator is Operator.ABOVE else lower
        yes = (bool(difference.value) and names[0] == first) != comparison.is_negated
    return lead, Result(yes=yes, value=difference.value, unit=unit or None, devices=(higher,))


def extreme(services: "Services", query: Query) -> Answer:
    if query.rank is None:
        raise UnclearQuestionError(msg("I do not see whether you want the highest or the lowest."))
    is_by_time = query.rank in (Rank.OLDEST, Rank.NEWEST)
    if not (query.subjects or (is_by_time and query.states)):
        raise UnclearQuestionError(
            msg("Say which kind of device is meant, such as temperatures or alarms.")
        )
    is_about_trouble = any(
        each.state in KINDS_OF_STATE and not each.is_negated for each in query.states
    ) or any(each.noun in (Noun.ALARM, Noun.INTERLOCK) for each in query.subjects)
    if is_by_time and not is_about_trouble:  # Only the start of a trouble is known here.
        return remark(msg("I cannot tell how long something has lasted."), Outcome.UNSUPPORTED)
    found = tally(services, query)
    return (
        _by_time(services, found, query.rank)
        if is_by_time
        else _by_value(services, found, query.rank)
    )


def _by_value(services: "Services", found: Tally, rank: Rank) -> Answer:
    judge = found.judge
    unread = [*found.unknown, *(each for each in found.matching if is_unread(judge, each))]
    readable = [each for each in found.matching if reading_of(judge, each)]
    left_out = caveats.of_unread(
        judge.inquiry.snapshot, [*judge.inquiry.snapshot.failed_sources, *unread]
    )
    is_named = all(
        not each.is_group or (each.noun is Noun.DEVICE and len(each.aliases) <= 2)
        for each in found.query.subjects
    )
    if not readable or (unread and is_named):
        conclusion = msg("That is not known.")
        if not unread:
            conclusion = msg(
                "That is not known: {names} gives no signal that would tell.",
                names=listed(found.matching),
            )
        return table_answer(
            services,
            judge,
            conclusion,
            [device_table(judge, msg("Not known"), unread)],
            None,
            left_out,
        )
    values, _ = _in_one_unit(judge, readable)
    ranked = sorted(readable, key=values.__getitem__, reverse=rank is Rank.HIGHEST)
    best = [each for each in ranked if values[each] == values[ranked[0]]]
    reading = reading_of(judge, ranked[0]) or Quantity(values[ranked[0]])
    conclusion = msg(
        "{rank} of {total:,}: {states}",
        rank=upper_first(RANKS[rank]),
        total=len(ranked),
        states=states_in_words(judge, best[:MAX_NAMES]),
    )
    # The lowest "pressure" may be a filter's pressure drop, which only its description shows.
    if len(best) == 1 and (description := judge.inquiry.snapshot.devices[best[0]].description):
        conclusion = sentences(
            conclusion, msg("{name} is “{description}”.", name=best[0], description=description)
        )
    result = Result(value=reading.value, unit=reading.unit or None, devices=tuple(best))
    tables = [
        device_table(judge, msg("In order"), ranked),
        device_table(judge, msg("Not known"), unread),
    ]
    return table_answer(services, judge, conclusion, tables, result, left_out)


def _by_time(services: "Services", found: Tally, rank: Rank) -> Answer:
    """Orders the matching devices by when their trouble began."""
    judge = found.judge
    kinds = frozenset().union(*(KINDS_OF_STATE.get(each.state, ()) for each in found.query.states))
    kinds = (
        kinds
        or KINDS_OF_STATE[State.ALARM]
        | KINDS_OF_STATE[State.INTERLOCKED]
        | KINDS_OF_STATE[State.WARNING]
    )
    starts = {
        alias: min(times)
        for alias in found.matching
        if (
            times := [
                each.since for each in judge.conditions(alias) if each.since and each.kind in kinds
            ]
        )
    }
    if not starts:
        is_none = not found.matching and found.is_complete
        conclusion = msg("There is none.") if is_none else msg("That is not known.")
        return table_answer(
            services, judge, conclusion, [], Result(devices=()) if is_none else None, found.caveats
        )
    ranked = sorted(starts, key=starts.__getitem__, reverse=rank is Rank.NEWEST)
    conclusion = msg(
        "{rank} of {total:,}, since {time}: {states}",
        rank=upper_first(RANKS[rank]),
        total=len(ranked),
        time=clock_time(starts[ranked[0]], judge.inquiry.snapshot.taken_at),
        states=states_in_words(judge, ranked[:1]),
    )
    result = Result(devices=(ranked[0],), time=starts[ranked[0]])
    return table_answer(
        services,
        judge,
        conclusion,
        [device_table(judge, msg("In order"), ranked)],
        result,
        found.caveats,
    )


def _in_one_unit(judge: Judge, names: Sequence[str]) -> tuple[dict[str, float], str]:
    """Converts readings to the unit of the first. Raises `UnclearQuestionError` if one cannot be."""
    readings = {name: reading for name in names if (reading := reading_of(judge, name))}
    unit, values = readings[names[0]].unit, {}
    for name, reading in readings.items():
        value = converted(*reading, unit) if bool(reading.unit) == bool(unit) else None
        if value is None:
            raise UnclearQuestionError(
                msg(
                    "{one} is in {unit} and {other} in {other_unit}, so they cannot be compared.",
                    one=names[0],
                    unit=unit or msg("no unit"),
                    other=name,
                    other_unit=reading.unit or msg("no unit"),
                )
            )
        values[name] = value
    return values, unit
