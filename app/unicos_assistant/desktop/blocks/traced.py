"""The evidence of a trace: each part of the widget, its DPEs, and the branches of the code."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import (
    STRETCH,
    breakable,
    button,
    column,
    framed,
    label,
    row,
    rule,
    with_sign,
)
from unicos_assistant.domain.code import Gap, Place, Prediction, Step, Trace
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, shortened
from unicos_assistant.views.code_parts import Branch, Part, common_prefix, parts_of

_FIRST_PARTS = 6
_FIRST_LINES = 10


class TracedParts(QWidget):
    def __init__(self, trace: Trace, open_code: Callable[[Place], None]) -> None:
        super().__init__()
        self._trace, self._open_code, self._parts = trace, open_code, parts_of(trace)
        self._list = QWidget()
        self._column = column(self._list, spacing=6)
        self.setLayout(self._column)
        shapes = list(dict.fromkeys(part.shape for part in self._parts))
        if len(shapes) > 1:
            self.filter = QComboBox(
                sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            self.filter.setAccessibleName("Show one part of the widget")
            self.filter.addItems(["Every part", *shapes])
            self.filter.currentIndexChanged.connect(
                lambda index: self._show(shapes[index - 1] if index else None)
            )
            self._column.insertWidget(0, self.filter)
        self._show(None)
        prefix = common_prefix(trace)
        for note in [f"Short names are under {prefix[:-1]}"] * bool(prefix) + list(trace.notes):
            self._column.addWidget(label(note, "muted"))
        if trace.edges:
            chain = max((edge.chain for edge in trace.edges), key=len)
            self._column.addWidget(
                Fold("Call chain", partial(Paged, chain, self._step, _FIRST_LINES))
            )
        if trace.unresolved:
            gaps = partial(Paged, trace.unresolved, self._gap, _FIRST_LINES)
            self._column.addWidget(
                Fold(f"Not followed ({len(trace.unresolved):,})", gaps, is_open=not trace.edges)
            )

    def _show(self, shape: str | None) -> None:
        parts = [part for part in self._parts if shape in (None, part.shape)]
        parts.sort(key=_interest)
        old, self._list = (
            self._list,
            Paged(parts, partial(self._part, is_open=shape is not None), _FIRST_PARTS, spacing=8),
        )
        self._column.replaceWidget(old, self._list)
        old.hide()
        old.deleteLater()

    def _part(self, part: Part, *, is_open: bool) -> QWidget:
        lines = column(
            rule(), label(str(part), "strong"), label("\n".join(part.sources), "muted"), spacing=4
        )
        if part.prediction:
            lines.addLayout(self._side_by_side(part.prediction, part.leaves))
        branches = partial(Paged, part.branches, self._branch, _FIRST_LINES)
        lines.addWidget(
            Fold(counted(len(part.branches), "branch", "branches"), branches, is_open=is_open)
        )
        return framed(lines)

    def _side_by_side(self, prediction: Prediction, leaves: Sequence[str]) -> QGridLayout:
        live = [
            f"{name} = {value}" for name, value in self._trace.live_values.items() if name in leaves
        ]
        live += [f"{name} not given" for name in prediction.assumed]
        result = "unknown" if prediction.value is None else prediction.value or "nothing"
        cells = {"Live": "\n".join(live), "The code gives": result}
        if prediction.on_screen is not None:
            seen = prediction.on_screen or "nothing"
            cells["The screen"] = f"{seen} (differs)" if prediction.differs else seen
        grid = QGridLayout()
        grid.setSpacing(4)
        for place, (heading, text) in enumerate(cells.items()):
            grid.addWidget(label(heading, "small"), 0, place)
            grid.addLayout(
                column(label(breakable(text, 1), "cell"), STRETCH),
                1,
                place,
            )
            grid.setColumnStretch(place, 2 if place else 3)
        return grid

    def _link(self, place: Place) -> QWidget:
        link = button(
            f"{shortened(place.file.name, 26)}:{place.line}",
            partial(self._open_code, place),
            "link",
        )
        link.setAccessibleName(f"Open {place}")
        return link

    def _branch(self, branch: Branch) -> QWidget:
        lines = column(
            label(
                branch.value + "   ◂ taken now" * branch.is_taken,
                "strong" if branch.is_taken else "",
            ),
            spacing=0,
        )
        if branch.condition:
            lines.addWidget(label(f"when {branch.condition}", "small"))
        lines.addLayout(row(self._link(branch.edge.chosen_at or branch.edge.place), STRETCH))
        return framed(lines)

    def _step(self, step: Step) -> QWidget:
        return framed(
            column(
                label(shortened(step.function, 44)), row(self._link(step.place), STRETCH), spacing=0
            )
        )

    def _gap(self, gap: Gap) -> QWidget:
        return framed(
            with_sign(
                Severity.UNKNOWN,
                column(
                    label(f"{gap.name}: {gap.reason}"),
                    row(self._link(gap.place), STRETCH),
                    spacing=0,
                ),
            )
        )


def _interest(part: Part) -> tuple[bool, bool]:
    """What differs from the screen, then what shows on it."""
    return not (part.prediction and part.prediction.differs), not (
        part.prediction and part.prediction.on_screen and part.property == "text"
    )
