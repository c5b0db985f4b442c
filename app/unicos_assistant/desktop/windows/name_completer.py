"""The list of matching devices that pops up under a text box."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from unicos_assistant.desktop.name_index import NameMatch

_NAME_ROLE = Qt.ItemDataRole.UserRole


class NameCompleter(QCompleter):
    """Shows names with their descriptions. Its `activated` signal gives the chosen name alone.

    It shows the matches that it is given: Qt's own filter would go through every device of the
    plant on each key press, and could not rank them.
    """

    def __init__(self, box: QLineEdit) -> None:
        super().__init__(box)
        self._rows = QStandardItemModel(self)
        self._list = QListView(uniformItemSizes=True)
        self._list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setModel(self._rows)
        self.setPopup(self._list)
        self.setCompletionRole(_NAME_ROLE)
        # With `QLineEdit.setCompleter`, one Enter on the list would both choose and submit.
        self.setWidget(box)

    @property
    def has_selection(self) -> bool:
        """Whether the user has moved onto a row, so that Enter belongs to the list."""
        return self._list.isVisible() and self._list.currentIndex().isValid()

    def offer(self, matches: Sequence[NameMatch]) -> None:
        """Shows the matches with none selected, or closes the list if there are none."""
        if not matches:
            self.dismiss()
            return
        self._rows.clear()
        self._rows.appendColumn([_row(match) for match in matches])
        self.complete()

    def dismiss(self) -> None:
        self._list.hide()


def _row(match: NameMatch) -> QStandardItem:
    description = " ".join(match.description.split())
    item = QStandardItem(f"{match.name}  {description}".rstrip())
    item.setData(match.name, _NAME_ROLE)
    return item
