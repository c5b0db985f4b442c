"""Reads a plant file, which may hold a scenario, outside data or a saved incident."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.adapters.plant.plant_format import parse_json, parse_plant
from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.plant import Snapshot, TroubleTest
from unicos_assistant.domain.text import msg

MAX_BYTES = 500 * 10**6


def read_plant_file(path: Path) -> tuple[Snapshot, dict[str, Any]]:
    """Returns the plant and the file's other fields. An error names the file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInputError(
                msg("larger than the limit of {megabytes} MB", megabytes=MAX_BYTES // 10**6)
            )
        if not path.is_file():
            raise BadInputError(msg("not a file"))
        document = parse_json(path.read_bytes())
        return parse_plant(document), document
    except OSError as error:
        raise BadInputError(
            msg("{subject}: {reason}", subject=path, reason=os_reason(error))
        ) from error
    except BadInputError as error:
        raise BadInputError(msg("{subject}: {reason}", subject=path, reason=error)) from error


class RecordedPlant:
    """Gives the whole recording, whatever is asked. A file is read on first use."""

    is_live = False
    gives_everything = True

    def __init__(self, recording: Path | Snapshot, source: str = "") -> None:
        self._recording = recording
        self.source = source or str(recording)

    @cached_property
    def _snapshot(self) -> Snapshot:
        return (
            read_plant_file(self._recording)[0]
            if isinstance(self._recording, Path)
            else self._recording
        )

    def health(self, deadline: Deadline) -> Snapshot:
        return self._snapshot

    def catalogue(self, deadline: Deadline) -> AliasList:
        return AliasList(self._snapshot.system, list(self._snapshot.devices))

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        return self._snapshot

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        return self._snapshot
