"""Holds one analog signal's window against its own baseline.

Every threshold is the larger of a multiple of the baseline's spread and what the baseline itself
has shown. It widens further for a signal that wanders, of which a few hours show only a little.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Floats, Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.wording import counted, duration
from unicos_assistant.engines.signals.patterns import (
    DAY,
    JUMP_SAMPLES,
    daily_cycle,
    jumps,
    largest_jump,
    strongest_wave,
    tail_reach,
)
from unicos_assistant.engines.signals.statistics import (
    best_ramp,
    best_step,
    figure,
    independent_samples,
    median_of_five,
    running_mean,
)

_LEAST_IN_WINDOW = 5
_MOST_POINTS = 20_000
_LEAST_NOISE_BLOCK = 30
_LEAST_CYCLES = 4
_DAY_TO_DAY = 0.2
"""The spread of a daily cycle from one day to the next, as a share of its own."""
_WANDER = 6
"""With this many independent samples in the baseline, thresholds on the level are doubled."""


class Sign(NamedTuple):
    kind: Anomaly
    since: float
    what: str


def signs_in(series: Series, start: float, end: float, unit: str, limits: Thresholds) -> list[Sign]:
    signal = _Signal(series, start, end, unit, limits)
    frozen = signal.frozen()
    if frozen is None:
        return list(signal.changes())
    # While it is frozen, it shows no noise and misses what the process does.
    latest = frozen.since + (
        signal.step if signal.is_far_out(frozen.since) else -JUMP_SAMPLES * signal.step
    )
    steps = [
        each for each in signal.changes() if each.kind is Anomaly.STEP and each.since <= latest
    ]
    return [frozen, *steps]


def _even_grid(times: Floats, first: int, start: float, end: float) -> tuple[float, int, Floats]:
    """Its step, how many of its points lie before the window, and its times.

    An archive stores on change, so a busy minute has as many samples as a quiet hour.
    On an even grid, each value counts for as long as it held.
    """
    # The first sample may be days older than the history that was asked for.
    usual = (times[first - 1] - times[1]) / (first - 2)
    step = max(min(usual, (end - start) / _LEAST_IN_WINDOW), (end - start) / (_MOST_POINTS / 2))
    earliest = max(times[0], min(times[1], start - _LEAST_IN_WINDOW * step))
    before = min(int((start - earliest) / step), _MOST_POINTS)
    return step, before, start + step * (np.arange(-before, round((end - start) / step)) + 1.01)


class _Signal:
    def __init__(
        self, series: Series, start: float, end: float, unit: str, limits: Thresholds
    ) -> None:
        self._series, self._start, self._end = series, start, end
        self._unit, self._limits = unit, limits
        times, values = series
        self._first = int(np.searchsorted(times, start, "right"))
        self.step, self._before, grid = _even_grid(times, self._first, start, end)
        self._held = np.searchsorted(times, grid, "right") - 1
        self._level = float(np.median(values[: self._first]))
        self._raw = values - self._level
        moves = np.abs(np.diff(self._raw[: self._first]))
        moves = np.sort(moves[moves > 0] if moves.any() else moves)
        self._resolution = max(float(moves[0]) / 2, abs(self._level) * 1e-6, 1e-100)
        self._jitter = max(float(moves[int(0.9 * len(moves))]) / 2.33, self._resolution)
        """The noise from one sample to the next, as a standard deviation."""
        smooth = median_of_five(self._raw)
        self._departures = np.abs(self._raw - smooth)
        is_spike = self._departures > limits.outlier_sigmas * self._jitter * 0.8
        self._grid, self._even = grid, np.where(is_spike, smooth, self._raw)[self._held]
        self._cycle = self._known_cycle()
        plain = self._even - self._cycle
        self._baseline, self._window = self._levelled(plain[: self._before]), plain[self._before :]
        self._spread = max(float(self._baseline.std()), self._resolution)

    def _known_cycle(self) -> Floats:
        """A short baseline cannot foretell the rest of the day."""
        is_long = self._before * self.step > 0.6 * DAY
        cycle = daily_cycle(self._grid, self._even, self._before) if is_long else None
        return np.zeros(len(self._even)) if cycle is None else cycle

    def _levelled(self, baseline: Floats) -> Floats:
        """One earlier change of level, such as a new set point, does not make the signal restless."""
        sizes = jumps(baseline)
        place, others = largest_jump(sizes)
        if abs(sizes[place]) < max(3 * others, 5 * self._jitter):
            return baseline
        levelled = baseline.copy()
        levelled[:place] += baseline[place:].mean() - baseline[:place].mean()
        return levelled

    def is_far_out(self, moment: float) -> bool:
        value = self._raw[np.searchsorted(self._series.times, moment, "right") - 1]
        return bool(abs(value) > 4 * self._spread)

    def frozen(self) -> Sign | None:
        times, values = self._series
        firsts = np.flatnonzero(np.append(True, np.diff(values) != 0))
        changes = np.append(times[firsts], self._end)
        holds, is_early = np.diff(changes), changes[1:] <= self._start
        if is_early.sum() < self._limits.least_samples - 1:
            return None
        longest = int(np.argmax(holds * ~is_early))
        early, repeats = holds[is_early], np.diff(firsts, append=len(times))
        if repeats[longest] >= self._limits.least_samples:
            # This archive writes a value that stays, so a long silence was a gap in it.
            early = np.minimum(early, 3 * self.step * repeats[is_early])
        if holds[longest] < self._limits.frozen_ratio * max(early.max(), 6 * early.mean()):
            return None
        what = (
            f"Stayed at {values[firsts[longest]]:g} {self._unit}".rstrip()
            + f" for {duration(holds[longest])}; before, never for more than {duration(early.max())}"
        )
        return Sign(Anomaly.FROZEN, changes[longest], what)

    def changes(self) -> Iterator[Sign]:
        if oscillation := self._oscillation():
            yield oscillation
            return
        noise, ratio = self._noise()
        if noise and ratio > 1 and (oscillation := self._sparse_oscillation(noise.since)):
            yield oscillation
            return
        level = self._shift(max(ratio, 1)) or self._long_drift() or self._continued_drift()
        if not level or level.kind is not Anomaly.STEP:
            sudden = self._sudden_step(max(ratio, 1))
            level = sudden if not level or self._is_time_of_day() else level
        if level:
            yield level
        if noise and not (level and level.kind is Anomaly.NOISE):
            yield noise
        if not noise and (not level or level.kind in (Anomaly.DRIFT, Anomaly.STEP)):
            yield from self._outliers()

    def _is_time_of_day(self) -> bool:
        """The baseline already curves, and the window goes on along the same daily cycle."""
        if self._cycle.any() or self._spread < 1.1 * self._jitter:
            return False
        cycle = daily_cycle(self._grid, self._even, len(self._even))
        return cycle is not None and bool((self._even - cycle).std() < 1.1 * self._jitter)

    def _sudden_step(self, noisier: float) -> Sign | None:
        """Small beside the signal's slow swings, but far quicker than any of them."""
        sizes = jumps(np.concatenate([self._baseline, self._window]))
        known, new = sizes[: max(self._before - JUMP_SAMPLES, 0)], sizes[self._before :]
        if len(known) < 10 * JUMP_SAMPLES:
            return None
        place, others = largest_jump(new)
        usual = max(float(known.std()), 0.6 * self._jitter)
        threshold = max(
            1.4 * self._limits.level_sigmas * usual, 2 * np.abs(known).max(), 1.5 * others
        )
        if abs(new[place]) < threshold * noisier:
            return None
        after = self._level + self._even[self._before + place :][:JUMP_SAMPLES].mean()
        before = after - new[place]
        since = self._crossing(self._time(place), before, after)
        return Sign(Anomaly.STEP, since, f"Stepped from {self._say(before)} to {self._say(after)}")

    def _sparse_oscillation(self, since: float) -> Sign | None:
        times, values = self._series
        wave = strongest_wave(times[times >= since], values[times >= since], _LEAST_CYCLES)
        if wave is None or wave.share < 0.6:
            return None
        return self._oscillating(since, wave.amplitude, wave.period)

    def _oscillating(self, since: float, amplitude: float, period: float) -> Sign:
        what = f"Oscillates by ±{self._say(amplitude)} every {duration(period)}"
        return Sign(Anomaly.OSCILLATION, since, what)

    def _outliers(self) -> Iterator[Sign]:
        known, new = self._departures[: self._first], self._departures[self._first :]
        least = self._limits.outlier_sigmas * self._jitter * 0.85
        if not (new > least).any():
            return
        # One or two in the baseline do not make spikes usual.
        third = np.partition(known, -3)[-3]
        reach = tail_reach(known, max(self._jitter, 2 * self._resolution))
        is_far = (np.abs(self._raw[self._first :]) > 3 * self._spread) | (new > 12 * self._jitter)
        found = self._first + np.flatnonzero(is_far & (new > max(least, 1.5 * third, reach)))
        if len(found):
            worst = self._series.values[found[self._departures[found].argmax()]]
            what = f"{counted(len(found), 'spike')}, reaching {self._say(worst)}"
            what += f" from about {self._say(self._level)}"
            yield Sign(Anomaly.OUTLIER, self._series.times[found[0]], what)

    def _shift(self, noisier: float) -> Sign | None:
        mean, size = self._baseline.mean(), len(self._window)
        deviations = self._window - mean
        sampled = self._baseline[:: 1 + len(self._baseline) // 2000]
        independent = independent_samples(sampled)
        doubt = 1 + _WANDER / independent
        # Only white noise can be trusted to average out. What has memory also has slower moods.
        least = min(0.3 + 0.8 * (1 - independent / len(sampled)), 0.65) * self._spread
        least = max(least, _DAY_TO_DAY * float(self._cycle.std()))
        for length in (max(min(size, len(self._baseline)) // 8, 1), 3):
            usual = running_mean(self._baseline - mean, length)
            spread = max(usual.std(), least) * (1.3 if length == 3 else 1)
            threshold = max(self._limits.level_sigmas * spread * doubt, 1.5 * np.abs(usual).max())
            means = running_mean(deviations, length)
            if np.abs(means).max() > threshold * noisier:
                return self._named_shift(deviations, means, length, threshold * noisier)
        return None

    def _named_shift(
        self, deviations: Floats, means: Floats, length: int, threshold: float
    ) -> Sign:
        peak = int(np.abs(means).argmax())
        usual = self._level + self._baseline.mean() + self._cycle[self._before + peak]
        reached = f"from {self._say(usual)} to {self._say(usual + means[peak])}"
        if min(means.max(), -means.min()) > max(0.6 * threshold, 0.15 * abs(means[peak])):
            since = self._time(int(np.argmax(np.abs(means) > 0.6 * threshold)))
            swing = f"{self._say(usual + means.min())} to {self._say(usual + means.max())}"
            return Sign(Anomaly.NOISE, since, f"Wanders from {swing}, far more than before")
        is_beyond = deviations * np.sign(means[peak]) > np.abs(deviations).max() / 2
        last = max(peak + length, int(np.flatnonzero(np.abs(means) > 0.8 * abs(means[peak]))[-1]))
        (jump, as_step), (bend, as_ramp) = (
            best_step(deviations[:last]),
            best_ramp(deviations[:last]),
        )
        has_returned = abs(deviations[-max(length // 4, 2) :].mean()) < abs(means[peak]) / 3
        if (
            has_returned
            and is_beyond.sum() <= max(len(deviations) // 100, 4)
            and as_step > 0.5 * as_ramp
            and length == 3
        ):
            return Sign(Anomaly.OUTLIER, self._time(jump), f"Went briefly {reached}")
        ending = ", and came back" if has_returned else ""
        if as_step >= as_ramp:
            level = usual + np.median(deviations[jump:last])
            return Sign(
                Anomaly.STEP,
                self._crossing(self._time(jump), usual, level),
                f"Stepped from {self._say(usual)} to {self._say(level)}{ending}",
            )
        return Sign(Anomaly.DRIFT, self._time(bend), f"Drifted {reached}{ending}")

    def _long_drift(self) -> Sign | None:
        """One that began before the window, and so is in the baseline too."""
        return self._ramp_since(0)

    def _continued_drift(self) -> Sign | None:
        """A steady drift to beyond all of a baseline that is too restless to give a threshold."""
        latest = self._window[-len(self._window) // 10 :].mean()
        beyond = max(self._baseline.min() - latest, latest - self._baseline.max())
        if beyond < 8 * self._jitter:
            return None
        return self._ramp_since(max(self._before - len(self._window), 0))

    def _ramp_since(self, start: int) -> Sign | None:
        """A drift, if a ramp and noise explain all the values from a place in the baseline on."""
        whole = np.concatenate([self._baseline[start:], self._window])
        deviations = whole - whole[: len(whole) // 10 + 1].mean()
        bend, explained = best_ramp(deviations)
        left = np.sqrt(max(np.square(deviations).sum() - explained, 0) / len(whole))
        rise = deviations[-len(whole) // 20 :].mean()
        if left > 1.3 * self._jitter or abs(rise) < max(8 * self._jitter, self._cycle.std()):
            return None
        first = self._level + whole[0] - deviations[0]
        what = f"Drifted from {self._say(first)} to {self._say(first + rise)}"
        return Sign(Anomaly.DRIFT, self._time(start + bend - self._before), what)

    def _noise(self) -> tuple[Sign | None, float]:
        """And how many times noisier it got."""
        length = max(min(len(self._window), len(self._baseline)) // 5, _LEAST_NOISE_BLOCK)
        if min(len(self._window), len(self._baseline)) < length + 2:
            return None, 1
        before = np.abs(np.diff(self._baseline, 2))
        usual = max(float(before.mean()), self._resolution)
        roughness = np.abs(np.diff(self._window, 2)) / usual
        # A step is two large differences, and must not count as noise.
        roughness = roughness.clip(0, max(np.partition(roughness, -5)[-5], 3))
        known, ratios = running_mean(before, length) / usual, running_mean(roughness, length)
        changes = length * max(np.count_nonzero(np.diff(self._baseline)) / len(before), 0.1)
        factor = self._limits.noise_ratio * (1 + 6 / changes)
        is_louder = ratios.max() > max(factor, 1.5 * known.max())
        if not is_louder and ratios.min() > min(0.6 / factor, known.min() / 2) - 1e-9:
            return None, 1
        start, _ = best_step(
            roughness[: int(ratios.argmax() if is_louder else ratios.argmin()) + length] - 1
        )
        ratio = float(ratios.max() if is_louder else ratios.min())
        what = (
            f"{ratio:.1f} times as noisy as before"
            if is_louder
            else f"Only {ratio:.0%} as noisy as before"
        )
        return Sign(Anomaly.NOISE, self._time(start + 1), what), ratio

    def _oscillation(self) -> Sign | None:
        size = len(self._window)
        if size < 6 * _LEAST_CYCLES:
            return None
        centred = self._window - self._window.mean()
        power = np.abs(np.fft.rfft(centred, 2 * size)) ** 2
        peak = int(power.argmax())
        # The band is wide enough for one that fills only the last part of the window.
        band = slice(max(peak - 8, peak // 2 + 1), peak + 9)
        share = power[band].sum() / (power.sum() or 1)
        chance = (band.stop - band.start) / len(power)
        if peak < 2 * _LEAST_CYCLES or share < max(0.35, min(4 * chance, 0.75)):
            return None
        earlier = self._baseline[-4 * size :] - self._baseline[-4 * size :].mean()
        scale = len(earlier) / size
        known = np.abs(np.fft.rfft(earlier, 2 * len(earlier))) ** 2 / scale**2
        was = known[int(band.start * scale) : int(band.stop * scale) + 1].sum()
        variance = share * centred.var()
        is_slow = peak < 8 * _LEAST_CYCLES
        if power[band].sum() < 9 * was or variance < self._spread**2 * (2.5 if is_slow else 0.5):
            return None
        wave = centred * np.exp(-1j * np.pi * peak * np.arange(size) / size)
        coherent = np.abs(np.cumsum(wave[::-1])[::-1]) ** 2 / np.arange(size, 0, -1)
        start = int(coherent.argmax())
        if (size - start) * peak / (2 * size) < _LEAST_CYCLES - 1:
            return None
        amplitude = np.sqrt(2 * variance * size / (size - start))
        return self._oscillating(self._time(start), amplitude, 2 * size / peak * self.step)

    def _time(self, place: int) -> float:
        """Of the sample that held at a place in the window."""
        moment = self._series.times[self._held[min(self._before + place, len(self._held) - 1)]]
        return float(max(moment, self._start) if place >= 0 else moment)

    def _crossing(self, latest: float, old: float, new: float) -> float:
        """The samples can be far closer than the grid, on which a step shows late."""
        times, values = self._series
        is_new = np.abs(values - new) < np.abs(values - old)
        near = (times > max(latest - self.step, self._start)) & (times <= latest)
        return float(times[is_new & near].min(initial=latest))

    def _say(self, value: float) -> str:
        return figure(value, 4 * self._spread, self._unit)
