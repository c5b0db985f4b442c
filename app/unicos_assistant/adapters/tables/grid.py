"""Holds the cells of a sheet, before anything is known about its headings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from unicos_assistant.adapters.tables.remarks import Remark
from unicos_assistant.domain.text import msg

MAX_CELLS = 5_000_000
TOO_MANY_CELLS = msg("more than the limit of {limit:,} cells", limit=MAX_CELLS)
STRUCK = "[struck out: "
"""Begins the mark around text that is struck through in a workbook."""


@dataclass(slots=True)
class Row:
    """One row of a sheet.

    Only filled cells are stored, so memory does not depend on how far apart they lie.
    """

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
    """One sheet of a workbook, or a whole CSV file."""

    name: str
    """Empty for a CSV file."""
    rows: list[Row]
    """The rows that are not empty."""
    remarks: list[Remark] = field(default_factory=list)

    def place(self, row: Row) -> str:
        """Names a row for use in a message."""
        return (
            msg("sheet {sheet}, row {number}", sheet=self.name, number=row.number)
            if self.name
            else msg("row {number}", number=row.number)
        )

    def dense_rows(self) -> Iterator[list[str]]:
        """Yields each row as a list, without the columns that are empty throughout."""
        columns = sorted({column for row in self.rows for column in row.cells})
        positions = {column: position for position, column in enumerate(columns)}
        for row in self.rows:
            length = positions[max(row.cells)] + 1
            yield [row.cells.get(column, "") for column in columns[:length]]


def column_letters(column: int) -> str:
    """Returns the name that a spreadsheet gives to a column: A for 0, AA for 26."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
