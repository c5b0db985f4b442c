"""Answers "has anything behaved oddly?"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from unicos_assistant.domain.anomalies import Anomalies, Finding
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import counted, duration, listed, lower_first
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.signals.survey import Survey
from unicos_assistant.services.diagnosing import Diagnoser
from unicos_assistant.services.plant_reading import MOST_DEVICES, PlantReading, unreached

USUAL_WINDOW = timedelta(hours=8)


class AnomalyFinder:
    def __init__(self, diagnoser: Diagnoser, thresholds: Thresholds) -> None:
        self._diagnoser, self._thresholds = diagnoser, thresholds

    def find(self, names: Sequence[str] = (), last: timedelta = USUAL_WINDOW) -> Anomalies:
        """Blocks. A name is a device, a unit, a subsystem or a front-end; none is the whole plant."""
        if last < timedelta(seconds=1):
            raise BadInputError("The window must be at least one second long.")
        try:
            aliases, snapshot = self._read(names, last.total_seconds())
        except CouldNotLookError as error:
            return Anomalies(
                conclusion=f"The history of {listed(names, 3) or 'the plant'} could not be read.",
                severity=Severity.UNKNOWN,
                origin=unreached(),
                advice=f"{error}.",
                could_not_look=True,
                window=Period(),
            )
        return self._judged(names, aliases, snapshot, last)

    def _read(self, names: Sequence[str], seconds: float) -> tuple[list[str], Snapshot]:
        reading = PlantReading(self._diagnoser, uses_archive=True)
        aliases, snapshot = reading.chosen(names)
        if not reading.is_whole:
            raise CouldNotLookError(f"The plant has over {MOST_DEVICES:,} devices: name some")
        unread = (each for each in snapshot.unread if each not in snapshot.sources)
        aliases = aliases or list(dict.fromkeys([*snapshot.devices, *unread]))
        baseline = max(seconds, 3600 * self._thresholds.baseline_hours)
        return aliases, reading.with_history(snapshot, aliases, seconds + baseline)

    def _judged(
        self, names: Sequence[str], aliases: list[str], snapshot: Snapshot, last: timedelta
    ) -> Anomalies:
        start = snapshot.taken_at - last
        judge = self._diagnoser.judge(snapshot)
        survey = Survey(judge.inquiry, start, self._thresholds)
        findings = survey.findings(dict.fromkeys(aliases))
        unjudged, is_by_device = survey.unjudged, len(aliases) <= len(names)
        if is_by_device:
            silent = (
                each for each in aliases if each not in survey.judged and each not in unjudged
            )
            unjudged |= dict.fromkeys(silent, "it has no analog value and is no alarm")
        is_blind = not (findings or survey.judged)
        found = _caveats(judge, names, aliases, unjudged, is_by_device=is_by_device)
        if is_blind:
            found = replace(found, unjudged=())  # The headline says so of them all.
        subjects = [each for each in aliases if is_blind or each not in unjudged]
        subject = listed(subjects if is_by_device else names, 3) or "the plant"
        if not is_by_device and not is_blind and (found.has_unread or found.unjudged):
            subject = f"what could be judged of {subject}"
        if not names:
            unjudged |= {each: snapshot.unread[each] for each in snapshot.failed_sources}
        window = duration(last.total_seconds())
        quiet = Severity.UNKNOWN if unjudged or is_blind else Severity.NORMAL
        left_out = f"; {len(unjudged):,} could not be" if unjudged else ""
        return Anomalies(
            conclusion=_conclusion(findings, subject, window, is_blind=is_blind),
            severity=Severity.WARNING if findings else quiet,
            origin=self._diagnoser.origin(snapshot),
            advice=f"{counted(len(survey.judged), 'device')} judged{left_out}.",
            could_not_look=is_blind or bool(not names and snapshot.failed_sources),
            window=Period(start, snapshot.taken_at),
            findings=tuple(findings),
            judged=len(survey.judged),
            unjudged=unjudged,
            offenders=survey.offenders,
            subjects=tuple(aliases) if is_by_device else (),
            lone_trend=survey.last_trend if len(aliases) == 1 and not findings else None,
        ).with_caveats(found)


def _caveats(
    judge: Judge,
    names: Sequence[str],
    aliases: list[str],
    unjudged: Mapping[str, str],
    *,
    is_by_device: bool,
) -> Caveats:
    """A quiet history is no all-clear for a device that is in alarm now, or was not read."""
    inquiry, snapshot = judge.inquiry, judge.inquiry.snapshot
    if is_by_device:
        healths = [judge.health(alias) for alias in aliases]
        unread = [each.alias for alias in aliases for each in judge.unread_with(alias)]
        found = caveats.with_troubled(
            caveats.of_unread(snapshot, unread, aliases),
            ((each.alias, each.gravest_trouble) for each in healths),
        )
    else:
        group = judge.group("", aliases)
        unread = [each for each in aliases if each in inquiry.unread]
        found = caveats.of_unread(snapshot, unread) if names else caveats.of_plant(inquiry)
        found = caveats.with_troubled_members(found, group)
    return replace(found, unjudged=tuple(each for each in unjudged if each not in inquiry.unread))


def _conclusion(findings: Sequence[Finding], subject: str, window: str, *, is_blind: bool) -> str:
    if is_blind:
        return f"The last {window} of {subject} cannot be judged."
    if not findings:
        return f"Nothing unusual was found in the last {window} of {subject}."
    if len(findings) == 1:
        return f"{findings[0].alias}: {lower_first(findings[0].what)}."
    named = list(dict.fromkeys(f"{each.alias} ({each.kind})" for each in findings))
    return f"{len(findings):,} findings in the last {window}: {listed(named, 4)}."
