"""Detects changes in the level of a signal: steps and drifts."""

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Floats
from unicos_assistant.domain.text import Message, msg
from unicos_assistant.engines.signals.patterns import JUMP_SAMPLES, daily_cycle, jumps, largest_jump
from unicos_assistant.engines.signals.statistics import (
    best_ramp,
    best_step,
    independent_samples,
    running_mean,
)
from unicos_assistant.engines.signals.windowed import Detection, WindowedSignal

_DAY_TO_DAY_SPREAD = 0.2
"""The spread of a daily cycle from one day to the next, as a share of its own."""
_WANDERING_SAMPLES = 6
"""With this many independent samples in the baseline, thresholds on the level are doubled."""
_SHORT_AVERAGE = 3
"""The number of points in the running mean that finds brief changes."""


def find_level_change(signal: WindowedSignal, noisier: float) -> Detection | None:
    """Finds the main change of level. `noisier` is how many times the noise has grown, at least 1."""
    change = _shift(signal, noisier) or _long_drift(signal) or _continued_drift(signal)
    if change and change.kind is Anomaly.STEP:
        return change
    if not change or _is_time_of_day(signal):
        return _sudden_step(signal, noisier)
    return change


def _shift(signal: WindowedSignal, noisier: float) -> Detection | None:
    """Finds a level that leaves the spread of the baseline. `noisier` widens the threshold."""
    mean, size = signal.baseline.mean(), len(signal.window)
    deviations = signal.window - mean
    sampled = signal.baseline[:: 1 + len(signal.baseline) // 2000]
    independent = independent_samples(sampled)
    doubt = 1 + _WANDERING_SAMPLES / independent
    # Only white noise can be trusted to average out. What has memory also has slower moods.
    floor = min(0.3 + 0.8 * (1 - independent / len(sampled)), 0.65) * signal.spread
    floor = max(floor, _DAY_TO_DAY_SPREAD * float(signal.cycle.std()))
    for length in (max(min(size, len(signal.baseline)) // 8, 1), _SHORT_AVERAGE):
        usual = running_mean(signal.baseline - mean, length)
        spread = max(usual.std(), floor) * (1.3 if length == _SHORT_AVERAGE else 1)
        threshold = max(signal.thresholds.level_sigmas * spread * doubt, 1.5 * np.abs(usual).max())
        means = running_mean(deviations, length)
        if np.abs(means).max() > threshold * noisier:
            return _classify_shift(signal, deviations, means, length, threshold * noisier)
    return None


def _classify_shift(
    signal: WindowedSignal, deviations: Floats, means: Floats, length: int, threshold: float
) -> Detection:
    """Decides whether a change of level is wandering, a brief excursion, a step or a drift."""
    peak = int(np.abs(means).argmax())
    usual = signal.level + signal.baseline.mean() + signal.cycle[signal.before + peak]
    old, new = signal.formatted(usual), signal.formatted(usual + means[peak])
    if min(means.max(), -means.min()) > max(0.6 * threshold, 0.15 * abs(means[peak])):
        since = signal.time_at(int(np.argmax(np.abs(means) > 0.6 * threshold)))
        what = msg(
            "Wanders from {low} to {high}, far more than before",
            low=signal.formatted(usual + means.min()),
            high=signal.formatted(usual + means.max()),
        )
        return Detection(Anomaly.NOISE, since, what)
    is_beyond = deviations * np.sign(means[peak]) > np.abs(deviations).max() / 2
    last = max(peak + length, int(np.flatnonzero(np.abs(means) > 0.8 * abs(means[peak]))[-1]))
    jump, as_step = best_step(deviations[:last])
    bend, as_ramp = best_ramp(deviations[:last])
    has_returned = abs(deviations[-max(length // 4, 2) :].mean()) < abs(means[peak]) / 3
    is_brief = length == _SHORT_AVERAGE and is_beyond.sum() <= max(len(deviations) // 100, 4)
    if has_returned and is_brief and as_step > 0.5 * as_ramp:
        what = msg("Went briefly from {old} to {new}", old=old, new=new)
        return Detection(Anomaly.OUTLIER, signal.time_at(jump), what)
    if as_step >= as_ramp:
        level = usual + np.median(deviations[jump:last])
        return Detection(
            Anomaly.STEP,
            signal.step_time(signal.time_at(jump), usual, level),
            _stepped(old, signal.formatted(level), has_returned=has_returned),
        )
    return Detection(
        Anomaly.DRIFT, signal.time_at(bend), _drifted(old, new, has_returned=has_returned)
    )


def _sudden_step(signal: WindowedSignal, noisier: float) -> Detection | None:
    """Finds a step that is small beside the signal's slow swings, but far quicker than any of them."""
    sizes = jumps(np.concatenate([signal.baseline, signal.window]))
    known, new = sizes[: max(signal.before - JUMP_SAMPLES, 0)], sizes[signal.before :]
    if len(known) < 10 * JUMP_SAMPLES:
        return None
    index, others = largest_jump(new)
    usual = max(float(known.std()), 0.6 * signal.jitter)
    threshold = max(
        1.4 * signal.thresholds.level_sigmas * usual, 2 * np.abs(known).max(), 1.5 * others
    )
    if abs(new[index]) < threshold * noisier:
        return None
    after = signal.level + signal.even[signal.before + index :][:JUMP_SAMPLES].mean()
    before = after - new[index]
    since = signal.step_time(signal.time_at(index), before, after)
    return Detection(
        Anomaly.STEP, since, _stepped(signal.formatted(before), signal.formatted(after))
    )


def _is_time_of_day(signal: WindowedSignal) -> bool:
    """Whether the baseline already curves, and the window goes on along the same daily cycle."""
    if signal.cycle.any() or signal.spread < 1.1 * signal.jitter:
        return False
    cycle = daily_cycle(signal.grid, signal.even, len(signal.even))
    return cycle is not None and bool((signal.even - cycle).std() < 1.1 * signal.jitter)


def _long_drift(signal: WindowedSignal) -> Detection | None:
    """Finds a drift that began before the window, and so is in the baseline too."""
    return _ramp_since(signal, 0)


def _continued_drift(signal: WindowedSignal) -> Detection | None:
    """Finds a steady drift to beyond all of a baseline that varies too much to give a threshold."""
    latest = signal.window[-len(signal.window) // 10 :].mean()
    beyond = max(signal.baseline.min() - latest, latest - signal.baseline.max())
    if beyond < 8 * signal.jitter:
        return None
    return _ramp_since(signal, max(signal.before - len(signal.window), 0))


def _ramp_since(signal: WindowedSignal, start: int) -> Detection | None:
    """Finds a drift if a ramp and noise explain all the values from an index in the baseline on."""
    whole = np.concatenate([signal.baseline[start:], signal.window])
    deviations = whole - whole[: len(whole) // 10 + 1].mean()
    bend, explained = best_ramp(deviations)
    left = np.sqrt(max(np.square(deviations).sum() - explained, 0) / len(whole))
    rise = deviations[-len(whole) // 20 :].mean()
    if left > 1.3 * signal.jitter or abs(rise) < max(8 * signal.jitter, signal.cycle.std()):
        return None
    first = signal.level + whole[0] - deviations[0]
    what = _drifted(signal.formatted(first), signal.formatted(first + rise))
    return Detection(Anomaly.DRIFT, signal.time_at(start + bend - signal.before), what)


def _stepped(old: str, new: str, *, has_returned: bool = False) -> Message:
    if has_returned:
        return msg("Stepped from {old} to {new}, and came back", old=old, new=new)
    return msg("Stepped from {old} to {new}", old=old, new=new)


def _drifted(old: str, new: str, *, has_returned: bool = False) -> Message:
    if has_returned:
        return msg("Drifted from {old} to {new}, and came back", old=old, new=new)
    return msg("Drifted from {old} to {new}", old=old, new=new)
