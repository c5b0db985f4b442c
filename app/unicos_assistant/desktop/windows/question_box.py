"""The text box in which any question can be typed."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from unicos_assistant.desktop.name_index import NameIndex, NameMatch
from unicos_assistant.desktop.windows.name_completer import NameCompleter
from unicos_assistant.desktop.windows.text_box import TextBox

_WORD = re.compile(r"[\w:-]+")
_LOOKS_LIKE_A_NAME = re.compile(r"(?=.*[\d_]|[A-Z]{2})[A-Za-z].+")
_MAX_LOOK_BACK = 80
_MAX_PHRASE_WORDS = 4
_MIN_PHRASE_START = 4
"""Shorter words, such as "the" and "is", would open the list in the middle of every question."""


class QuestionBox(TextBox):
    """Completes the name or description before the cursor. Up brings back the last question."""

    asked = Signal(str)

    def __init__(self, index: Callable[[], NameIndex]) -> None:
        super().__init__(placeholderText="Ask a question")
        self.setAccessibleName(self.placeholderText())
        self._index = index
        self._last_question = ""
        self._completed_span = (0, 0)
        self._completer = NameCompleter(self)
        self._completer.activated.connect(self._insert_name)
        self.textEdited.connect(self._on_edited)
        self.returnPressed.connect(self._on_return)

    def _on_edited(self) -> None:
        text, end = self.text(), self._cursor_index()
        is_inside_a_word = bool(_WORD.match(text, end))
        before = text[max(end - _MAX_LOOK_BACK, 0) : end]
        length, matches = (0, []) if is_inside_a_word else _completions(self._index(), before)
        self._completed_span = (end - length, end)
        self._completer.offer(matches)

    def _cursor_index(self) -> int:
        """Returns the cursor's index in the Python string. Qt counts an emoji as two characters."""
        units = self.text().encode("utf-16-le")[: 2 * self.cursorPosition()]
        return len(units.decode("utf-16-le"))

    def _insert_name(self, name: str) -> None:
        start, end = self._completed_span
        rest = self.text()[end:].lstrip()
        self.setText(f"{self.text()[:start]}{name} {rest}")
        self.cursorBackward(False, len(rest))

    def _on_return(self) -> None:
        if self._completer.has_selection:
            return
        self._completer.dismiss()
        if question := self.text().strip():
            self._last_question = question
            self.clear()
            self.asked.emit(question)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Up and not self.text():
            self.setText(self._last_question)
        else:
            super().keyPressEvent(event)


def _completions(index: NameIndex, text: str) -> tuple[int, list[NameMatch]]:
    """Returns how many of the text's last characters a name would replace, and the names to offer."""
    words = list(_WORD.finditer(text))
    if not words or words[-1].end() < len(text):
        return 0, []
    last = words[-1][0]
    if _LOOKS_LIKE_A_NAME.fullmatch(last) and (matches := index.search_names(last)):
        return len(last), matches
    for first in words[-_MAX_PHRASE_WORDS:]:
        phrase = text[first.start() :]
        if len(first[0]) >= _MIN_PHRASE_START and (matches := index.search_phrase(phrase)):
            return len(phrase), matches
    return 0, []
