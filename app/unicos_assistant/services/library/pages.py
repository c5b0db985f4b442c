"""Renders the page of a PDF that a hit is on, for the viewer."""

from dataclasses import dataclass
from pathlib import Path

from unicos_assistant.adapters.tables.files import bytes_of, isolated
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.knowledge import Hit
from unicos_assistant.domain.picture import Picture


@dataclass(frozen=True, eq=False)
class Page:
    """A rendered page, with the boxes that mark the passage, its number and the number of pages."""

    picture: Picture
    marks: list[Box]
    number: int
    count: int


def has_pages(hit: Hit) -> bool:
    return hit.location.lower().endswith(".pdf")


def page_of(hit: Hit, number: int) -> Page:
    """Renders a page, and marks the passage if it is on it. It blocks."""
    from unicos_assistant.engines.search.documents.pdf import marked_page  # noqa: PLC0415 - loads PDFium

    try:
        with isolated():
            passage = hit.passage.text if number == hit.passage.page else ""
            picture, marks, count = marked_page(bytes_of(Path(hit.location)), number, passage)
    except BadInputError as error:
        raise BadInputError(f"{hit.location}: {error}") from error
    return Page(picture, marks, number, count)
