"""Draws a table so that it can be read in a narrow panel.

A table of short cells keeps its columns. Any other shows each row as a small record: its first cell,
and under that each other cell beside the heading of its column.
"""

import itertools
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from unicos_assistant.desktop.blocks.choices import WrappingLink
from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.widgets import breakable, column, framed, label, row, with_sign
from unicos_assistant.domain.blocks import Row, Table
from unicos_assistant.domain.text import msg

_PAGE_SIZE = 8
_MAX_LINE_CHARACTERS = 36
"""About as many as fit beside a severity sign in a panel of 340 pixels."""
_GAP_CHARACTERS = 2
_SIGN_WIDTH = 18


def table_widget(table: Table, context: BlockContext) -> QWidget:
    layout = column(spacing=4)
    if table.heading:
        layout.addWidget(context.label(table.heading, "strong"))
    widths = _column_widths(table, context)
    if sum(widths) <= _MAX_LINE_CHARACTERS:
        headings = _columns([context.label(each, "small") for each in table.columns], widths)
        headings.setContentsMargins(_SIGN_WIDTH, 0, 0, 0)
        layout.addLayout(headings)
        build, spacing = partial(_row_in_columns, widths, context), 4
    else:
        build, spacing = partial(_row_as_record, table.columns, context), 8
    layout.addWidget(Paged(table.rows, build, _PAGE_SIZE, spacing, translate=context.translate))
    if table.omitted:
        layout.addWidget(context.label(table.omission_note, "small"))
    return framed(layout)


def _column_widths(table: Table, context: BlockContext) -> list[int]:
    """Returns the number of characters that each column needs, with a gap after it."""
    lines = (table.columns, *(each.cells for each in table.rows))
    return [
        max(len(context.translate(cell)) for cell in cells) + _GAP_CHARACTERS
        for cells in itertools.zip_longest(*lines, fillvalue="")
    ]


def _row_in_columns(widths: Sequence[int], context: BlockContext, each: Row) -> QWidget:
    cells = [_first_cell(each, context), *map(context.label, each.cells[1:])]
    return framed(with_sign(each.severity, _columns(cells, widths)))


def _columns(cells: Sequence[QWidget], widths: Sequence[int]) -> QBoxLayout:
    line = row(spacing=6)
    for cell, width in zip(cells, widths, strict=False):
        policy = cell.sizePolicy()
        policy.setHorizontalPolicy(policy.Policy.Ignored)  # Or the rows would not line up.
        cell.setSizePolicy(policy)
        line.addWidget(cell, width, Qt.AlignmentFlag.AlignTop)
    return line


def _row_as_record(headings: Sequence[str], context: BlockContext, each: Row) -> QWidget:
    fields = QGridLayout()
    fields.setHorizontalSpacing(8)
    fields.setVerticalSpacing(0)
    fields.setColumnStretch(1, 1)
    pairs = itertools.zip_longest(headings[1:], each.cells[1:], fillvalue="")
    for place, (heading, cell) in enumerate(pairs):
        if cell:
            name = label(context.translate(heading), "small", wraps=False)
            name.setContentsMargins(0, 2, 0, 0)
            fields.addWidget(name, place, 0, Qt.AlignmentFlag.AlignTop)
            fields.addWidget(label(breakable(context.translate(cell))), place, 1)
    return framed(with_sign(each.severity, column(_first_cell(each, context), fields, spacing=1)))


def _first_cell(each: Row, context: BlockContext) -> QWidget:
    text = context.translate(each.cells[0])
    if each.device is None:
        return label(breakable(text), "strong")
    link = WrappingLink(text, partial(context.diagnose, each.device), is_bold=True)
    link.setAccessibleName(context.translate(msg("{name}. Ask about it", name=text)))
    return link
