"""Reads a file's sheets or tables. CSV and XLSX are told apart by their content."""

from collections.abc import Callable
from dataclasses import dataclass

from unicos_assistant.adapters.tables.delimited import csv_sheet
from unicos_assistant.adapters.tables.files import isolated, text_of
from unicos_assistant.adapters.tables.grid import Sheet
from unicos_assistant.adapters.tables.headings import Layout
from unicos_assistant.adapters.tables.packages import is_office_file
from unicos_assistant.adapters.tables.remarks import Remark, RemarkKind
from unicos_assistant.adapters.tables.table import Table, find_tables, first_heading_row
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import joined, msg


@dataclass(frozen=True)
class Tables:
    """The tables that were found in a file."""

    tables: list[Table]
    remarks: list[Remark]
    """The remarks on sheets, rows and cells. Each table has those on its own columns."""


def read_sheets(
    content: bytes, has_headings: Callable[[Sheet], bool] = lambda _: True
) -> list[Sheet]:
    """Returns the cells alone, for a caller that gives no meaning to the columns."""
    if not is_office_file(content):
        return [csv_sheet(text_of(content), has_headings)]
    # openpyxl is slow to import, and most tables are CSV.
    from unicos_assistant.adapters.tables.workbook import workbook_sheets  # noqa: PLC0415

    with isolated():
        return workbook_sheets(content)


def read_tables(content: bytes, layout: Layout) -> Tables:
    """Returns every table of this layout in the file. It is an error if there is none."""
    tables: list[Table] = []
    remarks: list[Remark] = []
    causes: list[str] = []
    missing = msg("no heading row with {headings}", headings=layout.needs)
    for sheet in read_sheets(content, lambda each: first_heading_row(each, layout) is not None):
        found, on_rows = find_tables(sheet, layout)
        tables += found
        remarks += (*sheet.remarks, *on_rows)
        causes += (each.text for each in sheet.remarks)
        if sheet.rows and not found:
            remarks.append(
                Remark(
                    RemarkKind.UNUSED_SHEET,
                    msg("sheet {sheet}: {reason}", sheet=sheet.name, reason=missing),
                    sheet.name,
                )
            )
    if not tables:
        raise BadInputError(joined("; ", [missing, *causes[:3]]))
    return Tables(tables, remarks)
