"""Implements the add-on's endpoints over any snapshot. The contract is ctrl_addon/openapi.yaml."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, Field

from unicos_assistant.adapters.plant.plant_format import plant_document
from unicos_assistant.domain.plant import Device, History, Snapshot, TroubleTest

Reply: TypeAlias = dict[str, Any]
_MAX_ALIASES = 500
_MAX_SECONDS = 7 * 86_400
_Aliases: TypeAlias = Annotated[list[str], Field(max_length=_MAX_ALIASES)]
_Seconds: TypeAlias = Annotated[int, Field(ge=1, le=_MAX_SECONDS)]


class NotFoundError(Exception):
    """The plant has no such device."""


class UnreadError(Exception):
    """What was asked for exists but could not be read."""


class _BatchRequest(BaseModel):
    aliases: _Aliases
    history_of: _Aliases = []
    history_seconds: _Seconds = 3600


class _ScanRequest(BaseModel):
    tests: list[TroubleTest] = Field(max_length=500)


class _DeviceRequest(BaseModel):
    alias: str
    seconds: _Seconds = 3600


def _device(plant: Snapshot, request: Reply) -> Device:
    alias = _DeviceRequest.model_validate(request).alias
    if alias not in plant.devices and alias in plant.unread:
        raise UnreadError(plant.unread[alias])
    if alias not in plant.devices:
        raise NotFoundError("no such alias")
    return plant.devices[alias]


def _whole_device(plant: Snapshot, request: Reply) -> Device:
    """The add-on refuses a request for one device if it could read only a part of it."""
    device = _device(plant, request)
    if device.alias in plant.unread:
        raise UnreadError(plant.unread[device.alias])
    return device


def _since(history: History, start: datetime | None) -> History:
    """Returns the samples after `start` and the one that held at `start`.

    With no start, it keeps the last.
    """
    recent = sum(at > start for at, _ in history) if start else 0
    return history[-recent - 1 :]


def _trimmed(device: Device, start: datetime | None) -> Device:
    return replace(
        device, elements={name: _since(history, start) for name, history in device.elements.items()}
    )


def _fragment(plant: Snapshot, devices: list[Device]) -> Reply:
    """Returns a plant document that holds only these devices."""
    return plant_document(
        replace(plant, devices={device.alias: device for device in devices}, unread={})
    )


def _link(name: str, plant: Snapshot, request: Reply) -> Reply:
    device = _device(plant, request)
    if name != "type" and not plant.has_hierarchy:
        raise UnreadError("the hierarchy could not be read")
    return {"alias": device.alias, name: getattr(device, name)}


def _front_end_status(plant: Snapshot, request: Reply) -> Reply:
    device = _device(plant, request)
    front_end = plant.front_ends.get(device.front_end)
    if front_end is None or front_end.status is None:
        raise UnreadError("the front-end's status could not be read")
    return {
        "alias": device.alias,
        "front_end": device.front_end,
        "status": front_end.status,
    }


def _device_status(plant: Snapshot, request: Reply) -> Reply:
    return _fragment(plant, [_trimmed(_whole_device(plant, request), None)])


def _history(plant: Snapshot, request: Reply) -> Reply:
    start = plant.taken_at - timedelta(seconds=_DeviceRequest.model_validate(request).seconds)
    return _fragment(plant, [_trimmed(_whole_device(plant, request), start)])


def _devices(plant: Snapshot, request: Reply) -> Reply:
    batch = _BatchRequest.model_validate(request)
    start = plant.taken_at - timedelta(seconds=batch.history_seconds)
    with_history = set(batch.history_of)
    aliases = dict.fromkeys(batch.aliases)
    found = [
        _trimmed(plant.devices[alias], start if alias in with_history else None)
        for alias in aliases
        if alias in plant.devices
    ]
    unread = {alias: plant.unread[alias] for alias in aliases if alias in plant.unread}
    unknown = [alias for alias in aliases if alias not in plant.devices and alias not in unread]
    return _fragment(plant, found) | {"unknown": unknown, "unread": unread}


def _aliases(plant: Snapshot, request: Reply) -> Reply:
    wanted = str(request.get("contains", "")).lower()
    aliases = dict.fromkeys([*plant.devices, *plant.unread])
    return {"aliases": [alias for alias in aliases if wanted in alias.lower()]}


def _active_alarms(plant: Snapshot, _request: Reply) -> Reply:
    latest = {
        alias: history[-1]
        for alias, device in plant.devices.items()
        if (history := device.elements.get("ISt"))
    }
    # A device that was not read at all may be an alarm.
    if plant.unread.keys() - plant.devices.keys() or any(
        value is None for _, value in latest.values()
    ):
        raise UnreadError("the alarms could not be read")
    return {
        "alarms": [
            {"alias": alias, "since": at} for alias, (at, is_active) in latest.items() if is_active
        ],
        "uncertain": [alias for alias in latest if _is_uncertain(plant, plant.devices[alias])],
    }


def _is_uncertain(plant: Snapshot, alarm: Device) -> bool:
    front_end = plant.front_ends.get(alarm.front_end)
    is_invalid = "ISt" in alarm.invalid if isinstance(alarm.invalid, tuple) else alarm.invalid
    return is_invalid or front_end is None or front_end.status != 0


def _scan(plant: Snapshot, request: Reply) -> Reply:
    tests = {(test.type, test.element): test for test in _ScanRequest.model_validate(request).tests}
    served = Counter(device.front_end for device in plant.devices.values())
    front_ends = {
        name: replace(each, devices=served[name]) for name, each in plant.front_ends.items()
    }
    troubled = [
        alias for alias, device in plant.devices.items() if _is_troubled(plant, device, tests)
    ]
    return {
        "front_ends": _fragment(replace(plant, front_ends=front_ends), [])["front_ends"],
        "aliases": [*troubled, *plant.unread],
    }


def _is_troubled(
    plant: Snapshot, device: Device, tests: Mapping[tuple[str, str], TroubleTest]
) -> bool:
    front_end = plant.front_ends.get(device.front_end)
    if front_end is None or front_end.status:
        return front_end is None
    for name, history in device.elements.items():
        value = history[-1][1] if history else None
        test = tests.get((device.type, name)) or tests.get(("", name))
        if value is None or (test and int(value) & test.mask != test.normal):
            return True
        if not test and name == "StsReg01":
            return True  # Nothing says which of its bits mean trouble.
    return bool(device.invalid or device.masked or not device.elements)


POSTED = frozenset({"devices", "scan"})
ENDPOINTS: Mapping[str, Callable[[Snapshot, Reply], Reply]] = {
    **{name: partial(_link, name) for name in ("master", "parents", "children", "alarms", "type")},
    "front-end-status": _front_end_status,
    "device-status": _device_status,
    "history": _history,
    "devices": _devices,
    "aliases": _aliases,
    "active-alarms": _active_alarms,
    "scan": _scan,
    "health": lambda plant, _request: {"front_ends": _fragment(plant, [])["front_ends"]},
}
