"""Gives access to a plant: its reader, its names and the site's extra links."""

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
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis.phrases import as_sentence

_CATALOGUE_SECONDS = 300
_MAX_DEPTH = 24


@dataclass(frozen=True)
class _Directory:
    """The plant's names, indexed, and when they were listed."""

    catalogue: AliasList
    names: Names
    made_at: float


class Plant:
    """Reads a plant by name. Several threads may use it, since what it keeps is only replaced whole."""

    def __init__(self, reader: PlantReader, links: Path | None = None) -> None:
        self.reader = reader
        self._links_path = links
        link_file = read_link_file(links) if links else LinkFile()
        self._links, self._link_notes = link_file.links, link_file.notes
        self._table: LinkTable | None = None
        self._directory: _Directory | None = None
        self._recording: Snapshot | None = None
        """The prepared snapshot of a plant file, which never changes."""

    def names(self, deadline: Deadline) -> Names:
        return self._current_directory(deadline).names

    def front_end_names(self, deadline: Deadline) -> list[str]:
        snapshot = self.reader.health(deadline)
        return list(snapshot.front_ends or self.reader.survey((), deadline).front_ends)

    def find(
        self, name: str, deadline: Deadline, *, from_ocr: bool = False
    ) -> tuple[str, Snapshot]:
        """Returns a device's own alias, and a first reading of it."""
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
        """Returns the one alias that a name fits, or raises `UnclearNameError`."""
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
        return self._prepared(self.reader.read(aliases, history_of, deadline, seconds), deadline)

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        return self._prepared(self.reader.survey(tests, deadline), deadline)

    def with_superiors(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        """Adds the masters and first parents of a snapshot's devices, up to the top."""
        asked = set(snapshot.devices)
        for _ in range(_MAX_DEPTH):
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

    def is_recording(self, snapshot: Snapshot) -> bool:
        """Whether a snapshot is this plant's whole recording, which every question will get again."""
        return snapshot is self._recording

    @property
    def has_link_table(self) -> bool:
        return bool(self._links)

    def remarks(self) -> list[str]:
        """Returns notes on the table of links, and on systems whose names could not be listed."""
        found = list(self._link_notes)
        if self._table and self._table.strays:
            strays = list(dict.fromkeys(link.alias for link in self._table.strays))
            found.append(
                msg(
                    "{path} has rows for no single device: {names}.",
                    path=self._links_path,
                    names=listed(strays),
                )
            )
        if self._directory:
            found += map(as_sentence, self._directory.catalogue.gaps)
        return found

    def _prepared(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        if not self.reader.gives_everything:
            return self._with_own_names_and_links(snapshot, deadline)
        if self._recording is None:
            self._recording = self._with_own_names_and_links(snapshot, deadline)
        return self._recording

    def _with_own_names_and_links(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        """Drops the system's own prefix from names, and adds the links of the site's table."""
        own = f"{snapshot.system}:"
        if not isinstance(self.reader, MultiSystemReader) and _has_prefixed_names(snapshot, own):
            snapshot = snapshot.renamed(lambda name: name.removeprefix(own))
        if not self._links:
            return snapshot
        directory = self._current_directory(deadline)
        table = self._table = self._table or LinkTable(
            self._links, partial(_only_match, directory.names, own)
        )
        return table.applied_to(snapshot)

    def _current_directory(self, deadline: Deadline) -> _Directory:
        old = self._directory
        if old and not self._is_stale(old, deadline):
            return old
        catalogue = self.reader.catalogue(deadline)
        if old and old.catalogue == catalogue:
            names = old.names
        else:
            names, self._table = Names(catalogue.aliases), None
        directory = self._directory = _Directory(catalogue, names, time.monotonic())
        return directory

    def _is_stale(self, directory: _Directory, deadline: Deadline) -> bool:
        age = time.monotonic() - directory.made_at
        # Within one question the names stay as they are, however they were got.
        if self.reader.gives_everything or age < deadline.seconds:
            return False
        return bool(directory.catalogue.gaps) or age > _CATALOGUE_SECONDS


def _only_match(names: Names, own_prefix: str, name: str) -> str | None:
    fitting = names.fitting(name) or names.fitting(name.removeprefix(own_prefix))
    return fitting[0] if len(fitting) == 1 else None


def _has_prefixed_names(snapshot: Snapshot, prefix: str) -> bool:
    for device in snapshot.devices.values():
        links = (*device.parents, *device.children, *device.alarms, *device.inputs)
        if prefix in "\0".join((device.alias, device.master or "", *links)):
            return True
    return False
