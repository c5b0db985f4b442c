"""How the alarms behaved: floods, chattering, and those that stand."""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Series
from unicos_assistant.domain.plant import History
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.wording import duration
from unicos_assistant.engines.diagnosis.state import State
from unicos_assistant.engines.signals.signals import Sign

_ALARM_SIGNALS = ("ISt", "HHAlSt", "LLAlSt")


def alarm_signals(state: State) -> list[str]:
    """ISt already covers the high and the low alarm."""
    given = [signal for signal in _ALARM_SIGNALS if state.history(signal)]
    return given[:1] if "ISt" in given else given


def rises(history: History) -> list[datetime]:
    """A first sample that is true counts: an archive stores a value when it changes."""
    pairs = itertools.pairwise([(None, False), *history])
    return [at for (_, before), (at, after) in pairs if at and after and not before]


def chattering(times: Sequence[float], limits: Thresholds) -> Iterator[Sign]:
    counts = _counts(times, limits.chatter_seconds)
    if bursts := [
        time for time, count in zip(times, counts, strict=True) if count >= limits.chatter_alarms
    ]:
        what = f"Came in {len(times):,} times, up to {max(counts)} in {duration(limits.chatter_seconds)}"
        yield Sign(Anomaly.CHATTERING, bursts[0], what)


def standing(state: State, end: float, limits: Thresholds) -> Iterator[Sign]:
    starts = [
        at.timestamp()
        for each in alarm_signals(state)
        if state.flag(each) and (at := state.since(each))
    ]
    if starts and end - min(starts) > 3600 * limits.standing_hours:
        yield Sign(Anomaly.STANDING, min(starts), f"Active for {duration(end - min(starts))}")


def floods(
    arrivals: Mapping[str, Sequence[float]], limits: Thresholds
) -> Iterator[tuple[str, Sign, Series]]:
    """Each with its first alarm, and the running count. One ends when the rate has halved."""
    events = sorted((time, alias) for alias, times in arrivals.items() for time in times)
    times, span = [time for time, _ in events], 60 * limits.flood_minutes
    counts, first = _counts(times, span), 0
    while first < len(times):
        if counts[first] <= limits.flood_alarms:
            first += 1
            continue
        last = first
        while last + 1 < len(times) and counts[last + 1] >= limits.flood_alarms / 2:
            last += 1
        stop = last + counts[last]
        aliases = {alias for _, alias in events[first:stop]}
        if len(aliases) > 1:  # One alone is chattering.
            length = duration(times[stop - 1] - times[first])
            what = f"First of a flood: {stop - first:,} alarms from {len(aliases):,} devices in {length}"
            total = Series(np.array(times[first:stop]), np.arange(1.0, stop - first + 1))
            yield events[first][1], Sign(Anomaly.FLOOD, times[first], what), total
        first = stop


def _counts(times: Sequence[float], span: float) -> list[int]:
    """How many there are in the span that begins at each."""
    return [bisect.bisect_right(times, time + span) - place for place, time in enumerate(times)]
