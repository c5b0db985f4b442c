"""Reads a site's own table of links, which adds inputs, or a hierarchy where the add-on has none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from unicos_assistant.adapters.tables.files import bytes_of
from unicos_assistant.adapters.tables.grid import STRUCK, Row
from unicos_assistant.adapters.tables.headings import Field, Layout, normal_heading
from unicos_assistant.adapters.tables.reading import read_tables
from unicos_assistant.adapters.tables.remarks import RemarkKind
from unicos_assistant.adapters.tables.table import Table, is_commented_out
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.plant import LINKS, Device, Interlock, Snapshot
from unicos_assistant.domain.text import msg

MAX_BYTES = 50 * 10**6
_MAX_NOTES = 10
_OF_DEVICES = r"(?: (?:signals?|devices?|objects?|alias(?:es)?|names?|list|pco))?(?: ?\d+)?"
_SPELLINGS = {
    "master": "master|maitre",
    "parents": "parents?",
    "children": "child(?:ren)?|enfants?",
    "alarms": "alarme?s?",
    "inputs": "inputs?|entrees?",
}
# A wrong link gives a wrong cause, so no heading is matched loosely.
_LAYOUT = Layout(
    (
        Field(
            "alias", ("(?:device )?alias", "(?:device|object)(?: name)?|equipement", "name|nom|tag")
        ),
        Field(
            "interlock",
            ("interlocks?(?: type| kind)?|type (?:of|d) interlock",),
            is_repeatable=True,
        ),
        *(
            Field(name, (f"(?:{words}){_OF_DEVICES}",), is_repeatable=True)
            for name, words in _SPELLINGS.items()
        ),
    ),
    is_complete=lambda fields: "alias" in fields and len(fields) > 1,
    needs=msg("alias and one of master, parents, children, alarms, inputs, interlock"),
)
_COMMENT_HEADING = re.compile("notes?|comments?|commentaires?|description|remarks?|remarques?")
_BLANK_VALUES = frozenset({"-", "N/A", "NONE", "NULL", "NAN"})


@dataclass(frozen=True)
class Link:
    """One value of one cell: `alias` has `value` as its master, parent, input or the like."""

    line: int
    alias: str
    column: str
    value: str


@dataclass(frozen=True)
class LinkFile:
    """The links that a file gives."""

    links: list[Link] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Sentences on the columns, rows and sheets that were not used."""


def read_link_file(path: Path) -> LinkFile:
    """Reads CSV or XLSX. A faulty row is an error, since a missing link may change a cause."""
    try:
        read = read_tables(bytes_of(path, MAX_BYTES), _LAYOUT)
        for remark in read.remarks:
            if remark.kind in (RemarkKind.STRAY_QUOTE, RemarkKind.UNREADABLE_CELL):
                raise BadInputError(remark.text)
        links = list(_links(read.tables))
    except BadInputError as error:
        raise BadInputError(msg("{subject}: {reason}", subject=path, reason=error)) from error
    on_columns = [
        remark
        for table in read.tables
        for remark in table.column_remarks()
        if not _COMMENT_HEADING.fullmatch(normal_heading(remark.subject))
    ]
    notes: list[str] = [
        msg("{subject}: {reason}.", subject=path.name, reason=each.text)
        for each in (*on_columns, *read.remarks)
        if each.is_loss
    ]
    if not links:
        notes.append(msg("{file} holds no links.", file=path.name))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [
            msg(
                "{file}: {count:,} more parts were not used.",
                file=path.name,
                count=len(notes) - _MAX_NOTES,
            )
        ]
    return LinkFile(links, notes)


def _links(tables: list[Table]) -> Iterator[Link]:
    only_values: dict[tuple[str, str], str] = {}
    for table in tables:
        for row in table.rows:
            if is_commented_out(row):
                continue
            try:
                for link in _row_links(table, row):
                    key = link.alias, link.column
                    if (
                        link.column not in LINKS
                        and only_values.setdefault(key, link.value) != link.value
                    ):
                        raise BadInputError(
                            msg(
                                "{column}: {alias} already has {value}",
                                column=link.column,
                                alias=link.alias,
                                value=only_values[key],
                            )
                        )
                    yield link
            except BadInputError as error:
                place = (
                    table.sheet.place(row)
                    if table.sheet.name
                    else msg("line {number}", number=row.number)
                )
                raise BadInputError(
                    msg("{subject}: {reason}", subject=place, reason=error)
                ) from error


def _row_links(table: Table, row: Row) -> Iterator[Link]:
    if table.surplus(row):
        raise BadInputError(msg("more cells than headings; put spaces between the names of a list"))
    if not (alias := table.value(row, "alias")):
        raise BadInputError(msg("alias: missing"))
    for column in (*_SPELLINGS, "interlock"):
        for cell in table.values(row, column):
            if STRUCK in alias + cell:
                raise BadInputError(
                    msg("part of it is struck out; delete that part, or restore it")
                )
            for value in re.findall(r"[^\s,;|]+", cell.upper() if column == "interlock" else cell):
                if value.upper() in _BLANK_VALUES:
                    continue
                if column == "interlock" and value not in get_args(Interlock):
                    raise BadInputError(
                        msg("interlock: should be FS, TS, SI or AL (found {cell!r})", cell=cell)
                    )
                yield Link(row.number, alias, column, value)


class LinkTable:
    """Adds links to snapshots, at both of their ends and under the plant's own spelling of each name."""

    def __init__(self, links: list[Link], resolve: Callable[[str], str | None]) -> None:
        self._additions: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self.strays: list[Link] = []
        """Rows about devices that the plant does not have."""
        for link in links:
            alias = resolve(link.alias)
            if alias is None:
                self.strays.append(link)
                continue
            value = link.value if link.column == "interlock" else resolve(link.value) or link.value
            self._additions[alias][link.column].append(value)
            if link.column in ("master", "parents"):
                self._additions[value]["children"].append(alias)
            elif link.column == "children":
                self._additions[value]["parents"].append(alias)

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        changed = {
            alias: _with_links(device, self._additions[alias])
            for alias, device in snapshot.devices.items()
            if alias in self._additions
        }
        return replace(snapshot, devices={**snapshot.devices, **changed}, has_hierarchy=True)


def _with_links(device: Device, additions: Mapping[str, list[str]]) -> Device:
    changes: dict[str, Any] = {
        column: tuple(dict.fromkeys([*getattr(device, column), *values]))
        if column in LINKS
        else values[0]
        for column, values in additions.items()
    }
    return replace(device, **changes)
