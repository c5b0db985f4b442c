"""Compares one analog signal's window with its own baseline.

Every threshold is the larger of a multiple of the baseline's spread and what the baseline itself
has shown. It widens further for a signal that wanders, of which a few hours show only a little.
"""

from collections.abc import Iterator

from unicos_assistant.domain.anomalies import Anomaly, Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.signals.levels import find_level_change
from unicos_assistant.engines.signals.patterns import (
    JUMP_SAMPLES,
)
from unicos_assistant.engines.signals.variation import (
    find_frozen,
    find_noise,
    find_oscillation,
    find_outliers,
    find_sparse_oscillation,
)
from unicos_assistant.engines.signals.windowed import Detection, WindowedSignal


def detect_anomalies(
    series: Series, start: float, end: float, unit: str, thresholds: Thresholds
) -> list[Detection]:
    """Returns what is unusual between two times. The series must have a baseline before `start`."""
    signal = WindowedSignal(series, start, end, unit, thresholds)
    frozen = find_frozen(signal)
    if frozen is None:
        return list(_changes(signal))
    # While it is frozen, it shows no noise and misses what the process does.
    margin = signal.step if signal.is_far_out(frozen.since) else -JUMP_SAMPLES * signal.step
    steps = (each for each in _changes(signal) if each.kind is Anomaly.STEP)
    return [frozen, *(each for each in steps if each.since <= frozen.since + margin)]


def _changes(signal: WindowedSignal) -> Iterator[Detection]:
    """Runs the detectors in turn, leaving out what an earlier finding already explains."""
    if oscillation := find_oscillation(signal):
        yield oscillation
        return
    noise, ratio = find_noise(signal)
    if noise and ratio > 1 and (oscillation := find_sparse_oscillation(signal, noise.since)):
        yield oscillation
        return
    level = find_level_change(signal, max(ratio, 1))
    if level:
        yield level
    if noise and not (level and level.kind is Anomaly.NOISE):
        yield noise
    if not noise and (not level or level.kind in (Anomaly.DRIFT, Anomaly.STEP)):
        yield from find_outliers(signal)
