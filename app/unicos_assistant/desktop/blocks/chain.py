"""A chain of cause and effect, drawn as a graph whose every node can be asked about."""

import itertools
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.desktop.widgets import STRETCH, button, column, label, row
from unicos_assistant.domain.diagnosis import Event
from unicos_assistant.domain.wording import clock_time, shortened

_RAIL = 22
_LONGEST_NAME = 26


class Chain(QWidget):
    def __init__(self, events: Sequence[Event], now: datetime, ask: Callable[[str], None]) -> None:
        super().__init__()
        self._nodes: list[QPushButton] = []
        layout = column(*(self._step(event, now, ask) for event in events), spacing=10)
        layout.setContentsMargins(_RAIL, 0, 0, 0)
        self.setLayout(layout)

    def _step(self, event: Event, now: datetime, ask: Callable[[str], None]) -> QBoxLayout:
        node = button(
            shortened(event.alias, _LONGEST_NAME),
            partial(ask, event.alias),
            "node" if self._nodes else "root",
        )
        node.setAccessibleName(f"{event.alias}: {event.marked_what}. Ask about it")
        self._nodes.append(node)
        time = label(clock_time(event.at, now) if event.at else "", "small", wraps=False)
        evidence = " · ".join(filter(None, [event.evidence, "unverified" * event.is_unverified]))
        step = column(row(node, STRETCH, time), label(event.what), spacing=2)
        if evidence:
            step.addWidget(label(evidence, "small"))
        return step

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme = current_theme()
        points = [QPointF(7, node.geometry().center().y() + 1) for node in self._nodes]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.muted), 1.3, c=Qt.PenCapStyle.RoundCap))
            for start, end in itertools.pairwise(points):
                tip = end - QPointF(0, 8)
                painter.drawLine(start, tip)
                painter.drawPolyline([tip - QPointF(3.5, 5), tip, tip - QPointF(-3.5, 5)])
            for index, point in enumerate(points):
                painter.setBrush(QColor(theme.card if index else theme.text))
                painter.drawEllipse(point, 4 if index else 5, 4 if index else 5)
