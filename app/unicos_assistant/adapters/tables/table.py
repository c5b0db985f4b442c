"""Finds the tables in a sheet: the heading row under its titles, and the records below it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cache
from itertools import islice

from unicos_assistant.adapters.tables.grid import STRUCK, Row, Sheet, column_letters
from unicos_assistant.adapters.tables.headings import Layout, Match, match_headings
from unicos_assistant.adapters.tables.remarks import Remark, RemarkKind, quoted
from unicos_assistant.adapters.tables.zones import without_zone, zone_in, zone_of_titles
from unicos_assistant.domain.text import msg

HEADING_WITHIN_ROWS = 50
_SAMPLE_VALUES = 20
_SAMPLE_ROWS = 2000
_UNIT = re.compile(r"\([^()]{1,20}\)|\[[^][]{1,20}]")
_RULE = re.compile(r"[-=_`~:+]{3,}")
_COMMENT = re.compile(r"#(?!\d|[A-Z/0]+[!?]|N/A|#)|##+ ")


@dataclass(frozen=True)
class Column:
    """A column, with the field that its heading matched, if any."""

    index: int
    heading: str
    """As written. It is empty for a column that has values and no heading."""
    match: Match | None = None

    @property
    def label(self) -> str:
        """Names the column in a message."""
        return (
            quoted(self.heading)
            if self.heading
            else msg("{letters} (no heading)", letters=column_letters(self.index))
        )


@dataclass
class Table:
    """A heading row and the records under it."""

    sheet: Sheet
    columns: list[Column]
    rows: list[Row]
    titles: list[str] = field(default_factory=list)
    width: int = 0
    """The number of cells in the heading row."""

    def __post_init__(self) -> None:
        self._by_field: dict[str, list[Column]] = {}
        for column in self.columns:
            if column.match:
                self._by_field.setdefault(column.match.field, []).append(column)
        self._last_heading = max((each.index for each in self.columns if each.heading), default=0)

    @property
    def unused_columns(self) -> list[Column]:
        """The columns that match no field, and hold values in rows whose cells are in place."""
        filled = {column for row in self.rows if not self.surplus(row) for column in row.cells}
        return [each for each in self.columns if not each.match and each.index in filled]

    def columns_of(self, name: str) -> list[Column]:
        return self._by_field.get(name, [])

    def values(self, row: Row, name: str) -> list[str]:
        """Returns the filled cells of a field, which may have several columns."""
        return [text for column in self.columns_of(name) if (text := row.at(column.index))]

    def value(self, row: Row, name: str) -> str:
        return next(iter(self.values(row, name)), "")

    def surplus(self, row: Row) -> list[str]:
        """Returns the cells of a CSV row beyond the last heading. An unquoted separator leaves these."""
        if row.width <= self.width:
            return []
        return [text for column, text in row.cells.items() if column > self._last_heading]

    def headings(self, *names: str) -> list[str]:
        return [column.heading for name in names for column in self.columns_of(name)]

    def zone(self, *names: str) -> tzinfo | None:
        """Returns the zone in the heading of the first of these fields that names one, or in a title."""
        named = (zone for heading in self.headings(*names) if (zone := zone_in(heading)))
        return next(named, None) or zone_of_titles(self.titles)

    def column_remarks(self) -> list[Remark]:
        """Says which columns were not used, and which were matched only loosely."""
        remarks = [
            self._remark(
                RemarkKind.UNUSED_COLUMN,
                column,
                msg("the column {column} is not understood, and was not used", column=column.label),
            )
            for column in self.unused_columns
        ]
        for column in self.columns:
            if column.match and column.match.is_loose:
                text = msg(
                    "the column {column} was read as {field}",
                    column=column.label,
                    field=column.match.field,
                )
                remarks.append(self._remark(RemarkKind.LOOSE_HEADING, column, text))
        return remarks

    def _remark(self, kind: RemarkKind, column: Column, text: str) -> Remark:
        if self.sheet.name:
            text = msg("sheet {sheet}: {reason}", sheet=self.sheet.name, reason=text)
        return Remark(kind, text, column.heading)


def is_commented_out(row: Row) -> bool:
    """Tells whether a row begins with `#`. Neither `#12` nor a spreadsheet's `#REF!` counts."""
    return bool(_COMMENT.match(row.cells.get(0, "")))


def first_heading_row(sheet: Sheet, layout: Layout) -> int | None:
    """Returns the heading row's position. A title such as `Date;March` gives way to a fuller row."""
    found, best = None, 0
    for position, row in enumerate(sheet.rows[:HEADING_WITHIN_ROWS]):
        if _is_label_and_value(row):
            continue
        matches = _matches(sheet.rows, position, layout)
        if layout.is_complete({each.field for each in matches.values()}):
            exact = _exact_count(matches)
            if exact >= 2:
                return position
            if (
                found is None
                or exact > best
                or (exact == best and len(sheet.rows[found].cells) < 3)
            ):
                found, best = position, exact
    return found


