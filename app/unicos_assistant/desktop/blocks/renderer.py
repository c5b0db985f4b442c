"""Chooses the widget for each kind of block, and stacks them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks import lists, messages
from unicos_assistant.desktop.blocks.chain import chain_widget
from unicos_assistant.desktop.blocks.checklist import ChecklistView
from unicos_assistant.desktop.blocks.choices import choices_widget
from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.data_flow import DataFlowView
from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.blocks.pictures import figure_widget
from unicos_assistant.desktop.blocks.quotation import quotation_widget, source_code_widget
from unicos_assistant.desktop.blocks.readings import ReadingsView
from unicos_assistant.desktop.blocks.table import table_widget
from unicos_assistant.desktop.blocks.trend import trend_widget
from unicos_assistant.desktop.widgets import column, framed, rule
from unicos_assistant.domain import blocks
from unicos_assistant.domain.blocks import Block


def blocks_widget(sequence: Iterable[Block], context: BlockContext) -> QWidget:
    """Stacks the blocks, with a line above the first list. Other blocks draw their own lines."""
    layout, has_line = column(spacing=6), False
    for block in sequence:
        if (
            layout.count()
            and _is_list(block)
            and not (has_line and isinstance(block, blocks.Section))
        ):
            layout.addSpacing(4)  # A fold has padding of its own.
        if not has_line and _is_list(block):
            layout.addWidget(rule())
            has_line = True
        layout.addWidget(block_widget(block, context))
    return framed(layout)


def block_widget(block: Block, context: BlockContext) -> QWidget:
    return _WIDGETS[type(block)](block, context)


def _is_list(block: Block) -> bool:
    if isinstance(block, blocks.Section):
        return bool(block.heading)
    return isinstance(block, blocks.BulletList | blocks.Table | blocks.Choices | blocks.Timeline)


def _section_widget(section: blocks.Section, context: BlockContext) -> QWidget:
    def content() -> QWidget:
        is_prose = all(isinstance(first, blocks.Paragraph) for first in section.blocks[:1])
        return Paged(
            section.blocks,
            partial(block_widget, context=context),
            section.page_size,
            spacing=4 if is_prose else 8,
            translate=context.translate,
        )

    if not (section.heading and section.is_foldable):
        return content()
    return Fold(context.translate(section.fold_title), content, is_open=section.is_open)


_WIDGETS: Mapping[type[Block], Callable[[Any, BlockContext], QWidget]] = {
    blocks.Paragraph: lists.paragraph_widget,
    blocks.BulletList: lists.bullet_list_widget,
    blocks.Entry: lists.entry_widget,
    blocks.Section: _section_widget,
    blocks.Table: table_widget,
    blocks.Choices: choices_widget,
    blocks.Timeline: lists.timeline_widget,
    blocks.Chain: chain_widget,
    blocks.Checklist: ChecklistView,
    blocks.Trend: trend_widget,
    blocks.Quotation: quotation_widget,
    blocks.Figure: figure_widget,
    blocks.WidgetPicture: ReadingsView,
    blocks.SourceCode: source_code_widget,
    blocks.DataFlow: DataFlowView,
    blocks.ContactList: messages.contact_list_widget,
    blocks.DraftForm: messages.Composer,
    blocks.DeliveryReport: messages.delivery_report_widget,
}
