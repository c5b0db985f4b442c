"""Detects changes in how a signal varies: freezing, spikes, noise and oscillation."""

from collections.abc import Iterator

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.wording import duration
from unicos_assistant.engines.signals.patterns import (
    strongest_wave,
    tail_reach,
)
from unicos_assistant.engines.signals.statistics import (
    best_step,
    running_mean,
)
from unicos_assistant.engines.signals.windowed import Detection, WindowedSignal

_MIN_NOISE_BLOCK = 30
_MIN_CYCLES = 4


def find_frozen(signal: WindowedSignal) -> Detection | None:
    """Finds a value that held for far longer than any did in the baseline."""
    times, values = signal.series
    firsts = np.flatnonzero(np.append(True, np.diff(values) != 0))
    changes = np.append(times[firsts], signal.end)
    holds, is_early = np.diff(changes), changes[1:] <= signal.start
    if is_early.sum() < signal.thresholds.least_samples - 1:
        return None
    longest = int(np.argmax(holds * ~is_early))
    early, repeats = holds[is_early], np.diff(firsts, append=len(times))
    if repeats[longest] >= signal.thresholds.least_samples:
        # This archive writes a value that stays, so a long silence was a gap in it.
        early = np.minimum(early, 3 * signal.step * repeats[is_early])
    if holds[longest] < signal.thresholds.frozen_ratio * max(early.max(), 6 * early.mean()):
        return None
    what = msg(
        "Stayed at {value} for {length}; before, never for more than {usual}",
        value=f"{values[firsts[longest]]:g} {signal.unit}".rstrip(),
        length=duration(holds[longest]),
        usual=duration(early.max()),
    )
    return Detection(Anomaly.FROZEN, changes[longest], what)


def find_outliers(signal: WindowedSignal) -> Iterator[Detection]:
    """Finds samples that jump out and return."""
    known, new = signal.departures[: signal.first], signal.departures[signal.first :]
    floor = signal.thresholds.outlier_sigmas * signal.jitter * 0.85
    if not (new > floor).any():
        return
    # One or two in the baseline do not make spikes usual.
    third = np.partition(known, -3)[-3]
    reach = tail_reach(known, max(signal.jitter, 2 * signal.resolution))
    is_far = (np.abs(signal.raw[signal.first :]) > 3 * signal.spread) | (new > 12 * signal.jitter)
    found = signal.first + np.flatnonzero(is_far & (new > max(floor, 1.5 * third, reach)))
    if len(found):
        worst = signal.series.values[found[signal.departures[found].argmax()]]
        what = msg_plural(
            "{count:,} spike, reaching {worst} from about {usual}",
            "{count:,} spikes, reaching {worst} from about {usual}",
            len(found),
            worst=signal.formatted(worst),
            usual=signal.formatted(signal.level),
        )
        yield Detection(Anomaly.OUTLIER, signal.series.times[found[0]], what)


def find_noise(signal: WindowedSignal) -> tuple[Detection | None, float]:
    """Finds a change in the noise. Also returns how many times noisier the signal became."""
    length = max(min(len(signal.window), len(signal.baseline)) // 5, _MIN_NOISE_BLOCK)
    if min(len(signal.window), len(signal.baseline)) < length + 2:
        return None, 1
    before = np.abs(np.diff(signal.baseline, 2))
    usual = max(float(before.mean()), signal.resolution)
    roughness = np.abs(np.diff(signal.window, 2)) / usual
    # A step is two large differences, and must not count as noise.
    roughness = roughness.clip(0, max(np.partition(roughness, -5)[-5], 3))
    known, ratios = running_mean(before, length) / usual, running_mean(roughness, length)
    changes = length * max(np.count_nonzero(np.diff(signal.baseline)) / len(before), 0.1)
    factor = signal.thresholds.noise_ratio * (1 + 6 / changes)
    is_louder = ratios.max() > max(factor, 1.5 * known.max())
    if not is_louder and ratios.min() > min(0.6 / factor, known.min() / 2) - 1e-9:
        return None, 1
    start, _ = best_step(
        roughness[: int(ratios.argmax() if is_louder else ratios.argmin()) + length] - 1
    )
    ratio = float(ratios.max() if is_louder else ratios.min())
    if is_louder:
        what = msg("{ratio:.1f} times as noisy as before", ratio=ratio)
    else:
        what = msg("Only {ratio:.0%} as noisy as before", ratio=ratio)
    return Detection(
        Anomaly.NOISE, signal.time_at(start + 1), what, is_quieter=not is_louder
    ), ratio


def find_oscillation(signal: WindowedSignal) -> Detection | None:
    """Finds a period that dominates the spectrum of the window, and not that of the baseline."""
    size = len(signal.window)
    if size < 6 * _MIN_CYCLES:
        return None
    centred = signal.window - signal.window.mean()
    power = np.abs(np.fft.rfft(centred, 2 * size)) ** 2
    peak = int(power.argmax())
    # The band is wide enough for one that fills only the last part of the window.
    band = slice(max(peak - 8, peak // 2 + 1), peak + 9)
    share = power[band].sum() / (power.sum() or 1)
    chance = (band.stop - band.start) / len(power)
    if peak < 2 * _MIN_CYCLES or share < max(0.35, min(4 * chance, 0.75)):
        return None
    earlier = signal.baseline[-4 * size :] - signal.baseline[-4 * size :].mean()
    scale = len(earlier) / size
    known = np.abs(np.fft.rfft(earlier, 2 * len(earlier))) ** 2 / scale**2
    was = known[int(band.start * scale) : int(band.stop * scale) + 1].sum()
    variance = share * centred.var()
    is_slow = peak < 8 * _MIN_CYCLES
    if power[band].sum() < 9 * was or variance < signal.spread**2 * (2.5 if is_slow else 0.5):
        return None
    wave = centred * np.exp(-1j * np.pi * peak * np.arange(size) / size)
    coherent = np.abs(np.cumsum(wave[::-1])[::-1]) ** 2 / np.arange(size, 0, -1)
    start = int(coherent.argmax())
    if (size - start) * peak / (2 * size) < _MIN_CYCLES - 1:
        return None
    amplitude = np.sqrt(2 * variance * size / (size - start))
    return _oscillation(signal, signal.time_at(start), amplitude, 2 * size / peak * signal.step)


def find_sparse_oscillation(signal: WindowedSignal, since: float) -> Detection | None:
    """Finds an oscillation with too few samples in each cycle to show on the even grid."""
    times, values = signal.series
    wave = strongest_wave(times[times >= since], values[times >= since], _MIN_CYCLES)
    if wave is None or wave.share < 0.6:
        return None
    return _oscillation(signal, since, wave.amplitude, wave.period)


def _oscillation(
    signal: WindowedSignal, since: float, amplitude: float, period: float
) -> Detection:
    what = msg(
        "Oscillates by ±{amplitude} every {period}",
        amplitude=signal.formatted(amplitude),
        period=duration(period),
    )
    return Detection(Anomaly.OSCILLATION, since, what)
