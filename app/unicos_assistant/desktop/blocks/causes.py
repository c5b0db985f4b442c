"""The evidence of a diagnosis: each cause's chain, the first-out timeline, and the side notes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.chain import Chain
from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import STRETCH, button, column, framed, label, row, rule
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Event
from unicos_assistant.domain.wording import clock_time, counted, lower_first
from unicos_assistant.views.as_text import UNREAD, side_notes

_FIRST_CAUSES = 4
_FIRST_LINES = 8


class Causes(QWidget):
    def __init__(
        self, diagnosis: Diagnosis, ask: Callable[[str], None], save: Callable[[], None]
    ) -> None:
        super().__init__()
        self._diagnosis, self._ask = diagnosis, ask
        self._now = diagnosis.origin.taken_at
        layout = column(spacing=6)
        self.setLayout(layout)
        if diagnosis.causes:
            layout.addWidget(
                Paged(list(enumerate(diagnosis.causes, 1)), self._cause, _FIRST_CAUSES, spacing=10)
            )
        for note in diagnosis.notes:
            layout.addWidget(label(note, "muted"))
        layout.addWidget(rule())
        if len(timeline := diagnosis.timeline) > 1:
            lines = partial(Paged, timeline, self._moment, _FIRST_LINES)
            layout.addWidget(
                Fold(f"First out ({len(timeline):,})", lines, is_open=diagnosis.subject is None)
            )
        for heading, notes in side_notes(diagnosis).items():
            is_open = heading == UNREAD or not diagnosis.causes
            layout.addWidget(
                Fold(
                    f"{heading} ({len(notes):,})",
                    partial(Paged, notes, label, _FIRST_LINES),
                    is_open=is_open,
                )
            )
        layout.addLayout(row(button("Save this incident…", save, "link"), STRETCH))

    def _cause(self, numbered: tuple[int, Cause]) -> QWidget:
        number, cause = numbered
        is_one_of_many = len(self._diagnosis.causes) > 1
        facts = [
            f"Cause {number}"
            if is_one_of_many
            else "The cause, and what followed"
            if len(cause.chain) > 1
            else "The cause",
            cause.description * is_one_of_many,
            f"affects {counted(cause.affected, 'device')}"
            * bool(cause.affected and not self._diagnosis.subject),
            "standing" * cause.is_standing,
        ]
        lines = column(
            rule(),
            label(" · ".join(filter(None, facts)), "strong"),
            Chain(cause.chain, self._now, self._ask),
        )
        if number > 1:  # The first is already under the conclusion.
            lines.addWidget(label(cause.next_check, "muted"))
        return framed(lines)

    def _moment(self, event: Event) -> QWidget:
        time = label(clock_time(event.at, self._now) if event.at else "", "small", wraps=False)
        words = column(label(f"{event.alias}: {lower_first(event.marked_what)}"), spacing=0)
        if event.is_order_uncertain:
            words.addWidget(label("Order uncertain: another PLC's clock", "small"))
        time.setContentsMargins(0, 2, 0, 0)
        line = row(time, words)
        line.setAlignment(time, Qt.AlignmentFlag.AlignTop)
        return framed(line)
