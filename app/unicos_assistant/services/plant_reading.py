"""Reads as much of the plant as a question about many devices needs."""

from collections.abc import Collection, Sequence
from datetime import datetime

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Family, Snapshot
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.services.diagnoser import Diagnoser

MAX_DEVICES = 5_000
"""How many devices of a live plant one question reads. Of more, only those in trouble are read."""
_ARCHIVE_SECONDS = 60


def unreadable_origin() -> Origin:
    """Returns the origin of an answer for which the plant could not be read."""
    return Origin(
        msg("The plant could not be read"), datetime.now().astimezone(), is_time_known=True
    )


def is_unanswerable(snapshot: Snapshot) -> bool:
    """Whether a question about the whole plant has no answer: a system is down, or nothing was read."""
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
    """Reads the plant for one question, within one deadline. Every method blocks."""

    def __init__(self, diagnoser: Diagnoser, *, uses_archive: bool = False) -> None:
        self._diagnoser, self._plant = diagnoser, diagnoser.plant
        self._deadline = Deadline(
            max(diagnoser.timeout, _ARCHIVE_SECONDS) if uses_archive else diagnoser.timeout
        )
        self.is_whole = True
        """False once `everything` has found the plant too large to read whole."""

    def everything(self) -> Snapshot:
        """Reads the whole plant, or of a large live one the devices in trouble and those above them."""
        reader = self._plant.reader
        if reader.gives_everything:
            return self._diagnoser.survey(self._deadline)
        aliases = self._plant.names(Deadline(self._diagnoser.timeout)).aliases
        self.is_whole = len(aliases) <= MAX_DEVICES or not reader.is_live
        overview = self._diagnoser.survey(self._deadline)
        if self.is_whole:
            return overview.with_more(self._plant.read(aliases, (), self._deadline))
        return self.with_superiors(overview)

    def with_superiors(self, snapshot: Snapshot) -> Snapshot:
        return self._plant.with_superiors(snapshot, self._deadline)

    def with_history(
        self, snapshot: Snapshot, aliases: Collection[str], seconds: float
    ) -> Snapshot:
        """Adds the last `seconds` of history of some devices."""
        if self._plant.reader.gives_everything or not aliases:
            return snapshot
        later = self._plant.read(aliases, aliases, self._deadline, round(seconds))
        return snapshot.with_more(later)

    def chosen(self, names: Sequence[str]) -> tuple[list[str], Snapshot]:
        """Returns the devices that some names mean, and a snapshot that holds them.

        A unit, a subsystem or a front-end stands for all of its devices.
        """
        found: dict[str, None] = {}
        snapshot: Snapshot | None = None
        for name in names:
            unclear = None
            try:
                alias, reading = self._diagnoser.reading(name)
            except UnclearNameError as error:
                alias, unclear = name, error
            if unclear is None and not self._is_unit(reading, alias):
                found[alias] = None
                reading = self._diagnoser.judge_with_links(reading, [alias]).inquiry.snapshot
                snapshot = (
                    reading
                    if snapshot is None or snapshot is reading
                    else snapshot.with_more(reading)
                )
                continue
            snapshot = self.everything()
            if not (members := self._members(snapshot, alias)) and unclear:
                raise unclear
            if not self.is_whole:
                raise CouldNotLookError(
                    msg(
                        "The plant has over {count:,} devices: name the devices themselves",
                        count=MAX_DEVICES,
                    )
                )
            found |= dict.fromkeys(members)
        return list(found), self.with_superiors(snapshot) if snapshot else self.everything()

    def _is_unit(self, snapshot: Snapshot, alias: str) -> bool:
        device = snapshot.devices.get(alias)
        return device is not None and self._diagnoser.family_of(device) is Family.UNIT

    def _members(self, snapshot: Snapshot, name: str) -> list[str]:
        """Returns the devices of the one unit, subsystem or front-end that a name fits."""
        index = self._diagnoser.inquiry(snapshot).index
        owners = {alias: set(index.owners(alias)) for alias in snapshot.devices}
        fitting = Names({each for own in owners.values() for each in own}).fitting(name)
        if len(fitting) != 1:
            return []
        return [alias for alias, own in owners.items() if fitting[0] in own]
