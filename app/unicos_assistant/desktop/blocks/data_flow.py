"""Draws a trace: each output of the code, the DPEs that decide it, and its branches."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.blocks.lists import entry_widget
from unicos_assistant.desktop.widgets import STRETCH, breakable, column, framed, label, rule
from unicos_assistant.domain.blocks import Branch, CodeOutput, DataFlow
from unicos_assistant.domain.text import joined, msg, msg_plural

_OUTPUTS_PER_PAGE = 6
_LINES_PER_PAGE = 10


class DataFlowView(QWidget):
    """Lists the outputs, with a filter for one group of them."""

    def __init__(self, flow: DataFlow, context: BlockContext) -> None:
        super().__init__()
        self._context, self._outputs = context, flow.outputs
        self._list = QWidget()
        self._column = column(self._list, spacing=6)
        self.setLayout(self._column)
        groups = list(dict.fromkeys(output.group for output in flow.outputs))
        if len(groups) > 1:
            self._column.insertWidget(0, self._filter(groups))
        self._show_group(None)
        for note in flow.notes:
            self._column.addWidget(context.label(note, "muted"))
        if flow.call_chain:
            entry = partial(entry_widget, context=context)
            chain = partial(
                Paged, flow.call_chain, entry, _LINES_PER_PAGE, translate=context.translate
            )
            self._column.addWidget(Fold(context.translate(msg("Call chain")), chain))

    def _filter(self, groups: Sequence[str]) -> QComboBox:
        translate = self._context.translate
        box = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        box.setAccessibleName(translate(msg("Show one part of the widget")))
        box.addItems([translate(msg("Every part")), *groups])
        box.currentIndexChanged.connect(
            lambda index: self._show_group(groups[index - 1] if index else None)
        )
        return box

    def _show_group(self, group: str | None) -> None:
        """Shows one group with its branches unfolded, or with None all of the outputs."""
        outputs = [each for each in self._outputs if group in (None, each.group)]
        outputs.sort(key=lambda each: -each.priority)
        build = partial(self._output, is_open=group is not None)
        old = self._list
        self._list = Paged(
            outputs, build, _OUTPUTS_PER_PAGE, spacing=8, translate=self._context.translate
        )
        self._column.replaceWidget(old, self._list)
        old.hide()
        old.deleteLater()

    def _output(self, output: CodeOutput, *, is_open: bool) -> QWidget:
        context = self._context
        sources = context.label(joined("\n", output.sources), "muted")
        lines = column(rule(), label(output.name, "strong"), sources, spacing=4)
        if output.comparison:
            lines.addLayout(self._side_by_side(output.comparison))
        heading = msg_plural("{count:,} branch", "{count:,} branches", len(output.branches))
        branches = partial(
            Paged, output.branches, self._branch, _LINES_PER_PAGE, translate=context.translate
        )
        lines.addWidget(Fold(context.translate(heading), branches, is_open=is_open))
        return framed(lines)

    def _side_by_side(self, comparison: Sequence[tuple[str, str]]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, (heading, text) in enumerate(comparison):
            cell = label(breakable(self._context.translate(text), 1), "cell")
            grid.addWidget(self._context.label(heading, "small"), 0, place)
            grid.addLayout(column(cell, STRETCH), 1, place)
            grid.setColumnStretch(place, 2 if place else 3)
        return grid

    def _branch(self, branch: Branch) -> QWidget:
        context = self._context
        if branch.is_taken:
            value = context.label(msg("{value}   ◂ taken now", value=branch.value), "strong")
        else:
            value = context.label(branch.value)
        lines = column(value, spacing=0)
        if branch.condition:
            lines.addWidget(
                context.label(msg("when {condition}", condition=branch.condition), "small")
            )
        lines.addLayout(context.code_link(branch.chosen_at))
        return framed(lines)
