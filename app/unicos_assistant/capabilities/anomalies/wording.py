"""The phrases that the answers about anomalies, trends and frequent alarms share."""

from collections.abc import Sequence

from unicos_assistant.capabilities.anomalies.history import SurveyedHistory, subject_words
from unicos_assistant.domain.anomalies import Finding
from unicos_assistant.domain.query_wording import period_words
from unicos_assistant.domain.text import Message, msg
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import duration, listed, lower_first


def when(history: SurveyedHistory) -> Message:
    """Words the window as "in the last 8 hours" or as "from … until …"."""
    if history.window.end:
        return period_words(history.period)
    return msg("in the last {length}", length=duration(history.window.length.total_seconds()))


def one_finding(finding: Finding) -> Message:
    return msg("{alias}: {what}.", alias=finding.alias, what=lower_first(finding.what))


def named_findings(findings: Sequence[Finding]) -> Message:
    """Lists the first few devices, each with the kind of its finding."""
    names = (msg("{alias} ({kind})", alias=each.alias, kind=each.kind.label) for each in findings)
    return listed(list(dict.fromkeys(names)), 4)


def late_history(history: SurveyedHistory) -> str:
    """Says so if the alarms' history covers only the end of the window."""
    begins, start = history.survey.alarms_begin, history.period.start
    if not (begins and start) or begins <= start:
        return ""
    return msg("The alarm history is known only {since}.", since=period_words(Period(begins)))


def unreadable(names: Sequence[str]) -> Message:
    return msg("The history of {subject} could not be read.", subject=subject_words(names))
