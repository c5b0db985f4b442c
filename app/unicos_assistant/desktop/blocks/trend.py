"""Draws a trend with its text, and opens it in a window of its own for zooming."""

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.context import BlockContext
from unicos_assistant.desktop.widgets import STRETCH, as_window, column, framed, row
from unicos_assistant.domain.blocks import Trend
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import with_aside

_PLOT_HEIGHT = 120


def trend_widget(trend: Trend, context: BlockContext) -> QWidget:
    """On the card the wheel must scroll the answers, so the plot there does not zoom."""
    # pyqtgraph is slow to import, and most answers have no trend.
    from unicos_assistant.desktop.blocks.trend_plot import trend_plot  # noqa: PLC0415

    def zoom() -> None:
        large = trend_plot(trend, is_zoomable=True)
        large.setParent(small.window())
        title = msg("{name}: wheel to zoom, drag to move", name=with_aside(trend.name, trend.unit))
        as_window(large, context.translate(title), 900, 480)

    small = trend_plot(trend, is_zoomable=False)
    small.setFixedHeight(_PLOT_HEIGHT)
    small.setAccessibleName(context.translate(msg("The trend of {name}", name=trend.name)))
    texts = ((trend.title, "strong"), (trend.text, ""), (trend.note, "small"))
    labels = [context.label(text, role) for text, role in texts if text]
    zoom_link = row(STRETCH, context.button(msg("Zoom…"), zoom, "link"))
    return framed(column(*labels, small, zoom_link, spacing=2))
