"""Finds the entries in a JSON export, and lays them out as a table with a column for each key."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

from unicos_assistant.adapters.tables.grid import Row, Sheet
from unicos_assistant.adapters.tables.headings import match_headings
from unicos_assistant.adapters.tables.table import Column, Table
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.search.logbooks.exports import LAYOUT

_Record: TypeAlias = dict[str, str]
_MAX_KEYS = 2000
_LIST_OF_ENTRIES = re.compile(r"entries|logs?|items|results|data|records|rows|hits|events", re.I)
_NOT_SPACE = re.compile(r"\S")


def json_table(text: str) -> Table:
    """Takes a list of entries, objects that hold such lists, or an entry on each line."""
    documents, position, decoder = [], 0, json.JSONDecoder(strict=False)
    try:
        while start := _NOT_SPACE.search(text, position):
            document, position = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise BadInputError(f"not valid JSON: line {error.lineno}: {error.msg}") from error
    records = [
        each
        for document in documents
        for each in _records(document, {}, is_whole_file=len(documents) == 1)
    ]
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) > _MAX_KEYS:
        raise BadInputError(f"more than the limit of {_MAX_KEYS:,} different keys")
    indexes = {key: index for index, key in enumerate(keys)}
    rows = [
        Row(number, {indexes[key]: value for key, value in record.items()})
        for number, record in enumerate(records, 1)
    ]
    matches = match_headings(
        dict(enumerate(keys)),
        LAYOUT.fields,
        lambda index: list(islice((row.cells[index] for row in rows if index in row.cells), 20)),
    )
    if rows and not LAYOUT.is_complete({each.field for each in matches.values()}):
        raise BadInputError("no key that holds a readable date or time of each entry")
    columns = [Column(index, key, matches.get(index)) for key, index in indexes.items()]
    return Table(Sheet("", rows), columns, rows)


def _records(value: object, outer: _Record, *, is_whole_file: bool = False) -> Iterator[_Record]:
    """Yields the entries in a value. `outer` holds the keys of its group, such as a day or a thread."""
    if isinstance(value, list):
        for each in value:
            yield from _records(each, outer)
    elif isinstance(value, dict) and (groups := _groups(value, is_whole_file=is_whole_file)):
        own = _flattened({key: each for key, each in value.items() if key not in groups})
        if is_whole_file:  # Its keys describe the export, and only a date can be the entries' too.
            own = {key: own[key] for key, field in _fields(own).items() if field == "date"}
        yield from _records([value[key] for key in groups], outer | own)
    elif isinstance(value, dict) and (record := _flattened(value)):
        yield _with_outer(record, outer) if outer else record


def _with_outer(record: _Record, outer: _Record) -> _Record:
    """Adds the group's keys. Its date counts only for an entry with a time of day and no date."""
    has_only_time = {"time"} == {"date", "time"} & {*_fields(record).values()}
    dates = [key for key, field in _fields(outer).items() if field == "date" and not has_only_time]
    return record | {key: text for key, text in outer.items() if key not in (*dates, *record)}


def _groups(value: dict[str, Any], *, is_whole_file: bool) -> list[str]:
    """Returns the keys under which an object holds entries, or none if it is an entry itself."""
    holding = [key for key, each in value.items() if _holds_entries(each) or _is_dated(each)]
    if not holding or (is_whole_file and any(map(_LIST_OF_ENTRIES.fullmatch, holding))):
        return holding
    own = {*_fields(_flattened({key: value[key] for key in value if key not in holding})).values()}
    return [] if "date" in own and own & {"subject", "body"} else holding


def _holds_entries(value: object) -> bool:
    """Whether an object in it has both a date or time, and a subject or text."""
    if isinstance(value, list):
        return any(map(_holds_entries, value))
    if not isinstance(value, dict):
        return False
    fields = set(_fields(_flattened(value)).values())
    is_entry = fields & {"date", "time"} and fields & {"subject", "body"}
    return bool(is_entry) or any(_holds_entries(each) or _is_dated(each) for each in value.values())


def _is_dated(value: object) -> bool:
    """Whether it is a list of objects with dates, which are entries even if they have no text."""
    objects = (each for each in value if isinstance(each, dict)) if isinstance(value, list) else ()
    return any("date" in _fields(_flattened(each)).values() for each in objects)


def _fields(record: _Record) -> dict[str, str]:
    """Returns the field that each key stands for."""
    keys = list(record)
    matches = match_headings(dict(enumerate(keys)), LAYOUT.fields, lambda n: [record[keys[n]]])
    return {keys[index]: match.field for index, match in matches.items()}


def _flattened(entry: dict[str, Any], prefix: str = "") -> _Record:
    """Flattens nested objects: `{"body": {"content": …}}` gets the key `body content`."""
    record: _Record = {}
    for key, value in entry.items():
        name = f"{prefix} {key}".strip() or "(no name)"
        if isinstance(value, dict) and not _is_named_thing(value):
            record |= _flattened(value, name)
        elif text := _plain(value).strip():
            record[name] = text
    return record


def _is_named_thing(value: dict[str, Any]) -> bool:
    """Olog writes a tag or a logbook as an object, of which only the name matters."""
    return "name" in value and value.keys() <= {"name", "state", "owner"}


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return _plain(value["name"] if _is_named_thing(value) else list(value.values()))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_plain, value)))
    return "" if value is None else str(value)
