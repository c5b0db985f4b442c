"""Reads any document into passages."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from unicos_assistant.adapters.tables.dates import DateOrder
from unicos_assistant.adapters.tables.files import bytes_of, isolated, text_of
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import FileContent, Passage
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.search.dates import date_in
from unicos_assistant.engines.search.documents.office import (
    sheet_sections,
    slide_sections,
    word_sections,
)
from unicos_assistant.engines.search.documents.outline import HEADING_SEPARATOR
from unicos_assistant.engines.search.documents.pdf import pdf_sections
from unicos_assistant.engines.search.documents.plain import markdown_sections, text_sections
from unicos_assistant.engines.search.documents.web import html_sections
from unicos_assistant.engines.search.files import modified
from unicos_assistant.engines.search.splitting import Section, passages_of
from unicos_assistant.engines.search.words import folded

_MEETING = re.compile(r"meeting|reunion|compte.rendu|proces.verbal|^\W*minutes")
_OPENING_CHARACTERS = 300


def read_document(
    path: Path, recognise: Callable[[Picture], str], order: DateOrder | None
) -> FileContent:
    """Reads a file by its extension. `recognise` reads the text of a scanned page."""
    problems: list[str] = []
    readers: dict[str, Callable[[bytes], list[Section]]] = {
        ".pdf": lambda content: pdf_sections(content, recognise),
        ".docx .docm": word_sections,
        ".pptx": slide_sections,
        ".xlsx .xlsm .csv .tsv": lambda content: sheet_sections(content, problems),
        ".html .htm .xhtml": lambda content: html_sections(text_of(content)),
        ".md .markdown": lambda content: markdown_sections(text_of(content)),
        ".rst .txt .text": lambda content: text_sections(text_of(content)),
    }
    read = next(
        (each for kinds, each in readers.items() if path.suffix.lower() in kinds.split()), None
    )
    if read is None:
        raise BadInputError("not PDF, DOCX, PPTX, XLSX, CSV, HTML, Markdown, RST or text")
    with isolated():
        sections = read(bytes_of(path))
        passages, changed = passages_of(sections), modified(path)
    problems += _gaps(sections, passages)
    try:
        passages = _dated(passages, path, order)
    except BadInputError as error:
        problems.append(str(error))
    return FileContent(passages, "; ".join(problems), changed)


def _gaps(sections: list[Section], passages: list[Passage]) -> list[str]:
    """Says which pages gave no text, or unreadable letters."""
    pages = {section.template.page or 0 for section in sections} - {0}
    garbled = {each.page or 0 for each in passages if "\ufffd" in each.text} & pages
    faults = {"no text": pages - {each.page for each in passages}, "unreadable letters": garbled}
    gaps = [
        f"{fault} on {'pages' if len(found) > 1 else 'page'} "
        + listed(list(map(str, sorted(found))), len(found))
        for fault, found in faults.items()
        if found
    ]
    if not pages and any("\ufffd" in each.text for each in passages):
        gaps.append("some letters are unreadable")
    return gaps if gaps or passages else ["no text"]


def _dated(passages: list[Passage], path: Path, order: DateOrder | None) -> list[Passage]:
    """Dates meeting notes from the file's name or opening, or for running notes from each heading."""
    if not passages:
        return passages
    name, first = f"/{path.parent.name}/{path.name}", passages[0]
    title = first.heading or first.text.split("\n")[0][:100]
    is_meeting = "minutes" in folded(name) or _MEETING.search(folded(f"{title}\n{name}"))
    # A manual's name may carry a date too, but "yesterday" must not hide a manual.
    if not is_meeting:
        return passages
    day = date_in(path.name, order) or date_in(
        f"{first.heading}\n{first.text[:_OPENING_CHARACTERS]}", order
    )
    dated = []
    for passage in passages:
        for heading in passage.heading.split(HEADING_SEPARATOR):
            # "Next meeting: 10 March" and "Stop planned for 2 April" are no dates of this one.
            is_bare = len(heading) < 24 or _MEETING.search(folded(heading))
            if is_bare and not re.search("next|prochain", folded(heading)):
                day = date_in(heading, order) or day
        dated.append(replace(passage, at=day))
    return dated
