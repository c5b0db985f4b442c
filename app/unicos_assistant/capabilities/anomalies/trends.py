"""Answers "plot it": one trend for each signal, whether or not anything in it is unusual."""

from collections import Counter
from datetime import UTC, datetime

import numpy as np

from unicos_assistant.capabilities.anomalies import wording
from unicos_assistant.capabilities.anomalies.history import SurveyedHistory, subject_words
from unicos_assistant.domain.anomalies import Finding
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Trend
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.query_wording import period_words
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.signals.survey import Signal

MAX_TRENDS = 12
_MAX_IN_CONCLUSION = 3


def describe_trends(history: SurveyedHistory) -> Answer:
    signals, left_out = history.survey.signals[:MAX_TRENDS], history.survey.signals[MAX_TRENDS:]
    counts = Counter(each.alias for each in signals)
    trends = [_trend(history, each, names_element=counts[each.alias] > 1) for each in signals]
    caveats = history.caveats(())
    severity = Severity.WARNING if history.survey.findings else Severity.NORMAL
    unlisted = ""
    if left_out:
        unlisted = msg("Left out: {names}.", names=listed([each.alias for each in left_out]))
    return Answer(
        conclusion=sentences(_lead(history, trends), _without_trend(history), unlisted),
        severity=severity if trends else Severity.UNKNOWN,
        origin=history.origin,
        could_not_look=not trends,
        result=Result(devices=tuple(counts) or None),
        blocks=tuple(trends),
    ).with_caveats(caveats)


def _lead(history: SurveyedHistory, trends: list[Trend]) -> str:
    subject, when = subject_words(history.names), wording.when(history)
    if not trends:
        return msg(
            "There is no analog history of {subject} to show {when}.", subject=subject, when=when
        )
    heading = msg_plural("The trend {when}.", "{count} trends {when}.", len(trends), when=when)
    ranges = [each.text for each in trends] if len(trends) <= _MAX_IN_CONCLUSION else []
    unusual = ""
    if findings := history.survey.findings:
        unusual = msg("Unusual: {findings}.", findings=wording.named_findings(findings))
    return sentences(heading, *ranges, unusual)


def _without_trend(history: SurveyedHistory) -> str:
    """Names the devices that were asked about and read, and have no trend while others do."""
    shown = {each.alias for each in history.survey.signals}
    unread = history.judge.inquiry.unread
    missing = [each for each in history.aliases if each not in shown and each not in unread]
    if not (history.is_by_device and shown and missing):
        return ""
    return msg("No analog history: {names}.", names=listed(missing))


def _trend(history: SurveyedHistory, signal: Signal, *, names_element: bool) -> Trend:
    name = f"{signal.alias}.{signal.element}" if names_element else signal.alias
    findings = [
        each
        for each in history.survey.findings
        if (each.alias, each.element) == (signal.alias, signal.element)
    ]
    return Trend(
        name=name,
        series=signal.series,
        window=history.period,
        now=history.period.end or history.snapshot.taken_at,
        unit=signal.unit,
        since=findings[0].since if findings else None,
        title=name,
        text=_range(name, signal, history.period),
        note=_note(findings),
    )


def _range(name: str, signal: Signal, window: Period) -> str:
    """Gives the first, last, lowest and highest values, and says if the history starts late."""
    times, values = signal.series
    start = window.start.timestamp() if window.start else times[0]
    values = values[max(int(np.searchsorted(times, start, "right")) - 1, 0) :]
    first, last, low, high = (
        f"{each:g} {signal.unit}".rstrip()
        for each in (values[0], values[-1], values.min(), values.max())
    )
    if low == high:
        text = msg("{name} stayed at {value}.", name=name, value=last)
    else:
        text = msg(
            "{name} went from {first} to {last} (lowest {low}, highest {high}).",
            name=name,
            first=first,
            last=last,
            low=low,
            high=high,
        )
    if times[0] <= start:
        return text
    begins = Period(datetime.fromtimestamp(times[0], UTC))
    return sentences(text, msg("Its history is known only {since}.", since=period_words(begins)))


def _note(findings: list[Finding]) -> str:
    return sentences(*map(wording.one_finding, findings))
