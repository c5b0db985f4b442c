"""Reading and working the panel's cards as a user would."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QLabel


def text_of(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def wait_for_text(qtbot, widget, words):
    def is_shown():
        assert words in text_of(widget)

    qtbot.waitUntil(is_shown, timeout=30_000)
    return text_of(widget)


def press(widget, caption):
    next(
        each
        for each in widget.findChildren(QAbstractButton)
        if each.isVisible() and caption in each.text()
    ).click()


def choose(window, caption):
    """Triggers the menu item with this caption."""
    actions = window.menu.findChildren(QAction)
    next(each for each in actions if each.text().replace("&", "") == caption).trigger()
