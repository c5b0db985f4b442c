"""Reads any logbook file into passages."""

import re
from collections.abc import Callable
from pathlib import Path

from unicos_assistant.adapters.tables.dates import DateOrder
from unicos_assistant.adapters.tables.files import MAX_TEXT_BYTES, bytes_of, isolated, text_of
from unicos_assistant.adapters.tables.packages import is_office_file
from unicos_assistant.adapters.tables.reading import read_tables
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import FileContent
from unicos_assistant.engines.search.files import modified
from unicos_assistant.engines.search.logbooks.elog import MARKER, elog_entries
from unicos_assistant.engines.search.logbooks.entries import Entry, passages_of_entries
from unicos_assistant.engines.search.logbooks.exports import LAYOUT, table_entries
from unicos_assistant.engines.search.logbooks.json_exports import json_table

_JSON = re.compile(r'\s*(?:\{|\[\s*[]["{])')
_MAX_PROBLEMS = 20
_KINDS = (".log", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", "")


def read_logbook(
    path: Path, read_picture: Callable[[Path], str], order: DateOrder | None
) -> FileContent:
    """Reads an ELOG day file or an export. `read_picture` gives the text in an attached picture."""
    if path.suffix.lower() not in _KINDS:
        raise BadInputError("not an ELOG day file, CSV, XLSX or JSON")
    content = bytes_of(path, MAX_TEXT_BYTES)
    with isolated():
        if MARKER.encode() in content[:20]:
            entries, problems = elog_entries(path, content, read_picture)
        elif _is_json(path, content):
            entries, problems = table_entries(json_table(text_of(content)), str(path), order)
        else:
            entries, problems = _spreadsheet_entries(path, content, order)
        passages = passages_of_entries(entries)
        if any("\ufffd" in each.text for each in passages):
            problems.append("some letters are unreadable")
        if len(problems) > _MAX_PROBLEMS:
            problems[_MAX_PROBLEMS:] = [f"and {len(problems) - _MAX_PROBLEMS:,} more"]
        return FileContent(passages, "; ".join(problems), modified(path))


def _is_json(path: Path, content: bytes) -> bool:
    if "json" in path.suffix.lower():
        return True
    return not is_office_file(content) and bool(_JSON.match(text_of(content)))


def _spreadsheet_entries(
    path: Path, content: bytes, order: DateOrder | None
) -> tuple[list[Entry], list[str]]:
    read = read_tables(content, LAYOUT)
    entries: list[Entry] = []
    problems = [each.text for each in read.remarks if each.is_loss]
    for table in read.tables:
        try:
            found, faults = table_entries(table, str(path), order)
        except BadInputError as error:
            if len(read.tables) == 1:
                raise
            found, faults = [], [str(error)]
        entries += found
        where = f"sheet {table.sheet.name}: " if table.sheet.name else ""
        problems += (where + fault for fault in faults)
    return entries, problems
