"""The evidence of a decoding: each widget's crop, beside what its parts mean."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from unicos_assistant.desktop.blocks.folding import Paged
from unicos_assistant.desktop.blocks.pictures import Crop, Overview
from unicos_assistant.desktop.widgets import (
    STRETCH,
    button,
    column,
    framed,
    label,
    row,
    rule,
    with_sign,
)
from unicos_assistant.domain.answer import Decoding, Reading, Statement
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import lower_first

_SHOWN_AT_FIRST = (3, 6)
"""At least and at most; between them, as many as need attention."""


class Readings(QWidget):
    def __init__(
        self,
        decoding: Decoding,
        offers: Mapping[str, Callable[[Reading], None]],
        earlier: "Readings | None" = None,
    ) -> None:
        """`earlier` is what this replaces; a list that the user has opened stays open."""
        super().__init__()
        self._readings, self._offers = decoding.readings, offers
        troubled = sum(reading.severity.needs_attention for reading in self._readings)
        least, most = _SHOWN_AT_FIRST
        first = max(min(troubled, most), least, earlier.rows.shown if earlier else 0)
        self.rows: Paged[int] = Paged(range(len(self._readings)), self._row, first, spacing=10)
        self._picked = column()
        layout = column(self._picked, self.rows, spacing=6)
        self.setLayout(layout)
        if len(self._readings) > 1:
            overview = Overview(decoding)
            overview.picked.connect(self._show_picked)
            layout.insertWidget(0, overview)

    def _row(self, index: int) -> QWidget:
        if len(self._readings) == 1:
            return self._entry(index, in_full=True)
        return framed(column(rule(), self._entry(index, in_full=False), spacing=10))

    def _show_picked(self, index: int) -> None:
        """Right under the overview, where the user is looking."""
        if (item := self._picked.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        self._picked.addWidget(framed(column(self._entry(index, in_full=True)), margins=(0, 6)))

    def _entry(self, index: int, *, in_full: bool) -> QWidget:
        reading = self._readings[index]
        lines = column(spacing=6)
        if len(self._readings) > 1:
            lines.addWidget(label(f"{index + 1}. {reading.name}", "strong"))
        usual = [
            each for each in reading.statements if each.severity is Severity.NORMAL and not in_full
        ]
        for statement in reading.statements:
            if statement not in usual:
                lines.addLayout(_statement(statement, in_full=in_full))
        if usual:
            lines.addWidget(
                label(
                    " ".join(f"{each.seen}: {lower_first(each.marked_meaning)}." for each in usual),
                    "small",
                )
            )
        lines.addStretch()
        side = column(Crop(reading.crop, 132 if in_full else 108), STRETCH)
        offers = row(spacing=4)
        side.insertLayout(1, offers)
        for caption, action in self._offers.items():
            offer = button(caption, partial(action, reading), "offer")
            offer.setAccessibleName(f"{reading.name}: {caption}")
            offers.addWidget(offer)
        entry = framed(row(side, lines, spacing=12))
        entry.setAccessibleName(_spoken(reading))
        return entry


def _statement(statement: Statement, *, in_full: bool) -> QBoxLayout:
    is_normal = statement.severity is Severity.NORMAL
    seen = statement.seen + " · unverified" * statement.is_unverified
    lines = column(label(statement.meaning, "" if is_normal else "strong"), spacing=1)
    if in_full and statement.detail and not is_normal:
        lines.addWidget(label(statement.detail, "muted"))
    lines.addWidget(label(seen, "small"))
    return with_sign(statement.severity, lines)


def _spoken(reading: Reading) -> str:
    return f"{reading.name}: {reading.summary}"
