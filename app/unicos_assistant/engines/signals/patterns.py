"""Finds shapes that a plain mean and spread would hide: a daily cycle, sudden jumps, a sparse wave."""

import math
from typing import NamedTuple

import numpy as np

from unicos_assistant.domain.anomalies import Floats
from unicos_assistant.engines.signals.statistics import running_mean

DAY = 86_400
JUMP_SAMPLES = 6
"""How many samples are averaged on either side of a jump."""
_MAX_FITTED_POINTS = 500
_SWING_SECONDS = 5400
"""The time over which noise averages out and wandering does not."""
_MAX_CYCLES = 100


def daily_cycle(times: Floats, values: Floats, known: int) -> Floats | None:
    """Fits a daily cycle to the first `known` values, and returns it for all. None if they show none.

    Any wandering signal looks like a part of a cycle, but it leaves slow swings of its own.
    """
    angles, span = 2 * np.pi * (times - times[0]) / DAY, times[known - 1] - times[0]
    harmonics = (1, 2) if span > 0.95 * DAY else (1,)
    stride = 1 + known // _MAX_FITTED_POINTS
    given = values[:known:stride]
    terms = _waves(angles[:known:stride], harmonics)
    weights = np.linalg.lstsq(terms, given)[0]
    fitted = terms @ weights
    if fitted.var() <= 0.4 * given.var():
        return None
    swings = running_mean(given - fitted, max(round(len(given) * _SWING_SECONDS / span), 1)).std()
    if swings > (0.4 if span > 1.9 * DAY else 0.12) * fitted.std():
        return None
    return _waves(angles, harmonics)[:, 1:] @ weights[1:]


def _waves(angles: Floats, harmonics: tuple[int, ...]) -> Floats:
    waves = [wave(each * angles) for each in harmonics for wave in (np.sin, np.cos)]
    return np.column_stack([np.ones(len(angles)), *waves])


def jumps(values: Floats) -> Floats:
    """Returns, for each index, the mean of the next few samples less that of the few before."""
    found = np.zeros(len(values))
    if len(values) >= 2 * JUMP_SAMPLES:
        means = running_mean(values, JUMP_SAMPLES)
        found[JUMP_SAMPLES : len(means)] = means[JUMP_SAMPLES:] - means[:-JUMP_SAMPLES]
    return found


def largest_jump(sizes: Floats) -> tuple[int, float]:
    """Returns the index of the largest jump, and the size of the largest one elsewhere."""
    index = int(np.abs(sizes).argmax())
    others = np.abs(sizes)
    others[max(index - 2 * JUMP_SAMPLES, 0) : index + 2 * JUMP_SAMPLES] = 0
    return index, float(others.max())


def tail_reach(departures: Floats, floor: float) -> float:
    """Estimates how far ordinary noise will go now and then, from how quickly its tail falls off."""
    if len(departures) < 400:
        return 0
    common, rare = np.maximum(np.quantile(departures[-4000:], [0.9, 0.99]), floor)
    return float(rare * (rare / common) ** 1.8)


class Wave(NamedTuple):
    """A sine wave fitted to a signal."""

    period: float
    amplitude: float
    share: float
    """The share of the variance that it explains."""


def strongest_wave(times: Floats, values: Floats, min_cycles: int) -> Wave | None:
    """Fits a wave to the samples at their own times, since holding each would break it up."""
    stride = 1 + len(times) // _MAX_FITTED_POINTS
    times, centred = times[::stride] - times[0], values[::stride] - values[::stride].mean()
    cycles = np.arange(min_cycles, min(len(times) / 2.2, _MAX_CYCLES), 0.2)
    if not (len(cycles) and times[-1] and centred.any()):
        return None
    sums = np.abs(np.exp(-2j * np.pi * np.outer(cycles, times / times[-1])) @ centred)
    amplitude = 2 * float(sums.max()) / len(times)
    share = amplitude**2 / 2 / float(centred.var())
    # Among a few dozen samples, noise alone fits some period well.
    is_chance = share * len(times) / 2 < 5 + math.log(len(cycles))
    return None if is_chance else Wave(times[-1] / cycles[sums.argmax()], amplitude, share)
