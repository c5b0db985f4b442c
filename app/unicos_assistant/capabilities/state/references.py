"""Finds what a value can be compared with: its limits, its set point and its usual range."""

from typing import NamedTuple

import numpy as np

from unicos_assistant.capabilities.state.values import reading_of
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import Quantity
from unicos_assistant.domain.query_wording import quantity_words
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state import DeviceState

_THRESHOLDS = {
    "LLSt": msg("Very low alarm"),
    "LSt": msg("Low warning"),
    "HSt": msg("High warning"),
    "HHSt": msg("Very high alarm"),
}
"""The elements in which an analog alarm gives its levels. These names are unverified."""
_MIN_SAMPLES, _MIN_SECONDS = 20, 1800
_USUAL_QUANTILES = (0.05, 0.95)


class Limit(NamedTuple):
    value: float
    unit: str
    words: str


class UsualRange(NamedTuple):
    low: float
    high: float
    unit: str
    seconds: float


def limits_of(judge: Judge, alias: str) -> list[Limit]:
    """Returns the limits that the source gives for a device, or for the sensor of an alarm."""
    devices = judge.inquiry.snapshot.devices
    if (device := devices.get(alias)) is None:
        return []
    family = judge.inquiry.decoder.family_of(device)
    watched = [devices[each] for each in device.inputs if each in devices]
    if family is Family.ALARM and device.limits == (None, None) and len(watched) == 1:
        device = watched[0]
    levels = [
        (value, words)
        for value, words in zip(device.limits, (msg("Low limit"), msg("High limit")), strict=True)
        if value is not None
    ]
    for alarm in [alias] if family is not Family.SENSOR else [alias, *judge.alarms_of(alias)]:
        for element, words in _THRESHOLDS.items():
            if (value := _number(judge.inquiry.state(alarm), element)) is not None:
                levels.append((value, words))
    return [
        Limit(
            value,
            device.unit,
            msg(
                "{limit} at {value}",
                limit=words,
                value=quantity_words(Quantity(value, device.unit)),
            ),
        )
        for value, words in dict.fromkeys(levels)
    ]


def set_point_of(judge: Judge, alias: str) -> tuple[str, Quantity] | None:
    """Returns a device's own set point, or that of the one controller which regulates it, and whose it is."""
    snapshot, state = judge.inquiry.snapshot, judge.inquiry.state(alias)
    if state is None:
        return None
    device = state.device
    if state.family is Family.PROGRAM and "Parameter" in device.type:
        reading = reading_of(judge, alias)
        return (alias, reading) if reading else None
    related = (
        *snapshot.readers.get(alias, ()),
        *snapshot.superiors.get(alias, ()),
        device.master,
        *device.parents,
    )
    for names in ([alias], [each for each in dict.fromkeys(related) if each in snapshot.devices]):
        values = {name: _number(judge.inquiry.state(name), "ActSP") for name in names if name}
        found = [(name, value) for name, value in values.items() if value is not None]
        if len(found) == 1:
            owner = snapshot.devices[found[0][0]]
            inputs = [
                snapshot.devices[each].unit for each in owner.inputs if each in snapshot.devices
            ]
            return owner.alias, Quantity(found[0][1], owner.unit or next(iter(inputs), ""))
    return None


def usual_range(judge: Judge, alias: str) -> UsualRange | None:
    """Returns the range that a reading kept to for nine tenths of the history at hand.

    The time since its alarm came in does not count as usual.
    """
    state, health = judge.inquiry.state(alias), judge.health(alias)
    if state is None or state.family is not Family.SENSOR or isinstance(health.value, bool):
        return None
    now = judge.inquiry.snapshot.now_of(alias)
    end = min((each.since for each in health.conditions if each.since), default=now)
    samples = [(at.timestamp(), value) for at, value in state.history("PosSt") if at < end]
    if len(samples) < _MIN_SAMPLES or end.timestamp() - samples[0][0] < _MIN_SECONDS:
        return None
    times, values = np.array(samples, dtype=float).T
    held_for = np.diff(times, append=end.timestamp())
    low, high = np.quantile(values, _USUAL_QUANTILES, weights=held_for, method="inverted_cdf")
    return UsualRange(float(low), float(high), state.device.unit, now.timestamp() - times[0])


def _number(state: DeviceState | None, element: str) -> float | None:
    if state is None or state.doubt or not (history := state.history(element)):
        return None
    return history[-1][1]
