"""Tables as users keep them, and a console in CERN's time zone."""

import io
import time
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

CASES = Path(__file__).parents[1] / "cases"


@contextmanager
def console_zone(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", name)
        time.tzset()
        yield
    time.tzset()


def workbook(sheets, merged=(), struck=(), formats=None, hidden=()):
    """`sheets` gives the rows of each sheet by name. The ranges and cells are on the first."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    first = book.worksheets[0]
    for cells in merged:
        first.merge_cells(cells)
    for cell in struck:
        first[cell].font = Font(strike=True)
    for cell, number_format in (formats or {}).items():
        first[cell].number_format = number_format
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
