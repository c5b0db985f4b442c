"""Finds the trips of a past period, and diagnoses each on the plant as it was at that moment."""

import bisect
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.domain.reports import ReportLine
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import (
    msg,
    msg_plural,
)
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis.diagnose import diagnose_device
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.signals.alarms import rises

_STOPS = ("FuStopISt", "TStopISt")
_MAX_DIAGNOSED = 60
_MAX_COMPARED = 200
_SETTLING_TIME = timedelta(seconds=1)


class _Trip(NamedTuple):
    at: datetime
    alias: str


def trip_lines(inquiry: Inquiry, period: Period) -> list[ReportLine]:
    """Returns one line for each cause of the period's trips, oldest first."""
    changed = _changed_since(inquiry.snapshot, period.start)
    trips = sorted({trip for device in changed for trip in _trips_of(inquiry, device, period)})
    by_cause: dict[tuple[str, str], list[_Trip]] = {}
    for trip in trips[:_MAX_DIAGNOSED]:
        then = _as_of(inquiry.snapshot, changed, trip.at + _SETTLING_TIME)
        causes = diagnose_device(
            Inquiry(then, inquiry.decoder, inquiry.tolerances), trip.alias
        ).causes
        if causes:
            cause = causes[0].root.alias, causes[0].root.marked_what
        else:
            cause = trip.alias, msg("No cause shows in the history")
        by_cause.setdefault(cause, []).append(trip)
    lines = []
    for (name, what), found in by_cause.items():
        text = msg_plural(
            "{cause}. {count:,} trip: {names}",
            "{cause}. {count:,} trips: {names}",
            len(found),
            cause=what,
            names=_names(found),
        )
        lines.append(ReportLine(name, text, Severity.ALARM, found[0].at))
    if rest := trips[_MAX_DIAGNOSED:]:
        title = msg_plural("{count:,} later trip", "{count:,} later trips", len(rest))
        text = msg("Not diagnosed: {names}", names=_names(rest))
        lines.append(ReportLine(title, text, Severity.UNKNOWN, rest[0].at))
    return lines


def _names(trips: list[_Trip]) -> str:
    return listed(list(dict.fromkeys(trip.alias for trip in trips)))


def _changed_since(snapshot: Snapshot, start: datetime | None) -> list[Device]:
    """Returns the devices with a sample at or after a moment. No other can have tripped since."""
    return [
        device
        for device in snapshot.devices.values()
        if start is None
        or any(history[-1][0] >= start for history in device.elements.values() if history)
    ]


def _trips_of(inquiry: Inquiry, device: Device, period: Period) -> list[_Trip]:
    """Reads the registers as well as the stop flags, of which an archive may keep only the last change."""
    registers = {name: each for name, each in device.elements.items() if "StsReg" in name}
    seen: list[datetime] = []
    for view in (device, replace(device, elements=registers)):
        state = DeviceState(view, None, inquiry.decoder)
        moments = [
            at for signal in _STOPS for at in rises(state.history(signal)) if period.holds(at)
        ]
        recent = seen[-_MAX_COMPARED:]
        seen += [at for at in moments if all(abs(at - each) > _SETTLING_TIME for each in recent)]
    return [_Trip(at, device.alias) for at in seen]


def _as_of(snapshot: Snapshot, changed: list[Device], moment: datetime) -> Snapshot:
    """Returns the plant as it was at a moment. `changed` holds every device with a later sample."""
    front_ends = {
        name: replace(each, status=0)
        if each.status and each.since and each.since > moment
        else each
        for name, each in snapshot.front_ends.items()
    }
    devices = {**snapshot.devices, **{each.alias: _device_as_of(each, moment) for each in changed}}
    sources = {
        address: replace(each, taken_at=moment, outdated_by=None) if each.taken_at else each
        for address, each in snapshot.sources.items()
    }
    then = replace(
        snapshot, taken_at=moment, front_ends=front_ends, devices=devices, sources=sources
    )
    return then.sharing_links_of(snapshot)


def _device_as_of(device: Device, moment: datetime) -> Device:
    if all(history[-1][0] <= moment for history in device.elements.values() if history):
        return device
    elements = {
        name: history[: bisect.bisect_right(history, moment, key=lambda sample: sample[0])]
        for name, history in device.elements.items()
    }
    return replace(device, elements=elements)
