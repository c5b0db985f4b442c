"""Reads as much of the plant as a question about many devices needs."""

from collections.abc import Collection, Sequence
from datetime import datetime

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Family, Snapshot
from unicos_assistant.engines.diagnosis.subsystems import Subsystems
from unicos_assistant.services.diagnosing import Diagnoser

MOST_DEVICES = 5_000
"""Of a live plant, read in one question. Beyond it, only those in trouble are."""
_ARCHIVE_SECONDS = 60


def unreached() -> Origin:
    return Origin("The plant could not be read", datetime.now().astimezone(), is_time_known=True)


def is_unanswerable(snapshot: Snapshot) -> bool:
    """A question about the whole plant has no answer if a system is down or no device is read."""
    if snapshot.failed_sources:
        return True
    faulty = {name for name, each in snapshot.front_ends.items() if each.status}
    if snapshot.is_survey:
        return faulty >= snapshot.front_ends.keys()
    return not any(
        each.front_end not in faulty and each.elements and not each.invalid
        for each in snapshot.devices.values()
    )


class PlantReading:
    """One question's reading. Every method blocks."""

    def __init__(self, diagnoser: Diagnoser, *, uses_archive: bool = False) -> None:
        self._diagnoser, self._plant = diagnoser, diagnoser.plant
        self._deadline = Deadline(max(diagnoser.timeout, _ARCHIVE_SECONDS * uses_archive))
        self.is_whole = True

    def everything(self) -> Snapshot:
        reader = self._plant.reader
        aliases = self._plant.names(Deadline(self._diagnoser.timeout)).aliases
        self.is_whole = len(aliases) <= MOST_DEVICES or not reader.is_live
        overview = self._diagnoser.survey(self._deadline)
        if reader.gives_everything:
            return overview
        if self.is_whole:
            return overview.with_more(self._plant.read(aliases, (), self._deadline))
        return self.with_superiors(overview)

    def with_superiors(self, snapshot: Snapshot) -> Snapshot:
        return self._plant.with_superiors(snapshot, self._deadline)

    def with_history(
        self, snapshot: Snapshot, aliases: Collection[str], seconds: float
    ) -> Snapshot:
        if self._plant.reader.gives_everything or not aliases:
            return snapshot
        later = self._plant.read(aliases, aliases, self._deadline, round(seconds))
        return snapshot.with_more(later)

    def chosen(self, names: Sequence[str]) -> tuple[list[str], Snapshot]:
        """The devices that some names mean: a unit, a subsystem or a front-end stands for all of its."""
        found: dict[str, None] = {}
        snapshot: Snapshot | None = None
        for name in names:
            try:
                alias, reading = self._diagnoser.reading(name)
                device = reading.devices.get(alias)
                if not (
                    device
                    and self._diagnoser.inquiry(reading).decoder.family_of(device) is Family.UNIT
                ):
                    found[alias] = None
                    reading = self._diagnoser.completed(reading, [alias]).inquiry.snapshot
                    snapshot = reading if snapshot is None else snapshot.with_more(reading)
                    continue
                unclear = None
            except UnclearNameError as error:
                alias, unclear = name, error
            snapshot = self.everything()
            if not (members := self._members(snapshot, alias)) and unclear:
                raise unclear
            if not self.is_whole:
                raise CouldNotLookError(
                    f"The plant has over {MOST_DEVICES:,} devices: name the devices themselves"
                )
            found |= dict.fromkeys(members)
        return list(found), self.with_superiors(snapshot) if snapshot else self.everything()

    def _members(self, snapshot: Snapshot, name: str) -> list[str]:
        subsystems = Subsystems(self._diagnoser.inquiry(snapshot))
        groups = {
            alias: {*subsystems.lineage(alias), subsystems.of(alias), device.front_end}
            for alias, device in snapshot.devices.items()
        }
        fitting = Names({each for own in groups.values() for each in own}).fitting(name)
        return [alias for alias, own in groups.items() if len(fitting) == 1 and fitting[0] in own]
