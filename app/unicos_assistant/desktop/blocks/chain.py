"""Draws a chain of cause and effect as a graph, whose every node can be asked about."""

import itertools
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.desktop.widgets import STRETCH, column, framed, label, row, rule
from unicos_assistant.domain.blocks import Chain, TimedEvent
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.wording import clock_time, labelled, shortened

_ARROW_MARGIN = 22
_MAX_NAME_LENGTH = 26


def chain_widget(chain: Chain, context: BlockContext) -> QWidget:
    heading = context.label(chain.card_heading or chain.heading, "strong")
    lines = column(rule(), heading, ChainGraph(chain, context))
    if chain.next_check:
        lines.addWidget(context.label(chain.next_check, "muted"))
    return framed(lines)


class ChainGraph(QWidget):
    """Shows each event under a button for its device, with arrows between them in the margin."""

    def __init__(self, chain: Chain, context: BlockContext) -> None:
        super().__init__()
        self._context, self._now = context, chain.now
        self._nodes: list[QPushButton] = []
        layout = column(*map(self._event_layout, chain.events), spacing=10)
        layout.setContentsMargins(_ARROW_MARGIN, 0, 0, 0)
        self.setLayout(layout)

    def _event_layout(self, event: TimedEvent) -> QBoxLayout:
        context = self._context
        node = context.button(
            shortened(event.device, _MAX_NAME_LENGTH),
            partial(context.diagnose, event.device),
            "node" if self._nodes else "root",
            spoken=msg("{name}. Ask about it", name=labelled(event.device, event.marked_text)),
        )
        self._nodes.append(node)
        time = label(clock_time(event.at, self._now) if event.at else "", "small", wraps=False)
        lines = column(row(node, STRETCH, time), context.label(event.text), spacing=2)
        doubt = msg("unverified") if event.is_unverified else ""
        if evidence := joined(" · ", [event.evidence, doubt]):
            lines.addWidget(context.label(evidence, "small"))
        return lines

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
