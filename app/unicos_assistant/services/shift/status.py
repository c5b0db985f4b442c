"""Answers "what does it show now?", for a device, a front-end, a subsystem or the whole plant."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from unicos_assistant.domain.errors import CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.reports import Line, Part, Report
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import counted, listed, lower_first
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.services.diagnosing import Diagnoser
from unicos_assistant.services.plant_reading import PlantReading, is_unanswerable, unreached

UNREAD = "Could not be checked"
_DETAILS = "What its alarms and members show"
_ONLY_TROUBLED = "The plant is large, so only subsystems with something to show are listed."


class Status:
    """Every method blocks, for the plant's timeout at most."""

    def __init__(self, diagnoser: Diagnoser) -> None:
        self._diagnoser = diagnoser

    def of(self, name: str) -> Report:
        """A device or a front-end. Raises `UnclearNameError` unless exactly one fits."""
        return or_blind(lambda: self._of(name), name)

    def of_system(self, name: str) -> Report:
        """A subsystem, a front-end or a device."""
        return or_blind(lambda: self._of_system(name), name)

    def overview(self) -> Report:
        return or_blind(self._overview)

    def overrides(self) -> Report:
        """Everything forced, manual, local, simulated, masked or blocked."""
        return or_blind(self._overrides)

    def of_judged(self, judge: Judge, name: str) -> Report:
        """Reports on a device or a front-end that has been read already."""
        snapshot = judge.inquiry.snapshot
        is_front_end = name in snapshot.front_ends and name not in snapshot.devices
        return self._of_front_end(judge, name) if is_front_end else self._of_device(judge, name)

    def of_area(self, judge: Judge, name: str, aliases: Sequence[str]) -> Report:
        """Reports on some devices that have been read already, under the name given."""
        line = status.subsystem_line(judge, name, list(aliases))
        # A subsystem is no device, and some of its devices may lie in a system that is down.
        return replace(self._of_group(judge, name, [line], list(aliases)), subject=None)

    def _of(self, name: str) -> Report:
        alias, judge = self._diagnoser.judged(name)
        report = self.of_judged(judge, alias)
        if name != alias:
            report = replace(report, advice=f"{name} was taken to mean {alias}.")
        return report

    def _of_device(self, judge: Judge, alias: str) -> Report:
        health, snapshot = judge.health(alias), judge.inquiry.snapshot
        lines, device = status.device_lines(judge, health), snapshot.devices.get(alias)
        linked = dict.fromkeys([*judge.alarms_of(alias), *judge.beneath(alias)])
        title = f"{alias} ({device.description})" if device and device.description else alias
        return Report(
            conclusion=f"{title}: {status.device_summary(judge, health)}.",
            severity=health.severity,
            origin=self._diagnoser.origin(snapshot),
            could_not_look=not health.is_readable,
            parts=(
                Part(alias, tuple(lines)),
                Part(_DETAILS, tuple(status.detail_lines(judge, linked))),
            ),
            subject=alias,
            value=health.value,
            unit=device.unit if device else "",
        ).with_caveats(caveats.of_device(judge, health))

    def _of_front_end(self, judge: Judge, name: str) -> Report:
        (link,) = (each for each in status.front_end_lines(judge.inquiry) if each.name == name)
        snapshot = judge.inquiry.snapshot
        served = [] if snapshot.front_ends[name].status else snapshot.devices_of(name)
        lines = [link]
        if members := judge.group(name, served).members:
            text = f"of which {status.member_counts(members)}"
            lines.append(Line("Devices", text, members[0].severity))
        return self._of_group(judge, name, lines, served)

    def _of_system(self, name: str) -> Report:
        try:
            return self._of(name)
        except UnclearNameError:
            judge = self._diagnoser.judge(PlantReading(self._diagnoser).everything())
            members = status.subsystem_members(judge.inquiry)
            if len(fitting := Names(members).fitting(name)) != 1:
                raise
        return self.of_area(judge, fitting[0], members[fitting[0]])

    def _of_group(self, judge: Judge, name: str, lines: list[Line], aliases: list[str]) -> Report:
        group, snapshot = judge.group(name, aliases), judge.inquiry.snapshot
        unread = [each.alias for each in group.members if each.has_unread]
        found = caveats.of_unread(snapshot, [*snapshot.failed_sources, *unread])
        return Report(
            conclusion=f"{name}: {', '.join(lower_first(each.text) for each in lines)}.",
            severity=worst(line.severity for line in lines),
            origin=self._diagnoser.origin(snapshot),
            parts=(
                Part(name, tuple(lines)),
                Part(_DETAILS, tuple(status.detail_lines(judge, aliases))),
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
            for name, aliases in status.subsystem_members(inquiry).items()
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
        active += may_be_held_lines(judge)
        found = caveats.with_basis(caveats.of_plant(inquiry), judge, plant, snapshot.devices)
        is_partial = found.has_unread or bool(found.outdated)
        return Report(
            conclusion=_overview_headline(front_ends, subsystems, has_gaps=is_partial),
            severity=worst(
                [plant.severity, *(line.severity for line in (*front_ends, *subsystems.values()))]
            ),
            origin=self._diagnoser.origin(snapshot),
            advice="" if reading.is_whole else _ONLY_TROUBLED,
            could_not_look=is_unanswerable(snapshot),
            parts=(
                Part("Front-ends", tuple(front_ends)),
                Part("Subsystems", tuple(status.by_severity(subsystems.values()))),
                Part("Alarms, interlocks and warnings", tuple(status.by_severity(active))),
                unread_part(judge),
            ),
        ).with_caveats(found)

    def _overrides(self) -> Report:
        judge = self._diagnoser.judge(self._diagnoser.survey_with_inputs())
        inquiry, snapshot = judge.inquiry, judge.inquiry.snapshot
        plant, lines = judge.plant(), override_lines(judge)
        names = list(dict.fromkeys(line.name for line in lines))
        found = caveats.with_troubled_members(caveats.of_plant(inquiry), plant)
        if names:
            conclusion = f"{counted(len(names), 'device')} overridden: {listed(names)}."
        else:
            conclusion = "No override is seen."
            found = caveats.with_basis(found, judge, plant, snapshot.devices)
        return Report(
            conclusion=conclusion,
            severity=worst([Severity.NORMAL, *(line.severity for line in lines)]),
            origin=self._diagnoser.origin(snapshot),
            could_not_look=is_unanswerable(snapshot),
            parts=(
                Part("Forced, manual, local, masked or blocked", tuple(lines)),
                unread_part(judge),
            ),
        ).with_caveats(found)


def override_lines(judge: Judge) -> list[Line]:
    found = (each for each in status.plant_conditions(judge) if each.kind in OVERRIDES)
    return status.by_severity(status.condition_line(judge.inquiry, each) for each in found)


def may_be_held_lines(judge: Judge) -> list[Line]:
    return [
        Line(alias, status.MAY_BE_HELD.capitalize(), Severity.WARNING)
        for alias in judge.inquiry.snapshot.devices
        if judge.may_be_held(alias)
    ]


def unread_part(judge: Judge) -> Part:
    """Call it after the plant has been judged, since that finds what cannot be read."""
    unread = caveats.unread_of_plant(judge.inquiry)
    return Part(UNREAD, tuple(status.unread_lines(judge.inquiry, unread)))


def or_blind(answer: Callable[[], Report], subject: str = "The plant") -> Report:
    try:
        return answer()
    except CouldNotLookError as error:
        return Report(
            conclusion=f"{subject} could not be read.",
            severity=Severity.UNKNOWN,
            origin=unreached(),
            advice=f"{error}.",
            could_not_look=True,
        )


def _overview_headline(
    front_ends: list[Line], subsystems: dict[str, Line], *, has_gaps: bool
) -> str:
    if not front_ends:
        return "The source gives no front-ends and no devices."
    faulty = [line.name for line in front_ends if line.severity.needs_attention]
    links = f"{len(front_ends) - len(faulty)} of {counted(len(front_ends), 'front-end')} healthy"
    if faulty:
        links += f" (not {listed(faulty)})"
    troubled = [name for name, line in subsystems.items() if line.severity.needs_attention]
    if troubled:
        troubled.sort(key=lambda name: (subsystems[name].severity.rank, name))
        return f"{links}; look at {listed(troubled)}."
    if has_gaps:
        return f"Only part of the plant is known. In that part: {links}, and no trouble shows."
    return f"{links}; no subsystem shows trouble."
