"""The trips of a past period, each diagnosed on the plant as it was at that moment."""

import bisect
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.domain.reports import Line
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.diagnosis.diagnose import diagnose_device
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.state import State
from unicos_assistant.engines.signals.alarms import rises

_STOPS = ("FuStopISt", "TStopISt")
_MOST_DIAGNOSED = 60
_SETTLED = timedelta(seconds=1)


def trip_lines(inquiry: Inquiry, period: Period) -> list[Line]:
    """One line for each cause, oldest first."""
    trips = sorted(set(_trips(inquiry, period)))
    stopped: dict[tuple[str, str], list[tuple[datetime, str]]] = {}
    for at, alias in trips[:_MOST_DIAGNOSED]:
        then = Inquiry(_as_of(inquiry.snapshot, at + _SETTLED), inquiry.decoder, inquiry.tolerances)
        causes = diagnose_device(then, alias).causes
        root = causes[0].root if causes else None
        cause = (root.alias, root.marked_what) if root else (alias, "No cause shows in the history")
        stopped.setdefault(cause, []).append((at, alias))
    lines = [
        Line(
            name,
            f"{what}. {counted(len(found), 'trip')}: "
            f"{listed(list(dict.fromkeys(each for _, each in found)))}",
            Severity.ALARM,
            found[0][0],
        )
        for (name, what), found in stopped.items()
    ]
    if rest := trips[_MOST_DIAGNOSED:]:
        names = listed(list(dict.fromkeys(alias for _, alias in rest)))
        lines.append(
            Line(
                counted(len(rest), "later trip"),
                f"Not diagnosed: {names}",
                Severity.UNKNOWN,
                rest[0][0],
            )
        )
    return lines


def _trips(inquiry: Inquiry, period: Period) -> Iterator[tuple[datetime, str]]:
    """An archive may keep a stop flag's last change only, so the registers are read as well."""
    for alias, device in inquiry.snapshot.devices.items():
        registers = {name: each for name, each in device.elements.items() if "StsReg" in name}
        seen: list[datetime] = []
        for view in (device, replace(device, elements=registers)):
            state = State(view, None, inquiry.decoder)
            moments = [
                at for signal in _STOPS for at in rises(state.history(signal)) if period.holds(at)
            ]
            seen += [at for at in moments if all(abs(at - each) > _SETTLED for each in seen[-200:])]
        yield from ((at, alias) for at in seen)


def _as_of(snapshot: Snapshot, moment: datetime) -> Snapshot:
    front_ends = {
        name: replace(each, status=0)
        if each.status and each.since and each.since > moment
        else each
        for name, each in snapshot.front_ends.items()
    }
    devices = {alias: _device_as_of(each, moment) for alias, each in snapshot.devices.items()}
    sources = {
        address: replace(each, taken_at=moment, outdated_by=None) if each.taken_at else each
        for address, each in snapshot.sources.items()
    }
    return replace(
        snapshot, taken_at=moment, front_ends=front_ends, devices=devices, sources=sources
    )


def _device_as_of(device: Device, moment: datetime) -> Device:
    if all(history[-1][0] <= moment for history in device.elements.values() if history):
        return device
    elements = {
        name: history[: bisect.bisect_right(history, moment, key=lambda sample: sample[0])]
        for name, history in device.elements.items()
    }
    return replace(device, elements=elements)
