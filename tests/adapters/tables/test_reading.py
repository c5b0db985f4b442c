import csv
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.support.tables import CASES, workbook
from unicos_assistant.adapters.config.toml_files import read_toml
from unicos_assistant.adapters.tables.files import text_of
from unicos_assistant.adapters.tables.headings import Field, Layout
from unicos_assistant.adapters.tables.reading import read_sheets, read_tables
from unicos_assistant.adapters.tables.remarks import RemarkKind
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.ctrl.language.sources import read_source
from unicos_assistant.engines.search.documents.reading import read_document

LAYOUT = Layout(
    (Field("tag", ("tag",), "tag"), Field("value", ("value",), "value")),
    lambda fields: len(fields) == 2,
    "tag and value",
)


def pairs(read):
    return [
        (table.value(row, "tag"), table.value(row, "value"))
        for table in read.tables
        for row in table.rows
    ]


def document(name):
    content = read_document(CASES / "documents" / name, str, None)
    return "\n".join(each.text for each in content.passages), content.problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["name,phone\nRené,1\n", "It reads 45 °C and 20 µl.\n", "x" * 300_000 + " été\n"],
    ids=range(3),
)
def test_text_is_the_same_in_each_encoding(text, encoding):
    assert text_of(text.replace("\n", "\r\n").encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert text_of(f"Note: {text}\n".encode()) == f"Note: {text}\n"


@pytest.mark.parametrize(
    "content",
    [
        b"status P_1\0\xff\xfe\nman down\n",
        b"\0\1\2\xff\nman down\n!",
        b"\xff\xfe\0\nman down\n",
        b"\xff\xfe\0\nman down \n",
        "man down\n".encode("utf-16-le"),
    ],
    ids=range(5),
)
def test_damaged_text_is_refused_and_not_read_as_other_letters(content):
    with pytest.raises(BadInputError, match="UTF-8"):
        text_of(content)


def test_a_long_utf8_document_with_few_symbols_keeps_them():
    assert "keep it ≤ 2 bar" in document("utf8.rst")[0]


def test_settings_that_notepad_saved_are_read(tmp_path):
    (tmp_path / "a.toml").write_text('name = "Prévessin"', encoding="utf-16")
    assert read_toml(tmp_path / "a.toml") == {"name": "Prévessin"}


def test_an_exact_heading_wins_and_all_that_was_not_used_is_reported():
    read = read_tables(b"Export\nOld value,Value,Main tag,,Empty\n1,2,P1,x,\n# checked\n", LAYOUT)
    assert pairs(read) == [("P1", "2")]
    assert [
        (each.kind, each.subject) for each in (*read.remarks, *read.tables[0].column_remarks())
    ] == [
        (RemarkKind.TITLE, "Export"),
        (RemarkKind.COMMENT, "# checked"),
        (RemarkKind.UNUSED_COLUMN, "Old value"),
        (RemarkKind.UNUSED_COLUMN, ""),
        (RemarkKind.LOOSE_HEADING, "Main tag"),
    ]


def test_the_separator_is_that_of_the_headings_though_another_is_commoner():
    assert pairs(read_tables(b"tag;value\nP1,P2,P3;1,5\nP4,P5,P6;2,5;\n", LAYOUT))[1] == (
        "P4,P5,P6",
        "2,5",
    )


@given(
    st.lists(
        st.tuples(*[st.text('ab é,;|\t"\n', max_size=8).map("<{}>".format)] * 2),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["", "A title, with a comma\n\n"]),
)
def test_whatever_a_csv_writer_writes_is_read_back(rows, separator, quoting, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("tag", "value"), *rows])
    assert pairs(read_tables((title + text.getvalue()).encode(), LAYOUT)) == rows


@given(
    st.lists(
        st.sampled_from(["fine", '"open', '2" pipe', 'ends in 2"', '"closed"']),
        min_size=1,
        max_size=8,
    )
)
def test_no_quote_costs_a_row_without_a_remark(cells):
    read = read_tables(
        "\n".join(["tag,value", *(f"P{n},{cell}" for n, cell in enumerate(cells))]).encode(), LAYOUT
    )
    is_whole = [tag for tag, _ in pairs(read)] == [f"P{n}" for n in range(len(cells))]
    assert is_whole or any(each.kind is RemarkKind.STRAY_QUOTE for each in read.remarks)


def test_a_workbook_keeps_what_its_formats_mean_and_names_what_it_lacks():
    mixed = CellRichText(
        [
            TextBlock(InlineFont(strike=True), "open"),
            " 10",
            TextBlock(InlineFont(vertAlign="superscript"), "-7"),
        ]
    )
    rows = [
        ["Tag", "Value"],
        ["a", 0.15],
        ["b", 0.1 + 0.2],
        ["c", mixed],
        ["d", "=1+1"],
        ["e", 5],
        ["f", 7],
    ]
    content = workbook(
        {"One": rows, "Two": [["Just", "words"]]},
        struck=["A6", "B6"],
        formats={"B2": "0%", "B7": "0.00"},
    )
    read = read_tables(content, LAYOUT)
    assert pairs(read) == [
        ("a", "15%"),
        ("b", "0.3"),
        ("c", "[struck out: open] 10^-7"),
        ("d", ""),
        ("f", "7"),
    ]
    assert [each.kind for each in read.remarks] == [
        RemarkKind.UNREADABLE_CELL,
        RemarkKind.UNUSED_ROW,
        RemarkKind.UNUSED_SHEET,
    ]


def test_a_spreadsheet_among_the_documents_is_read_as_it_looks():
    text, problem = document("limits.xlsx")
    assert "15%" in text
    assert text.count("CV410") == 2
    assert "is hidden" in problem


def test_raised_and_struck_text_does_not_pass_for_plain():
    text = document("struck.html")[0]
    assert "10^3" in text
    assert "Bypass" not in text
    assert "10^5" in document("exponent.docx")[0]


def test_memory_follows_the_filled_cells():
    content = (CASES / "logbooks/wide.xlsx").read_bytes()
    read_sheets(workbook({"Imports": []}))
    tracemalloc.start()
    try:
        (sheet,) = read_sheets(content)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(list(sheet.dense_rows())) == 5001
    assert peak < 20 * 10**6


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no heading row with tag and value"),
        (b"PK\3\4 cut short", "damaged"),
        (bytes(range(256)), "not text"),
        (bytes.fromhex("d0cf11e0") + bytes(99), "Office 2003"),
    ],
    ids=range(4),
)
def test_a_bad_file_gives_its_reason(content, words):
    with pytest.raises(BadInputError, match=words):
        read_tables(content, LAYOUT)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_label_of_a_text_panel_is_skipped_by_its_length_in_bytes(encoding):
    label = 'é°µéé "'
    panel = (
        f'V 14\n1\nLANG:1 {len(label.encode(encoding))} {label}\n"main() {{ x = \\"é\\"; }}" 0\n'
    )
    ((passage, _),) = read_source(panel.encode(encoding)).scripts
    assert passage.text == 'main() { x = "é"; }'
