"""The base of the panel's single-line text boxes."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit


class TextBox(QLineEdit):
    """A line edit that leaves the shortcuts of the panel's menu to the panel.

    On Linux a plain `QLineEdit` keeps keys such as Ctrl+E for editing, so the shortcut that calls
    the expert would do nothing while the cursor is in a box.
    """

    def _is_menu_shortcut(self, event: QKeyEvent) -> bool:
        keys = QKeySequence(event.keyCombination())
        return any(action.shortcut() == keys for action in self.window().actions())

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and self._is_menu_shortcut(event):
            event.ignore()
            return True
        return super().event(event)
