"""The window for the settings that a newcomer needs, with a button that tests each group."""

from collections.abc import Callable
from contextlib import closing
from functools import partial, reduce
from typing import get_args

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QScrollArea, QWidget

from unicos_assistant.adapters.config.loading import store, with_changes
from unicos_assistant.adapters.config.locks import is_locked
from unicos_assistant.adapters.config.settings import LogbookSettings, Settings
from unicos_assistant.adapters.config.settings_files import settings_files
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.widgets import STRETCH, as_window, button, column, framed, label, row
from unicos_assistant.domain.checks import Check, CheckStatus
from unicos_assistant.services.assembly import build_services
from unicos_assistant.services.doctor.checkup import check
from unicos_assistant.services.plant_sources import open_plant

# Each group has the name of the doctor's check for it, and gives each key a caption and an example.
_GROUPS = {
    "Add-on": {
        "plant.sources": ("Address", "https://data-server:8443"),
        "plant.token_file": ("Token file", "A file that holds the add-on's token"),
        "plant.certificate": ("Certificate authority", "Only if it is the site's own"),
    },
    "On-call list": {
        "escalation.on_call": ("CSV file", ""),
        "escalation.emergency": ("Emergency number", ""),
    },
    "Mattermost": {
        "mattermost.url": ("Address", "https://chat.example"),
        "mattermost.token_file": ("Token file", ""),
        "mattermost.team": ("Team", ""),
        "mattermost.channel": ("Channel", ""),
    },
    "Logbook": {
        "logbook.kind": ("Kind", ""),
        "logbook.url": ("Address", ""),
        "logbook.name": ("Logbook", ""),
        "logbook.user": ("User", ""),
        "logbook.password_file": ("Password file", ""),
    },
    "Language model": {
        "model.chat": ("Model", "auto, none, a name or a GGUF file"),
        "model.url": ("Shared server", "Empty to run it on this console"),
    },
    "Capture": {"capture.hotkey": ("Hotkey", "Empty for none")},
}
_RESULT_SYMBOLS = {CheckStatus.OK: "✓", CheckStatus.NOTE: "•", CheckStatus.FAILED: "✗"}


class SettingsDialog(QWidget):
    """Edits and tests the main settings, and calls `restart` once the changes are saved."""

    def __init__(self, settings: Settings, parent: QWidget, restart: Callable[[], None]) -> None:
        super().__init__(parent)
        self._settings, self._restart, self._jobs = settings, restart, JobQueue("settings")
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self._outcome = label(f"They are kept in {settings_files()[1]}", "small")
        page = QScrollArea(widgetResizable=True)
        page.setWidget(
            framed(column(*map(self._group, _GROUPS), STRETCH, spacing=10), margins=(10, 10))
        )
        footer = row(
            self._outcome,
            button("Cancel", self.close),
            button("Save and restart", self._save, "primary"),
        )
        footer.setStretch(0, 1)
        self.setLayout(column(page, framed(footer, "footer", (12, 10)), spacing=0))
        self._initial_values = self._current_values()
        as_window(self, "Settings", 620, 720)

    def _group(self, name: str) -> QWidget:
        form, outcome = QFormLayout(), label("", "muted")
        for key, (caption, example) in _GROUPS[name].items():
            field = self.fields[key] = self._field(key, example)
            field.setEnabled(not is_locked(key))
            form.addRow(caption if field.isEnabled() else f"{caption} (set by the site)", field)
        heading = row(label(name, "title"), STRETCH)
        if name != "Capture":
            heading.addWidget(button("Test", partial(self._test, name, outcome)))
        outcome.hide()
        return framed(column(heading, form, outcome), "card", (14, 12))

    def _field(self, key: str, example: str) -> QLineEdit | QComboBox:
        value = reduce(getattr, key.split("."), self._settings)
        if key == "logbook.kind":
            choice = QComboBox()
            choice.addItems(get_args(LogbookSettings.model_fields["kind"].annotation))
            choice.setCurrentText(str(value))
            return choice
        return QLineEdit(
            ", ".join(value) if isinstance(value, tuple) else str(value or ""),
            placeholderText=example,
        )

    def _current_values(self) -> dict[str, str]:
        return {
            key: (field.text() if isinstance(field, QLineEdit) else field.currentText()).strip()
            for key, field in self.fields.items()
        }

    def _changes(self) -> dict[str, str]:
        return {
            key: text
            for key, text in self._current_values().items()
            if text != self._initial_values[key]
        }

    def _test(self, name: str, outcome: QLabel) -> None:
        changes = {key: text for key, text in self._changes().items() if key in _GROUPS[name]}

        def work() -> list[Check]:
            with closing(build_services(with_changes(changes))) as services:
                return list(check(name, services))

        def show(checks: list[Check]) -> None:
            outcome.setText(
                "\n".join(
                    f"{_RESULT_SYMBOLS[each.result]} {each.name}: {each.finding} {each.remedy}"
                    for each in checks
                )
            )

        outcome.setText("Trying…")
        outcome.show()
        self._jobs.run(
            work,
            show,
            lambda reason: outcome.setText(f"{_RESULT_SYMBOLS[CheckStatus.FAILED]} {reason}"),
        )

    def _save(self) -> None:
        changes = self._changes()

        def work() -> None:
            # Settings with which the plant could not even be opened are not saved.
            open_plant(with_changes(changes).plant)
            store(changes)

        self._jobs.run(
            work,
            lambda _: self._restart(),
            lambda reason: self._outcome.setText(f"Not saved. {reason}"),
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self._jobs.stop(waits=False)
        super().closeEvent(event)
