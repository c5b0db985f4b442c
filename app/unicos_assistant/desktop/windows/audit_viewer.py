"""The window that lists and searches the audit log."""

from itertools import islice

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from unicos_assistant.adapters.storage.audit import AuditFilter, Event
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.widgets import as_window, column, label
from unicos_assistant.domain.wording import counted
from unicos_assistant.services.auditing import Audit

_MAX_EVENTS = 300
_MAX_CELL_LENGTH = 400
_COLUMN_WIDTHS = {"Time": 150, "User": 70, "Question": 105, "Kind": 75, "What": 330, "Result": 300}


class AuditViewer(QWidget):
    """Shows the newest events that hold the words typed in its box."""

    def __init__(self, audit: Audit, parent: QWidget) -> None:
        super().__init__(parent)
        self._audit, self._jobs = audit, JobQueue("audit")
        self.box = QLineEdit(placeholderText="Find words, or a question's id")
        self.box.returnPressed.connect(self._search)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(list(_COLUMN_WIDTHS))
        for number, width in enumerate(_COLUMN_WIDTHS.values()):
            self.table.setColumnWidth(number, width)
        self._count = label("", "small")
        layout = column(self.box, self.table, self._count)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        as_window(self, "Audit log", 1060, 560)
        self._search()

    def _search(self) -> None:
        query = AuditFilter(text=self.box.text().strip())
        self._jobs.run(
            lambda: list(islice(self._audit.events(query), _MAX_EVENTS)),
            self._fill,
            self._count.setText,
        )

    def _fill(self, events: list[Event]) -> None:
        self.table.clear()
        for each in events:
            cells = [f"{each.at.astimezone():%Y-%m-%d %H:%M:%S}", *each[1:6]]
            self.table.addTopLevelItem(
                QTreeWidgetItem([" ".join(str(cell).split())[:_MAX_CELL_LENGTH] for cell in cells])
            )
        self._count.setText(
            f"{counted(len(events), 'event')}, newest first. `unicos-assistant audit` exports them all."
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self._jobs.stop()
        super().closeEvent(event)
