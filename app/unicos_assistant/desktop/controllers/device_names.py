"""Keeps the panel's index of device names and descriptions up to date, in the background."""

import math
import time

from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.name_index import NameIndex
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.plant_reading import MAX_DEVICES

_RETRY_SECONDS = 300


class DeviceNameController(Controller):
    """Loads the names first, then the descriptions where the plant can afford to give them.

    Descriptions take a read of every device, so a large live plant is completed by name only. They
    are read again only when the names change, or a few minutes after a read that was incomplete.
    Failures are not shown here, since the status line already says when the plant is out of reach.
    """

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "names")
        self.is_refreshing = False
        # Only the job queue's thread uses these.
        self._descriptions: dict[str, str] = {}
        self._names: tuple[str, ...] = ()
        self._describe_at = math.inf

    def refresh(self) -> None:
        """Checks the plant's names, unless an earlier check is still running."""
        if not self.is_refreshing:
            self.is_refreshing = True
            self.jobs.run(self._read_names, self._on_names, self._on_failed)

    def _on_names(self, index: NameIndex | None) -> None:
        self._publish(index)
        self.jobs.run(self._read_descriptions, self._on_descriptions, self._on_failed)

    def _on_descriptions(self, index: NameIndex | None) -> None:
        self._publish(index)
        self.is_refreshing = False

    def _on_failed(self, _reason: str) -> None:
        self.is_refreshing = False

    def _publish(self, index: NameIndex | None) -> None:
        if index is not None:
            self.panel.set_name_index(index)

    def _read_names(self) -> NameIndex | None:
        """Returns a new index if the plant's names have changed."""
        diagnoser = self.services.diagnoser
        names = diagnoser.aliases()
        if names == self._names:
            return None
        self._names = names
        is_too_large = diagnoser.plant.reader.is_live and len(names) > MAX_DEVICES
        self._describe_at = math.inf if is_too_large else time.monotonic()
        return self._build_index()

    def _read_descriptions(self) -> NameIndex | None:
        """Returns a new index if the descriptions were due to be read."""
        if time.monotonic() < self._describe_at:
            return None
        self._describe_at = time.monotonic() + _RETRY_SECONDS
        snapshot = self.services.inventory.devices()
        if not snapshot.unread:
            self._describe_at = math.inf
        self._descriptions = {name: each.description for name, each in snapshot.devices.items()}
        return self._build_index()

    def _build_index(self) -> NameIndex:
        return NameIndex({name: self._descriptions.get(name, "") for name in self._names})
