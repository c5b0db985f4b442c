"""Builds the handover: the trips and entries of a period, and what still stands now."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from unicos_assistant.capabilities.handover.entries import entries_of
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.reports import Report, ReportLine, ReportSection
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import joined, msg, msg_context, msg_plural, sentences
from unicos_assistant.domain.times import Period, shift_at
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.own_health import HOLDS
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.engines.diagnosis.trips import trip_lines
from unicos_assistant.services.plant_reading import PlantReading, is_unanswerable
from unicos_assistant.services.status import report_or_unreadable, unread_part

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_GRACE = timedelta(hours=1)
"""A handover that is asked for just after the change is about the shift that has ended."""
_MAX_LIVE_HISTORY = timedelta(days=7)
"""The add-on gives no history from longer ago."""


class _Standing(NamedTuple):
    """What stands now, however long ago it began."""

    front_ends: list[ReportLine]
    holds: list[ReportLine]
    alarms: list[ReportLine]
    warnings: list[ReportLine]
    overrides: list[ReportLine]


def handover_report(services: "Services", start: datetime | None, end: datetime | None) -> Report:
    """Sums up a period. With no start it is this shift, and with no end it runs until now. It blocks."""
    return report_or_unreadable(lambda: _report(services, start, end))


def _report(services: "Services", asked_start: datetime | None, end: datetime | None) -> Report:
    diagnoser = services.diagnoser
    reading = PlantReading(diagnoser, uses_archive=True)
    snapshot = reading.everything()
    now = snapshot.taken_at
    start = asked_start or shift_at(now - _GRACE, services.settings.shifts).start or now
    period = Period(start, end)
    snapshot = reading.with_history(
        snapshot, snapshot.devices, (now - start + _GRACE).total_seconds()
    )
    judge = diagnoser.judge(snapshot)
    plant, standing = judge.plant(), _standing(judge)
    trips, entries = trip_lines(judge.inquiry, period), entries_of(services, period)

    gaps: list[str] = []
    if not reading.is_whole:
        gaps.append(msg("The plant is large, so trips that have cleared are not counted."))
    history_start = (
        _history_start(snapshot, is_live=diagnoser.plant.reader.is_live) if asked_start else None
    )
    if history_start and history_start > start:
        gaps.append(
            msg(
                "The history starts at {time}, so earlier trips are not known.",
                time=_minute(history_start),
            )
        )
    is_before_history = bool(history_start and end and history_start >= end)
    gaps += entries.gaps

    none_seen = msg("None seen.")
    no_entries = (
        msg_context("entries", "None.")
        if entries.has_logbook
        else msg("No calls. No logbook is indexed.")
    )
    parts = (
        ReportSection(msg("Front-ends in trouble"), tuple(standing.front_ends)),
        ReportSection(msg("Trips, by their cause"), tuple(trips), none_seen),
        ReportSection(msg("Still held or interlocked"), tuple(standing.holds)),
        ReportSection(msg("Alarms still standing"), tuple(standing.alarms), none_seen),
        ReportSection(msg("Warnings"), tuple(standing.warnings)),
        ReportSection(msg("Overrides left in place"), tuple(standing.overrides), none_seen),
        ReportSection(msg("Logbook entries and calls"), entries.lines, no_entries),
        unread_part(judge),
    )
    severities = [plant.severity, *(line.severity for part in parts for line in part.lines)]
    if gaps:
        severities.append(Severity.UNKNOWN)
    found = caveats.with_basis(caveats.of_plant(judge.inquiry), judge, plant, snapshot.devices)
    return Report(
        conclusion=sentences(_headline(start, end, trips, standing), *gaps),
        severity=worst(severities),
        origin=diagnoser.origin(snapshot),
        could_not_look=is_unanswerable(snapshot),
        outcome=Outcome.UNKNOWN if is_before_history else Outcome.ANSWERED,
        parts=parts,
    ).with_caveats(found)


def _standing(judge: Judge) -> _Standing:
    links = status.front_end_lines(judge.inquiry)
    standing = _Standing(
        front_ends=[line for line in links if line.severity.needs_attention],
        holds=status.may_be_held_lines(judge),
        alarms=[],
        warnings=[],
        overrides=status.override_lines(judge),
    )
    for condition in status.plant_conditions(judge):
        if condition.kind in OVERRIDES:
            continue
        if status.repeats_an_alarm(condition, judge.health(condition.alias)):
            continue
        line = status.condition_line(judge.inquiry, condition)
        if condition.kind in HOLDS:
            standing.holds.append(line)
        elif condition.severity is Severity.ALARM:
            standing.alarms.append(line)
        else:
            standing.warnings.append(line)
    return standing


def _headline(
    start: datetime, end: datetime | None, trips: list[ReportLine], standing: _Standing
) -> str:
    causes = msg_plural("{count:,} cause of trips", "{count:,} causes of trips", len(trips))
    counts = [
        msg_plural("{count:,} standing alarm", "{count:,} standing alarms", len(standing.alarms)),
        msg_plural("{count:,} override", "{count:,} overrides", len(standing.overrides)),
    ]
    if held := list(dict.fromkeys(line.name for line in standing.holds)):
        counts.append(
            msg(
                "{count:,} still held or interlocked ({names})",
                count=len(held),
                names=listed(held, 3),
            )
        )
    if standing.warnings:
        counts.append(msg_plural("{count:,} warning", "{count:,} warnings", len(standing.warnings)))
    if standing.front_ends:
        counts.append(
            msg_plural(
                "{count:,} front-end in trouble",
                "{count:,} front-ends in trouble",
                len(standing.front_ends),
            )
        )
    if end is None:
        return msg(
            "Handover, from {start}: {counts}.",
            start=_minute(start),
            counts=joined(", ", [causes, *counts]),
        )
    return msg(
        "Handover, from {start} until {end}: {causes}. At present: {counts}.",
        start=_minute(start),
        end=_minute(end),
        causes=causes,
        counts=joined(", ", counts),
    )


def _history_start(snapshot: Snapshot, *, is_live: bool) -> datetime:
    """Returns the earliest moment of which the snapshot says anything."""
    histories = (each for device in snapshot.devices.values() for each in device.elements.values())
    earliest = min((history[0][0] for history in histories if history), default=snapshot.taken_at)
    return max(earliest, snapshot.taken_at - _MAX_LIVE_HISTORY) if is_live else earliest


def _minute(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
