"""Prepares an analog signal for the detectors: an even grid, a baseline, a window and their spread."""

from typing import NamedTuple

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Floats, Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.signals.patterns import (
    DAY,
    daily_cycle,
    jumps,
    largest_jump,
)
from unicos_assistant.engines.signals.statistics import format_value, median_of_five

_MIN_POINTS_IN_WINDOW = 5
_MAX_POINTS = 20_000


class Detection(NamedTuple):
    """What a detector found, and when it began, in seconds since 1970."""

    kind: Anomaly
    since: float
    what: str
    is_quieter: bool = False
    """Whether it is a change of noise that made the signal less noisy."""


class WindowedSignal:
    """One signal, split at `start` into a baseline and a window.

    `baseline` and `window` lie on an even grid. They are relative to the usual `level`, and have no
    spikes or daily cycle. `first` indexes the first sample in the window, and `before` counts the
    points of the grid that precede it.
    """

    def __init__(
        self, series: Series, start: float, end: float, unit: str, thresholds: Thresholds
    ) -> None:
        self.series, self.start, self.end = series, start, end
        self.unit, self.thresholds = unit, thresholds
        times, values = series
        self.first = int(np.searchsorted(times, start, "right"))
        self.step, self.before, grid = _even_grid(times, self.first, start, end)
        self.held = np.searchsorted(times, grid, "right") - 1
        self.level = float(np.median(values[: self.first]))
        self.raw = values - self.level
        moves = np.abs(np.diff(self.raw[: self.first]))
        moves = np.sort(moves[moves > 0] if moves.any() else moves)
        self.resolution = max(float(moves[0]) / 2, abs(self.level) * 1e-6, 1e-100)
        self.jitter = max(float(moves[int(0.9 * len(moves))]) / 2.33, self.resolution)
        """The noise from one sample to the next, as a standard deviation."""
        smooth = median_of_five(self.raw)
        self.departures = np.abs(self.raw - smooth)
        is_spike = self.departures > thresholds.outlier_sigmas * self.jitter * 0.8
        self.grid, self.even = grid, np.where(is_spike, smooth, self.raw)[self.held]
        self.cycle = self._known_cycle()
        plain = self.even - self.cycle
        self.baseline, self.window = self._levelled(plain[: self.before]), plain[self.before :]
        self.spread = max(float(self.baseline.std()), self.resolution)

    def _known_cycle(self) -> Floats:
        """Returns the daily cycle, or zeros if the baseline is too short to predict the day."""
        is_long = self.before * self.step > 0.6 * DAY
        cycle = daily_cycle(self.grid, self.even, self.before) if is_long else None
        return np.zeros(len(self.even)) if cycle is None else cycle

    def _levelled(self, baseline: Floats) -> Floats:
        """Removes one earlier change of level, such as a new set point, so it does not widen the spread."""
        sizes = jumps(baseline)
        index, others = largest_jump(sizes)
        if abs(sizes[index]) < max(3 * others, 5 * self.jitter):
            return baseline
        levelled = baseline.copy()
        levelled[:index] += baseline[index:].mean() - baseline[:index].mean()
        return levelled

    def is_far_out(self, moment: float) -> bool:
        """Whether the value at a moment is far from the usual level."""
        value = self.raw[np.searchsorted(self.series.times, moment, "right") - 1]
        return bool(abs(value) > 4 * self.spread)

    def time_at(self, index: int) -> float:
        """Returns the time of the sample that held at an index of the window."""
        moment = self.series.times[self.held[min(self.before + index, len(self.held) - 1)]]
        return float(max(moment, self.start) if index >= 0 else moment)

    def step_time(self, latest: float, old: float, new: float) -> float:
        """Times a step by the samples. They can be far closer than the grid, on which it shows late."""
        times, values = self.series
        is_new = np.abs(values - new) < np.abs(values - old)
        near = (times > max(latest - self.step, self.start)) & (times <= latest)
        return float(times[is_new & near].min(initial=latest))

    def formatted(self, value: float) -> str:
        """Formats a value with its unit, and with enough digits to show a change."""
        return format_value(value, 4 * self.spread, self.unit)


def _even_grid(times: Floats, first: int, start: float, end: float) -> tuple[float, int, Floats]:
    """Returns an even grid: its step, how many of its points lie before the window, and its times.

    An archive stores on change, so a busy minute has as many samples as a quiet hour.
    On an even grid, each value counts for as long as it held.
    """
    # The first sample may be days older than the history that was asked for.
    usual = (times[first - 1] - times[1]) / (first - 2)
    step = max(min(usual, (end - start) / _MIN_POINTS_IN_WINDOW), (end - start) / (_MAX_POINTS / 2))
    earliest = max(times[0], min(times[1], start - _MIN_POINTS_IN_WINDOW * step))
    before = min(int((start - earliest) / step), _MAX_POINTS)
    return step, before, start + step * (np.arange(-before, round((end - start) / step)) + 1.01)
