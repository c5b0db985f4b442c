"""Reads CSV, whatever its separator, and names a stray quote instead of losing rows to it."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from unicos_assistant.adapters.tables.grid import MAX_CELLS, TOO_MANY_CELLS, Row, Sheet
from unicos_assistant.adapters.tables.remarks import Remark, RemarkKind
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

_SEPARATORS = ",;\t|"
_INVISIBLE = "\0\x1a\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
_SAMPLE_ROWS = 80
_MAX_CELL_CHARACTERS = 10**7
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)


def csv_sheet(text: str, has_headings: Callable[[Sheet], bool] = lambda _: True) -> Sheet:
    """Takes the separator that gives the most regular rows, among those that give the headings."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    lines = text.split("\n")
    if declared := _DECLARED_SEPARATOR.fullmatch(lines[0]):
        return _sheet(["", *lines[1:]], declared[1])
    sample = lines[:2000]
    ranked = sorted(_SEPARATORS, key=lambda each: _regularity(sample, each), reverse=True)
    fitting = (each for each in ranked if has_headings(_sheet(sample, each, _SAMPLE_ROWS)))
    return _sheet(lines, next(fitting, ranked[0]))


def _sheet(lines: Sequence[str], separator: str, max_rows: int | None = None) -> Sheet:
    sheet, count = Sheet("", []), 0
    for number, values in enumerate(islice(_rows(lines, separator, sheet.remarks), max_rows), 1):
        if cells := {column: text for column, raw in enumerate(values) if (text := _trimmed(raw))}:
            sheet.rows.append(Row(number, cells, len(values)))
            count += len(cells)
        if count > MAX_CELLS:
            raise BadInputError(TOO_MANY_CELLS)
    return sheet


def _trimmed(cell: str) -> str:
    """Removes the spaces and the invisible characters that exports and pasting leave around a cell."""
    return cell.strip().strip(_INVISIBLE).strip()


def _regularity(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """Returns how many rows have the commonest number of cells, and that number."""
    rows = islice(_rows(lines, separator, []), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _rows(lines: Sequence[str], separator: str, remarks: list[Remark]) -> Iterator[list[str]]:
    """Yields the rows.

    A line whose quote is never properly closed is read alone, so the next rows survive.
    """
    start = 0
    while start < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            row, length = next(reader), reader.line_num
        except csv.Error:
            row, length = _lenient_row(lines, start, separator, remarks)
        if length > 1 and _holds_rows(lines[start : start + length], separator):
            text = msg(
                "line {first}: a quote is opened here and closed on line {last}, and the lines "
                "between look like rows; they were read as one cell",
                first=start + 1,
                last=start + length,
            )
            remarks.append(Remark(RemarkKind.STRAY_QUOTE, text))
        yield row
        start += length


def _lenient_row(
    lines: Sequence[str], start: int, separator: str, remarks: list[Remark]
) -> tuple[list[str], int]:
    """Reads a row that strict CSV refuses, and returns it with the number of lines that it takes."""
    if len(lines[start]) > _MAX_CELL_CHARACTERS:
        raise BadInputError(
            msg(
                "line {line}: longer than the limit of {limit:,} characters",
                line=start + 1,
                limit=_MAX_CELL_CHARACTERS,
            )
        )
    *row, last = next(csv.reader([lines[start] + "\n"], delimiter=separator, skipinitialspace=True))
    if not last.endswith("\n"):
        return [*row, last], 1
    # Spaces after the closing quote are the only fault that a cell of several lines may have.
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    rest = (padding.sub('"', lines[index]) + "\n" for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        text = msg("line {line}: a quote is opened and not closed", line=start + 1)
        remarks.append(Remark(RemarkKind.STRAY_QUOTE, text))
        return [*row, *last.split(separator)], 1


def _holds_rows(lines: Sequence[str], separator: str) -> bool:
    """Whether a later line has as many cells as the first, and a number or date in the same one."""
    first, *others = (
        [re.sub(r"\d+", "0", cell.strip(' "')) for cell in line.split(separator)] for line in lines
    )
    return len(first) > 1 and any(
        len(other) >= len(first)
        and any(ours == theirs and "0" in ours for ours, theirs in zip(first, other, strict=False))
        for other in others
    )
