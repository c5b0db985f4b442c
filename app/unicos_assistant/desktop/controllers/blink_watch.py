"""Takes a few more frames of a captured region, to see whether anything blinks."""

import itertools
import math

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from unicos_assistant.desktop.controllers.region_selection import CapturedRegion
from unicos_assistant.desktop.platform.screens import grab
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.picture import Picture

# WinCC OA times a blink in eighths of a second. Uneven pauses cannot fall into step with one.
_PAUSES_MS = (190, 130, 270)


class BlinkWatch(QObject):
    """Grabs a region of the live screen again and again, for some seconds."""

    finished = Signal(list)
    """Gives the frames, or none if the watch was cut short: too few would pass a slow blink as steady."""

    def __init__(self, region: CapturedRegion, seconds: float, parent: QObject) -> None:
        super().__init__(parent)
        self._region = region
        self._frame_count = math.ceil(1000 * seconds / np.mean(_PAUSES_MS))
        self._frames: list[Picture] = []
        self._pauses = itertools.cycle(_PAUSES_MS)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._take_frame)

    def start(self) -> None:
        self._timer.start(next(self._pauses))

    def abandon(self) -> None:
        self._timer.stop()
        self.finished.emit([])

    def _take_frame(self) -> None:
        frame = self._grab()
        if frame is None or frame.shape != self._region.picture.shape:
            self.abandon()
            return
        # Equal frames share one array, since most regions show only one or two pictures.
        same = next((seen for seen in self._frames if np.array_equal(seen, frame)), frame)
        self._frames.append(same)
        if len(self._frames) < self._frame_count:
            self.start()
        else:
            self.finished.emit(self._frames)

    def _grab(self) -> Picture | None:
        screen = self._region.screen
        if screen is None or screen not in QGuiApplication.screens():
            return None
        try:
            return grab(screen, self._region.on_screen)
        except CouldNotLookError:
            return None
