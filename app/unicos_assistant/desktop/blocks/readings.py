"""Draws decoded widgets: each one's picture, beside what its parts mean."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.blocks.pictures import Crop, Overview
from unicos_assistant.desktop.widgets import STRETCH, column, framed, row, rule, with_sign
from unicos_assistant.domain.blocks import WidgetPicture
from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.wording import labelled, lower_first

_MIN_SHOWN, _MAX_SHOWN = 3, 6
"""Between these limits, the list begins with as many widgets as need attention."""
_FULL_CROP_WIDTH, _BRIEF_CROP_WIDTH = 132, 108


class ReadingsView(QWidget):
    """Lists the widgets. Several get an overview, where a click on one shows it in full."""

    def __init__(self, block: WidgetPicture, context: BlockContext) -> None:
        super().__init__()
        self._readings, self._context = block.readings, context
        needing_attention = sum(reading.severity.needs_attention for reading in self._readings)
        shown = max(min(needing_attention, _MAX_SHOWN), _MIN_SHOWN)
        if context.previous and (earlier := context.previous.findChild(ReadingsView)):
            shown = max(shown, earlier.rows.shown)
        self.rows: Paged[int] = Paged(
            range(len(self._readings)), self._row, shown, spacing=10, translate=context.translate
        )
        self._picked = column()
        layout = column(self._picked, self.rows, spacing=6)
        self.setLayout(layout)
        if len(self._readings) > 1:
            overview = Overview(block, context)
            overview.picked.connect(self._show_picked)
            layout.insertWidget(0, overview)

    def _row(self, index: int) -> QWidget:
        if len(self._readings) == 1:
            return self._entry(index, in_full=True)
        return framed(column(rule(), self._entry(index, in_full=False), spacing=10))

    def _show_picked(self, index: int) -> None:
        """Shows the widget right under the overview, where the operator is looking."""
        if (item := self._picked.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        self._picked.addWidget(framed(column(self._entry(index, in_full=True)), margins=(0, 6)))

    def _entry(self, index: int, *, in_full: bool) -> QWidget:
        """Unless it is shown in full, all that is normal about a widget shares one small paragraph."""
        reading, context = self._readings[index], self._context
        lines = column(spacing=6)
        if len(self._readings) > 1:
            lines.addWidget(context.label(sentences(f"{index + 1}.", reading.name), "strong"))
        normal = []
        for statement in reading.statements:
            if in_full or statement.severity is not Severity.NORMAL:
                lines.addLayout(self._statement(statement, in_full=in_full))
            else:
                meaning = labelled(statement.seen, lower_first(statement.marked_meaning))
                normal.append(msg("{text}.", text=meaning))
        if normal:
            lines.addWidget(context.label(sentences(*normal), "small"))
        lines.addStretch()
        width = _FULL_CROP_WIDTH if in_full else _BRIEF_CROP_WIDTH
        crop = Crop(reading.crop, width, context.translate(msg("The widget, enlarged")))
        entry = framed(row(column(crop, self._buttons(reading), STRETCH), lines, spacing=12))
        entry.setAccessibleName(context.translate(labelled(reading.name, reading.summary)))
        return entry

    def _buttons(self, reading: Reading) -> QBoxLayout:
        buttons = (
            self._context.button(
                caption, partial(action, reading), "offer", spoken=labelled(reading.name, caption)
            )
            for caption, action in self._context.actions.widget_buttons.items()
        )
        return row(*buttons, spacing=4)

    def _statement(self, statement: Statement, *, in_full: bool) -> QBoxLayout:
        context, is_normal = self._context, statement.severity is Severity.NORMAL
        lines = column(context.label(statement.meaning, "" if is_normal else "strong"), spacing=1)
        if in_full and statement.detail and not is_normal:
            lines.addWidget(context.label(statement.detail, "muted"))
        doubt = msg("unverified") if statement.is_unverified else ""
        lines.addWidget(context.label(joined(" · ", [statement.seen, doubt]), "small"))
        return with_sign(statement.severity, lines)
