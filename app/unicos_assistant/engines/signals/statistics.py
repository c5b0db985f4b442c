"""The arithmetic that the detectors share."""

import math

import numpy as np

from unicos_assistant.domain.anomalies import Floats


def running_mean(values: Floats, length: int) -> Floats:
    sums: Floats = np.concatenate([[0], np.cumsum(values)])
    return np.subtract(sums[length:], sums[:-length]) / length


def median_of_five(values: Floats) -> Floats:
    """Returns the running median of five values. It only compares, as sorting takes ten times as long."""
    padded = np.pad(values, 2, "reflect")
    a, b, c, d, e = (padded[shift : shift + len(values)] for shift in range(5))
    low = np.maximum(np.minimum(a, b), np.minimum(c, d))
    high = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))


def independent_samples(values: Floats) -> float:
    """Returns the effective sample size: one sample for each autocorrelation time of the signal."""
    centred = values - values.mean()
    size = 1 << (2 * len(values) - 1).bit_length()
    covariance = np.fft.irfft(np.abs(np.fft.rfft(centred, size)) ** 2)[: len(values)]
    if covariance[0] <= 0:
        return float(len(values))
    memory = int(np.argmax(covariance <= 0))
    return float(len(values) / (1 + 2 * covariance[1:memory].sum() / covariance[0]))


def best_step(deviations: Floats) -> tuple[int, float]:
    """Fits a step away from zero. Returns its index, and the sum of squares that it explains."""
    explained = np.cumsum(deviations[::-1])[::-1] ** 2 / np.arange(len(deviations), 0, -1)
    return int(explained.argmax()), float(explained.max())


def best_ramp(deviations: Floats) -> tuple[int, float]:
    """Fits a straight line that leaves zero. Returns its start, and the sum of squares explained."""
    lengths = np.arange(len(deviations), 0, -1.0)
    moments = np.cumsum(np.cumsum(deviations[::-1]))[::-1]
    explained = moments**2 / (lengths * (lengths + 1) * (2 * lengths + 1) / 6)
    return int(explained.argmax()), float(explained.max())


def format_value(value: float, scale: float, unit: str) -> str:
    """Formats a value with enough digits to show a difference of `scale`."""
    decimals = min(max(1 - math.floor(math.log10(abs(scale) or 1)), 0), 12)
    return f"{value:.{decimals}f} {unit}".strip()
