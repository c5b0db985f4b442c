"""Draws paragraphs, lists, tables and offered questions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row, with_sign
from unicos_assistant.domain.blocks import Block, BulletList, Choices, Paragraph, Row, Table


def block_widget(block: Block, ask: Callable[[str], None]) -> QWidget:
    match block:
        case Paragraph(text):
            return label(text)
        case BulletList(_, items):
            content: QWidget = Paged(items, label, 8)
        case Choices(_, questions):
            links = (row(button(each, partial(ask, each), "link"), STRETCH) for each in questions)
            content = framed(column(*links, spacing=0))
        case Table():
            content = Paged(block.rows, _row, 8)
    return framed(column(label(block.heading, "strong"), content, spacing=4))


def _row(each: Row) -> QWidget:
    words = column(label(each.cells[0], "strong"), label(" · ".join(each.cells[1:])), spacing=0)
    return framed(with_sign(each.severity, words))
