"""Shows traces and lists of functions, opens the code that they point to, and indexes code."""

from functools import partial
from pathlib import Path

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
from unicos_assistant.domain.wording import shortened
from unicos_assistant.services.assembly import Services


class CodeController(Controller):
    """Handles the links into CTRL code, and the menu item that indexes a folder of it."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "code")
        panel.presenters[Trace] = self._show_trace
        panel.presenters[Listing] = self._show_functions
        if services.can_index:
            panel.add_menu_item("&Index CTRL code…", self.choose_folder)
        panel.menu.addSeparator()

    def open_code(self, place: Place) -> None:
        """Opens a file in the code viewer, at one line."""
        self.jobs.run(
            lambda: self.services.code.excerpt(place),
            partial(CodeViewer, parent=self.panel),
            self.panel.show_notice,
        )

    def choose_folder(self) -> None:
        dialog = self.panel.file_dialog("A WinCC OA project or framework folder", "", self.index)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def index(self, folder: str) -> None:
        self.run_for_card(
            f"Indexing {folder}…",
            lambda: self.services.code.index([Path(folder)], stop=self.jobs.stopping),
            self._show_indexing,
        )

    def _show_indexing(self, card: Card, indexing: Indexing) -> None:
        skipped = [f"{Path(path).name}: {reason}" for path, reason in indexing.skipped.items()]
        card.show_answer(indexing, Paged(skipped, label, 5) if skipped else None)

    def _show_trace(self, card: Card, trace: Trace) -> None:
        card.show_answer(trace, TracedParts(trace, self.open_code))

    def _show_functions(self, card: Card, listing: Listing) -> None:
        def link(function: Definition) -> QWidget:
            place = Place(function.file, function.first_line)
            caption = shortened(function.full_name, 44)
            opener = button(caption, partial(self.open_code, place), "link")
            return framed(column(row(opener, STRETCH), label(str(place), "small"), spacing=0))

        card.show_answer(listing, Paged(listing.functions, link, 6))
