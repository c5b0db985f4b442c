"""Takes each picture to the decoder, and fills its card in steps.

The states show first, then the names, then the comparison with the plant, and last any blinking.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QImage

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.context import BlockActions
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.blink_watch import BlinkWatch
from unicos_assistant.desktop.controllers.region_selection import CapturedRegion, RegionSelector
from unicos_assistant.desktop.images import to_picture
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.decoding import Decoding, Reading
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.pictures import check_size
from unicos_assistant.services.screen_comparison import compare_with_plant

_SCREENSHOT_ADVICE = msg(
    "Take a screenshot with the desktop's own tool, then paste it or open the file."
)
_NAMES_STEP = "Reading names…"
_BLINK_STEP = "Watching for blinking…"


@dataclass
class _PendingPicture:
    """A picture's card, and the steps that have yet to add to it."""

    card: Card
    steps: list[str]


class PictureController(Controller):
    """Reads captures, pasted pictures and picture files."""

    widget_asked = Signal(str, object, object)
    """Gives the intent of a button under a widget, that widget, and the picture that it is in."""

    def __init__(self, panel: Panel, services: Services, *, is_simulated: bool = False) -> None:
        super().__init__(panel, services, "glance")
        self._is_simulated = is_simulated
        self._watch_seconds = services.settings.capture.watch_seconds
        self._diagnoser = services.diagnoser
        self._watch: BlinkWatch | None = None
        # Neither the names of a whole screen nor a silent plant may hold up the next capture.
        self._decode_jobs = JobQueue("decode")
        self._compare_jobs = JobQueue("compare")
        self.selector = RegionSelector(services.settings.capture.timeout_seconds)
        self.selector.selected.connect(self._on_selected)
        self.selector.closed.connect(self._on_screen_live)
        self.selector.failed.connect(lambda reason: self.refuse(reason, _SCREENSHOT_ADVICE))
        panel.capture_asked.connect(self.capture)
        panel.file_chosen.connect(lambda path: self.read_file(Path(path)))
        panel.data_given.connect(self.read_data)
        panel.presenters[Decoding] = lambda card, found: self._show(
            _PendingPicture(card, []), found
        )

    def capture(self) -> None:
        """Freezes the screens, for the user to select a region."""
        if self._watch and not self.selector.overlays:
            self._watch.abandon()  # It would see the overlay, not the plant.
        self.selector.start()

    def read_file(self, path: Path) -> None:
        self._read(f"Reading {path.name}…", partial(Capture.of_file, path))

    def read_capture(self, capture: Capture) -> None:
        self._read("Reading the picture…", lambda: capture)

    def read_data(self, data: QMimeData) -> None:
        """Reads the picture or the files of a paste or a drop."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if data.hasImage() and not (image := QImage(data.imageData())).isNull():
            self._read("Reading the picture…", partial(_pasted_capture, image))
        elif paths:
            for path in paths[: self.panel.conversation.max_cards]:
                self.panel.open_file(str(path))
        else:
            self.refuse(
                msg("That holds no picture."),
                msg("Copy a screenshot or a picture file, then paste it."),
            )

    def stop(self) -> None:
        self.selector.stop()
        if self._watch:
            self._watch.abandon()
        super().stop()
        self._decode_jobs.stop()
        self._compare_jobs.stop()

    def _on_selected(self, region: CapturedRegion) -> None:
        origin = Origin(
            msg("Screen"), region.taken_at, is_time_known=True, is_simulated=self._is_simulated
        )
        capture = Capture(region.picture, origin, region.focus)
        pending = self._read("Reading the capture…", lambda: capture)
        if region.screen and self._watch_seconds:
            pending.steps.append(_BLINK_STEP)
            self._watch = BlinkWatch(region, self._watch_seconds, self)
            self._watch.finished.connect(partial(self._on_watched, pending, capture))

    def _on_screen_live(self) -> None:
        if self._watch:
            self._watch.start()

    def _read(self, title: str, load: Callable[[], Capture]) -> _PendingPicture:
        pending = _PendingPicture(self.panel.conversation.add_card(title), [_NAMES_STEP])
        self.panel.reveal()

        def glance() -> tuple[Capture, Decoding]:
            capture = load()
            return capture, self.services.decoder.glance(capture)

        self.jobs.run(
            glance,
            lambda result: self._on_glanced(pending, *result),
            partial(self._fail, pending),
        )
        return pending

    def _on_glanced(self, pending: _PendingPicture, capture: Capture, decoding: Decoding) -> None:
        if _NAMES_STEP in pending.steps:
            self._show(pending, decoding)
            self._decode_fully(pending, capture, (), _NAMES_STEP)

    def _on_watched(
        self, pending: _PendingPicture, capture: Capture, frames: Sequence[Picture]
    ) -> None:
        if self._watch:
            self._watch.deleteLater()
            self._watch = None
        if frames:
            self._decode_fully(pending, capture, frames, _NAMES_STEP, _BLINK_STEP)
        else:
            self._finish_steps(pending, _BLINK_STEP)

    def _decode_fully(
        self, pending: _PendingPicture, capture: Capture, frames: Sequence[Picture], *steps: str
    ) -> None:
        """Reads the names and any blinking, compares with the plant, and so finishes `steps`."""
        fail = partial(self._fail, pending)

        def show(decoding: Decoding) -> None:
            # If none of these steps is still open, a fuller answer has already come.
            if set(steps) & set(pending.steps):
                self._show(pending, decoding)
                self._finish_steps(pending, *steps)

        def compare(decoding: Decoding) -> None:
            if not self._diagnoser.has_plant:
                show(decoding)
                return
            if _NAMES_STEP in pending.steps:
                self._show(pending, decoding)
            self._compare_jobs.run(
                partial(compare_with_plant, self._diagnoser, decoding), show, fail
            )

        if self._is_shown(pending):
            self._decode_jobs.run(
                lambda: self.services.decoder.decode(capture, frames), compare, fail
            )

    def _is_shown(self, pending: _PendingPicture) -> bool:
        return self.panel.conversation.holds(pending.card)

    def _show(self, pending: _PendingPicture, decoding: Decoding) -> None:
        if not self._is_shown(pending):
            return
        shown, pending.card.picture = pending.card.answer, decoding.picture
        # Rebuilding a card that has not changed would close what the user has opened on it.
        if not (isinstance(shown, Decoding) and _says_the_same(shown, decoding)):
            actions = BlockActions(widget_buttons=self._widget_buttons(decoding))
            pending.card.show_answer(decoding, actions=actions)
        self._finish_steps(pending)

    def _widget_buttons(self, decoding: Decoding) -> dict[str, Callable[[Reading], None]]:
        def ask(intent: str, reading: Reading) -> None:
            self.widget_asked.emit(intent, reading.widget, decoding.picture)

        buttons: dict[str, Callable[[Reading], None]] = {}
        if self._diagnoser.has_plant:
            buttons[msg("Why?")] = partial(ask, "why")
        if self.services.has_code:
            buttons[msg_context("button", "Trace")] = partial(ask, "trace")
        return buttons

    def _finish_steps(self, pending: _PendingPicture, *steps: str) -> None:
        pending.steps = [step for step in pending.steps if step not in steps]
        if self._is_shown(pending):
            pending.card.show_progress(" ".join(pending.steps))

    def _fail(self, pending: _PendingPicture, reason: str) -> None:
        self._finish_steps(pending, _NAMES_STEP, _BLINK_STEP)
        if self._is_shown(pending) and pending.card.answer:
            pending.card.show_progress(reason)
        elif self._is_shown(pending):
            pending.card.show_answer(refusal(msg("That could not be read."), reason))

    def refuse(self, reason: str, advice: str) -> None:
        """Adds a card that says why no picture could be read, and what to do."""
        self.panel.conversation.add_card(reason).show_answer(refusal(reason, advice))
        self.panel.reveal()


def _says_the_same(one: Decoding, other: Decoding) -> bool:
    def statements(decoding: Decoding) -> list[object]:
        return [(each.name, each.statements) for each in decoding.readings]

    return one.advice == other.advice and statements(one) == statements(other)


def _pasted_capture(image: QImage) -> Capture:
    check_size("The pasted picture", image.width(), image.height())
    return Capture(to_picture(image), Origin(msg("Pasted picture"), datetime.now().astimezone()))
