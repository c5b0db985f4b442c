"""Draws a checklist, such as the steps of a procedure."""

from PySide6.QtWidgets import QPushButton, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.widgets import STRETCH, column, label, row, rule, with_sign
from unicos_assistant.domain.blocks import Checklist, ItemState
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import labelled

_INDENT = 16
_MAX_DEPTH = 6
_MAX_OBSTACLES = 8
_SIGNS = {
    ItemState.LISTED: "•",
    ItemState.PENDING: "○",
    ItemState.RUNNING: "▸",
    ItemState.DONE: "✓",
    ItemState.STOPPED: "■",
    ItemState.FAILED: "✗",
    ItemState.UNKNOWN: "?",
}


class ChecklistView(QWidget):
    """Shows the items and updates them in place, so that Abort never moves from under the pointer."""

    def __init__(self, checklist: Checklist, context: BlockContext) -> None:
        super().__init__()
        self._translate = context.translate
        self._lines = [(label(""), label("", "small")) for _ in checklist.items]
        self.buttons: list[QPushButton] = [
            context.button(caption, action)
            for caption, action in context.actions.checklist_buttons.items()
        ]
        layout = column(rule(), spacing=4)
        if checklist.introduction:
            layout.addWidget(context.label(checklist.introduction))
        for (text, detail), item in zip(self._lines, checklist.items, strict=True):
            lines = column(text, detail, spacing=0)
            lines.setContentsMargins(_INDENT * min(item.depth, _MAX_DEPTH), 0, 0, 0)
            detail.setIndent(_INDENT)
            layout.addLayout(lines)
        for obstacle in checklist.obstacles[:_MAX_OBSTACLES]:
            layout.addLayout(with_sign(Severity.WARNING, context.label(obstacle)))
        if further := checklist.obstacles[_MAX_OBSTACLES:]:
            layout.addWidget(context.label(msg("and {count:,} more", count=len(further)), "small"))
        layout.insertLayout(1 if checklist.is_running else -1, row(*self.buttons, STRETCH))
        self.setLayout(layout)
        self.show_items(checklist)

    def show_items(self, checklist: Checklist) -> None:
        """Shows a later state of the same items."""
        for (text, detail), item in zip(self._lines, checklist.items, strict=True):
            text.setText(f"{_SIGNS[item.state]} {self._translate(item.text)}")
            has_both = item.status and item.detail
            state = labelled(item.status, item.detail) if has_both else item.status or item.detail
            detail.setText(self._translate(state))
            detail.setVisible(bool(detail.text()))
