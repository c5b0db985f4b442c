"""A plant file: a scenario, outside data or a saved incident."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.plant.plant_format import parse_json, parse_plant
from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.plant import Snapshot, TroubleTest

MAX_BYTES = 500 * 10**6


def read_plant_file(path: Path) -> tuple[Snapshot, dict[str, Any]]:
    """The plant, and the file's other fields."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInputError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
        if not path.is_file():
            raise BadInputError("not a file")
        document = parse_json(path.read_bytes())
        return parse_plant(document), document
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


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