def find_tables(sheet: Sheet, layout: Layout) -> tuple[list[Table], list[Remark]]:
    """Returns the sheet's tables, and remarks on the rows in none.

    Each further heading row starts a table.
    """
    start = first_heading_row(sheet, layout)
    if start is None:
        return [], []
    titles = [row.text for row in sheet.rows[:start]]
    remarks = [
        Remark(RemarkKind.TITLE, msg("{row} is above the headings", row=sheet.place(row)), row.text)
        for row in sheet.rows[:start]
    ]
    tables = []
    for position, body in _sections(sheet.rows, start, layout):
        rows = []
        for row in body:
            if _is_comment_or_rule(row):
                remarks.append(
                    Remark(
                        RemarkKind.COMMENT,
                        msg("{row} is a comment", row=sheet.place(row)),
                        row.text,
                    )
                )
            elif all(
                re.fullmatch(rf"{re.escape(STRUCK)}[^]]*]", each) for each in row.cells.values()
            ):
                text = msg("{row} is struck out, and was not used", row=sheet.place(row))
                remarks.append(Remark(RemarkKind.UNUSED_ROW, text, row.text))
            else:
                rows.append(row)
        heading = sheet.rows[position]
        if rows and (joined := _joined_headings(heading, rows[0], layout)):
            heading, rows = joined, rows[1:]
        matches = _matches([heading, *rows], 0, layout)
        indexes = sorted({*heading.cells, *(column for row in rows for column in row.cells)})
        columns = [Column(each, heading.at(each), matches.get(each)) for each in indexes]
        tables.append(Table(sheet, columns, rows, titles, heading.width))
    return [each for each in tables if each.rows] or tables[-1:], remarks


def _joined_headings(heading: Row, below: Row, layout: Layout) -> Row | None:
    """Makes one heading row from two, where the second gives units or zones, or divides a heading."""
    if all(
        _UNIT.fullmatch(each) or not without_zone(each).strip() for each in below.cells.values()
    ):
        cells = {
            column: f"{heading.at(column)} {text}".strip() for column, text in below.cells.items()
        }
    else:
        matches = match_headings(below.cells, layout.fields, lambda _: [])
        is_partial = len(below.cells) > 1 and not below.cells.keys() <= heading.cells.keys()
        if not is_partial or _exact_count(matches) < len(below.cells):
            return None
        cells = below.cells
    return Row(
        heading.number,
        dict(sorted((heading.cells | cells).items())),
        max(heading.width, below.width),
    )


def _sections(rows: Sequence[Row], start: int, layout: Layout) -> Iterator[tuple[int, list[Row]]]:
    """Yields the position of each heading row, with the rows under it. A repeated one is passed over."""
    body: list[Row] = []
    for position in range(start + 1, len(rows)):
        if rows[position].cells == rows[start].cells:
            continue
        if _is_further_heading(rows, position, layout):
            yield start, body
            start, body = position, []
        else:
            body.append(rows[position])
    yield start, body


def _is_further_heading(rows: Sequence[Row], position: int, layout: Layout) -> bool:
    cells = rows[position].cells
    if sum(not re.search(r"\d", each) for each in cells.values()) < max(len(cells) - 1, 2):
        return False
    matches = match_headings(cells, layout.fields, lambda _: [])
    return _exact_count(matches) >= max(len(cells) / 2, 2) and layout.is_complete(
        {each.field for each in matches.values() if not each.is_loose}
    )


def _matches(rows: Sequence[Row], position: int, layout: Layout) -> dict[int, Match]:
    below = rows[position + 1 : position + _SAMPLE_ROWS]

    @cache
    def values(column: int) -> list[str]:
        return list(islice(filter(None, (row.at(column) for row in below)), _SAMPLE_VALUES))

    return match_headings(rows[position].cells, layout.fields, values)


def _exact_count(matches: dict[int, Match]) -> int:
    return sum(not each.is_loose for each in matches.values())


def _is_comment_or_rule(row: Row) -> bool:
    """Tells whether the row is a comment alone, or a line drawn with dashes or the like."""
    if len(row.cells) == 1 and is_commented_out(row):
        return True
    return all(_RULE.fullmatch(each) for each in row.cells.values())


def _is_label_and_value(row: Row) -> bool:
    """Tells whether the row is a title alone, or a line such as `Export date;2026-03-03`."""
    return sum(not each[0].isdigit() for each in row.cells.values()) < 2
