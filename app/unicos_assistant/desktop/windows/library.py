"""The library's window: what is indexed, how far the indexer has got, and what it skipped."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QInputDialog, QProgressBar, QScrollArea, QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row
from unicos_assistant.domain.knowledge import Collection, Holdings, Progress
from unicos_assistant.domain.wording import counted, local_time

SHOWN = {
    Collection.DOCS: "Manuals and meeting notes",
    Collection.LOGBOOK: "Logbooks",
    Collection.CODE: "CTRL code",
}


class LibraryWindow(QWidget):
    added = Signal(object, str)
    removed = Signal(object, str)
    refresh_asked = Signal()
    stop_asked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._holdings: Mapping[Collection, Holdings] = {}
        self._failure, self._step = label("", "notice"), label("", "muted")
        self._bar = QProgressBar(textVisible=False)
        self._stop = button("Stop", self.stop_asked.emit)
        self._update = button("Update now", self.refresh_asked.emit)
        self._scroller = QScrollArea(widgetResizable=True)
        footer = framed(row(self._step, self._bar, self._stop, self._update), "footer", (12, 10))
        self.setLayout(column(self._failure, self._scroller, footer, spacing=0))
        self.setWindowTitle("Library")
        self.resize(680, 600)
        QShortcut(QKeySequence("Escape"), self, self.close)
        self.show_failure("")

    def show_progress(self, progress: Progress) -> None:
        self._set_busy(is_busy=True)
        self._step.setText(
            progress.step + f" {progress.done:,} of {progress.total:,}" * bool(progress.total)
        )
        self._bar.setRange(0, max(progress.total, 1))
        self._bar.setValue(progress.done if progress.total else 1)

    def show_failure(self, failure: str) -> None:
        self._failure.setText(failure)
        self._failure.setVisible(bool(failure))
        self._step.clear()
        self._set_busy(is_busy=False)

    def show_holdings(self, failure: str, holdings: Mapping[Collection, Holdings]) -> None:
        self.show_failure(failure)
        if holdings != self._holdings:  # Or each look at the folders would close an open report.
            self._holdings = holdings
            parts = (self._part(*each) for each in holdings.items())
            self._scroller.setWidget(framed(column(*parts, STRETCH, spacing=10), margins=(10, 10)))

    def _set_busy(self, *, is_busy: bool) -> None:
        self._bar.setVisible(is_busy)
        self._stop.setVisible(is_busy)
        self._update.setVisible(not is_busy)

    def _part(self, collection: Collection, holdings: Holdings) -> QWidget:
        noun = ("entry", "entries") if collection is Collection.LOGBOOK else ("file", "files")
        state = (
            f"{counted(holdings.indexed, *noun)}, last changed {local_time(holdings.published)}"
            if holdings.published
            else "Nothing is indexed."
        )
        lines = column(label(SHOWN[collection], "title"), label(state, "muted"))
        for root in holdings.roots:
            remove = button("Remove", partial(self.removed.emit, collection, root), "link")
            lines.addLayout(row(label(root), remove))
        if skipped := [f"{path}: {reason}" for path, reason in holdings.skipped.items()]:
            report = partial(Paged, skipped, label, 10)
            lines.addWidget(
                Fold(
                    f"Skipped in whole or in part ({len(skipped):,})",
                    report,
                    is_open=len(skipped) < 6,
                )
            )
        if collection is Collection.CODE:
            lines.addWidget(label("Add it with Menu, Index CTRL code.", "small"))
        else:
            adders = row(
                button(
                    "Add a folder…",
                    partial(self._choose, collection, QFileDialog.FileMode.Directory),
                ),
                button(
                    "Add a file…",
                    partial(self._choose, collection, QFileDialog.FileMode.ExistingFile),
                ),
                *[button("Add an Olog…", self._ask_for_address)]
                if collection is Collection.LOGBOOK
                else [],
                STRETCH,
            )
            lines.addLayout(adders)
        return framed(lines, "card", (14, 12))

    def _choose(self, collection: Collection, mode: QFileDialog.FileMode) -> None:
        dialog = QFileDialog(self, SHOWN[collection], fileMode=mode)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(partial(self.added.emit, collection))
        dialog.open()

    def _ask_for_address(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Add an Olog")
        dialog.setLabelText("Its address, such as https://olog.example.org:8181/Olog")
        dialog.textValueSelected.connect(
            lambda url: self.added.emit(Collection.LOGBOOK, url.strip())
        )
        dialog.open()
