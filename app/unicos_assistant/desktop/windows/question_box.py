"""The line in which anything can be asked."""

import re

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

_NAME_BEGUN = re.compile(r"(?<![\w:-])(?=[\w:-]*[\d_]|[A-Z]{2})[A-Za-z][\w:-]{1,60}$")


class AskBox(QLineEdit):
    """It offers device names for the last word, and Up brings back the last question."""

    asked = Signal(str)

    def __init__(self, aliases: QStringListModel) -> None:
        super().__init__(placeholderText="Ask a question")
        self.setAccessibleName(self.placeholderText())
        self._last = ""
        self._list = QCompleter(aliases, self)
        self._list.setWidget(self)
        self._list.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._list.setFilterMode(Qt.MatchFlag.MatchContains)
        self._list.activated.connect(self._complete)
        self.textEdited.connect(self._offer)
        self.returnPressed.connect(self._on_return)

    def _offer(self, text: str) -> None:
        if begun := _NAME_BEGUN.search(text[-80:]):
            self._list.setCompletionPrefix(begun[0])
            self._list.complete()
        elif popup := self._list.popup():
            popup.hide()

    def _complete(self, alias: str) -> None:
        self.setText(f"{self.text().removesuffix(self._list.completionPrefix())}{alias} ")

    def _on_return(self) -> None:
        popup = self._list.popup()
        if popup and popup.isVisible() and popup.currentIndex().isValid():
            return
        if popup:
            popup.hide()
        if question := self.text().strip():
            self._last = question
            self.clear()
            self.asked.emit(question)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Up and not self.text():
            self.setText(self._last)
        else:
            super().keyPressEvent(event)
