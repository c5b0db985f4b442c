"""Answers "has anything behaved oddly?", and "is it drifting?" for each kind of behaviour."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from unicos_assistant.capabilities.anomalies import wording
from unicos_assistant.capabilities.anomalies.history import (
    DEFAULT_WINDOW,
    HistoryReader,
    SurveyedHistory,
    subject_words,
)
from unicos_assistant.domain.anomalies import Anomalies, Anomaly, Finding
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Behaviour
from unicos_assistant.domain.query_wording import BEHAVIOURS
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, msg_plural, sentences
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import duration
from unicos_assistant.engines.signals.survey import Window, by_group
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plant_reading import unreadable_origin

_KINDS = {
    Behaviour.DRIFT: Anomaly.DRIFT,
    Behaviour.FROZEN: Anomaly.FROZEN,
    Behaviour.NOISE: Anomaly.NOISE,
    Behaviour.OSCILLATION: Anomaly.OSCILLATION,
    Behaviour.SPIKE: Anomaly.OUTLIER,
    Behaviour.STEP: Anomaly.STEP,
    Behaviour.CHATTER: Anomaly.CHATTERING,
    Behaviour.FLOOD: Anomaly.FLOOD,
}
_OF_ALARMS = frozenset({Behaviour.CHATTER, Behaviour.FLOOD})


class AnomalyFinder:
    """Finds what was unusual in the history of one plant."""

    def __init__(self, diagnoser: Diagnoser, thresholds: Thresholds) -> None:
        self._reader = HistoryReader(diagnoser, thresholds)

    def find(
        self,
        names: Sequence[str] = (),
        window: Window = DEFAULT_WINDOW,
        behaviours: Sequence[Behaviour] = (),
    ) -> Anomalies:
        """Blocks. With `behaviours`, it says yes or no to those first."""
        try:
            history = self._reader.survey(
                names, window, with_own_alarms=not _OF_ALARMS.isdisjoint(behaviours)
            )
        except CouldNotLookError as error:
            return Anomalies(
                conclusion=wording.unreadable(names),
                severity=Severity.UNKNOWN,
                origin=unreadable_origin(),
                advice=msg("{error}.", error=error),
                could_not_look=True,
                window=Period(),
            )
        return _Report(history, behaviours).answer()


class _Report:
    """Words a survey, as far as it bears on the behaviours that were asked about."""

    def __init__(self, history: SurveyedHistory, behaviours: Sequence[Behaviour]) -> None:
        self._history, self._behaviours, survey = history, behaviours, history.survey
        kinds = {_KINDS[each] for each in behaviours}
        self._asked = [
            each
            for each in survey.findings
            if not behaviours or (each.kind in kinds and each not in survey.quieter)
        ]
        self._others = [each for each in survey.findings if each not in self._asked]
        self._asks_of_alarms = not behaviours or not _OF_ALARMS.isdisjoint(behaviours)
        self._asks_of_signals = not behaviours or not _OF_ALARMS.issuperset(behaviours)
        self._judged: set[str] = set()
        if self._asks_of_alarms:
            self._judged.update(survey.arrivals)
        if self._asks_of_signals:
            self._judged.update(survey.judged_signals)
        self._unjudged = self._find_unjudged()
        self._is_blind = not (self._asked or self._judged)

    def answer(self) -> Anomalies:
        history, survey = self._history, self._history.survey
        # If nothing was judged, the headline says so of them all.
        caveats = history.caveats(() if self._is_blind else list(self._unjudged))
        unjudged = dict(self._unjudged)
        if not history.names:
            snapshot = history.snapshot
            unjudged |= {each: snapshot.unread[each] for each in snapshot.failed_sources}
        is_partial = caveats.has_unread or bool(caveats.unjudged)
        quiet = Severity.UNKNOWN if unjudged or self._is_blind else Severity.NORMAL
        is_lone = len(history.aliases) == 1 and survey.signals and not survey.findings
        return Anomalies(
            conclusion=self._conclusion(self._subject(is_partial=is_partial)),
            severity=Severity.WARNING if survey.findings else quiet,
            origin=history.origin,
            advice=_tally(self._judged, unjudged),
            could_not_look=self._is_blind or history.lacks_a_system,
            outcome=Outcome.UNKNOWN if self._is_undecided() else Outcome.ANSWERED,
            result=self._result(),
            window=history.period,
            findings=tuple(by_group([*self._asked, *self._others])),
            judged=len(self._judged),
            unjudged=unjudged,
            offenders=survey.most_frequent_alarms,
            subjects=tuple(history.aliases) if history.is_by_device else (),
            lone_trend=survey.signals[-1].series if is_lone else None,
        ).with_caveats(caveats)

    def _find_unjudged(self) -> dict[str, str]:
        """Returns the survey's reasons, and one for each named device that has nothing to judge."""
        history, survey = self._history, self._history.survey
        unjudged = dict(survey.unjudged)
        if not self._asks_of_signals:
            # How long a signal's baseline is has no bearing on its alarms.
            for signal in survey.signals:
                unjudged.pop(signal.alias, None)
        if not history.is_by_device:
            return unjudged
        if not self._asks_of_alarms:
            reason = msg("it has no analog value")
        elif not self._asks_of_signals:
            reason = msg("it has no alarm")
        else:
            reason = msg("it has no analog value and is no alarm")
        for alias in history.aliases:
            if alias not in unjudged and self._judged.isdisjoint(self._with_own_alarms(alias)):
                unjudged[alias] = reason
        return unjudged

    def _with_own_alarms(self, alias: str) -> list[str]:
        if self._behaviours and self._asks_of_alarms:
            return [alias, *self._history.judge.alarms_of(alias)]
        return [alias]

    def _is_undecided(self) -> bool:
        """Whether nothing was found, and a device that was named or a whole system was not judged."""
        history = self._history
        lacks_named = history.is_by_device and not self._unjudged.keys().isdisjoint(history.aliases)
        return not self._asked and (self._is_blind or lacks_named or history.lacks_a_system)

    def _result(self) -> Result:
        if self._is_undecided():
            return Result()
        devices = tuple(dict.fromkeys(each.alias for each in self._asked))
        result = Result(yes=bool(devices), devices=devices, count=len(self._asked))
        return replace(result, time=self._asked[0].since) if len(self._asked) == 1 else result

    def _subject(self, *, is_partial: bool) -> str:
        history = self._history
        if history.is_by_device:
            judged = [each for each in history.aliases if each not in self._unjudged]
            return subject_words(judged or history.aliases)
        subject = subject_words(history.names)
        if is_partial and not self._is_blind:
            return msg("what could be judged of {subject}", subject=subject)
        return subject

    def _conclusion(self, subject: str) -> str:
        history = self._history
        if self._behaviours:
            lead = self._yes_or_no(subject)
        elif self._asked:
            lead = self._summary(self._asked)
        else:
            lead = self._nothing_found(subject)
        others = ""
        if self._others:
            others = msg("Also found: {findings}.", findings=wording.named_findings(self._others))
        is_narrowed = bool(history.window.end or self._behaviours)
        late = wording.late_history(history) if is_narrowed and self._asks_of_alarms else ""
        return sentences(lead, others, late)

    def _yes_or_no(self, subject: str) -> str:
        if self._asked:
            return sentences(msg("Yes."), self._summary(self._asked))
        values = {
            "behaviour": joined(", ", (BEHAVIOURS[each] for each in self._behaviours)),
            "subject": subject,
            "when": wording.when(self._history),
        }
        if self._is_blind:
            return msg(
                "I cannot tell: {subject} cannot be judged for {behaviour} {when}.", **values
            )
        none = msg("Nothing of this kind ({behaviour}) was found for {subject} {when}.", **values)
        lead = msg("I can tell only in part.") if self._is_undecided() else msg("No.")
        return sentences(lead, none)

    def _summary(self, findings: Sequence[Finding]) -> str:
        if len(findings) == 1:
            return wording.one_finding(findings[0])
        return msg(
            "{count:,} findings {when}: {findings}.",
            count=len(findings),
            when=wording.when(self._history),
            findings=wording.named_findings(findings),
        )

    def _nothing_found(self, subject: str) -> str:
        window = self._history.window
        if window.end:
            when = wording.when(self._history)
            if self._is_blind:
                return msg(
                    "The history of {subject} cannot be judged {when}.", subject=subject, when=when
                )
            return msg(
                "Nothing unusual was found for {subject} {when}.", subject=subject, when=when
            )
        length = duration(window.length.total_seconds())
        if self._is_blind:
            return msg(
                "The last {length} of {subject} cannot be judged.", length=length, subject=subject
            )
        return msg(
            "Nothing unusual was found in the last {length} of {subject}.",
            length=length,
            subject=subject,
        )


def _tally(judged: Collection[str], unjudged: Collection[str]) -> str:
    if not unjudged:
        return msg_plural("{count:,} device judged.", "{count:,} devices judged.", len(judged))
    return msg_plural(
        "{count:,} device judged; {unjudged:,} could not be.",
        "{count:,} devices judged; {unjudged:,} could not be.",
        len(judged),
        unjudged=len(unjudged),
    )
