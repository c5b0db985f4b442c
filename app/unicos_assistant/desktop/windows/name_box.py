"""A line in which to type a device's name, or pick it from those that match."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from unicos_assistant.desktop.widgets import STRETCH, button, column, row
from unicos_assistant.domain.wording import shortened

_MOST_CANDIDATES = 8


class NameBox(QLineEdit):
    def __init__(self, hint: str, aliases: QStringListModel, chosen: Callable[[str], None]) -> None:
        super().__init__(placeholderText=hint, maxLength=200)
        self._chosen = chosen
        self.setAccessibleName(hint)
        # Not `setCompleter`, with which one Enter on the list would ask twice.
        self._list = QCompleter(aliases, self)
        self._list.setWidget(self)
        self._list.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._list.setFilterMode(Qt.MatchFlag.MatchContains)
        self._list.activated.connect(self._choose)
        self.textEdited.connect(self._offer)
        self.returnPressed.connect(self._on_return)

    def _offer(self, text: str) -> None:
        self._list.setCompletionPrefix(text.strip())
        self._list.complete()

    def _on_return(self) -> None:
        popup = self._list.popup()
        is_picking = popup is not None and popup.isVisible() and popup.currentIndex().isValid()
        if not is_picking:
            self._choose(self.text())

    def _choose(self, name: str) -> None:
        self.clear()
        if popup := self._list.popup():
            popup.hide()
        if name.strip():
            self._chosen(name.strip())


class DevicePicker(QWidget):
    """For a widget with no name, or a name that fits no single device."""

    def __init__(
        self, candidates: Sequence[str], aliases: QStringListModel, chosen: Callable[[str], None]
    ) -> None:
        super().__init__()
        layout = column(spacing=4)
        for alias in candidates[:_MOST_CANDIDATES]:
            layout.addLayout(
                row(button(shortened(alias, 36), partial(chosen, alias), "node"), STRETCH)
            )
        self.box = NameBox("Type a part of its name", aliases, chosen)
        layout.addWidget(self.box)
        self.setLayout(layout)
