"""Draws quoted passages and source code, each under a link to where it comes from."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.folding import Fold
from unicos_assistant.desktop.widgets import STRETCH, column, framed, row, rule
from unicos_assistant.domain.blocks import Quotation, QuotedText, SourceCode
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import shortened

_MAX_TITLE_LENGTH = 38
_MAX_NAME_LENGTH = 44
_LAST_ENTRIES = 3


def quotation_widget(quotation: Quotation, context: BlockContext) -> QWidget:
    lines = column(rule(), spacing=4)
    title = context.translate(quotation.title)
    if quotation.hit:
        link = context.button(
            shortened(title, _MAX_TITLE_LENGTH),
            partial(context.open_passage, quotation.hit),
            "citation",
            spoken=msg("Open {name}", name=title),
        )
        lines.addLayout(row(link, STRETCH))
    else:
        lines.addWidget(context.label(title, "strong"))
    if quotation.note:
        lines.addWidget(context.label(quotation.note, "small"))
    shown = _key_entries(quotation.texts) if quotation.hit else quotation.texts
    for entry in shown:
        if entry.signature:
            lines.addWidget(context.label(entry.signature, "small"))
        lines.addWidget(context.selectable_label(entry.text.expandtabs(2), "quote"))
    if len(shown) < len(quotation.texts):
        hint = msg("Open it for all {count} entries.", count=len(quotation.texts))
        lines.addWidget(context.label(hint, "small"))
    return framed(lines)


def _key_entries(thread: Sequence[QuotedText]) -> Sequence[QuotedText]:
    """Keeps the match, the opening, which says what happened, and the end, which says what cured it."""
    end = len(thread) - _LAST_ENTRIES
    return [
        each for place, each in enumerate(thread) if place == 0 or place >= end or each.is_match
    ]


def source_code_widget(code: SourceCode, context: BlockContext) -> QWidget:
    """Code that can be opened in the viewer is folded away, since its lines are wider than the panel."""

    def text() -> QWidget:
        return context.selectable_label(context.translate(code.text).expandtabs(2), "quote")

    lines = column(spacing=0)
    if code.location:
        name = shortened(code.name, _MAX_NAME_LENGTH)
        link = context.button(name, partial(context.open_code, code.location), "link")
        lines.addLayout(row(link, STRETCH))
        lines.addWidget(context.label(str(code.location), "small"))
    elif code.name:
        lines.addWidget(context.label(code.name, "strong"))
    if code.text:
        lines.addWidget(
            Fold(context.translate(msg("Source code")), text) if code.location else text()
        )
    return framed(lines)
