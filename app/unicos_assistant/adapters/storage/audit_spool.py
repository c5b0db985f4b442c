"""Holds audit events on disk while the audit database cannot be written."""

import json
import os
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from pydantic import BaseModel, ValidationError

from unicos_assistant.adapters.private_files import make_private_file

Row: TypeAlias = tuple[float, str, str, str, str, str, float]
"""The columns of the table `events`, without `id`."""

FORMAT = 1


class _Batch(BaseModel):
    format: int
    events: list[Row]


class Spool:
    """A folder of batches of events. Each is a file of its own, so that writers need no lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, rows: Sequence[Row]) -> None:
        """Saves a batch, or raises `OSError` if it could not be saved whole."""
        draft = self.folder / f"{time.time_ns():020}-{secrets.token_hex(6)}.tmp"
        try:
            make_private_file(draft)
            with draft.open("w", encoding="ascii") as file:
                json.dump({"format": FORMAT, "events": rows}, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(draft.with_suffix(".json"))
        except OSError:
            self.remove(draft)
            raise

    def batches(self) -> dict[Path, list[Row]]:
        """Returns the batches, oldest first. A file that is damaged or of a later format is left alone."""
        found = {}
        for path in sorted(self.folder.glob("*.json")):
            with suppress(OSError, ValidationError):
                batch = _Batch.model_validate_json(path.read_bytes())
                if batch.format == FORMAT and batch.events:
                    found[path] = batch.events
        return found

    def remove(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
