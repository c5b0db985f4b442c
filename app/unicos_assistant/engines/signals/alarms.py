"""Detects alarm floods, chattering alarms and standing alarms."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Series
from unicos_assistant.domain.plant import History
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.wording import duration
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.signals.windowed import Detection

_ALARM_SIGNALS = ("ISt", "HHAlSt", "LLAlSt")


def alarm_signals(state: DeviceState) -> list[str]:
    """Returns the signals that show a device's alarm. ISt already covers the high and the low one."""
    given = [signal for signal in _ALARM_SIGNALS if state.history(signal)]
    return given[:1] if "ISt" in given else given


def rises(history: History) -> list[datetime]:
    """Returns when a flag became true. A true first sample counts, as an archive stores changes."""
    pairs = itertools.pairwise([(None, False), *history])
    return [at for (_, before), (at, after) in pairs if at and after and not before]


def find_chattering(times: Sequence[float], thresholds: Thresholds) -> Iterator[Detection]:
    """Finds bursts among the times at which one alarm came in."""
    counts = _counts(times, thresholds.chatter_seconds)
    bursts = [
        at for at, count in zip(times, counts, strict=True) if count >= thresholds.chatter_alarms
    ]
    if bursts:
        what = msg(
            "Came in {count:,} times, up to {most} in {length}",
            count=len(times),
            most=max(counts),
            length=duration(thresholds.chatter_seconds),
        )
        yield Detection(Anomaly.CHATTERING, bursts[0], what)


def find_standing(
    histories: Iterable[History], end: float, thresholds: Thresholds
) -> Iterator[Detection]:
    """Finds an alarm that has long been active at `end`. Its histories must stop there."""
    starts = [rises(each)[-1].timestamp() for each in histories if each and each[-1][1]]
    if starts and end - min(starts) > 3600 * thresholds.standing_hours:
        what = msg("Active for {length}", length=duration(end - min(starts)))
        yield Detection(Anomaly.STANDING, min(starts), what)


def find_floods(
    arrivals: Mapping[str, Sequence[float]], thresholds: Thresholds
) -> Iterator[tuple[str, Detection, Series]]:
    """Yields each flood with its first alarm and its running count. It ends when the rate has halved."""
    events = sorted((time, alias) for alias, times in arrivals.items() for time in times)
    times, span = [time for time, _ in events], 60 * thresholds.flood_minutes
    counts, first = _counts(times, span), 0
    while first < len(times):
        if counts[first] <= thresholds.flood_alarms:
            first += 1
            continue
        last = first
        while last + 1 < len(times) and counts[last + 1] >= thresholds.flood_alarms / 2:
            last += 1
        stop = last + counts[last]
        aliases = {alias for _, alias in events[first:stop]}
        if len(aliases) > 1:  # One alone is chattering.
            what = msg(
                "First of a flood: {alarms:,} alarms from {devices:,} devices in {length}",
                alarms=stop - first,
                devices=len(aliases),
                length=duration(times[stop - 1] - times[first]),
            )
            total = Series(np.array(times[first:stop]), np.arange(1.0, stop - first + 1))
            yield events[first][1], Detection(Anomaly.FLOOD, times[first], what), total
        first = stop


def _counts(times: Sequence[float], span: float) -> list[int]:
    """Counts, for each time, those in the span that begins at it."""
    return [bisect.bisect_right(times, time + span) - index for index, time in enumerate(times)]
