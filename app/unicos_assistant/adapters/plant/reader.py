"""Defines what every source of plant data must offer."""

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
    """The names of all the devices that a source has."""

    system: str
    aliases: Sequence[str]
    gaps: Sequence[str] = ()
    """The reasons why some systems' names are missing."""


class PlantReader(Protocol):
    """Reads a plant. It has no method that writes, so UNICOS stays read-only by type.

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
        """Returns the system's name and clock. The snapshot need hold no devices."""

    def catalogue(self, deadline: Deadline) -> AliasList:
        """Returns the names of all the devices."""

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        """Returns those of the devices that exist, and perhaps others."""

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        """Returns every front-end, and at least the devices that fail a test or cannot be read."""
