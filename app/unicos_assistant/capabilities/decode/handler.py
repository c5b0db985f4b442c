"""Answers a question about widgets, from the capture if there is one and otherwise from the legend."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.decode.counts import count_state
from unicos_assistant.capabilities.decode.features import (
    Finding,
    in_legend,
    legend_entries,
    on_capture,
)
from unicos_assistant.capabilities.decode.query import WidgetQuestion, read_question
from unicos_assistant.capabilities.decode.states import shows
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.decoding import Decoding, Reading, Statement
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.recognition.explanation import conclude, legend

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def explain(services: "Services", query: Query) -> Answer:
    """Answers the intent `decode`. A query with no text and no subject gets its whole capture back."""
    question, entries = read_question(query, services.profile), legend(services.profile)
    capture = query.capture
    if capture and capture.readings:
        return _from_capture(question, capture, entries)
    if answer := _from_legend(question, entries):
        return answer
    if capture:
        return capture
    if len(names := question.names or query.devices()) == 1 and services.diagnoser.has_plant:
        report = services.status.of(names[0])
        lead = msg("There is no capture, so this is the plant's word.")
        return replace(report, conclusion=sentences(lead, report.conclusion))
    return remark(
        msg("Capture the widget, or paste a screenshot, and ask again."),
        Outcome.UNCLEAR,
        Severity.NOTICE,
    )


def _from_legend(
    question: WidgetQuestion, entries: Sequence[Statement], lead: str = ""
) -> Answer | None:
    findings = [in_legend(each, entries) for each in question.features]
    if not findings and question.is_about_legend:
        drawn = [
            each for each in entries if any(shows(each, state) for state, _ in question.states)
        ]
        findings = [Finding(legend_entries(drawn))] if drawn else []
    if not findings:
        return None
    conclusion = sentences(lead, *(each.text for each in findings))
    if all(each.is_known for each in findings):
        answer = remark(conclusion, Outcome.ANSWERED, Severity.NOTICE)
    else:
        answer = remark(conclusion, Outcome.UNKNOWN)
    return replace(answer, origin=replace(answer.origin, source=msg("Site profile")))


def _from_capture(
    question: WidgetQuestion, capture: Decoding, entries: Sequence[Statement]
) -> Answer:
    readings, missing = _chosen_readings(question, capture.readings)
    if not readings:
        return _from_legend(question, entries, missing) or remark(missing, Outcome.UNKNOWN)
    findings = [on_capture(each, readings, entries) for each in question.features]
    if not findings:
        findings = [count_state(each, readings, entries) for each in question.states]
    if not findings and not missing and readings == capture.readings:
        return capture
    said = [each.text for each in findings]
    if not findings or (len(readings) == 1 and not question.features):
        said.append(conclude(readings))
    result = _result(question, findings)
    if result.yes is not None:
        said.insert(0, msg("Yes.") if result.yes else msg("No."))
    answer = replace(
        _restricted(capture, readings),
        conclusion=sentences(missing, *said, _distrust(readings) if findings else ""),
        outcome=Outcome.ANSWERED if all(each.is_known for each in findings) else Outcome.UNKNOWN,
        result=result,
    )
    return answer.with_caveats(answer.caveats)


def _chosen_readings(
    question: WidgetQuestion, readings: tuple[Reading, ...]
) -> tuple[tuple[Reading, ...], str]:
    """Returns the widgets that the question is about, and a sentence on any that were not found."""
    if question.names:
        read = Names(each.widget.alias for each in readings if each.widget.alias)
        fitting = {
            name: read.fitting(name.rpartition(":")[2], from_ocr=True) for name in question.names
        }
        aliases = {alias for found in fitting.values() for alias in found}
        chosen = tuple(each for each in readings if each.widget.alias in aliases)
        if not (absent := [name for name, found in fitting.items() if not found]):
            return chosen, ""
        # A lone widget whose label could not be read may well be the one that is meant.
        if len(readings) == 1 and not read.aliases:
            chosen = readings
        return chosen, msg("No widget of the capture is labelled {names}.", names=listed(absent))
    if question.shapes and len(readings) > 1:
        chosen = tuple(
            each for each in readings if each.widget.body.shape in (*question.shapes, None)
        )
        return chosen, "" if chosen else msg("No widget of the capture has that shape.")
    return readings, ""


def _restricted(capture: Decoding, readings: tuple[Reading, ...]) -> Decoding:
    """Returns the capture with only some of its widgets, and only the caveats that concern them."""
    if readings == capture.readings:
        return capture
    names, caveats = (
        Names(each.widget.alias for each in readings if each.widget.alias),
        capture.caveats,
    )

    def kept(aliases: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in aliases if names.fitting(each.rpartition(":")[2]))

    own = replace(
        caveats,
        in_alarm=kept(caveats.in_alarm),
        with_warning=kept(caveats.with_warning),
        unread_front_ends=(),
        unread_devices=kept(caveats.unread_devices),
    )
    return replace(capture, readings=readings, severity=readings[0].severity, caveats=own)


def _result(question: WidgetQuestion, findings: Sequence[Finding]) -> Result:
    """Only a question that looks for one thing has a single count, or a single yes or no."""
    if len(findings) != 1 or (found := findings[0].readings) is None or not findings[0].is_known:
        return Result()
    return Result(
        yes=findings[0].yes if question.is_yes_or_no else None,
        count=len(found),
        devices=tuple(each.widget.alias for each in found if each.widget.alias),
    )


def _distrust(readings: Sequence[Reading]) -> str:
    """Warns that what a widget shows may be out of date, whichever of its parts was asked about."""
    names = [each.name for each in readings if each.severity is Severity.UNTRUSTED]
    return msg("The data of {names} cannot be trusted.", names=listed(names)) if names else ""
