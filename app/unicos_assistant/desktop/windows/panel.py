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
from unicos_assistant.desktop.name_index import NameIndex
from unicos_assistant.desktop.theme import app_icon
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row
from unicos_assistant.desktop.windows.conversation_view import ConversationView
from unicos_assistant.desktop.windows.status_line import StatusLine
from unicos_assistant.domain.answer import Answer

TITLE = "UNICOS Assistant"
_MIN_WIDTH_FOR_HOTKEY = 390
_FILE_FILTER = (
    "Pictures and incidents (*.png *.jpg *.jpeg *.bmp *.gif *.webp *.tif *.tiff *.json);;"
    "All files (*)"
)


class Panel(QWidget):
    """Holds the header, the status line, the answers and the input row."""

    capture_asked = Signal()
    file_chosen = Signal(str)
    incident_chosen = Signal(str)
    data_given = Signal(object)
    """Gives the `QMimeData` of a paste or a drop, which is valid only while the signal runs."""

    def __init__(self, settings: PanelSettings) -> None:
        super().__init__()
        self.conversation = ConversationView(settings.cards)
        self.menu = QMenu(self)
        self.presenters: dict[type[Answer], Callable[[Card, Any], None]] = {}
        """How to fill a card, for each class of answer to which a controller adds buttons."""
        self._width, self._hotkey = settings.width, ""
        self._banner, self._notice = label("", "banner"), label("", "notice")
        self.capture_button = button("Capture", self.capture_asked.emit, "primary")
        self.status_line = StatusLine()
        self.question_row = row()
        self._name_index = NameIndex({})
        self.setLayout(
            column(
                self._header(),
                self._banner,
                self.status_line,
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
        """Shows an answer on a card, with any controls that a controller adds to its class."""
        self.presenters.get(type(answer), Card.show_answer)(card, answer)

    def name_index(self) -> NameIndex:
        """Returns the newest index of the plant's devices, from which the text boxes complete names."""
        return self._name_index

    def set_name_index(self, index: NameIndex) -> None:
        self._name_index = index

    def add_menu_item(
        self,
        title: str,
        on_chosen: Callable[[], object],
        shortcut: str = "",
        menu: QMenu | None = None,
    ) -> None:
        """Adds an item to the panel's menu, or to a submenu of it."""
        action = (menu or self.menu).addAction(title)
        action.setShortcut(QKeySequence(shortcut))
        action.triggered.connect(lambda: on_chosen())  # noqa: PLW0108 - drops `checked`
        self.addAction(action)  # This makes the shortcut work while the menu is closed.

    def show_banner(self, text: str) -> None:
        self._banner.setText(text)
        self._banner.setVisible(bool(text))

    def show_notice(self, text: str) -> None:
        self._notice.setText(text)
        self._notice.setVisible(bool(text))

    def show_hotkey(self, hotkey: str) -> None:
        self._hotkey = hotkey
        self._update_capture_caption()
        self.conversation.show_hotkey(hotkey)

    def reveal(self) -> None:
        """Brings the panel into view, and leaves the keyboard focus where it is."""
        if self.isMinimized():
            self.showNormal()
        else:
            self.show()
        self.raise_()

    def bring_to_front(self) -> None:
        """Shows the panel and takes the keyboard focus, for when the user asked for it."""
        self.reveal()
        self.activateWindow()

    def dock(self, side: str) -> None:
        """Places the panel along the left or right edge of the screen. Wayland may ignore this."""
        if side == "floating":
            return
        handle = self.windowHandle()
        area = self.screen().availableGeometry()
        area = area.marginsRemoved(handle.frameMargins()) if handle else area
        left = area.left() if side == "left" else area.right() + 1 - self._width
        self.setGeometry(QRect(left, area.top(), self._width, area.height()))

    def keep_on_top(self, is_on_top: bool) -> None:
        # The flag is set on the handle, since the widget's own method would recreate the window.
        if handle := self.windowHandle():
            handle.setFlag(Qt.WindowType.WindowStaysOnTopHint, is_on_top)
            self.overrideWindowFlags(handle.flags())

    def paste(self) -> None:
        self.data_given.emit(QGuiApplication.clipboard().mimeData() or QMimeData())

    def choose_file(self) -> None:
        dialog = self.file_dialog("Open a screenshot or an incident", _FILE_FILTER, self.open_file)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def open_file(self, path: str) -> None:
        if path.lower().endswith(".json"):
            self.incident_chosen.emit(path)
        else:
            self.file_chosen.emit(path)

    def file_dialog(
        self, title: str, file_filter: str, on_chosen: Callable[[str], None]
    ) -> QFileDialog:
        """Returns a file dialog that has not been opened yet, and deletes itself once it is closed."""
        dialog = QFileDialog(self, title, filter=file_filter)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(on_chosen)
        return dialog

    def _update_capture_caption(self) -> None:
        if self._hotkey and self.width() >= _MIN_WIDTH_FOR_HOTKEY:
            self.capture_button.setText(f"Capture   {self._hotkey}")
        else:
            self.capture_button.setText("Capture")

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
        self._update_capture_caption()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            # A move would make the file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.data_given.emit(event.mimeData())
