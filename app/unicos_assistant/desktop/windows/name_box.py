"""A text box in which to type a device's name, or pick it by name or description."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.name_index import NameIndex
from unicos_assistant.desktop.widgets import STRETCH, button, column, row
from unicos_assistant.desktop.windows.name_completer import NameCompleter
from unicos_assistant.desktop.windows.text_box import TextBox
from unicos_assistant.domain.wording import shortened

_MAX_CANDIDATES = 8
_MAX_CAPTION_LENGTH = 36
_HINT = "Type a part of its name or description"


class NameBox(TextBox):
    """Calls `on_chosen` with the name that the user picks from the list, or with the text as typed."""

    def __init__(self, index: Callable[[], NameIndex], on_chosen: Callable[[str], None]) -> None:
        super().__init__(placeholderText=_HINT, maxLength=200)
        self.setAccessibleName(_HINT)
        self._index = index
        self._on_chosen = on_chosen
        self._completer = NameCompleter(self)
        self._completer.activated.connect(self._choose)
        self.textEdited.connect(self._on_edited)
        self.returnPressed.connect(self._on_return)

    def _on_edited(self, text: str) -> None:
        self._completer.offer(self._index().search(text))

    def _on_return(self) -> None:
        if not self._completer.has_selection:
            self._choose(self.text())

    def _choose(self, name: str) -> None:
        self.clear()
        self._completer.dismiss()
        if name.strip():
            self._on_chosen(name.strip())


class DevicePicker(QWidget):
    """A button for each device that may have been meant, above a box for any other name."""

    def __init__(
        self,
        candidates: Sequence[str],
        index: Callable[[], NameIndex],
        on_chosen: Callable[[str], None],
    ) -> None:
        super().__init__()
        layout = column(spacing=4)
        for name in candidates[:_MAX_CANDIDATES]:
            caption = shortened(name, _MAX_CAPTION_LENGTH)
            layout.addLayout(row(button(caption, partial(on_chosen, name), "node"), STRETCH))
        self.box = NameBox(index, on_chosen)
        layout.addWidget(self.box)
        self.setLayout(layout)
