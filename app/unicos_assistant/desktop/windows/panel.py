"""The side panel's window. It shows things and reports what the user asks for; it decides nothing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QMimeData, QRect, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu, QToolButton, QWidget

from unicos_assistant.adapters.config.settings import PanelSettings
from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.theme import app_icon
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row
from unicos_assistant.desktop.windows.conversation import Conversation
from unicos_assistant.domain.answer import Answer

TITLE = "UNICOS Assistant"
_WIDE_ENOUGH_FOR_HOTKEY = 390
_FILES = "Pictures and incidents (*.png *.jpg *.jpeg *.bmp *.gif *.webp *.tif *.tiff *.json);;All files (*)"


class Panel(QWidget):
    capture_asked = Signal()
    file_chosen = Signal(str)
    incident_chosen = Signal(str)
    data_given = Signal(object)
    """The `QMimeData` of a paste or a drop, valid only while the signal runs."""

    def __init__(self, settings: PanelSettings) -> None:
        super().__init__()
        self.conversation = Conversation(settings.cards)
        self.menu = QMenu(self)
        self.presenters: dict[type[Answer], Callable[[Card, Any], None]] = {}
        """How each kind of answer fills its card. The desks enter theirs."""
        self._width, self._hotkey = settings.width, ""
        self._banner, self._notice = label("", "banner"), label("", "notice")
        self.capture_button = button("Capture", self.capture_asked.emit, "primary")
        self._status, self.question_row = column(spacing=0), row()
        self.setLayout(
            column(
                self._header(),
                self._banner,
                self._status,
                self._notice,
                self.conversation,
                self._footer(),
                spacing=0,
            )
        )
        self._banner.hide()
        self._notice.hide()
        self.setWindowTitle(TITLE)
        self.setWindowIcon(app_icon())
        self.setMinimumSize(340, 320)
        self.resize(settings.width, 760)
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, settings.always_on_top)
        self.capture_button.setFocus()
        for keys, action in (
            ("Ctrl+N", self.capture_asked.emit),
            ("Ctrl+V", self.paste),
            ("Ctrl+O", self.choose_file),
        ):
            QShortcut(QKeySequence(keys), self, action)

    def present(self, card: Card, answer: Answer) -> None:
        self.presenters.get(type(answer), Card.show_answer)(card, answer)

    def add_status(self, line: QWidget) -> None:
        self._status.addWidget(line)

    def show_banner(self, text: str) -> None:
        self._banner.setText(text)
        self._banner.setVisible(bool(text))

    def show_notice(self, text: str) -> None:
        self._notice.setText(text)
        self._notice.setVisible(bool(text))

    def show_hotkey(self, hotkey: str) -> None:
        self._hotkey = hotkey
        self._caption_capture()
        self.conversation.show_hotkey(hotkey)

    def reveal(self) -> None:
        """Come into view, leaving the keyboard where it is."""
        self.showNormal() if self.isMinimized() else self.show()
        self.raise_()

    def summon(self) -> None:
        """Come into view and take the keyboard, because the user asked for the panel."""
        self.reveal()
        self.activateWindow()

    def dock(self, side: str) -> None:
        """Along the left or right edge of the screen. On Wayland the desktop may ignore this."""
        if side == "floating":
            return
        handle = self.windowHandle()
        room = self.screen().availableGeometry()
        room = room.marginsRemoved(handle.frameMargins()) if handle else room
        left = room.left() if side == "left" else room.right() + 1 - self._width
        self.setGeometry(QRect(left, room.top(), self._width, room.height()))

    def keep_on_top(self, is_on_top: bool) -> None:
        # On the handle: the widget's own method would hide the window and make it anew.
        if handle := self.windowHandle():
            handle.setFlag(Qt.WindowType.WindowStaysOnTopHint, is_on_top)
            self.overrideWindowFlags(handle.flags())

    def paste(self) -> None:
        self.data_given.emit(QGuiApplication.clipboard().mimeData() or QMimeData())

    def choose_file(self) -> None:
        dialog = self.file_dialog("Open a screenshot or an incident", _FILES, self.open_file)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def open_file(self, path: str) -> None:
        (self.incident_chosen if path.lower().endswith(".json") else self.file_chosen).emit(path)

    def file_dialog(self, title: str, files: str, chosen: Callable[[str], None]) -> QFileDialog:
        dialog = QFileDialog(self, title, filter=files)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(chosen)
        return dialog

    def _caption_capture(self) -> None:
        hotkey = self._hotkey * (self.width() >= _WIDE_ENOUGH_FOR_HOTKEY)
        self.capture_button.setText(f"Capture   {hotkey}".strip())

    def _header(self) -> QWidget:
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(24))
        opener = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        opener.setText("Menu")
        opener.setMenu(self.menu)
        QShortcut(QKeySequence("F10"), self, opener.showMenu)
        return framed(
            row(icon, label(TITLE, "title", wraps=False), STRETCH, opener), "header", (12, 8)
        )

    def _footer(self) -> QWidget:
        buttons = row(
            self.capture_button, button("Paste", self.paste), button("Open…", self.choose_file)
        )
        buttons.setStretch(0, 1)
        return framed(column(self.question_row, buttons), "footer", (12, 10))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._caption_capture()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            # Never a move, which would have the file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.data_given.emit(event.mimeData())
