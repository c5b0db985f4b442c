"""Goes through devices, and gives each signal and alarm to its detectors."""

import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from unicos_assistant.domain.anomalies import Anomaly, Finding, Series
from unicos_assistant.domain.plant import Family, History
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.diagnosis.histories import changes
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.signals import TROUBLES
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.signals import alarms
from unicos_assistant.engines.signals.detection import detect_anomalies
from unicos_assistant.engines.signals.windowed import Detection

_MEASURED = ("PosSt", "MV", "OutOVSt")
_LIMITS = ("HHSt", "HSt", "LSt", "LLSt")
_NOT_MEASURED = (*_LIMITS, "PosRSt", "ActSP", "ActKc", "ActTi", "ActTd", "ActTds")
_DISCRETE_TYPES = ("Word", "Digital", "Parameter")
_SETTLING_SECONDS = 1800
"""The longest time between a new set point and the change that it brings."""
_CLOCK_SLACK_SECONDS = 60
"""How far a PLC's time stamps may run ahead of the present."""
_BEFORE_HISTORY = msg("its history begins after this period")


class Window(NamedTuple):
    """The time to judge."""

    length: timedelta
    end: datetime | None = None
    """None is the present. With several systems, that is each one's own clock."""


class Signal(NamedTuple):
    """The history of one analog element, up to the end of the window."""

    alias: str
    element: str
    unit: str
    series: Series


