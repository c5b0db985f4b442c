"""Reads Word, PowerPoint and Excel files. Each library is imported only when such a file is met."""

from collections.abc import Iterable, Iterator
from typing import Any

from unicos_assistant.adapters.tables.packages import office_package
from unicos_assistant.adapters.tables.reading import read_sheets
from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.engines.search.documents.outline import tables_of
from unicos_assistant.engines.search.documents.web import html_sections
from unicos_assistant.engines.search.splitting import Section, TextTable


def word_sections(content: bytes) -> list[Section]:
    """Reads a Word file. Tracked insertions are kept, deletions dropped, and each text box read once."""
    import mammoth  # noqa: PLC0415

    converted = mammoth.convert_to_html(
        office_package(content),
        style_map="p[style-name='Title'] => h1:fresh\nstrike => del",
        convert_image=lambda _: [],
        include_embedded_style_map=False,
    )
    return html_sections(converted.value)


def slide_sections(content: bytes) -> list[Section]:
    import pptx  # noqa: PLC0415

    sections = []
    for number, slide in enumerate(pptx.Presentation(office_package(content)).slides, 1):
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        title = slide.shapes.title.text if slide.shapes.title else ""
        template = Passage("", heading=" ".join(title.split()), page=number)
        sections.append(Section(template, [*_blocks(slide.shapes), notes.text if notes else ""]))
    return sections


def sheet_sections(content: bytes, problems: list[str]) -> list[Section]:
    """Makes a section of a CSV file or of each sheet. What was not read is added to `problems`."""
    sheets = read_sheets(content)
    problems += (remark.text for sheet in sheets for remark in sheet.remarks)
    return [
        Section(Passage("", heading=each.name), tables_of(each.dense_rows())) for each in sheets
    ]


def _blocks(shapes: Iterable[Any]) -> Iterator[str | TextTable]:
    for shape in sorted(shapes, key=lambda each: (each.top or 0, each.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _blocks(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from tables_of([cell.text for cell in row.cells] for row in shape.table.rows)
        elif shape.has_text_frame:
            yield shape.text_frame.text.replace("\v", "\n")
