"""Checks the connection to the plant every few seconds, and shows its status at the top of the panel."""

from collections.abc import Iterator
from datetime import datetime

from PySide6.QtCore import QTimer, Signal

from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.status_line import SIMULATION_BANNER
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import listed, local_time
from unicos_assistant.services.assembly import Services

_CHECK_INTERVAL_MS = 5_000


class StatusController(Controller):
    """Keeps the status line and the simulation banner true."""

    plant_reached = Signal()
    """Emitted after each check that the plant answered."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "health")
        self._lost_at: datetime | None = None
        self._next_check = QTimer(self, singleShot=True, interval=_CHECK_INTERVAL_MS)
        self._next_check.timeout.connect(self.check)
        if services.diagnoser.has_plant:
            panel.status_line.show_status(Severity.UNKNOWN, "Connecting to the plant…")
            self.check()
        else:
            text = "No plant is connected: answers come from pictures alone."
            panel.status_line.show_status(Severity.NORMAL, text)

    def check(self) -> None:
        self.jobs.run(self.services.diagnoser.health, self._on_reached, self._on_lost)

    def stop(self) -> None:
        self._next_check.stop()
        super().stop()

    def _on_reached(self, health: Snapshot) -> None:
        self._lost_at = None
        is_live = self.services.diagnoser.plant.reader.is_live
        parts = [*_connections(health, is_live=is_live), *_gaps(health, is_live=is_live)]
        self.panel.status_line.show_status(
            worst(severity for severity, _ in parts), ". ".join(text for _, text in parts)
        )
        self.panel.show_banner(_banner(health))
        self.plant_reached.emit()
        self._next_check.start()

    def _on_lost(self, reason: str) -> None:
        self._lost_at = self._lost_at or datetime.now().astimezone()
        text = f"No link since {self._lost_at:%H:%M:%S}. {reason}"
        self.panel.status_line.show_status(Severity.UNTRUSTED, text)
        self._next_check.start()


def _connections(health: Snapshot, *, is_live: bool) -> Iterator[tuple[Severity, str]]:
    """Says which systems are connected, and which are recordings."""
    sources = health.sources.values()
    recorded = [each for each in sources if not each.is_live]
    name = health.system or "the plant"
    if recorded and is_live:
        name = ", ".join(each.system for each in sources if each.is_live and each.taken_at)
    if health.is_simulated and name:
        name += " (simulation)"
    if is_live and name:
        yield Severity.NORMAL, f"Connected to {name}"
    elif not is_live and not recorded:
        yield _not_live(name, health.taken_at)
    for each in recorded:
        if each.taken_at:
            yield _not_live(each.system, each.taken_at)


def _not_live(system: str, taken_at: datetime) -> tuple[Severity, str]:
    return Severity.WARNING, f"Not live: {system} as recorded at {local_time(taken_at)}"


def _gaps(health: Snapshot, *, is_live: bool) -> Iterator[tuple[Severity, str]]:
    """Names each system and front-end that gives no fresh data."""
    front_ends = health.front_ends.values()
    if is_live and health.unread:
        yield Severity.UNKNOWN, f"No link to {listed(list(health.unread))}"
    if faulty := [each.name for each in front_ends if each.status]:
        yield Severity.UNTRUSTED, f"No fresh data from {listed(faulty)}"
    if unknown := [each.name for each in front_ends if each.status is None]:
        yield Severity.UNKNOWN, f"State not known: {listed(unknown)}"


def _banner(health: Snapshot) -> str:
    """Returns what the banner must say about simulated sources, which is empty if there are none."""
    if not health.is_simulated:
        return ""
    simulated = [each.system for each in health.sources.values() if each.is_simulated]
    if len(simulated) < len(health.sources):
        return f"SIMULATION: {listed(simulated)}. The other systems may be real."
    return SIMULATION_BANNER
