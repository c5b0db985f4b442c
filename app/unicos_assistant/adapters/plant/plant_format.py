"""The plant format, shared by files, saved incidents and the add-on's replies."""

import gc
import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from typing import Any, TypeVar

from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from unicos_assistant.adapters.plant.wincc_values import with_bit_strings_read
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.plant import Device, FrontEnd, Snapshot, SourceReading

FORMAT = 1
PROTOCOL = 1
PREFIX = "/assistant/v1/"
_Record = TypeVar("_Record", Device, FrontEnd)
_DEVICE, _FRONT_END = TypeAdapter(Device), TypeAdapter(FrontEnd)
_SOURCES = TypeAdapter(list[SourceReading])
_YEARS = range(1900, 3000)


class _Head(BaseModel):
    system: str = ""
    taken_at: AwareDatetime
    front_ends: list[Any] = []
    devices: list[Any]
    unread: dict[str, str] = {}
    simulated: bool = False
    hierarchy: bool = True
    covers: str | None = None
    sources: list[SourceReading] = []


def parse_json(content: bytes) -> dict[str, Any]:
    try:
        with collection_paused():
            document = json.loads(content)
    except ValueError as error:
        raise BadInputError(f"not valid JSON: {error}") from error
    except RecursionError as error:
        raise BadInputError("nested too deeply") from error
    if not isinstance(document, dict):
        raise BadInputError("not a JSON object")
    return document


def parse_plant(document: Mapping[str, Any]) -> Snapshot:
    """Empties the document's list of devices as it goes, so that a large plant is not held twice."""
    given = _tidied(document)
    if given.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        raise BadInputError(
            f"format: this release reads format {FORMAT}, not {given['format']!r:.40}"
        )
    try:
        head = _Head.model_validate(given)
    except ValidationError as error:
        raise BadInputError(_complaint(error)) from error
    given["devices"].clear()
    with collection_paused():
        front_ends = _by_name(head.front_ends, _FRONT_END, "front-end", "name")
        devices = _by_name(head.devices, _DEVICE, "device", "alias")
        for device in devices.values():
            _check_histories(device)
    for name, moment in [
        ("taken_at", head.taken_at),
        *((f"front-end {name}: since", each.since) for name, each in front_ends.items()),
    ]:
        if moment and moment.year not in _YEARS:
            raise BadInputError(f"{name}: the year {moment.year} cannot be right")
    return Snapshot(
        head.system,
        head.taken_at,
        front_ends,
        devices,
        head.unread,
        head.simulated,
        head.hierarchy,
        head.covers,
        {each.address: each for each in head.sources},
    )


def plant_document(snapshot: Snapshot) -> dict[str, Any]:
    extras = {
        "unread": dict(snapshot.unread),
        "simulated": snapshot.is_simulated,
        "covers": snapshot.covers,
        "sources": _SOURCES.dump_python(list(snapshot.sources.values()), mode="json"),
    }
    return {
        "format": FORMAT,
        "system": snapshot.system,
        "taken_at": snapshot.taken_at,
        **{key: value for key, value in extras.items() if value},
        **({} if snapshot.has_hierarchy else {"hierarchy": False}),
        "front_ends": [_given_fields(each) for each in snapshot.front_ends.values()],
        "devices": [_given_fields(each) for each in snapshot.devices.values()],
    }


def to_json(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, default=_json_time).encode()


def _json_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _given_fields(record: Device | FrontEnd) -> dict[str, Any]:
    values = {each: getattr(record, each.name) for each in fields(record)}
    return {
        each.name: value
        for each, value in values.items()
        if each.default is MISSING or value != each.default
    }


@contextmanager
def collection_paused() -> Iterator[None]:
    """Looking for cycles among a million new tuples would double the time for a large plant."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _tidied(record: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key.lower(): value for key, value in record.items() if value is not None and value != ""
    }


def _by_name(
    records: list[Any], adapter: TypeAdapter[_Record], noun: str, key: str
) -> dict[str, _Record]:
    found: dict[str, _Record] = {}
    for index, record in enumerate(records):
        records[index] = None
        if not isinstance(record, dict):
            raise BadInputError(f"{noun} {index + 1}: should be an object")
        given = _tidied(record)
        if isinstance(given.get("interlock"), str):
            given["interlock"] = given["interlock"].strip().upper()
        if isinstance(elements := given.get("elements"), dict) and None in elements.values():
            given["elements"] = {
                name: history for name, history in elements.items() if history is not None
            }
        if isinstance(elements := given.get("elements"), dict):
            registers = {name: each for name, each in elements.items() if "reg" in name.lower()}
            given["elements"] = elements | with_bit_strings_read(registers)
        try:
            parsed = adapter.validate_python(given)
        except ValidationError as error:
            raise BadInputError(
                f"{noun} {given.get(key, index + 1)!s:.80}: {_complaint(error)}"
            ) from error
        if found.setdefault(getattr(parsed, key), parsed) is not parsed:
            raise BadInputError(f"{noun} {getattr(parsed, key)}: {key}: given twice")
    return found


def _check_histories(device: Device) -> None:
    for name, history in device.elements.items():
        if "StsReg" in name and any(isinstance(value, float) and value % 1 for _, value in history):
            raise BadInputError(
                f"device {device.alias}: elements.{name}: a register is a whole number"
            )
        if len(history) > 1 and any(
            one[0] > other[0] for one, other in itertools.pairwise(history)
        ):
            raise BadInputError(
                f"device {device.alias}: elements.{name}: the times go backwards; give the oldest first"
            )
        if history and not (history[0][0].year in _YEARS and history[-1][0].year in _YEARS):
            raise BadInputError(f"device {device.alias}: elements.{name}: a year cannot be right")


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    place, kind = first["loc"], first["type"]
    if place[0] == "elements" and len(place) > 1:
        sample = f", sample {int(place[2]) + 1}" if len(place) > 2 else ""
        wanted = {
            0: "a time with its zone, as in 2026-03-03T03:07:10Z",
            1: "true, false or a number",
        }
        is_pair = len(place) > 3 and kind != "missing"
        expected = wanted[int(place[3])] if is_pair else "a list of [time, value] pairs"
        return f"elements.{place[1]}{sample}: should be {expected} (found {first['input']!r:.60})"
    if kind == "missing":
        return f"{place[0]}: missing"
    message = first["msg"].replace("Input should", "should").replace("valid tuple", "list")
    return f"{place[0]}: {message} (found {first['input']!r:.60})"
