"""Reads several systems as one plant, in which every name is written `system:alias`."""

import functools
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline, PlantReader
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.plant import Snapshot, SourceReading, TroubleTest
from unicos_assistant.domain.text import joined, msg

_Result = TypeVar("_Result")
_SHARE_OF_DEADLINE = 0.4
"""A silent system must leave time for the others to be asked further."""
_MAX_AGE_BESIDE_LIVE = timedelta(minutes=5)
_MAX_AGE_BESIDE_RECORDED = timedelta(hours=1)
"""A recording that is older than the other sources by more than these is marked as outdated."""


class MultiSystemReader:
    """Asks the systems' readers in parallel. One that fails is reported as unread."""

    gives_everything = False

    def __init__(self, readers: Sequence[PlantReader]) -> None:
        self._readers = readers
        self._by_system: dict[str, PlantReader] = {}
        self.source = ", ".join(reader.source for reader in readers)
        self.is_live = any(reader.is_live for reader in readers)

    def health(self, deadline: Deadline) -> Snapshot:
        return self._joined(self._readers, lambda reader: reader.health(_share_of(deadline)))

    def catalogue(self, deadline: Deadline) -> AliasList:
        found, failures = self._ask_each(
            self._readers, lambda reader: reader.catalogue(_share_of(deadline))
        )
        for reader, each in found.items():
            self._register(each.system, reader)
        aliases = [f"{each.system}:{alias}" for each in found.values() for alias in each.aliases]
        return AliasList("", aliases, list(failures.values()))

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        wanted: dict[PlantReader, dict[str, str]] = {}
        unread: dict[str, str] = {}
        for name in aliases:
            system, _, alias = name.partition(":")
            if system in self._by_system:
                wanted.setdefault(self._by_system[system], {})[alias] = name
            else:
                unread[name] = msg("the system {system} is not connected", system=system)

        def read(reader: PlantReader) -> Snapshot:
            own = wanted[reader]
            return reader.read(
                own,
                {alias for alias in own if own[alias] in history_of},
                _share_of(deadline),
                seconds,
            )

        whole = self._joined(list(wanted), read, needs_one=False)
        for reader, names in wanted.items():
            if reader.source in whole.failed_sources:
                unread |= dict.fromkeys(names.values(), whole.unread[reader.source])
        return replace(whole, unread={**whole.unread, **unread})

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        share = Deadline(round(deadline.left * 0.7, 1))
        return self._joined(self._readers, lambda reader: reader.survey(tests, share))

    def _register(self, system: str, reader: PlantReader) -> None:
        if not system:
            raise BadInputError(
                msg("{source}: system: missing, and several plants need it", source=reader.source)
            )
        if (other := self._by_system.setdefault(system, reader)) is not reader:
            raise BadInputError(
                msg(
                    "{first} and {second} are both the system {system}",
                    first=other.source,
                    second=reader.source,
                    system=system,
                )
            )

    def _joined(
        self,
        readers: Sequence[PlantReader],
        ask: Callable[[PlantReader], Snapshot],
        *,
        needs_one: bool = True,
    ) -> Snapshot:
        """Asks the readers and joins their snapshots. Each keeps its own time in `sources`."""
        found, failures = self._ask_each(
            readers, lambda reader: (ask(reader), datetime.now(UTC)), needs_one=needs_one
        )
        parts, sources = [], {}
        unread = {reader.source: reason for reader, reason in failures.items()}
        for reader, (snapshot, received_at) in found.items():
            self._register(snapshot.system, reader)
            parts.append(snapshot.renamed(functools.partial(_qualified, snapshot.system)))
            sources[reader.source] = self._reading(reader, snapshot, received_at)
            if snapshot.covers:
                reason = msg("its file holds only what bears on {device}", device=snapshot.covers)
                unread[msg("the rest of {system}", system=snapshot.system)] = reason
        systems = {reader: system for system, reader in self._by_system.items()}
        for reader in failures:
            system = systems.get(reader, "")
            sources[reader.source] = SourceReading(reader.source, system, reader.is_live)
        taken_at = max((part.taken_at for part in parts), default=datetime.min.replace(tzinfo=UTC))
        names = ", ".join(part.system for part in parts)
        empty = Snapshot(names, taken_at, unread=unread, sources=sources)
        return functools.reduce(Snapshot.with_more, parts, empty)

    def _reading(
        self, reader: PlantReader, snapshot: Snapshot, received_at: datetime
    ) -> SourceReading:
        reading = SourceReading(
            reader.source,
            snapshot.system,
            reader.is_live,
            snapshot.taken_at,
            is_simulated=snapshot.is_simulated,
        )
        if reader.is_live:
            return replace(reading, clock_offset=snapshot.taken_at - received_at)
        if self.is_live:
            age, max_age = received_at - snapshot.taken_at, _MAX_AGE_BESIDE_LIVE
        else:
            newest = max(each.health(Deadline(0)).taken_at for each in self._readers)
            age, max_age = newest - snapshot.taken_at, _MAX_AGE_BESIDE_RECORDED
        return replace(reading, outdated_by=age if age > max_age else None)

    @staticmethod
    def _ask_each(
        readers: Sequence[PlantReader],
        ask: Callable[[PlantReader], _Result],
        *,
        needs_one: bool = True,
    ) -> tuple[dict[PlantReader, _Result], dict[PlantReader, str]]:
        found, failures = {}, {}
        with ThreadPoolExecutor(max(len(readers), 1)) as pool:
            for reader, future in [(reader, pool.submit(ask, reader)) for reader in readers]:
                try:
                    found[reader] = future.result()
                except CouldNotLookError as error:
                    failures[reader] = str(error)
        if needs_one and not found:
            raise CouldNotLookError(joined(". ", failures.values()))
        return found, failures


def _share_of(deadline: Deadline) -> Deadline:
    return Deadline(round(min(deadline.left, deadline.seconds * _SHARE_OF_DEADLINE), 1))


def _qualified(system: str, name: str) -> str:
    return name if ":" in name else f"{system}:{name}"
