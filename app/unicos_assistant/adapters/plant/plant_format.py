"""Reads and writes the plant format, which files, saved incidents and the add-on's replies share."""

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
from unicos_assistant.domain.text import msg

FORMAT = 1
PROTOCOL = 1
PREFIX = "/assistant/v1/"
_Record = TypeVar("_Record", Device, FrontEnd)
_DEVICE, _FRONT_END = TypeAdapter(Device), TypeAdapter(FrontEnd)
_SOURCES = TypeAdapter(list[SourceReading])
_YEARS = range(1900, 3000)
_SAMPLE_FAULTS = (
    msg("should be a time with its zone, as in 2026-03-03T03:07:10Z"),
    msg("should be true, false or a number"),
)
_TYPE_FAULTS = {
    "tuple_type": msg("should be a list"),
    "list_type": msg("should be a valid list"),
    "dict_type": msg("should be a valid dictionary"),
    "string_type": msg("should be a valid string"),
    "int_type": msg("should be a valid integer"),
    "float_type": msg("should be a valid number"),
    "bool_type": msg("should be a valid boolean"),
    "datetime_type": msg("should be a valid datetime"),
    "timezone_aware": msg("should have timezone info"),
}


class _Header(BaseModel):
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
    """Returns the JSON object in the content, or raises `BadInputError`."""
    try:
        with collection_paused():
            document = json.loads(content)
    except ValueError as error:
        raise BadInputError(msg("not valid JSON: {error}", error=error)) from error
    except RecursionError as error:
        raise BadInputError(msg("nested too deeply")) from error
    if not isinstance(document, dict):
        raise BadInputError(msg("not a JSON object"))
    return document


def parse_plant(document: Mapping[str, Any]) -> Snapshot:
    """Validates a document and returns its snapshot.

    It empties the document's list of devices as it goes, so that a large plant is not held twice.
    """
    given = _without_blanks(document)
    if given.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        raise BadInputError(
            msg(
                "format: this release reads format {ours}, not {theirs!r:.40}",
                ours=FORMAT,
                theirs=given["format"],
            )
        )
    try:
        header = _Header.model_validate(given)
    except ValidationError as error:
        raise BadInputError(_validation_reason(error)) from error
    given["devices"].clear()
    with collection_paused():
        front_ends = _by_name(header.front_ends, _FRONT_END, msg("front-end"), "name")
        devices = _by_name(header.devices, _DEVICE, msg("device"), "alias")
        for device in devices.values():
            _check_histories(device)
    for name, moment in [
        ("taken_at", header.taken_at),
        *(
            (msg("front-end {name}: since", name=name), each.since)
            for name, each in front_ends.items()
        ),
    ]:
        if moment and moment.year not in _YEARS:
            raise BadInputError(
                msg("{name}: the year {year} cannot be right", name=name, year=moment.year)
            )
    return Snapshot(
        header.system,
        header.taken_at,
        front_ends,
        devices,
        header.unread,
        header.simulated,
        header.hierarchy,
        header.covers,
        {each.address: each for each in header.sources},
    )


def plant_document(snapshot: Snapshot) -> dict[str, Any]:
    """Returns a snapshot in the plant format, without the fields that have their defaults."""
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
    """Pauses the garbage collector.

    Looking for cycles among a million new tuples would double the time for a large plant.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _without_blanks(record: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the fields that have a value, under lower-case keys."""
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
            raise BadInputError(
                msg("{noun} {number}: should be an object", noun=noun, number=index + 1)
            )
        given = _without_blanks(record)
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
                msg(
                    "{noun} {name}: {reason}",
                    noun=noun,
                    name=str(given.get(key, index + 1))[:80],
                    reason=_validation_reason(error),
                )
            ) from error
        if found.setdefault(getattr(parsed, key), parsed) is not parsed:
            raise BadInputError(
                msg(
                    "{noun} {name}: {key}: given twice",
                    noun=noun,
                    name=getattr(parsed, key),
                    key=key,
                )
            )
    return found


def _check_histories(device: Device) -> None:
    for name, history in device.elements.items():
        if "StsReg" in name and any(isinstance(value, float) and value % 1 for _, value in history):
            raise BadInputError(
                msg(
                    "device {alias}: elements.{name}: a register is a whole number",
                    alias=device.alias,
                    name=name,
                )
            )
        if len(history) > 1 and any(
            one[0] > other[0] for one, other in itertools.pairwise(history)
        ):
            raise BadInputError(
                msg(
                    "device {alias}: elements.{name}: the times go backwards; give the oldest first",
                    alias=device.alias,
                    name=name,
                )
            )
        if history and not (history[0][0].year in _YEARS and history[-1][0].year in _YEARS):
            raise BadInputError(
                msg(
                    "device {alias}: elements.{name}: a year cannot be right",
                    alias=device.alias,
                    name=name,
                )
            )


def _validation_reason(error: ValidationError) -> str:
    """Words the first fault that pydantic found, with its place and the value that was given."""
    first = error.errors()[0]
    location, kind, found = first["loc"], first["type"], f"{first['input']!r:.60}"
    if location[0] == "elements" and len(location) > 1:
        place = f"elements.{location[1]}"
        if len(location) > 2:
            place = msg("{place}, sample {number}", place=place, number=int(location[2]) + 1)
        fault = msg("should be a list of [time, value] pairs")
        if len(location) > 3 and kind != "missing":
            fault = _SAMPLE_FAULTS[int(location[3])]
        return msg("{place}: {fault} (found {found})", place=place, fault=fault, found=found)
    if kind == "missing":
        return msg("{field}: missing", field=location[0])
    # A rare fault keeps pydantic's own words.
    reason = _TYPE_FAULTS.get(kind) or first["msg"].replace("Input should", "should")
    return msg("{place}: {fault} (found {found})", place=location[0], fault=reason, found=found)
