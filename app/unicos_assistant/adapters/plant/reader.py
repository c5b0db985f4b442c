"""What every source of plant data offers."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from unicos_assistant.domain.plant import Snapshot, TroubleTest

HISTORY_SECONDS = 3600


class Deadline:
    """One allowance of time, shared by all the requests of one question."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)


@dataclass(frozen=True)
class AliasList:
    system: str
    aliases: Sequence[str]
    gaps: Sequence[str] = ()
    """Why some systems' names are missing."""


class PlantReader(Protocol):
    """There is no method to write, so there is no write to guard.

    Each call blocks until its deadline at most, then raises `CouldNotLookError`.
    A reader whose devices never have alarms may set `has_alarms = False`, and is then spared the
    survey that looks for the alarms of a single device.
    """

    @property
    def source(self) -> str: ...

    @property
    def is_live(self) -> bool: ...

    @property
    def gives_everything(self) -> bool:
        """Whether one reading holds the whole plant, so that asking for more is useless."""

    def health(self, deadline: Deadline) -> Snapshot:
        """The system's name and clock; it need hold no devices."""

    def catalogue(self, deadline: Deadline) -> AliasList: ...

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        """Those of the devices that exist, and perhaps others."""

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        """Every front-end, and at least the devices that fail a test or cannot be read."""
