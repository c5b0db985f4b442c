"""Plots a signal's history, with the window shaded and the start of a finding marked."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.theme import current_theme
from unicos_assistant.domain.blocks import Trend
from unicos_assistant.domain.severity import Severity


def trend_plot(trend: Trend, *, is_zoomable: bool) -> QWidget:
    """The plot opens on the window and as long again before it."""
    theme, series, since = current_theme(), trend.series, trend.since
    end = (trend.window.end or trend.now).timestamp()
    start = trend.window.start.timestamp() if trend.window.start else min([end, *series.times[:1]])
    axes = {"bottom": pyqtgraph.DateAxisItem(), "left": pyqtgraph.AxisItem("left")}
    for axis in axes.values():
        axis.setPen(theme.line)
        axis.setTextPen(theme.muted)
    plot = pyqtgraph.PlotWidget(background=theme.card, axisItems=axes, enableMenu=False)
    shade = QColor(theme.accent)
    shade.setAlpha(22)
    plot.addItem(pyqtgraph.LinearRegionItem((start, end), brush=shade, pen=shade, movable=False))
    # The curve has steps and no slopes, since the archive knows of no change between two samples.
    times = np.repeat(np.append(series.times, max([end, *series.times[-1:]])), 2)[1:-1]
    curve = plot.plot(times, np.repeat(series.values, 2), pen=theme.accent)
    curve.setClipToView(True)
    if since:
        pen = pyqtgraph.mkPen(theme.severities[Severity.WARNING], style=Qt.PenStyle.DashLine)
        plot.addItem(pyqtgraph.InfiniteLine(since.timestamp(), pen=pen))
    plot.setXRange(max(2 * start - end, min([start, *series.times[:1]])), end, padding=0.01)
    plot.setAutoVisible(y=True)
    plot.setMouseEnabled(x=is_zoomable, y=False)
    if not is_zoomable:
        plot.hideButtons()
        plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget: QWidget = plot
    return widget
