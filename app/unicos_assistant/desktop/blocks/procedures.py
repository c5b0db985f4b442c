"""A procedure's tree."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QPushButton, QWidget

from unicos_assistant.desktop.widgets import STRETCH, button, column, label, row, rule, with_sign
from unicos_assistant.domain.runs import Plan, Progress, Stage
from unicos_assistant.domain.severity import Severity
from unicos_assistant.views.procedures import rows_of

_INDENT, _DEEPEST_INDENT = 16, 6
_SIGNS = {
    None: "•",
    Stage.NOT_DONE: "○",
    Stage.RUNNING: "▸",
    Stage.DONE: "✓",
    Stage.STOPPED: "■",
    Stage.FAILED: "✗",
}


class Tree(QWidget):
    """It is brought up to date in place, so that Abort never moves from under the pointer."""

    def __init__(self, answer: Plan | Progress, offers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self._lines = [(label(""), label("", "small")) for _ in rows_of(answer)]
        self.buttons: list[QPushButton] = [button(text, action) for text, action in offers.items()]
        layout = column(rule(), spacing=4)
        if isinstance(answer, Progress):
            layout.addLayout(row(*self.buttons, STRETCH))
        elif answer.procedure.description:
            layout.addWidget(label(answer.procedure.description))
        for (words, detail), each in zip(self._lines, rows_of(answer), strict=True):
            step = column(words, detail, spacing=0)
            step.setContentsMargins(_INDENT * min(each.depth, _DEEPEST_INDENT), 0, 0, 0)
            detail.setIndent(_INDENT)
            layout.addLayout(step)
        if isinstance(answer, Plan):
            for obstacle in answer.obstacles[:8]:
                layout.addLayout(with_sign(Severity.WARNING, label(obstacle)))
            layout.addLayout(row(*self.buttons, STRETCH))
        self.setLayout(layout)
        self.show_rows(answer)

    def show_rows(self, answer: Plan | Progress) -> None:
        for (words, detail), each in zip(self._lines, rows_of(answer), strict=True):
            words.setText(f"{_SIGNS[each.stage]} {each.words}")
            detail.setText(": ".join(filter(None, [each.stage, each.detail])))
            detail.setVisible(bool(detail.text()))
