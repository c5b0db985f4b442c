"""Knows what the plant's devices are, and reads their present state for one question."""

import threading
import time
from collections.abc import Collection
from datetime import datetime

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plant_reading import MAX_DEVICES, PlantReading

_KEPT_SECONDS = 12 * 3600
_READING_SECONDS = 60
_SAMPLE_SIZE = 500


class Inventory:
    """Any thread may use it. Every method blocks, and raises `AssistantError` if the plant cannot be read."""

    def __init__(self, diagnoser: Diagnoser) -> None:
        self._diagnoser, self._lock = diagnoser, threading.Lock()
        self._kept: tuple[tuple[str, ...], float, Snapshot] | None = None
        self._judges = threading.local()

    def devices(self) -> Snapshot:
        """Returns every device with its description and links. Its values may be hours old.

        Descriptions seldom change, so a live plant is read again only when its names do, or twice a day.
        """
        plant = self._diagnoser.plant
        aliases = plant.names(Deadline(self._diagnoser.timeout)).aliases
        with self._lock:
            if self._kept and self._kept[0] == aliases and time.monotonic() < self._kept[1]:
                return self._kept[2]
            seconds = _READING_SECONDS if len(aliases) > MAX_DEVICES else self._diagnoser.timeout
            deadline = Deadline(seconds)
            snapshot = self._diagnoser.survey(deadline)
            if not plant.reader.gives_everything:
                snapshot = snapshot.with_more(plant.read(aliases, (), deadline))
            if not (plant.reader.is_live and snapshot.unread):
                self._kept = aliases, time.monotonic() + _KEPT_SECONDS, snapshot
            return snapshot

    def sample(self) -> Snapshot:
        """Returns every device, or of a very large live plant the first few hundred."""
        plant, deadline = self._diagnoser.plant, Deadline(self._diagnoser.timeout)
        if self.is_quick_to_read():
            return self.devices()
        return plant.read(plant.names(deadline).aliases[:_SAMPLE_SIZE], (), deadline)

    def is_quick_to_read(self) -> bool:
        """Whether `devices` puts little load on the data server."""
        plant = self._diagnoser.plant
        count = len(plant.names(Deadline(self._diagnoser.timeout)).aliases)
        return bool(self._kept) or not plant.reader.is_live or count <= MAX_DEVICES

    def now(self) -> datetime:
        """Returns the plant's present, which for a recording is when it was taken."""
        if self._diagnoser.has_plant and not self._diagnoser.plant.reader.is_live:
            return self._diagnoser.health().taken_at
        return datetime.now().astimezone()

    def judge(self, names: Collection[str] | None = None) -> Judge:
        """Reads some devices or front-ends, or with None the whole plant, as they are now.

        Of a very large live plant, only the devices in trouble are read unless few are named.
        """
        diagnoser = self._diagnoser
        if diagnoser.plant.reader.gives_everything:
            return self._recorded_judge()
        if not diagnoser.plant.reader.is_live:
            return diagnoser.judge(self.devices())
        if names is None or len(names) > MAX_DEVICES:
            return diagnoser.judge(PlantReading(diagnoser).everything())
        deadline = Deadline(diagnoser.timeout)
        snapshot = diagnoser.plant.read(names, names if len(names) == 1 else (), deadline)
        if any(name not in snapshot.devices and name not in snapshot.unread for name in names):
            return diagnoser.judge(
                PlantReading(diagnoser).everything()
            )  # A front-end is among them.
        return diagnoser.judge_with_links(snapshot, names, deadline)

    def _recorded_judge(self) -> Judge:
        """A recording never changes, so each thread keeps what its judge has worked out."""
        snapshot = self.devices()
        judge: Judge | None = getattr(self._judges, "judge", None)
        if judge is None or judge.inquiry.snapshot is not snapshot:
            judge = self._judges.judge = self._diagnoser.judge(snapshot)
        return judge
