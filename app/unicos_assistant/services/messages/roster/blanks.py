"""Decides what a blank cell means: no limit, or a merged cell that was saved as CSV.

A spreadsheet writes a merged cell's text in its first row only. Where the shape of the list does not
tell the two apart, both readings are kept, and the card says so.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import reduce

from unicos_assistant.adapters.tables.grid import Row
from unicos_assistant.adapters.tables.remarks import quoted
from unicos_assistant.adapters.tables.table import Table
from unicos_assistant.domain.text import msg
from unicos_assistant.services.messages.roster.cells import is_any

DATE_FIELDS = ("date", "from", "until", "week", "week start", "week end")
_SUBSYSTEM = ("subsystem",)
_GROUPS = (_SUBSYSTEM, DATE_FIELDS, ("days",), ("hours", "start time", "end time"))


@dataclass(frozen=True)
class Record:
    """One reading of a row."""

    row: Row
    cells: dict[str, str]
    """By field. It has no blank values."""
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")

    def part(self, group: tuple[str, ...]) -> dict[str, str]:
        return {name: self.cells[name] for name in group if name in self.cells}


class _Blank(Enum):
    NO_LIMIT = auto()
    MERGED = auto()
    EITHER = auto()


def readings(table: Table, records: list[Record]) -> Iterator[Record]:
    """Yields each record with its merged cells filled in, and a second one where that is in doubt."""
    merged, literal = list(records), list(records)
    for group in _GROUPS:
        for position, (meaning, above) in _meanings(table, merged, group).items():
            headings = reduce(_both, map(quoted, table.headings(*above)))
            value = quoted(" ".join(above.values()))
            if meaning is _Blank.MERGED:
                note = msg(
                    "the blank cell under {headings} was read as {value}, from the row above",
                    headings=headings,
                    value=value,
                )
                for each in (merged, literal):
                    each[position] = _filled(each[position], above, notes=(note,))
            elif meaning is _Blank.EITHER:
                doubt = msg(
                    "the blank cell under {headings} may mean {value}, as above, or no limit; fill it"
                    " in, with * for no limit",
                    headings=headings,
                    value=value,
                )
                # Within the times of the row above, both readings agree. For a subsystem they never do.
                doubts = (doubt,) if group is _SUBSYSTEM else ()
                merged[position] = _filled(merged[position], above, doubts=doubts)
                literal[position] = _filled(literal[position], {}, doubts=(doubt,))
    for first, second in zip(merged, literal, strict=True):
        yield first
        if second.cells != first.cells:
            yield second


def _filled(
    record: Record, cells: dict[str, str], doubts: tuple[str, ...] = (), notes: tuple[str, ...] = ()
) -> Record:
    return replace(
        record,
        cells=record.cells | cells,
        doubts=record.doubts + doubts,
        notes=record.notes + notes,
    )


def _meanings(
    table: Table, records: list[Record], group: tuple[str, ...]
) -> dict[int, tuple[_Blank, dict[str, str]]]:
    """Returns, for each record that is blank in this group of fields, what that means and the cells above."""
    sources = _filled_rows_above(table, records, group)
    filled = [position for position, each in enumerate(records) if each.part(group)]
    uses_star = any(is_any(text) for each in records for text in each.part(group).values())
    blocks = set(sources.values())
    if group is _SUBSYSTEM:
        is_merged = uses_star or len(blocks) > 1
        meanings = dict.fromkeys(sources, _Blank.MERGED if is_merged else _Blank.EITHER)
    elif _first_column(table, group) < _first_column(table, ("name",)):
        # Merged cells label blocks of rows, so they stand to the left of the names.
        values = {tuple(records[each].part(group).values()) for each in blocks}
        is_merged = group is DATE_FIELDS and len(values) == len(filled) > 1
        meanings = dict.fromkeys(sources, _Blank.MERGED if is_merged else _Blank.EITHER)
    else:
        # Rows that nothing else tells apart would be on duty together for ever.
        alike = defaultdict(set)
        for position, source in sources.items():
            alike[_scope(records[position])].add(source)
        meanings = {
            each: _Blank.EITHER if len(alike[_scope(records[each])]) > 1 else _Blank.NO_LIMIT
            for each in sources
        }
    return {each: (meanings[each], records[source].part(group)) for each, source in sources.items()}


def _filled_rows_above(
    table: Table, records: list[Record], group: tuple[str, ...]
) -> dict[int, int]:
    """Returns, for each blank record, the filled one whose cell could reach down to it."""
    is_within_subsystem = _first_column(table, _SUBSYSTEM) < _first_column(table, group)
    has_one_leader = sum(is_any(each["subsystem"]) for each in records) == 1
    sources, source = {}, None
    for position, record in enumerate(records):
        if part := record.part(group):
            source = None if all(map(is_any, part.values())) else position
        elif source is not None:
            is_leader = has_one_leader and is_any(record["subsystem"])
            if is_leader or (
                is_within_subsystem and record["subsystem"] != records[source]["subsystem"]
            ):
                source = None
            else:
                sources[position] = source
    return sources


def _scope(record: Record) -> tuple[str, ...]:
    return tuple(record[name] for group in _GROUPS for name in group)


def _first_column(table: Table, group: tuple[str, ...]) -> float:
    indexes = (column.index for name in group for column in table.columns_of(name))
    return min(indexes, default=float("inf"))


def _both(first: str, second: str) -> str:
    return msg("{first} and {second}", first=first, second=second)
