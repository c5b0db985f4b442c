"""Draws the questions that an answer offers, as links."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.desktop.widgets import breakable, column, framed
from unicos_assistant.domain.blocks import Choices

_TEXT_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_PREFERRED_WIDTH = 260


def choices_widget(choices: Choices, context: BlockContext) -> QWidget:
    questions = map(context.translate, choices.questions)
    layout = column(
        *(WrappingLink(each, partial(context.ask, each)) for each in questions), spacing=6
    )
    if choices.heading:
        layout.insertWidget(0, context.label(choices.heading, "strong"))
    return framed(layout)


class WrappingLink(QPushButton):
    """A button that looks like a link and wraps its text, which an ordinary button cannot do."""

    def __init__(self, text: str, action: Callable[[], object], *, is_bold: bool = False) -> None:
        super().__init__(text.replace("&", "&&"), autoDefault=True)
        self._shown, self._is_bold = breakable(text), is_bold
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: action())  # noqa: PLW0108 - drops Qt's `checked` argument

    def _text_font(self) -> QFont:
        font = self.font()
        font.setBold(self._is_bold)
        font.setUnderline(self.underMouse() or self.hasFocus())
        return font

    def heightForWidth(self, width: int) -> int:
        area = QRect(0, 0, width, 0)
        return QFontMetrics(self._text_font()).boundingRect(area, _TEXT_FLAGS, self._shown).height()

    def sizeHint(self) -> QSize:
        return QSize(_PREFERRED_WIDTH, self.heightForWidth(_PREFERRED_WIDTH))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self._text_font())
            painter.setPen(QColor(current_theme().accent))
            painter.drawText(self.rect(), _TEXT_FLAGS, self._shown)
