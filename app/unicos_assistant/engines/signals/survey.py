"""Goes through devices, and gives each signal and alarm to its detectors."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from operator import itemgetter

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Finding, Series
from unicos_assistant.domain.plant import Family, History
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.wording import counted
from unicos_assistant.engines.diagnosis.histories import changes
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.signals import TROUBLES
from unicos_assistant.engines.diagnosis.state import State
from unicos_assistant.engines.diagnosis.subsystems import Subsystems
from unicos_assistant.engines.signals import alarms
from unicos_assistant.engines.signals.signals import Sign, signs_in

_MEASURED = ("PosSt", "MV", "OutOVSt")
_NOT_MEASURED = (
    "HHSt",
    "HSt",
    "LSt",
    "LLSt",
    "PosRSt",
    "ActSP",
    "ActKc",
    "ActTi",
    "ActTd",
    "ActTds",
)
_SETTLING = 1800
"""Seconds between a new set point and the change that it brings."""
_DISCRETE_TYPES = ("Word", "Digital", "Parameter")


class Survey:
    def __init__(self, inquiry: Inquiry, start: datetime, limits: Thresholds) -> None:
        self._inquiry, self._limits = inquiry, limits
        self._subsystems = Subsystems(inquiry)
        self._length = (inquiry.snapshot.taken_at - start).total_seconds()
        self._start, self._end = start.timestamp(), inquiry.snapshot.taken_at.timestamp()
        self._arrivals: dict[str, list[float]] = {}
        self._findings: list[Finding] = []
        self.judged: set[str] = set()
        self.unjudged: dict[str, str] = {}
        self.last_trend: Series | None = None

    @property
    def offenders(self) -> dict[str, int]:
        counts = Counter({alias: len(times) for alias, times in self._arrivals.items() if times})
        return dict(counts.most_common(self._limits.offenders))

    def findings(self, aliases: Iterable[str]) -> list[Finding]:
        for alias in aliases:
            self._look_at(alias)
        for alias, sign, total in alarms.floods(self._arrivals, self._limits):
            self._add(self._inquiry.states[alias], "", total, [sign])
        ordered = sorted(
            self._findings, key=lambda each: (each.kind is Anomaly.STANDING, each.since)
        )
        places = {
            group: place
            for place, group in enumerate(dict.fromkeys(each.group for each in ordered))
        }
        return sorted(ordered, key=lambda each: places[each.group])

    def _look_at(self, alias: str) -> None:
        state = self._inquiry.state(alias)
        # With several systems, the window of each ends at the present of its own clock.
        self._end = self._inquiry.snapshot.now_of(alias).timestamp()
        self._start = self._end - self._length
        reason = self._inquiry.snapshot.unread.get(alias) or (
            state.blindness if state else "no such device"
        )
        if reason or not state:
            self.unjudged[alias] = reason
            return
        for name in _measured(state):
            self._judge_signal(state, name)
        if signals := alarms.alarm_signals(state):
            moments = sorted(
                at.timestamp() for each in signals for at in alarms.rises(state.history(each))
            )
            times = self._arrivals[alias] = [at for at in moments if self._start <= at <= self._end]
            signs = [
                *alarms.chattering(times, self._limits),
                *alarms.standing(state, self._end, self._limits),
            ]
            self._add(state, signals[0], self._series(state.history(signals[0])), signs)
            self.judged.add(alias)

    def _judge_signal(self, state: State, name: str) -> None:
        series = self.last_trend = self._series(state.given(name))
        signs = list(self._beyond_limits(state, series)) if name == "PosSt" else []
        before = int(np.searchsorted(series.times, self._start, "right"))
        device = state.device
        if state.family is Family.ALARM and (device.inputs or device.children):
            pass  # Its value is a copy of its sensor's.
        elif (
            before < self._limits.least_samples
            or series.times[before - 1] - series.times[0] < (self._end - self._start) / 4
        ):
            self.unjudged[state.alias] = (
                f"too little history: {counted(before, 'sample')} before the window; it takes "
                f"{self._limits.least_samples}, over a quarter of the window's length"
            )
        else:
            found = signs_in(series, self._start, self._end, device.unit, self._limits)
            signs += [each for each in found if not _was_asked_for(state, each)]
            self.judged.add(state.alias)
        self._add(state, name, series, signs)

    def _beyond_limits(self, state: State, series: Series) -> Iterator[Sign]:
        first = max(int(np.searchsorted(series.times, self._start, "right")) - 1, 0)
        times, values = series.times[first:], series.values[first:]
        low, high = state.device.limits
        for own, names, side, words in (
            (low, ("LSt", "LLSt"), -1, "low"),
            (high, ("HSt", "HHSt"), 1, "high"),
        ):
            given = [each[-1][1] for name in names if (each := state.history(name))]
            limit = next((each for each in (own, *given) if each is not None), None)
            if limit is None or (not _has_thresholds(state) and own is None):
                continue
            if (is_beyond := side * values > side * limit).any():
                worst = side * (side * values).max()
                what = (
                    f"Reached {worst:g} {state.device.unit}".rstrip()
                    + f", beyond its {words} limit of {limit:g}"
                )
                yield Sign(Anomaly.LIMIT, max(times[is_beyond.argmax()], self._start), what)

    def _series(self, history: History) -> Series:
        times = np.fromiter(
            map(datetime.timestamp, map(itemgetter(0), history)), float, len(history)
        )
        values = np.array(list(map(itemgetter(1), history)), float)
        is_usable = ~np.isnan(values) & (np.abs(values) < 1e150) & (times <= self._end + 60)
        return Series(times[is_usable], values[is_usable])

    def _add(self, state: State, element: str, series: Series, signs: Iterable[Sign]) -> None:
        for kind, since, what in signs:
            self._findings.append(
                Finding(
                    state.alias,
                    kind,
                    datetime.fromtimestamp(since, UTC),
                    what,
                    int((series.times >= self._start).sum()),
                    self._subsystems.of(state.alias),
                    series,
                    element,
                    "" if element in ("", "ISt") else state.device.unit,
                )
            )


def _was_asked_for(state: State, sign: Sign) -> bool:
    """A loop that has gone to a new set point has only done its work."""
    points, measured = changes(state.history("ActSP")), state.history("MV")
    if sign.kind not in (Anomaly.STEP, Anomaly.DRIFT) or len(points) < 2 or not measured:
        return False
    wanted = [float(value or 0) for _, value in points]
    error = abs(float(measured[-1][1] or 0) - wanted[-1])
    has_arrived = error < (max(wanted) - min(wanted)) / 4
    return has_arrived and any(abs(sign.since - at.timestamp()) < _SETTLING for at, _ in points[1:])


def _has_thresholds(state: State) -> bool:
    """Thresholds that were never set are all zero."""
    return any(state.flag(name) for name in ("HHSt", "HSt", "LSt", "LLSt"))


def _measured(state: State) -> list[str]:
    if any(word in state.device.type for word in _DISCRETE_TYPES):
        return []
    return [
        name
        for name, source in state.sources.items()
        if not (source.bit or name in _NOT_MEASURED or name in TROUBLES)
        and (kinds := {type(value) for _, value in state.given(name)[-20:]}) - {bool, type(None)}
        and (name in _MEASURED or float in kinds)
    ]
