"""The small widgets and layout helpers that the windows and cards are built from."""

import re
from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QPen, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.domain.severity import Severity

STRETCH = None
"""Stands for empty space that grows, among the items of a `row` or a `column`."""
_Item: TypeAlias = QWidget | QLayout | None


def label(text: str, role: str = "", *, wraps: bool = True) -> QLabel:
    """Returns a label that shows its text as given. Qt would otherwise take some text for HTML."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    widget.setProperty("role", role)
    if wraps:
        widget.setMinimumWidth(1)  # One long word must not widen the panel.
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        widget.setWordWrap(True)
    return widget


def breakable(text: str, longest: int = 28) -> str:
    """Lets long names wrap after `_` and `:`, since one that is wider than the panel would be cut off."""
    return re.sub(rf"\S{{{longest},}}", lambda word: re.sub("(?<=[_:])", "\u200b", word[0]), text)


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    """Returns a button with its caption as given. `role` picks its look from the style sheet."""
    widget = QPushButton(text.replace("&", "&&"), autoDefault=True)
    widget.setProperty("role", role)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: action())  # noqa: PLW0108 - drops Qt's `checked` argument
    return widget


def rule() -> QFrame:
    """Returns a thin horizontal line."""
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def row(*items: _Item, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: _Item, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def _filled(layout: QBoxLayout, items: tuple[_Item, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def framed(layout: QLayout, name: str = "", margins: tuple[int, int] = (0, 0)) -> QFrame:
    """Wraps a layout in a widget. `name` picks its look from the style sheet."""
    frame = QFrame()
    frame.setObjectName(name)
    layout.setContentsMargins(*margins, *margins)
    frame.setLayout(layout)
    return frame


def as_window(widget: QWidget, title: str, width: int, height: int) -> None:
    """Shows a widget as a window of its own. Esc closes it, and closing deletes it."""
    widget.setWindowFlag(Qt.WindowType.Window)
    widget.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    widget.setWindowTitle(title)
    QShortcut(QKeySequence("Escape"), widget, widget.close)
    widget.resize(QSize(width, height).boundedTo(widget.screen().availableSize() * 0.95))
    widget.show()


def with_sign(severity: Severity, text: QWidget | QLayout) -> QBoxLayout:
    """Returns a row with the sign of a severity beside the first line of some text."""
    sign = SeveritySign(severity)
    layout = row(sign, text, spacing=6)
    layout.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
    return layout


class SeveritySign(QWidget):
    """Draws a different shape for each severity, so that colour is never the only cue."""

    def __init__(self, severity: Severity) -> None:
        super().__init__()
        self._severity = severity
        self.setFixedSize(12, 15)
        self.setAccessibleName(severity.label)

    def paintEvent(self, _event: QPaintEvent) -> None:
        colour = QColor(current_theme().severities[self._severity])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour, 1.5))
            painter.translate(6, 8)
            if self._severity in (Severity.ALARM, Severity.WARNING, Severity.NOTICE):
                painter.setBrush(colour)
            match self._severity:
                case Severity.UNTRUSTED:
                    painter.drawEllipse(QPointF(), 5, 5)
                    painter.drawLine(QPointF(-3.5, 3.5), QPointF(3.5, -3.5))
                case Severity.ALARM:
                    painter.drawRect(QRectF(-4, -4, 8, 8))
                case Severity.UNKNOWN:
                    painter.drawPolygon(
                        [QPointF(0, -5), QPointF(5, 0), QPointF(0, 5), QPointF(-5, 0)]
                    )
                case Severity.WARNING:
                    painter.drawPolygon([QPointF(0, -4), QPointF(4.5, 4), QPointF(-4.5, 4)])
                case Severity.NOTICE:
                    painter.drawEllipse(QPointF(), 2.8, 2.8)
                case Severity.NORMAL:
                    painter.drawLine(QPointF(-3, 0), QPointF(3, 0))
