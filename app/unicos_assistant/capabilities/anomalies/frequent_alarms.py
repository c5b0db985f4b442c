"""Answers "which alarms come in most often?"."""

from dataclasses import replace

from unicos_assistant.capabilities.anomalies import wording
from unicos_assistant.capabilities.anomalies.history import SurveyedHistory, subject_words
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Row, Table
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed


def rank_alarms(history: SurveyedHistory) -> Answer:
    """Lists the alarms by how often they came in during the window."""
    survey, counts = history.survey, history.survey.most_frequent_alarms
    subject, when = subject_words(history.names), wording.when(history)
    if counts:
        names = listed([f"{alias} ({count:,})" for alias, count in counts.items()])
        conclusion = msg("The most frequent alarms {when}: {names}.", when=when, names=names)
    elif survey.arrivals:
        conclusion = msg("No alarm came in for {subject} {when}.", subject=subject, when=when)
    else:
        conclusion = msg(
            "There is no alarm history for {subject} {when}.", subject=subject, when=when
        )
    caveats = _limits_of_the_count(history)
    if not survey.arrivals or caveats.unjudged:
        severity = Severity.UNKNOWN
    else:
        severity = Severity.NOTICE if counts else Severity.NORMAL
    return Answer(
        conclusion=sentences(conclusion, wording.late_history(history)),
        severity=severity,
        origin=history.origin,
        could_not_look=not survey.arrivals or history.lacks_a_system,
        result=_result(history),
        blocks=(_table(history),) if counts else (),
    ).with_caveats(caveats)


def _limits_of_the_count(history: SurveyedHistory) -> Caveats:
    """Keeps what was not read or counted. What is in alarm now matters only if none came in."""
    survey = history.survey
    found = history.caveats(list(survey.unjudged) if survey.arrivals else [])
    if not survey.most_frequent_alarms:
        return found
    return replace(found, in_alarm=(), with_warning=())


def _result(history: SurveyedHistory) -> Result:
    """The count is that of the first alarm listed."""
    if not history.survey.arrivals:
        return Result()
    counts = history.survey.most_frequent_alarms
    return Result(devices=tuple(counts), count=max(counts.values(), default=0))


def _table(history: SurveyedHistory) -> Table:
    counts, devices = history.survey.most_frequent_alarms, history.snapshot.devices
    rows = tuple(
        Row((alias, devices[alias].description, f"{count:,}"), device=alias)
        for alias, count in counts.items()
    )
    came_in = sum(bool(times) for times in history.survey.arrivals.values())
    columns = (msg("Alarm"), msg("Description"), msg("Times it came in"))
    return Table(msg("The most frequent alarms"), columns, rows, omitted=came_in - len(rows))
