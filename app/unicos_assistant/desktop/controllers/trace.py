"""Takes each "trace" to the tracer, fills its card, and opens the code."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QWidget

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.blocks.traced import TracedParts
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row
from unicos_assistant.desktop.windows.code_viewer import CodeViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Indexing
from unicos_assistant.domain.code import Definition, Listing, Place, Trace
from unicos_assistant.domain.widget import Widget
from unicos_assistant.domain.wording import shortened
from unicos_assistant.services.assembly import Services


class TraceController(Controller):
    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "trace")
        self._services = services
        panel.presenters[Trace] = self._show
        panel.presenters[Listing] = self._show_functions
        panel.addAction(
            panel.menu.addAction(
                "T&race a device or function…", QKeySequence("Ctrl+R"), self.ask_for_target
            )
        )
        if services.can_index:
            panel.menu.addAction("&Index CTRL code…", self.choose_folder)
        panel.menu.addSeparator()

    def ask_for_target(self) -> None:
        self.pick_device(self.trace, "Type a device, a device type, a function or a panel file.")

    def trace(self, target: str, widget: Widget | None = None, *, from_ocr: bool = False) -> None:
        def question() -> Trace:
            return self._services.tracer.trace(target, widget, from_ocr=from_ocr)

        self.answer(f"Tracing {target}…", question, self._show, partial(self.trace, widget=widget))

    def trace_widget(self, widget: Widget) -> None:
        if widget.alias:
            self.trace(widget.alias, widget, from_ocr=True)
        else:
            self.pick_device(partial(self.trace, widget=widget))

    def index(self, folder: str) -> None:
        def show(card: Card, indexing: Indexing) -> None:
            skipped = [f"{Path(path).name}: {reason}" for path, reason in indexing.skipped.items()]
            card.show_answer(indexing, Paged(skipped, label, 5) if skipped else None)

        self.answer(
            f"Indexing {folder}…",
            lambda: self._services.code.index([Path(folder)], stop=self.lane.stopping),
            show,
            self.index,
        )

    def choose_folder(self) -> None:
        dialog = self.panel.file_dialog("A WinCC OA project or framework folder", "", self.index)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _show(self, card: Card, trace: Trace) -> None:
        card.show_answer(trace, TracedParts(trace, self._open_code))

    def _show_functions(self, card: Card, listing: Listing) -> None:
        def link(function: Definition) -> QWidget:
            place = Place(function.file, function.first_line)
            opener = button(
                shortened(function.full_name, 44), partial(self._open_code, place), "link"
            )
            return framed(column(row(opener, STRETCH), label(str(place), "small"), spacing=0))

        card.show_answer(listing, Paged(listing.functions, link, 6))

    def _open_code(self, place: Place) -> None:
        self.lane.run(
            lambda: self._services.code.excerpt(place),
            partial(CodeViewer, parent=self.panel),
            self.panel.show_notice,
        )
