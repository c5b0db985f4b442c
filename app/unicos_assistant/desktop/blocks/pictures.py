"""Draws pictures on a card: a figure, one widget enlarged, and the numbered overview of many."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.images import to_image
from unicos_assistant.desktop.widgets import column, framed
from unicos_assistant.domain.blocks import Figure, WidgetPicture
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.text import msg

_MAX_ZOOM = 4
_MAX_NUMBERS = 30
_MAX_OVERVIEW_HEIGHT = 280
_MAX_KEPT_WIDTH = 1400
_FIGURE_WIDTH = 270


def figure_widget(figure: Figure, context: BlockContext) -> QWidget:
    caption = context.translate(figure.caption)
    layout = column(Crop(figure.picture, _FIGURE_WIDTH, caption), spacing=2)
    if caption:
        layout.addWidget(context.label(caption, "small"))
    return framed(layout)


def _rect(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, box.width, box.height)


def _rounded(area: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(area, 6, 6)
    return path


class Crop(QWidget):
    """Enlarges a picture without smoothing, so that the operator sees the very pixels that were read."""

    def __init__(self, picture: Picture, width: int, description: str) -> None:
        super().__init__()
        self._image = to_image(picture)
        zoom = min(width / self._image.width(), width / self._image.height(), _MAX_ZOOM)
        self._size = self._image.size() * zoom
        self.setFixedSize(width, max(self._size.height(), 40))
        self.setAccessibleName(description)

    def paintEvent(self, _event: QPaintEvent) -> None:
        area = QRectF(QPointF(), self._size.toSizeF())
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(_rounded(QRectF(self.rect())), self._image.pixelColor(0, 0))
            painter.setClipPath(_rounded(QRectF(self.rect())))
            # Below double size, doubling some pixels and not others would deform the letters.
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, area.width() < 2 * self._image.width()
            )
            painter.drawImage(area, self._image)


class Overview(QWidget):
    """Shows the capture with its widgets numbered, and reports a click on one."""

    picked = Signal(int)
    """Carries the index of the reading that was clicked."""

    def __init__(self, block: WidgetPicture, context: BlockContext) -> None:
        super().__init__()
        extents = [reading.widget.extent for reading in block.readings]
        area = extents[0]
        for extent in extents:
            area = area.union(extent)
        rows, columns = area.grown(24).slices
        self._image = to_image(block.picture[rows, columns])
        self._size = self._image.size()
        if self._size.width() > _MAX_KEPT_WIDTH:
            self._image = self._image.scaledToWidth(
                _MAX_KEPT_WIDTH, Qt.TransformationMode.SmoothTransformation
            )
        self._boxes = [
            reading.widget.body.box.moved(-columns.start, -rows.start) for reading in block.readings
        ]
        self._attention_count = sum(reading.severity.needs_attention for reading in block.readings)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(context.translate(msg("The capture, with its widgets numbered")))

    def _zoom(self, width: int) -> float:
        return min(width / self._size.width(), _MAX_OVERVIEW_HEIGHT / self._size.height(), 2)

    def _placed(self, box: Box) -> Box:
        zoom = self._zoom(self.width())
        return box.scaled(zoom).moved((self.width() - self._size.width() * zoom) / 2, 0)

    def _paint_number(self, painter: QPainter, index: int) -> None:
        box, needs_attention = (
            self._placed(self._boxes[index]).grown(2),
            index < self._attention_count,
        )
        painter.setPen(QPen(QColor("white"), 1.5 if needs_attention else 0.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(_rect(box), 2, 2)
        if index < _MAX_NUMBERS:
            text = str(index + 1)
            tag = _rect(Box.around(max(box.x0 - 5, 9), max(box.y0 - 5, 7), 7 + 6 * len(text), 13))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white" if needs_attention else "#1c232d"))
            painter.drawRoundedRect(tag, 6, 6)
            painter.setPen(QColor("#1c232d" if needs_attention else "white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._size.height() * self._zoom(width))

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(200))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            area = _rect(self._placed(Box(0, 0, self._size.width(), self._size.height())))
            painter.setClipPath(_rounded(area))
            painter.drawImage(area, self._image)
            font = painter.font()
            font.setPixelSize(9)
            font.setBold(True)
            painter.setFont(font)
            for index in reversed(range(len(self._boxes))):  # The worst is painted on top.
                self._paint_number(painter, index)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = Box.at(event.position().x(), event.position().y(), 0, 0)
        gap, index = min(
            (self._placed(box).gap(point), index) for index, box in enumerate(self._boxes)
        )
        if gap < 16:
            self.picked.emit(index)
