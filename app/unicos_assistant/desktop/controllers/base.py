"""What all controllers have in common."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.text import msg
from unicos_assistant.services.assembly import Services

_Result = TypeVar("_Result")


class Controller(QObject):
    """Runs one feature's work on a job queue of its own, and shows the results in the panel."""

    def __init__(self, panel: Panel, services: Services, queue_name: str) -> None:
        super().__init__(panel)
        self.panel = panel
        self.services = services
        self.jobs = JobQueue(queue_name)

    def stop(self) -> None:
        """Ends the controller's background work. It must be called before the panel goes."""
        self.jobs.stop()

    def run_for_card(
        self,
        title: str,
        work: Callable[[], _Result],
        show: Callable[[Card, _Result], None],
        jobs: JobQueue | None = None,
    ) -> None:
        """Adds a card with a title now, and fills it with the result of `work` or with its failure."""
        conversation = self.panel.conversation
        card = conversation.add_card(title)
        self.panel.reveal()

        def on_done(result: _Result) -> None:
            if conversation.holds(card):
                show(card, result)

        def on_failed(reason: str) -> None:
            if conversation.holds(card):
                card.show_answer(refusal(msg("That could not be answered."), reason))

        (jobs or self.jobs).run(work, on_done, on_failed)

    def show_progress(self, card: Card, text: str) -> None:
        """Shows a line at the foot of a card, unless the card has been cleared away."""
        if self.panel.conversation.holds(card):
            card.show_progress(text)

    def save_as(
        self,
        card: Card,
        title: str,
        file_filter: str,
        suggested: Path,
        write: Callable[[Path], object],
    ) -> None:
        """Asks for a file name, writes the file in the background, and reports on the card."""
        report = partial(self.show_progress, card)

        def save(path: str) -> None:
            self.jobs.run(partial(write, Path(path)), lambda _: report(f"Saved as {path}"), report)

        dialog = self.panel.file_dialog(title, file_filter, save)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suggested.suffix.removeprefix("."))
        dialog.selectFile(str(suggested))
        dialog.open()


def dated_file_name(prefix: str, answer: Answer, suffix: str) -> Path:
    """Returns a file name that holds the local time of the answer's evidence."""
    return Path(f"{prefix}-{answer.origin.taken_at.astimezone():%Y%m%d-%H%M%S}{suffix}")
