import io
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from tests.support.library import lettered, pdf, written
from unicos_assistant.adapters.inference.ocr import PageReader
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.engines.search.documents.pdf import marked_page
from unicos_assistant.engines.search.documents.reading import read_document
from unicos_assistant.engines.search.splitting import MAX_PASSAGE_CHARACTERS, Section, passages_of

ROWS = [
    ("Bit", "Meaning"),
    *((f"b{n}", f"the meaning that belongs to number {n}") for n in range(60)),
]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture
def read(tmp_path):
    def read(name, content, recognise=lambda _: "", order=None):
        return read_document(written(tmp_path / "docs", {name: content}) / name, recognise, order)

    return read


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def word_table():
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in ROWS:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    return saved(document)


def slide_table():
    deck = pptx.Presentation()
    table = (
        deck.slides.add_slide(deck.slide_layouts[6])
        .shapes.add_table(len(ROWS), 2, 0, 0, 10**6, 10**6)
        .table
    )
    for number, row in enumerate(ROWS):
        table.cell(number, 0).text, table.cell(number, 1).text = row
    return saved(deck)


def sheet_table():
    book = openpyxl.Workbook()
    for row in (("Status bits",), (), *ROWS):
        book.active.append(row)
    return saved(book)


def ruled(rule):
    return "\n".join([f"| {' | '.join(ROWS[0])} |", rule, *(f"| {a} | {b} |" for a, b in ROWS[1:])])


TABLES = {
    "a.docx": word_table,
    "a.pptx": slide_table,
    "a.xlsx": sheet_table,
    "a.pdf": lambda: pdf(ROWS),
    "a.md": lambda: ruled("|---|---|"),
    "a.rst": lambda: "+---+---+\n" + ruled("+===+===+"),
    "a.csv": lambda: "\n".join(map(";".join, ROWS)),
    "a.html": lambda: "<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in ROWS) + "</table>",
}


@pytest.mark.parametrize("name", TABLES)
def test_each_row_of_a_long_table_stays_whole_and_under_its_header(read, name):
    passages = [each.text for each in read(name, TABLES[name]()).passages]
    assert len(passages) > 1
    for bit, meaning in ROWS[1:]:
        (holder,) = (text for text in passages if f"{bit} " in text)
        assert "Meaning" in holder
        assert any(f"{bit} " in line and meaning in line for line in holder.split("\n"))


def test_word_keeps_insertions_drops_deletions_and_gives_a_text_box_once(read):
    document = docx.Document()
    document.add_heading("Draining", 1)
    box = "<w:txbxContent><w:p><w:r><w:t>Scalding water</w:t></w:r></w:p></w:txbxContent>"
    document.element.body.insert(
        1,
        parse_xml(
            f"""<w:p {WORD} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"
            xmlns:v="urn:schemas-microsoft-com:vml"><w:r><w:t xml:space="preserve">Do </w:t></w:r>
            <w:ins><w:r><w:t xml:space="preserve">not </w:t></w:r></w:ins>
            <w:del><w:r><w:delText>always </w:delText></w:r></w:del><w:r><w:t>open.</w:t></w:r>
            <w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{box}</w:drawing></mc:Choice>
            <mc:Fallback><w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></mc:Fallback>
            </mc:AlternateContent></w:r></w:p>"""
        ),
    )
    (passage,) = read("a.docx", saved(document)).passages
    assert (passage.heading, passage.text) == ("Draining", "Do not open.\n\nScalding water")


def test_a_scanned_page_is_recognised_and_an_empty_one_reported(read):
    content = read(
        "a.pdf",
        pdf(["Shut off the flow."], lettered("Close valve CV120 first", "JPEG"), []),
        PageReader(2),
    )
    assert [(each.page, each.text, each.is_scanned) for each in content.passages] == [
        (1, "Shut off the flow.", False),
        (2, "Close valve CV120 first", True),
    ]
    assert content.problem == "no text on page 3"


def test_a_passage_is_marked_where_it_is_printed():
    picture, marks, count = marked_page(
        pdf([], ["First line", "Second line", "Third line"]), 2, "Second line"
    )
    (mark,) = marks
    assert count == 2
    assert mark.centre[1] == pytest.approx(picture.shape[0] * 50 / 842, abs=6)


def test_markup_is_quoted_as_typed_under_its_headings(read):
    text = "# Pumps\n\n## Start\n\nOpen <valve>, _UnPlc_ and a*b*c.\n\n```\n# no heading\n```\n"
    (passage,) = read("a.md", text).passages
    assert passage.heading == "Pumps \u203a Start"
    assert passage.text == text.partition("Start\n\n")[2].strip()


def test_html_keeps_the_numbers_of_steps_and_leaves_out_scripts(read):
    html = "<script>x()</script><h1>Start</h1><ol start=3><li>Open <b>CV</b>120<li><p>Wait</ol>"
    assert read("a.html", html).passages[0].text == "3. Open CV120\n\n4. Wait"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(read, encoding):
    text = "Arrêt\r\n=====\r\n\r\nLa vanne gelée est fermée à 2 °C.\r\n"
    (passage,) = read("a.TXT", text.encode(encoding)).passages
    assert (passage.heading, passage.text) == ("Arrêt", "La vanne gelée est fermée à 2 °C.")


def test_ligatures_are_spelt_out(read):
    assert read("a.txt", "shut o\ufb00 the \ufb02ow").passages[0].text == "shut off the flow"


@pytest.mark.parametrize(
    ("name", "text", "day"),
    [
        ("meeting_2026-03-04.md", "Pumps.", date(2026, 3, 4)),
        ("notes.md", "# Réunion du 4 mars 2026\n\nPompes.", date(2026, 3, 4)),
        ("Minutes 25.03.2026.txt", "Pumps.", date(2026, 3, 25)),
        ("notes.txt", "Operations meeting\nDate: March 4, 2026\n\nPumps.", date(2026, 3, 4)),
        ("manual_2026-03-04.md", "Wait five minutes.", None),
    ],
)
def test_meetings_are_dated_and_manuals_are_not(read, name, text, day):
    at = read(name, text).passages[0].at
    assert (at and at.date()) == day


def bomb():
    content = io.BytesIO()
    with (
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package,
        package.open("word/document.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(10**6))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", lambda: b"%PDF-1.4 rubbish", "damaged"),
        ("a.pdf", lambda: pdf(["Secret"], is_encrypted=True), "encrypted"),
        ("a.docx", lambda: bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "encrypted"),
        ("a.docx", lambda: word_table()[:2000], "damaged"),
        ("a.docx", bomb, "limit of 200 MB"),
        ("a.html", lambda: "<div>" * 5000 + "deep", "nested too deeply"),
        ("a.txt", lambda: bytes(range(256)) * 9, "not text"),
        ("a.dwg", lambda: b"AC1027", "not PDF"),
    ],
)
def test_a_bad_file_gives_its_reason(read, name, content, reason):
    with pytest.raises(BadInputError, match=reason):
        read(name, content())


@given(
    st.lists(
        st.lists(st.sampled_from(["word ", "end. ", "\n", "x" * 700]), max_size=200).map("".join),
        max_size=4,
    )
)
def test_splitting_loses_nothing_and_keeps_every_passage_short(blocks):
    texts = [each.text for each in passages_of([Section(Passage(""), blocks)])]
    assert "".join("".join(texts).split()) == "".join("".join(blocks).split())
    assert all(len(text) <= MAX_PASSAGE_CHARACTERS + 2 for text in texts)
