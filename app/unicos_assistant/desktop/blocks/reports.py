"""The lists of a status, an overview or a handover."""

from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import column, framed, label, rule, with_sign
from unicos_assistant.domain.reports import Line, Part, Report
from unicos_assistant.views.shift import since_words

_FIRST_LINES = 6


def report_details(report: Report) -> QWidget | None:
    lines = partial(_lines, report.origin.taken_at)
    if report.subject:
        return framed(column(rule(), *map(lines, report.parts)))
    folds = [
        Fold(f"{part.heading} ({len(part.lines):,})", partial(lines, part), is_open=place < 3)
        for place, part in enumerate(report.shown_parts)
    ]
    return framed(column(rule(), *folds, spacing=4)) if folds else None


def _lines(now: datetime, part: Part) -> QWidget:
    if not part.lines:
        return label(part.if_empty, "muted")
    return Paged(part.lines, partial(_line, now), _FIRST_LINES, spacing=6)


def _line(now: datetime, line: Line) -> QWidget:
    words = column(label(line.name, "strong"), label(line.text), spacing=0)
    if line.since:
        words.addWidget(label(since_words(line.since, now), "small"))
    return framed(with_sign(line.severity, words))
