"""Reads the sheets of an XLSX workbook as a person sees them.

openpyxl's public readers either build every cell of a sheet or pad each row to its last styled
column, and the streaming one hides merged cells. So this module drives its sheet parser directly.
"""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from unicos_assistant.adapters.tables.grid import (
    MAX_CELLS,
    STRUCK,
    TOO_MANY_CELLS,
    Row,
    Sheet,
    column_letters,
)
from unicos_assistant.adapters.tables.packages import office_package
from unicos_assistant.adapters.tables.remarks import Remark, RemarkKind
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import listed


def workbook_sheets(content: bytes) -> list[Sheet]:
    """Returns the sheets. A hidden one comes back with no rows, and a remark that says so."""
    # openpyxl warns of every feature that it would lose on saving, and nothing is saved here.
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(
            office_package(content), read_only=True, data_only=True, rich_text=True
        )
        reader = _Reader(book)
        return [reader.sheet(each) for each in book.worksheets]


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def parse_cell(self, element: Element) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        cell["lacks_result"] = (
            cell["value"] is None
            and element.get("t") != "str"
            and element.find(FORMULA_TAG) is not None
        )
        return cell


class _Reader:
    def __init__(self, book: openpyxl.Workbook) -> None:
        self._book = book
        self._cell_count = 0
        self._styles = [
            (bool(book._fonts[style.fontId].strike), self._number_format(style.numFmtId))  # noqa: SLF001
            for style in book._cell_styles  # noqa: SLF001
        ]

    def sheet(self, worksheet: Any) -> Sheet:  # noqa: ANN401 - openpyxl has no types
        sheet = Sheet(worksheet.title, [])
        if worksheet.sheet_state != "visible":
            hidden = msg("sheet {sheet} is hidden, and was not read", sheet=sheet.name)
            sheet.remarks.append(Remark(RemarkKind.UNUSED_SHEET, hidden, sheet.name))
            return sheet
        uncomputed: list[str] = []
        with worksheet._get_source() as source:  # noqa: SLF001
            parser = _Parser(
                source,
                worksheet._shared_strings,  # noqa: SLF001
                data_only=True,
                epoch=self._book.epoch,
                date_formats=self._book._date_formats,  # noqa: SLF001
                timedelta_formats=self._book._timedelta_formats,  # noqa: SLF001
                rich_text=True,
            )
            for number, parsed in parser.parse():
                cells = {each["column"] - 1: text for each in parsed if (text := self._text(each))}
                uncomputed += (
                    f"{column_letters(each['column'] - 1)}{number}"
                    for each in parsed
                    if each["lacks_result"]
                )
                self._count(len(cells))
                if cells:
                    sheet.rows.append(Row(number, cells))
        if parser.merged_cells:
            self._spread(sheet.rows, parser.merged_cells.mergeCell)
        if uncomputed:
            text = msg(
                "sheet {sheet}: the formula in {cells} has no saved result; save the file again "
                "in a spreadsheet program",
                sheet=sheet.name,
                cells=listed(uncomputed),
            )
            sheet.remarks.append(Remark(RemarkKind.UNREADABLE_CELL, text))
        return sheet

    def _spread(self, rows: list[Row], merges: Iterable[Any]) -> None:
        """Repeats a merged cell in each of its rows that holds anything else."""
        numbers = [row.number for row in rows]
        for merge in merges:
            covered = rows[
                bisect_left(numbers, merge.min_row) : bisect_right(numbers, merge.max_row)
            ]
            columns = range(merge.min_col - 1, merge.max_col)
            if not covered or covered[0].number != merge.min_row:
                continue
            if text := covered[0].cells.get(columns.start):
                self._count(len(covered))
                for row in covered:
                    row.cells = dict(sorted({**row.cells, columns.start: text}.items()))
                    if len(columns) > 1:
                        row.spans += (columns,)

    def _count(self, cells: int) -> None:
        self._cell_count += cells
        if self._cell_count > MAX_CELLS:
            raise BadInputError(TOO_MANY_CELLS)

    def _text(self, cell: dict[str, Any]) -> str:
        value, style = cell["value"], cell["style_id"] or 0
        if value is None:
            return ""
        is_struck, number_format = self._styles[style] if style < len(self._styles) else (False, "")
        if isinstance(value, CellRichText):
            return "".join(_run_text(run, is_struck=is_struck) for run in value).strip()
        text = _shown(value, number_format).strip()
        return f"{STRUCK}{text}]" if text and is_struck else text

    def _number_format(self, number: int) -> str:
        if number < BUILTIN_FORMATS_MAX_SIZE:
            return str(BUILTIN_FORMATS.get(number, ""))
        return str(self._book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])  # noqa: SLF001


def _run_text(run: Any, *, is_struck: bool) -> str:  # noqa: ANN401
    """Returns one run of a cell with mixed fonts. A run without a font of its own has the cell's."""
    text = str(run)
    if font := getattr(run, "font", None):
        is_struck = bool(font.strike)
        if font.vertAlign == "superscript" and re.search(r"\d", text):
            text = f"^{text}"
    return f"{STRUCK}{text}]" if text.strip() and is_struck else text


def _shown(value: object, number_format: str) -> str:
    """Writes a value as text.

    Dates become ISO 8601, a number keeps its percent sign, and a phone number its zeros.
    """
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{value * 100:.12g}%"
    digits = re.sub(r'[\\" .-]', "", number_format)
    is_padded = re.fullmatch("0[0#]+", digits) and not re.fullmatch(r"0+\.[0#]+", number_format)
    if isinstance(value, int):
        return str(value).zfill(len(digits) if is_padded else 0)
    return f"{value:.15g}"
