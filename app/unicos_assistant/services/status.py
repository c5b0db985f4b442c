"""Answers "what does it show now?", for a device, a front-end, a subsystem or the whole plant."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from unicos_assistant.adapters.plant.plant_format import collection_paused
from unicos_assistant.domain.errors import CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.reports import Report, ReportLine, ReportSection
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import (
    joined,
    msg,
    msg_context,
    msg_plural,
)
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.phrases import as_sentence, labelled_sentence
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plant_reading import PlantReading, is_unanswerable, unreadable_origin

_DETAILS = msg("What its alarms and members show")


class Status:
    """Reports the present state. Every method blocks, for the plant's timeout at most."""

    def __init__(self, diagnoser: Diagnoser) -> None:
        self._diagnoser = diagnoser

    def of(self, name: str) -> Report:
        """Reports on a device or a front-end. It raises `UnclearNameError` unless exactly one fits."""
        return report_or_unreadable(lambda: self._of(name), name)

    def of_system(self, name: str) -> Report:
        """Reports on a device or a front-end, or else on the subsystem that has this name."""
        return report_or_unreadable(lambda: self._of_system(name), name)

    def overview(self) -> Report:
        """Reports on every front-end and subsystem, with all active alarms, interlocks and warnings."""
        return report_or_unreadable(self._overview)

    def overrides(self) -> Report:
        """Lists everything that is forced, manual, local, simulated, masked or blocked."""
        return report_or_unreadable(self._overrides)

    def of_judged(self, judge: Judge, name: str) -> Report:
        """Reports on a device or a front-end that has been read already."""
        snapshot = judge.inquiry.snapshot
        is_front_end = name in snapshot.front_ends and name not in snapshot.devices
        return self._of_front_end(judge, name) if is_front_end else self._of_device(judge, name)

    def of_area(self, judge: Judge, name: str, aliases: Sequence[str]) -> Report:
        """Reports on some devices that have been read already, under the name given."""
        line = status.subsystem_line(judge, name, aliases)
        # A subsystem is no device, and some of its devices may lie in a system that is down.
        return replace(self._of_group(judge, name, [line], aliases), subject=None)

    def _of(self, name: str) -> Report:
        alias, judge = self._diagnoser.judge_by_name(name)
        report = self.of_judged(judge, alias)
        if name != alias:
            report = replace(
                report, advice=msg("{name} was taken to mean {alias}.", name=name, alias=alias)
            )
        return report

    def _of_device(self, judge: Judge, alias: str) -> Report:
        health, snapshot = judge.health(alias), judge.inquiry.snapshot
        lines, device = status.device_lines(judge, health), snapshot.devices.get(alias)
        linked = dict.fromkeys([*judge.alarms_of(alias), *judge.beneath(alias)])
        title = f"{alias} ({device.description})" if device and device.description else alias
        return Report(
            conclusion=labelled_sentence(title, status.device_summary(judge, health)),
            severity=health.severity,
            origin=self._diagnoser.origin(snapshot),
            could_not_look=not health.is_readable,
            parts=(
                ReportSection(alias, tuple(lines)),
                ReportSection(_DETAILS, tuple(status.detail_lines(judge, linked))),
            ),
            subject=alias,
            value=health.value,
            unit=device.unit if device else "",
        ).with_caveats(caveats.of_device(judge, health))

    def _of_front_end(self, judge: Judge, name: str) -> Report:
        snapshot = judge.inquiry.snapshot
        served = [] if snapshot.front_ends[name].status else snapshot.devices_of(name)
        lines = [status.front_end_line(judge.inquiry, name)]
        if members := judge.group(name, served).members:
            text = msg("of which {members}", members=status.member_counts(members))
            lines.append(
                ReportLine(msg_context("status line", "Devices"), text, members[0].severity)
            )
        return self._of_group(judge, name, lines, served)

    def _of_system(self, name: str) -> Report:
        try:
            return self._of(name)
        except UnclearNameError:
            judge = self._diagnoser.judge(PlantReading(self._diagnoser).everything())
            members = judge.inquiry.index.subsystems
            if len(fitting := Names(members).fitting(name)) != 1:
                raise
        return self.of_area(judge, fitting[0], members[fitting[0]])

    def _of_group(
        self, judge: Judge, name: str, lines: list[ReportLine], aliases: Sequence[str]
    ) -> Report:
        group, snapshot = judge.group(name, aliases), judge.inquiry.snapshot
        unread = [each.alias for each in group.members if each.has_unread]
        found = caveats.of_unread(snapshot, [*snapshot.failed_sources, *unread])
        return Report(
            conclusion=labelled_sentence(
                name, joined(", ", (lower_first(each.text) for each in lines))
            ),
            severity=worst(line.severity for line in lines),
            origin=self._diagnoser.origin(snapshot),
            parts=(
                ReportSection(name, tuple(lines)),
                ReportSection(_DETAILS, tuple(status.detail_lines(judge, aliases))),
            ),
            subject=name,
        ).with_caveats(caveats.with_basis(found, judge, group, aliases) if aliases else found)

    def _overview(self) -> Report:
        reading = PlantReading(self._diagnoser)
        judge = self._diagnoser.judge(reading.everything())
        inquiry, snapshot = judge.inquiry, judge.inquiry.snapshot
        plant = judge.plant()
        front_ends = status.front_end_lines(inquiry)
        subsystems = {
            name: status.subsystem_line(judge, name, aliases)
            for name, aliases in inquiry.index.subsystems.items()
        }
        if not reading.is_whole:
            subsystems = {
                name: line
                for name, line in subsystems.items()
                if line.severity is not Severity.NORMAL
            }
        active = [
            status.condition_line(inquiry, each)
            for each in status.plant_conditions(judge)
            if each.kind not in OVERRIDES
        ]
        active += status.may_be_held_lines(judge)
        found = caveats.with_basis(caveats.of_plant(inquiry), judge, plant, snapshot.devices)
        is_partial = found.has_unread or bool(found.outdated)
        return Report(
            conclusion=_overview_headline(front_ends, subsystems, has_gaps=is_partial),
            severity=worst(
                [plant.severity, *(line.severity for line in (*front_ends, *subsystems.values()))]
            ),
            origin=self._diagnoser.origin(snapshot),
            advice=""
            if reading.is_whole
            else msg("The plant is large, so only subsystems with something to show are listed."),
            could_not_look=is_unanswerable(snapshot),
            parts=(
                ReportSection(msg("Front-ends"), tuple(front_ends)),
                ReportSection(msg("Subsystems"), tuple(status.by_severity(subsystems.values()))),
                ReportSection(
                    msg("Alarms, interlocks and warnings"), tuple(status.by_severity(active))
                ),
                unread_part(judge),
            ),
        ).with_caveats(found)

    def _overrides(self) -> Report:
        judge = self._diagnoser.judge(self._diagnoser.survey_with_inputs())
        inquiry, snapshot = judge.inquiry, judge.inquiry.snapshot
        plant, lines = judge.plant(), status.override_lines(judge)
        names = list(dict.fromkeys(line.name for line in lines))
        found = caveats.with_troubled_members(caveats.of_plant(inquiry), plant)
        if names:
            conclusion = msg_plural(
                "{count:,} device overridden: {names}.",
                "{count:,} devices overridden: {names}.",
                len(names),
                names=listed(names),
            )
        else:
            conclusion = msg("No override is seen.")
            found = caveats.with_basis(found, judge, plant, snapshot.devices)
        return Report(
            conclusion=conclusion,
            severity=worst([Severity.NORMAL, *(line.severity for line in lines)]),
            origin=self._diagnoser.origin(snapshot),
            could_not_look=is_unanswerable(snapshot),
            parts=(
                ReportSection(msg("Forced, manual, local, masked or blocked"), tuple(lines)),
                unread_part(judge),
            ),
        ).with_caveats(found)


