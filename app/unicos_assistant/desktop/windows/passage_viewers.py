"""The windows that show a passage within its document, as text or on its page."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeySequence,
    QPainter,
    QPixmap,
    QShortcut,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QScrollArea, QWidget

from unicos_assistant.desktop.images import to_image
from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.desktop.widgets import STRETCH, as_window, button, column, framed, label, row
from unicos_assistant.domain.knowledge import Collection, Hit, Passage
from unicos_assistant.services.library.pages import Page

_PAGE_WIDTH = 880
_HIGHLIGHT = QColor(255, 226, 110)


class TextViewer(QPlainTextEdit):
    """Shows a passage, highlighted, among the passages around it."""

    def __init__(self, hit: Hit, passages: Sequence[Passage], parent: QWidget) -> None:
        super().__init__(parent, readOnly=True)
        plain, bold, marked = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        marked.setBackground(QColor(current_theme().banner))
        cursor, heading, start = self.textCursor(), "", 0
        for each in passages:
            own_heading = each.signature if hit.collection is Collection.LOGBOOK else each.heading
            if each == hit.passage:
                start = cursor.position()
            if own_heading != heading:
                cursor.insertText(f"{own_heading}\n", bold)
                heading = own_heading
            cursor.insertText(each.text, marked if each == hit.passage else plain)
            cursor.insertText("\n\n", plain)
        self.document().setDocumentMargin(16)
        as_window(self, hit.location, 820, 640)
        # Scrolling back from the end leaves the passage at the top of the window.
        self.moveCursor(QTextCursor.MoveOperation.End)
        cursor.setPosition(start)
        self.setTextCursor(cursor)


class PageViewer(QWidget):
    """Shows a page of a PDF with the passage highlighted.

    `turn` asks for another page, which comes back through `show_page`.
    """

    def __init__(
        self, hit: Hit, parent: QWidget, turn: Callable[["PageViewer", int], None]
    ) -> None:
        super().__init__(parent)
        self._hit, self._number = hit, hit.passage.page or 1
        self._sheet, self._page_label = QLabel(), label("", "muted", wraps=False)
        self._remark = label("", "notice")
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setWidget(self._sheet)
        self._sheet.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._previous = button("Previous", lambda: turn(self, self._number - 1))
        self._next = button("Next", lambda: turn(self, self._number + 1))
        QShortcut(QKeySequence("Ctrl+PgUp"), self, self._previous.click)
        QShortcut(QKeySequence("Ctrl+PgDown"), self, self._next.click)
        bar = framed(
            row(self._previous, STRETCH, self._page_label, STRETCH, self._next), "header", (12, 8)
        )
        self.setLayout(column(bar, self._remark, self._scroller, spacing=0))
        as_window(self, hit.location, _PAGE_WIDTH + 24, 760)

    def show_page(self, page: Page) -> None:
        image = to_image(page.picture)
        with QPainter(image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for box in (each.grown(3) for each in page.marks):
                painter.fillRect(QRectF(box.x0, box.y0, box.width, box.height), _HIGHLIGHT)
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap.fromImage(image).scaledToWidth(
            round(_PAGE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        pixmap.setDevicePixelRatio(ratio)
        self._sheet.setPixmap(pixmap)
        self._number = page.number
        self._page_label.setText(f"Page {page.number} of {page.count}")
        self._previous.setEnabled(page.number > 1)
        self._next.setEnabled(page.number < page.count)
        is_lost = page.number == self._hit.passage.page and not page.marks
        self._remark.setVisible(is_lost)
        self._remark.setText(
            "This page is a scan, so the passage cannot be marked on it."
            if self._hit.passage.is_scanned
            else "The passage is no longer on this page: the file has changed since it was indexed."
        )
        top = min((box.y0 for box in page.marks), default=0) * _PAGE_WIDTH / image.width()
        bar = self._scroller.verticalScrollBar()
        QTimer.singleShot(30, self, lambda: bar.setValue(round(top) - 90))
