"""Parts of a card that are built only when somebody wants to see them."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.widgets import STRETCH, button, column, row
from unicos_assistant.domain.text import msg
from unicos_assistant.views.language import Translator

_Item = TypeVar("_Item")
_PAGE_SIZE = 20


class Paged(QWidget, Generic[_Item]):
    """Shows a long list a page at a time, since an alarm flood has thousands of lines."""

    def __init__(
        self,
        items: Sequence[_Item],
        build: Callable[[_Item], QWidget],
        first: int,
        spacing: int = 4,
        *,
        translate: Translator = str,
    ) -> None:
        """`first` is the number of items that are shown before any more are asked for."""
        super().__init__()
        self._items, self._build, self._translate = items, build, translate
        self.shown = 0
        self._rows = column(spacing=spacing)
        self._more = button("", lambda: self._show_up_to(self.shown + _PAGE_SIZE), "link")
        self.setLayout(column(self._rows, self._more, spacing=6))
        self._show_up_to(first)

    def _show_up_to(self, count: int) -> None:
        for item in self._items[self.shown : count]:
            self._rows.addWidget(self._build(item))
            self.shown += 1
        left = len(self._items) - self.shown
        if left > _PAGE_SIZE:
            caption = msg("Show {count} more of {left:,}", count=_PAGE_SIZE, left=left)
        else:
            caption = msg("Show {count} more", count=left)
        self._more.setText(self._translate(caption))
        self._more.setVisible(left > 0)


class Fold(QWidget):
    """A heading that opens and closes its content, which is built when it is first opened."""

    def __init__(
        self, heading: str, build: Callable[[], QWidget], *, is_open: bool = False
    ) -> None:
        super().__init__()
        self._heading, self._build = heading.replace("&", "&&"), build
        self._content: QWidget | None = None
        self._is_open = False
        self._toggle = button("", lambda: self._set_open(not self._is_open), "fold")
        self._column = column(row(self._toggle, STRETCH), spacing=4)
        self.setLayout(self._column)
        self._set_open(is_open)

    def renew(self) -> None:
        """Builds the content again, since it has changed."""
        if self._content:
            self._content.hide()
            self._content.deleteLater()
            self._content = None
        self._set_open(self._is_open)

    def _set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        self._toggle.setText(f"{'▾' if is_open else '▸'} {self._heading}")
        if is_open and self._content is None:
            self._content = self._build()
            self._content.setContentsMargins(16, 0, 0, 4)
            self._column.addWidget(self._content)
        if self._content:
            self._content.setVisible(is_open)
