"""Draws a trend as one line of bar characters."""

import itertools

import numpy as np

from unicos_assistant.domain.blocks import Trend

_BARS = "▁▂▃▄▅▆▇█"
_WIDTH = 48


def sparkline(trend: Trend) -> str:
    """Covers the window and as long again before it.

    Each bar shows the value in its span that lies furthest from the first span's mean, so that a short
    spike is not averaged away.
    """
    times, values = trend.series
    if not len(times):
        return ""
    end = trend.now.timestamp()
    start = times[0]
    if window_start := trend.window.start or trend.since:
        start = max(start, 2 * window_start.timestamp() - end)
    edges = times.searchsorted(np.linspace(start, end, _WIDTH + 1), "right")
    spans = [
        values[first:last] if first < last else values[[max(last - 1, 0)]]  # The last value holds.
        for first, last in itertools.pairwise(edges)
    ]
    usual = spans[0].mean()
    shown = [span[abs(span - usual).argmax()] for span in spans]
    lowest = min(shown)
    height = (max(shown) - lowest) or 1
    return "".join(_BARS[round((each - lowest) / height * (len(_BARS) - 1))] for each in shown)