def unread_part(judge: Judge) -> ReportSection:
    """Lists what could not be read. Call it after judging the plant, which finds those gaps."""
    unread = caveats.unread_of_plant(judge.inquiry)
    return ReportSection(
        msg("Could not be checked"), tuple(status.unread_lines(judge.inquiry, unread))
    )


def report_or_unreadable(build: Callable[[], Report], name: str | None = None) -> Report:
    """Builds a report, or says why the device, or with no name the plant, could not be read."""
    try:
        with collection_paused():
            return build()
    except CouldNotLookError as error:
        return Report(
            conclusion=msg("{name} could not be read.", name=name)
            if name
            else msg("The plant could not be read."),
            severity=Severity.UNKNOWN,
            origin=unreadable_origin(),
            advice=as_sentence(str(error)),
            could_not_look=True,
        )


def _overview_headline(
    front_ends: list[ReportLine], subsystems: dict[str, ReportLine], *, has_gaps: bool
) -> str:
    if not front_ends:
        return msg("The source gives no front-ends and no devices.")
    faulty = [line.name for line in front_ends if line.severity.needs_attention]
    links = msg_plural(
        "{healthy} of {count:,} front-end healthy",
        "{healthy} of {count:,} front-ends healthy",
        len(front_ends),
        healthy=len(front_ends) - len(faulty),
    )
    if faulty:
        links = msg("{links} (not {names})", links=links, names=listed(faulty))
    troubled = [name for name, line in subsystems.items() if line.severity.needs_attention]
    if troubled:
        troubled.sort(key=lambda name: (subsystems[name].severity.rank, name))
        return msg("{links}; look at {names}.", links=links, names=listed(troubled))
    if has_gaps:
        return msg(
            "Only part of the plant is known. In that part: {links}, and no trouble shows.",
            links=links,
        )
    return msg("{links}; no subsystem shows trouble.", links=links)
