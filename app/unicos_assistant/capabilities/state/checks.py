"""Answers yes-or-no questions about a device, about every device of a group, and about a part of
the plant.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.lists import list_devices
from unicos_assistant.capabilities.state.readings import device_report
from unicos_assistant.capabilities.state.tables import (
    MAX_NAMES,
    device_table,
    states_in_words,
    table_answer,
    with_other_trouble,
)
from unicos_assistant.capabilities.state.tally import Tally, tally
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Noun, Query, State, StateTest
from unicos_assistant.domain.query_wording import condition_words
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis.state_tests import KINDS_OF_STATE

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_SPELT_OUT = 3
_HEALTH = (State.OK, State.FAULTY)


def check(services: "Services", query: Query) -> Answer:
    is_about_alarms = any(each.is_bare_noun for each in query.subjects)
    if is_about_alarms and not query.states:
        return list_devices(services, replace(query, intent="any"))
    if not (query.states or query.comparison):
        raise UnclearQuestionError(msg("I do not see which state you are asking about."))
    query = _with_groups(query)
    if (
        not query.subjects
        and all(each.state in _HEALTH for each in query.states)
        and not query.comparison
    ):
        return _check_health(services, query)
    # A part of the plant "is in alarm" if anything in it is, but "is in auto" only if everything is.
    is_trouble = all(each.state in KINDS_OF_STATE and not each.is_negated for each in query.states)
    if not query.subjects and is_trouble and not query.comparison:
        return list_devices(services, replace(query, intent="any"))
    found = tally(services, query)
    asked = [*found.matching, *found.failing, *found.unknown, *found.not_reported]
    if len(asked) == 1 and query.subjects and not (query.comparison and query.comparison.reference):
        return _check_one(services, found, asked[0])
    return _check_all(services, found, asked)


def _with_groups(query: Query) -> Query:
    """Makes a subsystem the scope. "Is the pressure ok" is about every pressure that fits."""
    if len(query.subjects) == 1 and query.subjects[0].is_area:
        return replace(query, subjects=(), scope=query.subjects[0])
    if query.states == (StateTest(State.OK),):
        subjects = (
            replace(each, is_group=True)
            if each.noun in (Noun.MEASUREMENT, Noun.THING) and each.is_in_one_area
            else each
            for each in query.subjects
        )
        return replace(query, subjects=tuple(subjects))
    return query


def _check_health(services: "Services", query: Query) -> Answer:
    """Answers "is everything ok" and "is something wrong" from the list of what is in trouble."""
    troubled = list_devices(
        services, replace(query, intent="list", states=(StateTest(State.FAULTY),))
    )
    if troubled.result.yes is None:
        conclusion = troubled.conclusion
        if troubled.outcome is Outcome.ANSWERED:
            conclusion = sentences(msg("That is not known."), conclusion)
        return replace(
            troubled,
            conclusion=conclusion,
            outcome=Outcome.UNKNOWN,
            result=Result(),
            could_not_look=True,
        )
    test = query.states[0]
    asks_if_ok = (test.state is State.OK) != test.is_negated
    is_yes = troubled.result.yes != asks_if_ok
    conclusion = troubled.conclusion
    if not troubled.result.yes:  # An override is no fault, but must not hide behind an all-clear.
        overridden = list_devices(
            services, replace(query, intent="list", states=(StateTest(State.OVERRIDDEN),))
        )
        if names := overridden.result.devices:
            lead = msg("Overridden: {names}.", names=listed(names, MAX_NAMES))
            conclusion = sentences(conclusion, lead)
    return replace(
        troubled,
        conclusion=sentences(_verdict(is_yes), conclusion),
        result=Result(yes=is_yes, devices=troubled.result.devices),
    )


def _check_one(services: "Services", found: Tally, name: str) -> Answer:
    report = device_report(services, found.judge, name)
    if found.matching or found.failing:
        is_yes = bool(found.matching)
        return replace(
            report,
            conclusion=sentences(_verdict(is_yes), report.conclusion),
            outcome=Outcome.ANSWERED,
            could_not_look=False,
            result=replace(report.result, yes=is_yes),
        )
    lead = msg("That is not known.")
    if found.not_reported:
        lead = msg("That is not known: {names} gives no signal that would tell.", names=name)
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        outcome=Outcome.UNKNOWN,
        result=Result(),
    )


def _check_all(services: "Services", found: Tally, asked: list[str]) -> Answer:
    judge, query = found.judge, found.query
    reference = query.comparison and query.comparison.reference
    shown = [
        *found.failing,
        *found.unknown,
        *found.matching,
        *(reference.aliases if reference else ()),
    ]
    tables = [device_table(judge, msg("Devices"), shown)]
    details = states_in_words(judge, shown) if 0 < len(shown) <= _MAX_SPELT_OUT else ""
    if not found.failing and not (found.matching and found.is_complete):
        conclusion = sentences(msg("That is not known."), details)
        if not found.total:
            conclusion = msg(
                "That is not known: {names} gives no signal that would tell.", names=listed(asked)
            )
        return table_answer(services, judge, conclusion, tables, None, found.caveats)
    if found.failing and not details:
        details = msg(
            "{count:,} of {total:,} are {condition}. The others: {names}.",
            count=len(found.matching),
            total=found.total,
            condition=condition_words(query),
            names=listed(found.failing, MAX_NAMES),
        )
    elif not details:
        details = msg(
            "All {total:,} are {condition}.", total=found.total, condition=condition_words(query)
        )
    caveats = found.caveats
    if not found.failing and len(shown) > _MAX_SPELT_OUT:
        caveats = with_other_trouble(caveats, judge, found.matching)
    conclusion = sentences(_verdict(not found.failing), details)
    return table_answer(services, judge, conclusion, tables, Result(yes=not found.failing), caveats)


def _verdict(is_yes: bool) -> str:
    return msg("Yes.") if is_yes else msg("No.")
