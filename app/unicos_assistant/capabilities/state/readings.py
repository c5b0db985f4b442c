"""Answers "what does it show now?": the state, value, mode, set point and limits of devices."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.lists import list_devices
from unicos_assistant.capabilities.state.references import limits_of, set_point_of, usual_range
from unicos_assistant.capabilities.state.tables import (
    MAX_NAMES,
    device_table,
    states_in_words,
    table_answer,
)
from unicos_assistant.capabilities.state.values import family_of, is_unread, reading_of
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import BulletList
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import Quantity, Query, State, StateTest
from unicos_assistant.domain.query_wording import quantity_words
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.wording import duration, lower_first
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state_tests import Truth, passes

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def present_state(services: "Services", query: Query) -> Answer:
    """Answers the intents `status`, `value` and `mode`, which differ only in what must be known."""
    area = (
        query.scope
        if not query.subjects
        else next((each for each in query.subjects if each.is_area), None)
    )
    if not query.subjects and not area:
        return services.status.overview()
    if area and len(query.subjects) <= 1:
        return services.status.of_area(
            services.inventory.judge(area.aliases), area.words, area.aliases
        )
    names = [each for each in query.devices() if each not in query.excluded]
    if len(names) > MAX_NAMES or not names or any(each.is_bare_noun for each in query.subjects):
        return list_devices(services, query)
    if query.has_typed_names and len(names) == 1:
        return _with_value(services.status.of_system(names[0]))
    judge = services.inventory.judge(names)
    if len(names) > 1:
        return _several(services, judge, names)
    report = device_report(services, judge, names[0])
    if (
        query.intent == "value"
        and names[0] in judge.inquiry.snapshot.devices
        and is_unread(judge, names[0])
    ):
        return replace(report, outcome=Outcome.UNKNOWN)
    if query.intent == "value" and report.result.value is None and not report.could_not_look:
        return _not_given(report, msg("{name} gives no reading.", name=names[0]))
    if (
        query.intent == "mode"
        and passes(judge, names[0], StateTest(State.AUTO)) is Truth.NOT_REPORTED
    ):
        return _not_given(report, msg("{name} does not report a mode.", name=names[0]))
    return report


def overrides(services: "Services", _query: Query) -> Answer:
    return services.status.overrides()


def device_report(services: "Services", judge: Judge, name: str) -> Answer:
    """Gives a device's state, with what is known to compare its value with."""
    report = _with_value(services.status.of_judged(judge, name))
    if report.value is None:
        return report
    references = tuple(_references(judge, name))
    return replace(
        report,
        blocks=(BulletList(msg("For comparison"), references),) if references else (),
    )


def set_point(services: "Services", query: Query) -> Answer:
    (name,) = query.devices()
    judge = services.inventory.judge([name, *services.inventory.devices().readers.get(name, ())])
    report = device_report(services, judge, name)
    if report.could_not_look:
        return report
    if not (found := set_point_of(judge, name)):
        return _not_given(report, msg("The plant's data gives no set point for {name}.", name=name))
    owner, quantity = found
    lead = msg("The set point of {name} is {value}.", name=owner, value=quantity_words(quantity))
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        result=Result(value=quantity.value, unit=quantity.unit or None),
    )


def from_set_point(services: "Services", query: Query) -> Answer:
    """Says how far a controller's or a sensor's reading is from its set point."""
    if len(names := query.devices()) != 1:
        raise UnclearQuestionError(msg("Say which device you mean."))
    report = set_point(services, query)
    if report.result.value is None:
        return report
    judge = services.inventory.judge(names)
    reading, unit = reading_of(judge, names[0]), report.result.unit or ""
    is_regulated = family_of(judge, names[0]) is not Family.ACTUATOR
    if not (reading and is_regulated and reading.unit in ("", unit)):
        return _not_given(report, msg("The difference is not known."))
    error = float(f"{reading.value - report.result.value:.6g}")
    values = {"name": names[0], "difference": quantity_words(Quantity(abs(error), unit))}
    lead = msg("{name} is {difference} above its set point.", **values)
    if error < 0:
        lead = msg("{name} is {difference} below its set point.", **values)
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        result=Result(value=abs(error), unit=unit or None),
    )


def limits(services: "Services", query: Query) -> Answer:
    (name,) = query.devices()
    judge = services.inventory.judge([name])
    report = device_report(services, judge, name)
    found = limits_of(judge, name)
    if not found and family_of(judge, name) is Family.PROGRAM and report.result.value is not None:
        return report  # A parameter that is a threshold holds it as its value.
    if not found:
        return _not_given(report, msg("The plant's data gives no limits for {name}.", name=name))
    words = joined(", ", (lower_first(each.words) for each in found))
    lead = msg("The limits of {name}: {limits}.", name=name, limits=words)
    result = (
        Result(value=found[0].value, unit=found[0].unit or None) if len(found) == 1 else Result()
    )
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        outcome=Outcome.ANSWERED,
        could_not_look=False,
        result=result,
    )


def _with_value(report: Report) -> Report:
    if report.value is None:
        return report
    return replace(report, result=Result(value=report.value, unit=report.unit or None))


def _several(services: "Services", judge: Judge, names: list[str]) -> Answer:
    snapshot = judge.inquiry.snapshot
    is_fresh = StateTest(State.FRESH)
    unread = [
        each
        for each in names
        if each not in snapshot.front_ends and passes(judge, each, is_fresh) is not Truth.YES
    ]
    read = tuple(each for each in names if each not in unread)
    return table_answer(
        services,
        judge,
        states_in_words(judge, names),
        [device_table(judge, msg("Devices"), names)],
        Result(devices=read) if read else None,
        caveats.of_unread(snapshot, unread, names),
    )


def _not_given(report: Answer, lead: str) -> Answer:
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        severity=worst([report.severity, Severity.NOTICE]),
        outcome=Outcome.UNKNOWN,
        result=Result(),
    )


def _references(judge: Judge, name: str) -> Iterator[str]:
    yield from (each.words for each in limits_of(judge, name))
    if found := set_point_of(judge, name):
        yield msg("Set point {value}, of {name}", value=quantity_words(found[1]), name=found[0])
    if usual := usual_range(judge, name):
        yield msg(
            "Usually between {low:.4g} and {high:.4g} {unit}, over the last {length}",
            low=usual.low,
            high=usual.high,
            unit=usual.unit,
            length=duration(usual.seconds),
        )
