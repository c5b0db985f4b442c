"""What the desks that answer questions about a named device have in common."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QStringListModel
from PySide6.QtWidgets import QFileDialog

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.name_box import DevicePicker
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.errors import UnclearNameError

_Result = TypeVar("_Result")
_NO_NAME = "No name could be read on this widget."


class Controller(QObject):
    def __init__(self, panel: Panel, aliases: QStringListModel, name: str) -> None:
        super().__init__(panel)
        self.panel, self.lane = panel, JobQueue(name)
        self.aliases = aliases

    def stop(self) -> None:
        self.lane.stop()

    def answer(
        self,
        title: str,
        question: Callable[[], _Result],
        show: Callable[[Card, _Result], None],
        ask_again: Callable[[str], None],
    ) -> None:
        """`ask_again` gets the name that the user picks, should the question's be unclear."""
        card = self.panel.conversation.add_card(title)
        self.panel.reveal()

        def work() -> Callable[[], None]:
            try:
                return partial(show, card, question())
            except UnclearNameError as error:
                return partial(self._offer_choice, card, error, ask_again)

        def if_still_there(fill: Callable[[], None]) -> None:
            if self.panel.conversation.holds(card):
                fill()

        self.lane.run(
            work,
            if_still_there,
            lambda reason: if_still_there(
                partial(card.show_answer, refusal("That could not be answered.", reason))
            ),
        )

    def tell(self, card: Card, text: str) -> None:
        if self.panel.conversation.holds(card):
            card.show_progress(text)

    def save_as(
        self, card: Card, title: str, files: str, suggested: Path, write: Callable[[Path], object]
    ) -> None:
        tell = partial(self.tell, card)

        def save(path: str) -> None:
            self.lane.run(partial(write, Path(path)), lambda _: tell(f"Saved as {path}"), tell)

        dialog = self.panel.file_dialog(title, files, save)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suggested.suffix[1:])
        dialog.selectFile(str(suggested))
        dialog.open()

    def pick_device(self, chosen: Callable[[str], None], reason: str = _NO_NAME) -> None:
        self.panel.reveal()
        self._offer_choice(
            self.panel.conversation.add_card(""), UnclearNameError(reason, ()), chosen
        )

    def _offer_choice(
        self, card: Card, error: UnclearNameError, chosen: Callable[[str], None]
    ) -> None:
        picker = DevicePicker(error.candidates, self.aliases, chosen)
        card.show_answer(refusal("Which device do you mean?", str(error)), picker)
        picker.box.setFocus()