class Survey:
    """The findings in one window, with what was and was not judged. Call `run` once."""

    def __init__(self, inquiry: Inquiry, window: Window, thresholds: Thresholds) -> None:
        self._inquiry, self._window, self._thresholds = inquiry, window, thresholds
        self._index = inquiry.index
        self._start, self._end = self._limits_for("")
        self.findings: list[Finding] = []
        """Grouped by subsystem, and within each the earliest first. Standing alarms come last."""
        self.quieter: set[Finding] = set()
        """The findings of noise in which the signal became less noisy."""
        self.signals: list[Signal] = []
        """Every readable signal that has a value in the window, even with too short a baseline."""
        self.judged_signals: set[str] = set()
        self.arrivals: dict[str, list[float]] = {}
        """For each alarm that was judged, the times in the window at which it came in."""
        self.unjudged: dict[str, str] = {}
        self.alarms_begin: datetime | None = None
        """The time of the oldest sample of any alarm that was judged."""

    @property
    def judged(self) -> set[str]:
        return self.judged_signals | self.arrivals.keys()

    @property
    def most_frequent_alarms(self) -> dict[str, int]:
        counts = Counter({alias: len(times) for alias, times in self.arrivals.items() if times})
        return dict(counts.most_common(self._thresholds.offenders))

    def run(
        self, aliases: Iterable[str], *, with_signals: bool = True, with_alarms: bool = True
    ) -> None:
        for alias in aliases:
            state = self._inquiry.state(alias)
            reason = self._inquiry.snapshot.unread.get(alias) or (state and state.unusable_reason)
            if reason or not state:
                self.unjudged[alias] = reason or msg("no such device")
                continue
            self._start, self._end = self._limits_for(alias)
            if with_signals:
                for element in _measured_elements(state):
                    self._judge_signal(state, element)
            if with_alarms:
                self._judge_alarm(state)
        self._start, self._end = self._limits_for("")
        for alias, flood, total in alarms.find_floods(self.arrivals, self._thresholds):
            self._add(self._inquiry.states[alias], "", total, [flood])
        self.findings.sort(key=lambda each: (each.kind is Anomaly.STANDING, each.since))
        self.findings = by_group(self.findings)

    def _limits_for(self, alias: str) -> tuple[float, float]:
        snapshot = self._inquiry.snapshot
        end = self._window.end or (snapshot.now_of(alias) if alias else snapshot.taken_at)
        return (end - self._window.length).timestamp(), end.timestamp()

    def _cut(self, history: History) -> History:
        """Drops what came after a window that ends in the past."""
        if not self._window.end:
            return history
        return history[: bisect.bisect_left(history, self._window.end, key=itemgetter(0))]

    def _judge_alarm(self, state: DeviceState) -> None:
        elements = alarms.alarm_signals(state)
        if not elements:
            return
        histories = [self._cut(state.history(each)) for each in elements]
        if not any(histories):
            self.unjudged[state.alias] = _BEFORE_HISTORY
            return
        begins = min(each[0][0] for each in histories if each)
        self.alarms_begin = min(begins, self.alarms_begin or begins)
        rises = sorted(at.timestamp() for each in histories for at in alarms.rises(each))
        times = self.arrivals[state.alias] = [at for at in rises if self._start <= at <= self._end]
        found = [
            *alarms.find_chattering(times, self._thresholds),
            *alarms.find_standing(histories, self._end, self._thresholds),
        ]
        self._add(state, elements[0], self._series(histories[0]), found)

    def _judge_signal(self, state: DeviceState, element: str) -> None:
        device, series = state.device, self._series(self._cut(state.given(element)))
        # The value of an alarm that has a sensor is a copy of the sensor's.
        is_copy = state.family is Family.ALARM and bool(device.inputs or device.children)
        found = list(self._beyond_limits(state, series)) if element == "PosSt" else []
        if len(series.times):
            self.signals.append(Signal(state.alias, element, device.unit, series))
        if not is_copy:
            if shortfall := self._shortfall(series):
                self.unjudged[state.alias] = shortfall
            else:
                detected = detect_anomalies(
                    series, self._start, self._end, device.unit, self._thresholds
                )
                found += [each for each in detected if not self._follows_set_point(state, each)]
                self.judged_signals.add(state.alias)
        self._add(state, element, series, found)

    def _shortfall(self, series: Series) -> str:
        """Says why a signal's baseline is too short. It is empty if the baseline will do."""
        if self._window.end and not len(series.times):
            return _BEFORE_HISTORY
        before = int(np.searchsorted(series.times, self._start, "right"))
        if before >= self._thresholds.least_samples:
            span = series.times[before - 1] - series.times[0]
            if span >= (self._end - self._start) / 4:
                return ""
        return msg_plural(
            "too little history: {count:,} sample before the window; it takes {needed}, "
            "over a quarter of the window's length",
            "too little history: {count:,} samples before the window; it takes {needed}, "
            "over a quarter of the window's length",
            before,
            needed=self._thresholds.least_samples,
        )

    def _beyond_limits(self, state: DeviceState, series: Series) -> Iterator[Detection]:
        first = max(int(np.searchsorted(series.times, self._start, "right")) - 1, 0)
        times, values = series.times[first:], series.values[first:]
        low, high = state.device.limits
        for own, elements, side in ((low, ("LSt", "LLSt"), -1), (high, ("HSt", "HHSt"), 1)):
            limit = self._alarm_limit(state, elements) if own is None else own
            if limit is None or not (is_beyond := side * values > side * limit).any():
                continue
            worst = f"{side * (side * values).max():g} {state.device.unit}".rstrip()
            if side < 0:
                what = msg(
                    "Reached {value}, beyond its low limit of {limit:g}", value=worst, limit=limit
                )
            else:
                what = msg(
                    "Reached {value}, beyond its high limit of {limit:g}", value=worst, limit=limit
                )
            yield Detection(Anomaly.LIMIT, max(times[is_beyond.argmax()], self._start), what)

    def _alarm_limit(self, state: DeviceState, elements: Iterable[str]) -> float | None:
        """Returns the first of these limits that the device gives. Unset limits are all zero."""
        if not any(state.flag(each) for each in _LIMITS):
            return None
        histories = (self._cut(state.history(each)) for each in elements)
        return next((history[-1][1] for history in histories if history), None)

    def _follows_set_point(self, state: DeviceState, detection: Detection) -> bool:
        """Whether a change is only a loop going to its new set point."""
        points = changes(self._cut(state.history("ActSP")))
        measured = self._cut(state.history("MV"))
        if detection.kind not in (Anomaly.STEP, Anomaly.DRIFT) or len(points) < 2 or not measured:
            return False
        wanted = [float(value or 0) for _, value in points]
        error = abs(float(measured[-1][1] or 0) - wanted[-1])
        has_arrived = error < (max(wanted) - min(wanted)) / 4
        delays = (abs(detection.since - at.timestamp()) for at, _ in points[1:])
        return has_arrived and min(delays) < _SETTLING_SECONDS

    def _series(self, history: History) -> Series:
        moments = map(itemgetter(0), history)
        times = np.fromiter(map(datetime.timestamp, moments), float, len(history))
        values = np.array(list(map(itemgetter(1), history)), float)
        is_number = ~np.isnan(values) & (np.abs(values) < 1e150)
        is_usable = is_number & (times <= self._end + _CLOCK_SLACK_SECONDS)
        return Series(times[is_usable], values[is_usable])

    def _add(
        self, state: DeviceState, element: str, series: Series, detections: Iterable[Detection]
    ) -> None:
        for each in detections:
            finding = Finding(
                state.alias,
                each.kind,
                datetime.fromtimestamp(each.since, UTC),
                each.what,
                int((series.times >= self._start).sum()),
                self._index.subsystem_of(state.alias),
                series,
                element,
                "" if element in ("", "ISt") else state.device.unit,
            )
            self.findings.append(finding)
            if each.is_quieter:
                self.quieter.add(finding)


def by_group(findings: Sequence[Finding]) -> list[Finding]:
    """Brings the findings of each subsystem together, and otherwise keeps their order."""
    groups = dict.fromkeys(each.group for each in findings)
    ranks = {group: rank for rank, group in enumerate(groups)}
    return sorted(findings, key=lambda each: ranks[each.group])


def _measured_elements(state: DeviceState) -> list[str]:
    """Returns the elements that hold an analog measurement, as opposed to a bit or a parameter."""
    if any(word in state.device.type for word in _DISCRETE_TYPES):
        return []
    found = []
    for name, source in state.sources.items():
        if source.bit or name in _NOT_MEASURED or name in TROUBLES:
            continue
        types = {type(value) for _, value in state.given(name)[-20:]}
        if types - {bool, type(None)} and (name in _MEASURED or float in types):
            found.append(name)
    return found
