"""What the next shift needs to know."""

from collections.abc import Callable
from datetime import datetime, time, timedelta

from unicos_assistant.domain.reports import Line, Part, Report
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.times import Period, shift_at
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import HOLDS, Judge
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.engines.diagnosis.trips import trip_lines
from unicos_assistant.services.diagnosing import Diagnoser
from unicos_assistant.services.plant_reading import PlantReading, is_unanswerable
from unicos_assistant.services.shift.logbook import Written, written
from unicos_assistant.services.shift.status import (
    may_be_held_lines,
    or_blind,
    override_lines,
    unread_part,
)

__all__ = ["handover", "written"]

_GRACE = timedelta(hours=1)
"""A handover that is asked for just after the change is about the shift that has ended."""
_ONLY_TROUBLED = "The plant is large, so trips that have cleared are not counted."


def handover(
    diagnoser: Diagnoser,
    shifts: tuple[time, ...],
    entries: Callable[[Period], Written],
    last: timedelta | None = None,
) -> Report:
    """Blocks."""
    return or_blind(lambda: _handover(diagnoser, shifts, entries, last))


def _handover(
    diagnoser: Diagnoser,
    shifts: tuple[time, ...],
    entries: Callable[[Period], Written],
    last: timedelta | None,
) -> Report:
    reading = PlantReading(diagnoser, uses_archive=True)
    snapshot = reading.everything()
    now = snapshot.taken_at
    period = Period(start := now - last if last else _shift_start(now, shifts), None)
    seconds = (now - start + _GRACE).total_seconds()
    snapshot = reading.with_history(snapshot, snapshot.devices, seconds)
    judge = diagnoser.judge(snapshot)
    inquiry, plant, logbook = judge.inquiry, judge.plant(), entries(period)
    trips, overrides = trip_lines(inquiry, period), override_lines(judge)
    held, alarms, warnings = _standing(judge)
    links = [line for line in status.front_end_lines(inquiry) if line.severity.needs_attention]
    no_entries = "None." if logbook.has_logbook else "No calls. No logbook is indexed."
    parts = (
        Part("Front-ends in trouble", tuple(links)),
        Part("Trips, by their cause", tuple(trips), "None seen."),
        Part("Still held or interlocked", tuple(held)),
        Part("Alarms still standing", tuple(alarms), "None seen."),
        Part("Warnings", tuple(warnings)),
        Part("Overrides left in place", tuple(overrides), "None seen."),
        Part("Logbook entries and calls", logbook.lines, no_entries),
        unread_part(judge),
    )
    counts = [
        counted(len(trips), "cause of trips", "causes of trips"),
        counted(len(alarms), "standing alarm"),
        counted(len(overrides), "override"),
    ]
    if names := list(dict.fromkeys(line.name for line in held)):
        counts.append(f"{len(names):,} still held or interlocked ({listed(names, 3)})")
    if warnings:
        counts.append(counted(len(warnings), "warning"))
    if links:
        counts.append(f"{counted(len(links), 'front-end')} in trouble")
    gaps = list(filter(None, ["" if reading.is_whole else _ONLY_TROUBLED, logbook.gap]))
    return Report(
        conclusion=" ".join([f"Handover, {period}: {', '.join(counts)}.", *gaps]),
        severity=worst(
            [
                plant.severity,
                Severity.UNKNOWN if gaps else Severity.NORMAL,
                *(line.severity for part in parts for line in part.lines),
            ]
        ),
        origin=diagnoser.origin(snapshot),
        could_not_look=is_unanswerable(snapshot),
        parts=parts,
    ).with_caveats(caveats.with_basis(caveats.of_plant(inquiry), judge, plant, snapshot.devices))


def _standing(judge: Judge) -> tuple[list[Line], list[Line], list[Line]]:
    """The holds, the alarms and the warnings that stand now, however long ago they began."""
    held, alarms, warnings = may_be_held_lines(judge), [], []
    for condition in status.plant_conditions(judge):
        if condition.kind in OVERRIDES:
            continue
        if status.repeats_an_alarm(condition, judge.health(condition.alias)):
            continue
        line = status.condition_line(judge.inquiry, condition)
        if condition.kind in HOLDS:
            held.append(line)
        elif condition.severity is Severity.ALARM:
            alarms.append(line)
        else:
            warnings.append(line)
    return held, alarms, warnings


def _shift_start(now: datetime, shifts: tuple[time, ...]) -> datetime:
    return shift_at(now - _GRACE, shifts).start or now
