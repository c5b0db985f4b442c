"""Shows a script or a panel's file, highlighted, at one line."""

import bisect

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.desktop.widgets import as_window
from unicos_assistant.domain.code import Excerpt
from unicos_assistant.domain.severity import Severity

_GUTTER_WIDTH = 54


class _Highlighter(QSyntaxHighlighter):
    """Colours CTRL with Pygments' lexer for C++, which is close enough."""

    def __init__(self, document: QTextDocument, text: str) -> None:
        # Imported at the top, Pygments would add to the time from launch to window.
        from pygments.lexers import get_lexer_by_name  # noqa: PLC0415
        from pygments.token import Token  # noqa: PLC0415

        theme = current_theme()
        colours = {
            Token.Comment: theme.muted,
            Token.Keyword: theme.accent,
            Token.String: theme.severities[Severity.WARNING],
            Token.Number: theme.severities[Severity.UNTRUSTED],
        }
        self._runs = [
            (start, start + len(word), colour)
            for start, kind, word in get_lexer_by_name("cpp").get_tokens_unprocessed(text + "\n")
            for family, colour in colours.items()
            if str(kind).startswith(str(family))
        ]
        super().__init__(document)

    def highlightBlock(self, text: str) -> None:
        offset = self.currentBlock().position()
        first = bisect.bisect_right(self._runs, offset, key=lambda run: run[1])
        for start, end, colour in self._runs[first : first + len(text) + 1]:
            if start >= offset + len(text):
                break
            self.setFormat(max(start - offset, 0), end - max(start, offset), QColor(colour))


class _Gutter(QWidget):
    """The margin in which the line numbers are drawn."""

    def __init__(self, viewer: "CodeViewer") -> None:
        super().__init__(viewer)
        self._viewer = viewer

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._viewer.paint_numbers(painter)


class CodeViewer(QPlainTextEdit):
    """A read-only window on some code, with line numbers and one line marked."""

    def __init__(self, excerpt: Excerpt, parent: QWidget) -> None:
        super().__init__(parent, readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self._excerpt, self._gutter = excerpt, _Gutter(self)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.setStyleSheet(f'QWidget {{ font-family: "{family}"; }}')
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setViewportMargins(_GUTTER_WIDTH, 0, 0, 0)
        self.setTabStopDistance(32)
        self.setPlainText(excerpt.text)
        self._highlighter = _Highlighter(self.document(), excerpt.text)
        self.updateRequest.connect(lambda: self._gutter.update())  # noqa: PLW0108 - drops the signal's arguments
        as_window(self, f"{excerpt.place} in {excerpt.place.file.parent}", 940, 620)
        self._mark_line()

    def paint_numbers(self, painter: QPainter) -> None:
        theme, block = current_theme(), self.firstVisibleBlock()
        painter.fillRect(self._gutter.rect(), QColor(theme.window))
        while block.isValid():
            area = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if area.top() >= self.height():
                break
            number = block.blockNumber() + self._excerpt.first_line
            is_marked = number == self._excerpt.place.line
            painter.setPen(QColor(theme.text if is_marked else theme.muted))
            painter.drawText(
                QRect(0, int(area.top()), _GUTTER_WIDTH - 8, int(area.height())),
                Qt.AlignmentFlag.AlignRight,
                f"▸{number}" if is_marked else str(number),
            )
            block = block.next()

    def _mark_line(self) -> None:
        block = self.document().findBlockByNumber(
            self._excerpt.place.line - self._excerpt.first_line
        )
        if not block.isValid():
            return
        marked = QTextEdit.ExtraSelection()
        marked.cursor = QTextCursor(block)
        marked.format.setBackground(QColor(current_theme().banner))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([marked])
        self.setTextCursor(QTextCursor(block))
        self.centerCursor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.setGeometry(
            self.contentsRect().left(),
            self.contentsRect().top(),
            _GUTTER_WIDTH,
            self.contentsRect().height(),
        )
