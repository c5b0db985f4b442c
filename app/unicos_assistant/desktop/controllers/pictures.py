"""Takes each picture to the decoder, and fills its card: states, then names, then the plant's word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.readings import Readings
from unicos_assistant.desktop.controllers.blink_watch import BlinkWatch
from unicos_assistant.desktop.controllers.region_selection import RegionSelector, Selection
from unicos_assistant.desktop.images import to_picture
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Decoding, Origin, Reading
from unicos_assistant.domain.picture import Picture
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.pictures import check_size

_INSTEAD = "Take a screenshot with the desktop's own tool, then paste it or open the file."
_NAMES, _BLINKING = "Reading names…", "Watching for blinking…"


@dataclass
class _Question:
    card: Card
    awaited: list[str]
    details: Readings | None = None


class PictureController(QObject):
    why_asked = Signal(object, object)
    """A widget, and the picture that it is in."""
    trace_asked = Signal(object)

    def __init__(self, panel: Panel, services: Services, *, is_simulated: bool = False) -> None:
        super().__init__(panel)
        self._panel, self._is_simulated = panel, is_simulated
        self._watch_seconds = services.settings.capture.watch_seconds
        self._services, self._diagnoser = services, services.diagnoser
        self._watch: BlinkWatch | None = None
        # Neither the names of a whole screen nor a silent plant may hold up the next capture.
        self._quick, self._slow, self._plant = (
            JobQueue("glance"),
            JobQueue("decode"),
            JobQueue("compare"),
        )
        self.selector = RegionSelector(services.settings.capture.timeout_seconds)
        self.selector.selected.connect(self._on_selected)
        self.selector.closed.connect(self._on_screen_live)
        self.selector.failed.connect(lambda reason: self.refuse(reason, _INSTEAD))
        panel.capture_asked.connect(self.capture)
        panel.file_chosen.connect(lambda path: self.read_file(Path(path)))
        panel.data_given.connect(self.read_data)
        panel.presenters[Decoding] = lambda card, found: self._show(_Question(card, []), found)

    def capture(self) -> None:
        if self._watch and not self.selector.overlays:
            self._watch.abandon()  # It would see the overlay, not the plant.
        self.selector.start()

    def read_file(self, path: Path) -> None:
        self._ask(f"Reading {path.name}…", partial(Capture.of_file, path))

    def read_capture(self, capture: Capture) -> None:
        self._ask("Reading the picture…", lambda: capture)

    def read_data(self, data: QMimeData) -> None:
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if data.hasImage() and not (image := QImage(data.imageData())).isNull():
            self._ask("Reading the picture…", partial(_pasted, image))
        elif paths:
            for path in paths[: self._panel.conversation.most_cards]:
                self._panel.open_file(str(path))
        else:
            self.refuse(
                "That holds no picture.", "Copy a screenshot or a picture file, then paste it."
            )

    def stop(self) -> None:
        self.selector.stop()
        if self._watch:
            self._watch.abandon()
        self._quick.stop()
        self._slow.stop()
        self._plant.stop()

    def _on_selected(self, selection: Selection) -> None:
        origin = Origin(
            "Screen", selection.taken_at, is_time_known=True, is_simulated=self._is_simulated
        )
        capture = Capture(selection.picture, origin, selection.focus)
        question = self._ask("Reading the capture…", lambda: capture)
        if selection.screen and self._watch_seconds:
            question.awaited.append(_BLINKING)
            self._watch = BlinkWatch(selection, self._watch_seconds, self)
            self._watch.finished.connect(partial(self._on_watched, question, capture))

    def _on_screen_live(self) -> None:
        if self._watch:
            self._watch.start()

    def _ask(self, title: str, obtain: Callable[[], Capture]) -> _Question:
        question = _Question(self._panel.conversation.add_card(title), [_NAMES])
        self._panel.reveal()

        def glance() -> tuple[Capture, Decoding]:
            capture = obtain()
            return capture, self._services.decoder.glance(capture)

        self._quick.run(
            glance,
            lambda result: self._on_glanced(question, *result),
            partial(self._fail, question),
        )
        return question

    def _on_glanced(self, question: _Question, capture: Capture, decoding: Decoding) -> None:
        if _NAMES in question.awaited:
            self._show(question, decoding)
            self._complete(question, capture, (), _NAMES)

    def _on_watched(self, question: _Question, capture: Capture, frames: Sequence[Picture]) -> None:
        if self._watch:
            self._watch.deleteLater()
            self._watch = None
        if frames:
            self._complete(question, capture, frames, _NAMES, _BLINKING)
        else:
            self._settle(question, _BLINKING)

    def _complete(
        self, question: _Question, capture: Capture, frames: Sequence[Picture], *steps: str
    ) -> None:
        fail = partial(self._fail, question)

        def show(decoding: Decoding) -> None:
            if set(steps) & set(question.awaited):  # Or a fuller answer has already come.
                self._show(question, decoding)
                self._settle(question, *steps)

        def compare(decoding: Decoding) -> None:
            if not self._diagnoser.has_plant:
                show(decoding)
                return
            if _NAMES in question.awaited:
                self._show(question, decoding)
            self._plant.run(partial(self._diagnoser.compared, decoding), show, fail)

        if self._is_open(question):
            self._slow.run(lambda: self._services.decoder.decode(capture, frames), compare, fail)

    def _is_open(self, question: _Question) -> bool:
        return self._panel.conversation.holds(question.card)

    def _show(self, question: _Question, decoding: Decoding) -> None:
        if not self._is_open(question):
            return
        shown, question.card.picture = question.card.answer, decoding.picture
        # Rebuilding a card that has not changed would close what the user has opened on it.
        if not (isinstance(shown, Decoding) and _says_the_same(shown, decoding)):
            question.details = (
                Readings(decoding, self._offers(decoding), question.details)
                if decoding.readings
                else None
            )
            question.card.show_answer(decoding, question.details)
        self._settle(question)

    def _offers(self, decoding: Decoding) -> dict[str, Callable[[Reading], None]]:
        offers: dict[str, Callable[[Reading], None]] = {}
        if self._diagnoser.has_plant:
            offers["Why?"] = lambda reading: self.why_asked.emit(reading.widget, decoding.picture)
        if self._services.has_code:
            offers["Trace"] = lambda reading: self.trace_asked.emit(reading.widget)
        return offers

    def _settle(self, question: _Question, *steps: str) -> None:
        question.awaited = [step for step in question.awaited if step not in steps]
        if self._is_open(question):
            question.card.show_progress(" ".join(question.awaited))

    def _fail(self, question: _Question, reason: str) -> None:
        self._settle(question, _NAMES, _BLINKING)
        if self._is_open(question) and question.card.answer:
            question.card.show_progress(reason)
        elif self._is_open(question):
            question.card.show_answer(refusal("That could not be read.", reason))

    def refuse(self, reason: str, advice: str) -> None:
        self._panel.conversation.add_card(reason).show_answer(refusal(reason, advice))
        self._panel.reveal()


def _says_the_same(one: Decoding, other: Decoding) -> bool:
    return one.advice == other.advice and [
        (each.name, each.statements) for each in one.readings
    ] == [(each.name, each.statements) for each in other.readings]


def _pasted(image: QImage) -> Capture:
    check_size("The pasted picture", image.width(), image.height())
    return Capture(to_picture(image), Origin("Pasted picture", datetime.now().astimezone()))
