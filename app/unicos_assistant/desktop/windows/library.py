"""The library's window, which shows what is indexed, how far the indexer has got, and what it skipped."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLayout, QProgressBar, QScrollArea, QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row
from unicos_assistant.domain.knowledge import Collection, CollectionStatus, IndexProgress
from unicos_assistant.domain.wording import counted, local_time

COLLECTION_TITLES = {
    Collection.DOCS: "Manuals and meeting notes",
    Collection.LOGBOOK: "Logbooks",
    Collection.CODE: "CTRL code",
}


class LibraryWindow(QWidget):
    """Shows a section for each collection, with buttons that add and remove its sources."""

    added = Signal(object, str)
    """Gives a collection, and the path or address to add to it."""
    removed = Signal(object, str)
    refresh_asked = Signal()
    stop_asked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._holdings: Mapping[Collection, CollectionStatus] = {}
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

    def show_progress(self, progress: IndexProgress) -> None:
        self._set_busy(is_busy=True)
        if progress.total:
            self._step.setText(f"{progress.step} {progress.done:,} of {progress.total:,}")
        else:
            self._step.setText(progress.step)
        self._bar.setRange(0, max(progress.total, 1))
        self._bar.setValue(progress.done if progress.total else 1)

    def show_failure(self, failure: str) -> None:
        self._failure.setText(failure)
        self._failure.setVisible(bool(failure))
        self._step.clear()
        self._set_busy(is_busy=False)

    def show_holdings(self, failure: str, holdings: Mapping[Collection, CollectionStatus]) -> None:
        self.show_failure(failure)
        # Rebuilding the page after every scan would close a report that the user has opened.
        if holdings != self._holdings:
            self._holdings = holdings
            sections = (self._section(*each) for each in holdings.items())
            self._scroller.setWidget(
                framed(column(*sections, STRETCH, spacing=10), margins=(10, 10))
            )

    def _set_busy(self, *, is_busy: bool) -> None:
        self._bar.setVisible(is_busy)
        self._stop.setVisible(is_busy)
        self._update.setVisible(not is_busy)

    def _section(self, collection: Collection, holdings: CollectionStatus) -> QWidget:
        noun = ("entry", "entries") if collection is Collection.LOGBOOK else ("file", "files")
        state = (
            f"{counted(holdings.indexed, *noun)}, last changed {local_time(holdings.published)}"
            if holdings.published
            else "Nothing is indexed."
        )
        lines = column(label(COLLECTION_TITLES[collection], "title"), label(state, "muted"))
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
            lines.addLayout(self._add_buttons(collection))
        return framed(lines, "card", (14, 12))

    def _add_buttons(self, collection: Collection) -> QLayout:
        choose = partial(self._choose, collection)
        buttons = [
            button("Add a folder…", partial(choose, QFileDialog.FileMode.Directory)),
            button("Add a file…", partial(choose, QFileDialog.FileMode.ExistingFile)),
        ]
        if collection is Collection.LOGBOOK:
            buttons.append(button("Add an Olog…", self._ask_for_address))
        return row(*buttons, STRETCH)

    def _choose(self, collection: Collection, mode: QFileDialog.FileMode) -> None:
        dialog = QFileDialog(self, COLLECTION_TITLES[collection], fileMode=mode)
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
