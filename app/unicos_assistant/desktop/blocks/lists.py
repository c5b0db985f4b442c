"""Draws paragraphs, bullet lists, named entries and timelines."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.widgets import breakable, column, framed, label, row, with_sign
from unicos_assistant.domain.blocks import BulletList, Entry, Paragraph, TimedEvent, Timeline
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import clock_time, labelled, lower_first

_PAGE_SIZE = 8


def paragraph_widget(paragraph: Paragraph, context: BlockContext) -> QWidget:
    return context.label(paragraph.text, paragraph.style)


def bullet_list_widget(bullets: BulletList, context: BlockContext) -> QWidget:
    def item(text: str) -> QWidget:
        return _beside(label("•", "muted", wraps=False), label(breakable(context.translate(text))))

    layout = column(Paged(bullets.items, item, _PAGE_SIZE, translate=context.translate), spacing=4)
    if bullets.heading:
        layout.insertWidget(0, context.label(bullets.heading, "strong"))
    return framed(layout)


def entry_widget(entry: Entry, context: BlockContext) -> QWidget:
    lines = column(spacing=0)
    name_role = "strong" if entry.text else ""
    for text, role in ((entry.name, name_role), (entry.text, ""), (entry.note, "small")):
        if text:
            lines.addWidget(label(breakable(context.translate(text)), role))
    if entry.location:
        lines.addLayout(context.code_link(entry.location))
    return framed(with_sign(entry.severity, lines) if entry.severity else lines)


def timeline_widget(timeline: Timeline, context: BlockContext) -> QWidget:
    def line(event: TimedEvent) -> QWidget:
        time = label(clock_time(event.at, timeline.now) if event.at else "", "small", wraps=False)
        time.setContentsMargins(0, 2, 0, 0)
        text = labelled(event.device, lower_first(event.marked_text))
        words = column(context.label(text), spacing=0)
        if event.is_order_uncertain:
            words.addWidget(context.label(msg("Order uncertain: another PLC's clock"), "small"))
        return _beside(time, framed(words))

    return Paged(timeline.events, line, _PAGE_SIZE, translate=context.translate)


def _beside(marker: QWidget, text: QWidget) -> QWidget:
    """Puts the marker beside the first line of the text."""
    line = row(marker, text)
    line.setAlignment(marker, Qt.AlignmentFlag.AlignTop)
    line.setStretchFactor(text, 1)
    return framed(line)
