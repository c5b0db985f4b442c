"""Opens the code that an answer points to, and indexes code."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.code_viewer import CodeViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.services.assembly import Services


class CodeController(Controller):
    """Handles the links into CTRL code, and the menu item that indexes a folder of it."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "code")
        panel.conversation.code_chosen.connect(self.open_code)
        if services.can_index:
            panel.add_menu_item("&Index CTRL code…", self.choose_folder)
        panel.menu.addSeparator()

    def open_code(self, place: CodeLocation) -> None:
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
            self.panel.present,
        )
