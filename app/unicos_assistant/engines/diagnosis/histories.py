"""Finds moves and disagreements in the histories of signals, to tell which input tripped an alarm."""

import bisect
import itertools
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from unicos_assistant.domain.plant import History, Value

_NOISE_WIDTHS = 6
_MIN_RELATIVE_STEP = 0.04
_MIN_STEPS_IN_A_CREEP = 8
_USUAL_LAG = timedelta(seconds=2)
_LAGS_TO_A_FAULT = 3


@dataclass(frozen=True)
class Movement:
    """A change of a signal from one value to another."""

    at: datetime
    before: Value
    after: Value
    is_first: bool
    """Whether the signal had been quiet until then, as far back as its history goes."""


def changes(history: History) -> History:
    """Returns a history without the samples that repeat a value."""
    return tuple(next(run) for _, run in itertools.groupby(history, key=lambda sample: sample[1]))


def _changes_until(history: History, until: datetime) -> History:
    return changes(history[: bisect.bisect_right(history, until, key=lambda sample: sample[0])])


def movement(history: History, until: datetime, *, is_analog: bool) -> Movement | None:
    """Returns the last real move of a signal up to a moment. Noise on an analog signal is no move."""
    past = _changes_until(history, until)
    if len(past) < 2:
        return None
    if not is_analog:
        return Movement(past[-1][0], past[-2][1], past[-1][1], len(past) == 2)
    values = [float(value or 0) for _, value in past]
    usual = values[: len(values) // 2]
    level = statistics.median_low(usual)
    noise = statistics.median(abs(value - level) for value in usual)
    step = abs(values[-1] - level)
    if step <= max(_NOISE_WIDTHS * noise, _MIN_RELATIVE_STEP * abs(level)):
        return None
    start = len(values) - 1
    while start > 1 and abs(values[start - 1] - level) > step / 2:
        start -= 1
    return Movement(past[start][0], level, past[-1][1], is_first=True)


def creep(history: History, until: datetime) -> Movement | None:
    """Returns an analog move that is too slow or too small for `movement`, timed by its last sample."""
    past = _changes_until(history, until)
    if len(past) == 1:
        return Movement(past[0][0], None, past[0][1], is_first=False)
    values = [float(value or 0) for _, value in past]
    steps = [abs(after - before) for before, after in itertools.pairwise(values)]
    if not steps or abs(values[-1] - values[0]) < _MIN_STEPS_IN_A_CREEP * statistics.median_low(
        steps
    ):
        return None
    return Movement(past[-1][0], past[0][1], past[-1][1], is_first=True)


def apart_since(one: History, other: History, margin: float) -> datetime | None:
    """Returns since when two values have differed by more than a margin, or None if they do not now."""
    samples = [(at, side, value) for side, each in enumerate((one, other)) for at, value in each]
    present: dict[int, float] = {}
    began = None
    for at, side, value in sorted(samples, key=lambda sample: sample[0]):
        present[side] = float(value or 0)
        is_apart = len(present) == 2 and abs(present[0] - present[1]) > margin
        began = (began or at) if is_apart else None
    return began


def was_raised(history: History, start: datetime, end: datetime) -> datetime | None:
    """Returns the last rising edge among the times that a flag was up between two moments."""
    runs = itertools.pairwise([*changes(history), (end, None)])
    return max(
        (at for (at, value), (until, _) in runs if value and at <= end and until >= start),
        default=None,
    )


@dataclass(frozen=True)
class _Interval:
    """A time in which neither a feedback nor its command changed."""

    start: datetime
    end: datetime
    are_equal: bool
    was_commanded: bool


def disagreement(
    feedback: History, command: History, at: datetime, now: datetime
) -> datetime | None:
    """Returns since when a feedback had differed from its command at a moment, beyond its usual lag.

    Whether it should equal the command or be its opposite ("is off") is learnt from the past.
    """
    intervals = list(_intervals(feedback, command, max(now, at)))
    time_equal = sum(
        (min(each.end, at) - each.start).total_seconds() * (1 if each.are_equal else -1)
        for each in intervals
        if each.start < at
    )
    at_odds = [each for each in intervals if each.are_equal != (time_equal >= 0)]
    lags = [each.end - each.start for each in at_odds if each.was_commanded and each.end < at]
    allowed_lag = max(_LAGS_TO_A_FAULT * max(lags, default=timedelta()), _USUAL_LAG)
    for interval in at_odds:
        is_odd = interval.end - interval.start > allowed_lag or not interval.was_commanded
        if is_odd and interval.start <= at <= interval.end:
            return interval.start
    return None


def _intervals(feedback: History, command: History, now: datetime) -> Iterator[_Interval]:
    # At equal times the command goes first, as it must have in the plant.
    events = sorted(
        [(at, False, bool(value)) for at, value in changes(command)]
        + [(at, True, bool(value)) for at, value in changes(feedback)],
        key=lambda event: event[:2],
    )
    present: dict[bool, bool] = {}
    for (at, is_feedback, value), (until, _, _) in itertools.pairwise(
        [*events, (now, False, False)]
    ):
        is_change = is_feedback in present
        present[is_feedback] = value
        if len(present) == 2 and until > at:
            yield _Interval(
                at, until, present[True] == present[False], not (is_feedback and is_change)
            )
