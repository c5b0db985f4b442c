"""The line that says whether the plant can be reached. It also keeps the list of device names."""

from datetime import datetime

from PySide6.QtCore import QStringListModel, QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.widgets import column, framed, label, with_sign
from unicos_assistant.desktop.windows.synoptic import BANNER
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import listed, local_time
from unicos_assistant.services.diagnosing import Diagnoser

_PAUSE_MS = 5_000


class Connection(QFrame):
    banner_changed = Signal(str)
    """What the panel's banner must say about simulated sources; empty if there are none."""

    def __init__(self, diagnoser: Diagnoser) -> None:
        super().__init__()
        self.setObjectName("connection")
        self.aliases = QStringListModel(self)
        self._diagnoser, self._lane = diagnoser, JobQueue("health")
        self._known: tuple[str, ...] = ()
        self._shown = ""
        self._lost_at: datetime | None = None
        self._line = QWidget()
        self._column = column(self._line)
        self.setLayout(self._column)
        self._next = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._next.timeout.connect(self.check)
        if diagnoser.has_plant:
            self._show(Severity.UNKNOWN, "Connecting to the plant…")
            self.check()
        else:
            self._show(Severity.NORMAL, "No plant is connected: answers come from pictures alone.")

    def check(self) -> None:
        self._lane.run(self._diagnoser.health, self._on_reached, self._on_lost)

    def stop(self) -> None:
        self._next.stop()
        self._lane.stop()

    def _on_reached(self, health: Snapshot) -> None:
        self._lost_at = None
        self._show(*_summary(health, is_live=self._diagnoser.plant.reader.is_live))
        self.banner_changed.emit(_banner(health))
        self._lane.run(self._diagnoser.aliases, self._on_listed, self._on_lost)

    def _on_listed(self, aliases: tuple[str, ...]) -> None:
        if aliases != self._known:
            self._known = aliases
            self.aliases.setStringList(sorted(aliases))
        self._next.start()

    def _on_lost(self, reason: str) -> None:
        self._lost_at = self._lost_at or datetime.now().astimezone()
        self._show(Severity.UNTRUSTED, f"No link since {self._lost_at:%H:%M:%S}. {reason}")
        self._next.start()

    def _show(self, severity: Severity, text: str) -> None:
        if text != self._shown:
            self._shown, old = text, self._line
            self._line = framed(with_sign(severity, label(text, "small")), margins=(14, 4))
            self._column.replaceWidget(old, self._line)
            old.hide()
            old.deleteLater()


def _summary(health: Snapshot, *, is_live: bool) -> tuple[Severity, str]:
    """Say what is connected, and name each system and front-end that gives no fresh data."""
    recorded = [each for each in health.sources.values() if not each.is_live]
    name = health.system or "the plant"
    if recorded and is_live:
        live = (each.system for each in health.sources.values() if each.is_live and each.taken_at)
        name = ", ".join(live)
    if health.is_simulated and name:
        name += " (simulation)"
    said = []
    if is_live and name:
        said.append((Severity.NORMAL, f"Connected to {name}"))
    elif not is_live and not recorded:
        said.append(
            (Severity.WARNING, f"Not live: {name} as recorded at {local_time(health.taken_at)}")
        )
    said += [
        (Severity.WARNING, f"Not live: {each.system} as recorded at {local_time(each.taken_at)}")
        for each in recorded
        if each.taken_at
    ]
    front_ends = health.front_ends.values()
    for severity, words, names in (
        (Severity.UNKNOWN, "No link to", list(health.unread) if is_live else []),
        (Severity.UNTRUSTED, "No fresh data from", [one.name for one in front_ends if one.status]),
        (
            Severity.UNKNOWN,
            "State not known:",
            [one.name for one in front_ends if one.status is None],
        ),
    ):
        if names:
            said.append((severity, f"{words} {listed(names)}"))
    return worst(severity for severity, _ in said), ". ".join(text for _, text in said)


def _banner(health: Snapshot) -> str:
    if not health.is_simulated:
        return ""
    simulated = [each.system for each in health.sources.values() if each.is_simulated]
    if len(simulated) < len(health.sources):
        return f"SIMULATION: {listed(simulated)}. The other systems may be real."
    return BANNER
