"""The plant that the settings name: its reader, its names and its extra links."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from unicos_assistant.adapters.plant.links import LinkFile, LinkTable, read_link_file
from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline, PlantReader
from unicos_assistant.adapters.plant.systems import MultiSystemReader
from unicos_assistant.domain.errors import CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Snapshot, TroubleTest
from unicos_assistant.domain.wording import listed

_CATALOGUE_SECONDS = 300
_DEEPEST = 24


@dataclass(frozen=True)
class _Directory:
    catalogue: AliasList
    names: Names
    made_at: float


class Plant:
    """Several threads may use it: what it keeps is replaced whole, never changed."""

    def __init__(self, reader: PlantReader, links: Path | None = None) -> None:
        self.reader = reader
        self._links_path = links
        link_file = read_link_file(links) if links else LinkFile()
        self._links, self._link_notes = link_file.links, link_file.notes
        self._table: LinkTable | None = None
        self._directory: _Directory | None = None

    def names(self, deadline: Deadline) -> Names:
        return self._current_directory(deadline).names

    def front_end_names(self, deadline: Deadline) -> list[str]:
        snapshot = self.reader.health(deadline)
        return list(snapshot.front_ends or self.reader.survey((), deadline).front_ends)

    def find(
        self, name: str, deadline: Deadline, *, from_ocr: bool = False
    ) -> tuple[str, Snapshot]:
        """The device's own alias, and a first reading of it."""
        if not (
            from_ocr or self._directory or ":" in name or isinstance(self.reader, MultiSystemReader)
        ):
            # A name typed exactly needs no list of fifty thousand others.
            snapshot = self.read([name], [name], deadline)
            if name in snapshot.devices or name in snapshot.unread:
                return name, snapshot
        alias = self.resolve(name, deadline, from_ocr=from_ocr)
        return alias, self.read([alias], [alias], deadline)

    def resolve(self, name: str, deadline: Deadline, *, from_ocr: bool = False) -> str:
        directory = self._current_directory(deadline)
        system, colon, bare = name.partition(":")
        is_ours = colon and Names([directory.catalogue.system]).fitting(system)
        try:
            return directory.names.resolve(bare if is_ours else name, from_ocr=from_ocr)
        except UnclearNameError:
            if directory.catalogue.gaps and not directory.names.fitting(name):
                raise CouldNotLookError(directory.catalogue.gaps[0]) from None
            raise

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        return self._completed(self.reader.read(aliases, history_of, deadline, seconds), deadline)

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        return self._completed(self.reader.survey(tests, deadline), deadline)

    def with_superiors(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        """Add the masters and first parents of a snapshot's devices, up to the top."""
        asked = set(snapshot.devices)
        for _ in range(_DEEPEST):
            above = {
                each
                for device in snapshot.devices.values()
                for each in (device.master, *device.parents[:1])
                if each
            }
            if not above - asked or self.reader.gives_everything:
                break
            snapshot = snapshot.with_more(self.read(above - asked, (), deadline))
            asked |= above
        return snapshot

    @property
    def has_link_table(self) -> bool:
        return bool(self._links)

    def remarks(self) -> list[str]:
        found = list(self._link_notes)
        if self._table and self._table.strays:
            strays = list(dict.fromkeys(link.alias for link in self._table.strays))
            found.append(f"{self._links_path} has rows for no single device: {listed(strays)}.")
        if self._directory:
            found += [f"{gap}." for gap in self._directory.catalogue.gaps]
        return found

    def _completed(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        own = f"{snapshot.system}:"
        if not isinstance(self.reader, MultiSystemReader) and _mentions(snapshot, own):
            snapshot = snapshot.renamed(lambda name: name.removeprefix(own))
        if not self._links:
            return snapshot
        directory = self._current_directory(deadline)
        table = self._table = self._table or LinkTable(
            self._links, partial(_only_fit, directory.names, own)
        )
        return table.applied_to(snapshot)

    def _current_directory(self, deadline: Deadline) -> _Directory:
        directory = self._directory
        is_stale = directory and (
            directory.catalogue.gaps or time.monotonic() - directory.made_at > _CATALOGUE_SECONDS
        )
        # Within one question the names stay as they are, however they were got.
        is_this_questions = directory and time.monotonic() - directory.made_at < deadline.seconds
        if directory is None or (is_stale and not is_this_questions):
            catalogue = self.reader.catalogue(deadline)
            directory = _Directory(catalogue, Names(catalogue.aliases), time.monotonic())
            self._directory, self._table = directory, None
        return directory


def _only_fit(names: Names, own_prefix: str, name: str) -> str | None:
    fitting = names.fitting(name) or names.fitting(name.removeprefix(own_prefix))
    return fitting[0] if len(fitting) == 1 else None


def _mentions(snapshot: Snapshot, prefix: str) -> bool:
    return any(
        prefix
        in "\0".join(
            (
                device.alias,
                device.master or "",
                *device.parents,
                *device.children,
                *device.alarms,
                *device.inputs,
            )
        )
        for device in snapshot.devices.values()
    )
