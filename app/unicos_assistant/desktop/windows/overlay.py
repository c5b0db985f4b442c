"""The frozen picture of one screen, on which the user selects a region."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QScreen
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.images import to_image
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds

_DIMMING = QColor(8, 14, 24, 96)
_BORDER = QColor(120, 184, 255)
_KEY_STEP = 16
_KEY_BOX = QSize(128, 96)
_ARROWS: dict[int, QPoint] = {
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
}


class Overlay(QWidget):
    """Covers a screen with its own picture, and takes a selection by mouse or keyboard."""

    selected = Signal(object)
    """Gives a `Box` in the pixels of the picture."""
    cancelled = Signal()
    used = Signal()
    """Emitted when the user presses a button or an arrow key."""
    next_screen_asked = Signal()
    """Emitted when the keyboard should go to the next screen."""

    def __init__(self, screen: QScreen, picture: Picture, *, is_managed: bool) -> None:
        kind = Qt.WindowType
        flags = kind.FramelessWindowHint | kind.WindowStaysOnTopHint
        # A window that bypasses the window manager covers task bars and leaves the focus where it was.
        super().__init__(
            None,
            flags | (kind.Window if is_managed else kind.Tool | kind.X11BypassWindowManagerHint),
        )
        self.picture, self.target_screen = picture, screen
        self._image = to_image(picture)
        self._anchor: QPoint | None = None
        self._selection: QRect | None = None
        self._seconds_left = 0
        self._key_down: int | None = None
        self.setWindowTitle("UNICOS Assistant capture")
        self.setAccessibleName("Frozen screen: drag over widgets, or use the arrow keys and Enter")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())

    def show_countdown(self, seconds: int) -> None:
        self._seconds_left = seconds
        self.update()

    def _to_picture(self, area: QRect) -> Box:
        whole = bounds(self.picture)
        box = Box.at(area.x(), area.y(), area.width(), area.height())
        return box.scaled(whole.width / self.width(), whole.height / self.height()).clipped(whole)

    def _drag_to(self, anchor: QPoint, event: QMouseEvent) -> QRect:
        self._selection = QRect.span(anchor, event.position().toPoint()) & self.rect()
        self.update()
        return self._selection

    def _nudge(self, direction: QPoint, *, resizes: bool) -> None:
        step = direction * _KEY_STEP
        if self._selection is None:
            moved = QRect(QPoint(), _KEY_BOX)
            moved.moveCenter(self.rect().center())
        else:
            moved = (
                self._selection.adjusted(0, 0, step.x(), step.y())
                if resizes
                else self._selection.translated(step)
            )
        if self.rect().contains(moved.center()) and min(moved.width(), moved.height()) >= _KEY_STEP:
            self._selection = moved
        self.update()

    def _paint_hint(self, painter: QPainter) -> None:
        text = (
            "Frozen picture. Drag over widgets, or use the arrows and Enter. "
            f"Esc returns to the live screen ({self._seconds_left} s)"
        )
        background = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 36, 36)
        background.moveTo((self.width() - background.width()) / 2, self.height() - 64)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(_BORDER)
        painter.setBrush(QColor(22, 28, 38, 235))
        painter.drawRoundedRect(background, 18, 18)
        painter.setPen(QColor("white"))
        painter.drawText(background, Qt.AlignmentFlag.AlignCenter, text)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._image)
            painter.fillRect(self.rect(), _DIMMING)
            if self._selection:
                painter.setClipRect(self._selection)
                painter.drawImage(self.rect(), self._image)
                painter.setClipping(False)
                painter.setPen(QPen(_BORDER, 2))
                painter.drawRect(self._selection)
            self._paint_hint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.used.emit()
        self._anchor = (
            event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self._drag_to(self._anchor, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # Closing while any button is still down would give its release to the HMI.
        if event.buttons() != Qt.MouseButton.NoButton:
            return
        if self._anchor is None:
            self.cancelled.emit()
        else:
            self.selected.emit(self._to_picture(self._drag_to(self._anchor, event)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A repeat may come from the key that opened the overlay, if that is still held.
        if not event.isAutoRepeat():
            self._key_down = event.key()
        if event.key() in _ARROWS:
            self.used.emit()
            self._nudge(
                _ARROWS[event.key()],
                resizes=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Keys act on their release, since a held Enter would go on to repeat into the HMI.
        if event.isAutoRepeat() or event.key() != self._key_down:
            return
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.selected.emit(self._to_picture(self._selection or self.rect()))
        elif event.key() == Qt.Key.Key_Tab:
            self.next_screen_asked.emit()
