"""Lets the user select a region of the screen: freezes the screens, shows the overlays, and closes them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QScreen

from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.platform.requirements import is_wayland
from unicos_assistant.desktop.platform.screens import grab, split_desktop
from unicos_assistant.desktop.windows.overlay import Overlay
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds

if TYPE_CHECKING:
    from unicos_assistant.desktop.platform.portal import Screenshot

_MARGINS = (200, 96)
"""The pixels kept around a selection, enough for a wide widget's letters and label at 200%."""
_MAX_CLICK_SIZE = 8


@dataclass(frozen=True, eq=False)
class CapturedRegion:
    """The pixels of a selection, with a margin around it."""

    picture: Picture
    focus: Box
    """The selection itself, within the picture."""
    taken_at: datetime
    on_screen: Box
    """Where the picture lies on its screen."""
    screen: QScreen | None
    """It is None where the screen cannot be grabbed again without asking the user."""


class RegionSelector(QObject):
    """Runs one selection at a time, and gives up on it if the user does nothing for a while."""

    selected = Signal(object)
    """Gives a `CapturedRegion`."""
    closed = Signal()
    """Emitted when the live screen shows again."""
    failed = Signal(str)

    def __init__(self, timeout_seconds: float) -> None:
        super().__init__()
        self.overlays: list[Overlay] = []
        self._timeout_seconds = self._seconds_left = math.ceil(timeout_seconds)
        self._is_busy = self._is_decided = False
        self._taken_at = datetime.now().astimezone()
        self._portal_jobs = JobQueue("portal")
        self._countdown = QTimer(self, interval=1000)
        self._countdown.timeout.connect(self._on_second)
        self._delayed_close = QTimer(self, singleShot=True)
        self._delayed_close.timeout.connect(self._close)

    def start(self) -> None:
        if self._is_busy:
            return
        self._is_busy = True
        if is_wayland():
            from unicos_assistant.desktop.platform.portal import portal_screenshot  # noqa: PLC0415 - Linux only

            self._portal_jobs.run(
                partial(portal_screenshot, self._portal_jobs.stopping),
                self._on_screenshot,
                self._fail,
            )
            return
        try:
            self._open([grab(screen) for screen in QGuiApplication.screens()])
        except CouldNotLookError as error:
            self._fail(str(error))

    def stop(self) -> None:
        self._portal_jobs.stop()
        self._close()

    def _fail(self, reason: str) -> None:
        self._is_busy = False
        self.failed.emit(reason)

    def _on_screenshot(self, screenshot: "Screenshot") -> None:
        picture = screenshot.picture
        if screenshot.is_whole_desktop:
            geometries = [screen.geometry() for screen in QGuiApplication.screens()]
            self._open(split_desktop(picture, geometries))
            return
        # The user has already chosen the area, and its place on the screens is not known.
        self._is_busy = False
        whole = bounds(picture)
        self.selected.emit(CapturedRegion(picture, whole, datetime.now().astimezone(), whole, None))

    def _open(self, pictures: Sequence[Picture]) -> None:
        self._taken_at, self._is_decided = datetime.now().astimezone(), False
        for screen, picture in zip(QGuiApplication.screens(), pictures, strict=True):
            overlay = Overlay(screen, picture, is_managed=is_wayland())
            overlay.selected.connect(partial(self._on_selected, overlay))
            overlay.next_screen_asked.connect(partial(self._give_keyboard, len(self.overlays) + 1))
            overlay.cancelled.connect(self._on_cancelled)
            overlay.used.connect(self._restart_countdown)
            self.overlays.append(overlay)
            if is_wayland():
                overlay.showFullScreen()
            else:
                overlay.show()
        pointed_at = QGuiApplication.screenAt(QCursor.pos())
        screens = [each.target_screen for each in self.overlays]
        self._give_keyboard(screens.index(pointed_at) if pointed_at in screens else 0)
        self._restart_countdown()

    def _give_keyboard(self, index: int) -> None:
        overlay = self.overlays[index % len(self.overlays)]
        if QGuiApplication.platformName() == "xcb":
            overlay.grabKeyboard()
        else:
            overlay.activateWindow()

    def _restart_countdown(self) -> None:
        self._seconds_left = self._timeout_seconds + 1
        self._countdown.start()
        self._on_second()

    def _on_second(self) -> None:
        self._seconds_left -= 1
        for overlay in self.overlays:
            overlay.show_countdown(self._seconds_left)
        if self._seconds_left <= 0:
            self._close()

    def _on_cancelled(self) -> None:
        if not self._is_decided:
            self._close()

    def _on_selected(self, overlay: Overlay, focus: Box) -> None:
        if self._is_decided:
            return
        self._is_decided = True
        region = Box(*focus.grown(*_MARGINS).clipped(bounds(overlay.picture)).whole_pixels())
        screen = None if is_wayland() else overlay.target_screen
        picture = overlay.picture[region.slices].copy()
        self.selected.emit(
            CapturedRegion(
                picture, focus.moved(-region.x0, -region.y0), self._taken_at, region, screen
            )
        )
        if max(focus.width, focus.height) > _MAX_CLICK_SIZE:
            self._close()
        else:
            # The second half of a double click must land on us, not on the device beneath.
            self._delayed_close.start(QGuiApplication.styleHints().mouseDoubleClickInterval())

    def _close(self) -> None:
        self._countdown.stop()
        self._delayed_close.stop()
        overlays, self.overlays, self._is_busy = self.overlays, [], False
        for overlay in overlays:
            overlay.releaseKeyboard()
            overlay.close()
            overlay.deleteLater()
        if overlays:
            self.closed.emit()
