"""Draws with Qt, as WinCC OA does. Training never sees this renderer."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPen,
)

from training.drawings.conditions import Conditions
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Rgb
from unicos_assistant.simulator.canvas import Figure, Pen, Point
from unicos_assistant.simulator.fonts import Font


@cache
def _application() -> QGuiApplication:
    return QGuiApplication(["benchmark", "-platform", "offscreen"])


@cache
def _family(path: str) -> str:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(path))[0]


class QtCanvas:
    def __init__(self, size: tuple[int, int], conditions: Conditions) -> None:
        _application()
        self._conditions, self._scale = conditions, conditions.scale
        width, height = (round(side * self._scale) for side in size)
        self._image = QImage(width, height, QImage.Format.Format_RGB32)
        self._image.fill(QColor(*conditions.background))

    def draw(
        self, figure: Figure, points: Sequence[Point], pen: Pen | None, fill: Rgb | None = None
    ) -> None:
        smooth = self._conditions.smooth_shapes
        pixels = [
            QPointF(*(int((axis + 0.5) * self._scale) + smooth / 2 for axis in point))
            for point in points
        ]
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
            painter.setPen(
                QPen(QColor(*pen.colour), max(1, round(pen.width * self._scale)))
                if pen
                else QPen(Qt.PenStyle.NoPen)
            )
            if fill:
                painter.setBrush(QColor(*fill))
            if figure == "ellipse":
                painter.drawEllipse(QRectF(*pixels).normalized())
            elif figure == "polygon":
                painter.drawPolygon(pixels)
            else:
                painter.drawPolyline(pixels)

    def measure(self, text: str, font: Font) -> tuple[float, float]:
        ink = QFontMetricsF(self._font(font)).tightBoundingRect(text)
        return ink.width() / self._scale, ink.height() / self._scale

    def write(self, text: str, font: Font, colour: Rgb, centre: Point) -> Box:
        ink = QFontMetricsF(self._font(font)).tightBoundingRect(text)
        origin = QPointF(*centre) * self._scale - ink.center()
        with QPainter(self._image) as painter:
            painter.setFont(self._font(font))
            painter.setPen(QColor(*colour))
            painter.drawText(origin.toPoint(), text)
        return Box.around(*centre, *self.measure(text, font))

    def picture(self) -> Picture:
        pixels = np.frombuffer(self._image.constBits(), np.uint8)
        return pixels.reshape(self._image.height(), -1, 4)[..., 2::-1].copy()

    def _font(self, font: Font) -> QFont:
        chosen = QFont(_family(font.face))
        chosen.setBold(font.face == self._conditions.face)
        chosen.setPixelSize(round(font.size * self._scale))
        chosen.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, font.tracking)
        if font.smoothing == "none":
            chosen.setStyleStrategy(QFont.StyleStrategy.NoAntialias)
        return chosen
