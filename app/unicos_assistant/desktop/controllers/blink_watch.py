"""Takes a few more frames of a captured region, to see whether anything blinks."""

import itertools
import math

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from unicos_assistant.desktop.controllers.region_selection import Selection
from unicos_assistant.desktop.platform.screens import grab
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.picture import Picture

# WinCC OA times a blink in eighths of a second. Uneven pauses cannot fall into step with one.
_PAUSES_MS = (190, 130, 270)


class BlinkWatch(QObject):
    finished = Signal(list)
    """The frames, or none if the watch was cut short: too few would pass a slow blink as steady."""

    def __init__(self, selection: Selection, seconds: float, parent: QObject) -> None:
        super().__init__(parent)
        self._selection = selection
        self._wanted = math.ceil(1000 * seconds / np.mean(_PAUSES_MS))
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
        if frame is None or frame.shape != self._selection.picture.shape:
            self.abandon()
            return
        self._frames.append(
            next((seen for seen in self._frames if np.array_equal(seen, frame)), frame)
        )
        if len(self._frames) < self._wanted:
            self.start()
        else:
            self.finished.emit(self._frames)

    def _grab(self) -> Picture | None:
        screen = self._selection.screen
        if screen is None or screen not in QGuiApplication.screens():
            return None
        try:
            return grab(screen, self._selection.region)
        except CouldNotLookError:
            return None
