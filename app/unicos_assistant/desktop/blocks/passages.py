"""Passages quoted as written, each under a link to its place."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row, rule
from unicos_assistant.domain.knowledge import Hit, Mentions
from unicos_assistant.domain.wording import shortened
from unicos_assistant.views.passages import details_of, signature, title_of

_FIRST_HITS = 3
_MOST_OF_THREAD = 4


def quotations(hits: Sequence[Hit], view: Callable[[Hit], None]) -> QWidget:
    return Paged(hits, partial(_quotation, view), _FIRST_HITS, spacing=8)


def mentioned(mentions: Mentions, view: Callable[[Hit], None]) -> QWidget:
    headings = {"In the manuals": mentions.manuals, "Earlier in the logbook": mentions.entries}
    folds = (
        Fold(f"{heading} ({len(hits)})", partial(quotations, hits, view))
        for heading, hits in headings.items()
        if hits
    )
    return framed(column(*folds, spacing=2))


def _quotation(view: Callable[[Hit], None], hit: Hit) -> QWidget:
    link = button(shortened(title_of(hit), 38), partial(view, hit), "citation")
    link.setAccessibleName(f"Open {title_of(hit)}")
    lines = column(rule(), row(link, STRETCH), spacing=4)
    if details := details_of(hit):
        lines.addWidget(label(details, "small"))
    entries = hit.thread or (hit.passage,)
    # The opening says what happened and the end what cured it.
    shown = dict.fromkeys([entries[0], hit.passage, *entries[1 - _MOST_OF_THREAD :]])
    for entry in (each for each in entries if each in shown):
        if hit.thread:
            lines.addWidget(label(signature(entry), "small"))
        quoted = label(entry.text.expandtabs(2), "quote")
        quoted.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        lines.addWidget(quoted)
    if len(entries) > len(shown):
        lines.addWidget(label(f"Open it for all {len(entries)} entries.", "small"))
    return framed(lines)
