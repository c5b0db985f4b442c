"""The cells of a sheet, before anything is known about its headings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from unicos_assistant.adapters.tables.remarks import Remark

MAX_CELLS = 5_000_000
TOO_MANY_CELLS = f"more than the limit of {MAX_CELLS:,} cells"
STRUCK = "[struck out: "
"""Begins the mark around text that is struck through in a workbook."""


@dataclass(slots=True)
class Row:
    """Only filled cells are stored, so memory does not depend on how far apart they lie."""

    number: int
    """From 1, as a spreadsheet shows it."""
    cells: dict[int, str]
    """By column, from 0. No value is blank or has spaces around it."""
    width: int = 0
    """In a CSV file, how many cells the row has, blank ones included."""
    spans: tuple[range, ...] = ()
    """The columns of each cell that is merged sideways. Its text is stored under the first."""

    def at(self, column: int) -> str:
        """The text that shows in this column, which may be that of a merged cell."""
        for span in self.spans:
            if column in span:
                return self.cells.get(span.start, "")
        return self.cells.get(column, "")

    @property
    def text(self) -> str:
        return " ".join(self.cells.values())


@dataclass
class Sheet:
    name: str
    """Empty for a CSV file."""
    rows: list[Row]
    """The rows that are not empty."""
    remarks: list[Remark] = field(default_factory=list)

    def place(self, row: Row) -> str:
        return f"sheet {self.name}, row {row.number}" if self.name else f"row {row.number}"

    def dense_rows(self) -> Iterator[list[str]]:
        """Each row as a list, without the columns that are empty throughout."""
        columns = sorted({column for row in self.rows for column in row.cells})
        positions = {column: position for position, column in enumerate(columns)}
        for row in self.rows:
            length = positions[max(row.cells)] + 1
            yield [row.cells.get(column, "") for column in columns[:length]]


def column_letters(column: int) -> str:
    """The name that a spreadsheet gives to a column: A for 0, AA for 26."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
