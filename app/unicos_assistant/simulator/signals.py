"""Generates analog signals as an archive keeps them, with or without one known anomaly."""

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Floats, Series

END, WINDOW = 1_772_500_000.0, 8 * 3600.0
KINDS = (
    Anomaly.STEP,
    Anomaly.DRIFT,
    Anomaly.OUTLIER,
    Anomaly.NOISE,
    Anomaly.OSCILLATION,
    Anomaly.FROZEN,
)


def simulated_signal(rng: np.random.Generator, kind: Anomaly | None, size: int = 0) -> Series:
    """Returns a random signal with an anomaly of this kind in its last `WINDOW` seconds, or with none.

    Given a `size`, it has exactly that many samples. An anomaly is sized against the signal's whole
    spread.
    """
    span = WINDOW * rng.uniform(2, 5)
    count = size or int(span / rng.choice([20, 60, 120]))
    gaps = rng.exponential(1, count) + 0.05 if rng.random() < 0.5 else np.ones(count)
    times = END - span + span * np.cumsum(gaps) / gaps.sum()
    values = _coloured_noise(rng, count, rng.choice([0, 0, 0.5, 0.8, 0.9]))
    if rng.random() < 0.25:
        values += rng.uniform(0.5, 2) * np.sin(2 * np.pi * times / rng.uniform(1800, span / 3))
    if kind:
        values = _with_anomaly(rng, kind, times, values)
    if rng.random() < 0.3:
        values = np.round(values * 3) / 3
    is_kept = np.ones(count, bool)
    if not size and rng.random() < 0.5:
        is_kept[1:] = np.diff(values) != 0
    scale = 10 ** rng.uniform(-3, 3)
    return Series(times[is_kept], scale * (values[is_kept] + rng.uniform(-50, 500)))


def _coloured_noise(rng: np.random.Generator, count: int, memory: float) -> Floats:
    kernel = memory ** np.arange(100)
    return np.convolve(rng.normal(size=count + 99), kernel / np.linalg.norm(kernel), "valid")


def _with_anomaly(rng: np.random.Generator, kind: Anomaly, times: Floats, values: Floats) -> Floats:
    start = END - WINDOW * rng.uniform(0.35, 0.95)
    is_after, first = times >= start, int(np.searchsorted(times, start))
    size = values.std() * rng.choice([-1, 1])
    since, strength = times - start, rng.uniform
    added = {
        Anomaly.STEP: strength(5, 15),
        Anomaly.DRIFT: strength(6, 20) * since / (END - start),
        Anomaly.OUTLIER: np.where(np.arange(len(values)) == first, strength(9, 30), 0),
        Anomaly.NOISE: strength(3, 8) * rng.normal(size=len(values)),
        Anomaly.OSCILLATION: strength(3, 10) * np.sin(2 * np.pi * since / strength(700, 2000)),
    }
    return np.where(
        is_after, values + size * added[kind] if kind in added else values[first], values
    )
