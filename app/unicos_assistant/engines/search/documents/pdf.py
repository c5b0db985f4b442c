"""Reads the text of a PDF's pages, and renders a page with a passage marked."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import numpy as np
import pypdfium2 as pdfium

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.domain.picture import Picture
from unicos_assistant.engines.search.splitting import Section, TextTable, tidy

MAX_PAGES = 20_000
_STAMP_CHARACTERS = 120
"""A scan may carry this much real text, as a page number or a scanner's stamp."""
_RENDERED_SIDE_PIXELS = 1800
_MIN_TABLE_ROWS = 3
_pdfium = threading.RLock()
"""PDFium allows one thread at a time, even on different files."""


def pdf_sections(content: bytes, recognise: Callable[[Picture], str]) -> list[Section]:
    """Returns a section for each page, which is empty if the page has no text."""
    with _opened(content) as document:
        with _pdfium:
            count, titles = len(document), _bookmarks(document)
        if count > MAX_PAGES:
            raise BadInputError(f"more than the limit of {MAX_PAGES:,} pages")
        sections, title = [], ""
        for index in range(count):
            title = titles.get(index, title)
            blocks, scan = _read_page(document, index)
            recognised = "" if scan is None else recognise(scan)
            template = Passage("", heading=title, page=index + 1, is_scanned=bool(recognised))
            sections.append(Section(template, [recognised] if recognised else blocks))
        return sections


def marked_page(content: bytes, number: int, passage: str) -> tuple[Picture, list[Box], int]:
    """Returns the page's picture, the boxes that hold the passage, and the number of pages."""
    with _opened(content) as document, _pdfium:
        if not 1 <= number <= len(document):
            raise BadInputError(f"there is no page {number}; the file has changed")
        with closing(document[number - 1]) as page, closing(page.render(_scale(page))) as bitmap:
            to_pixels = bitmap.get_posconv(page).to_bitmap
            text = page.get_textpage()
            marks = []
            for start, length in _spans(text.get_text_range(), passage):
                for left, bottom, right, top in _rectangles(text, start, length):
                    xs, ys = zip(to_pixels(left, top), to_pixels(right, bottom), strict=True)
                    marks.append(Box(min(xs), min(ys), max(xs), max(ys)))
            return _picture(bitmap), marks, len(document)


@contextmanager
def _opened(content: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _pdfium:
            document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = re.search("password|security", str(error), re.IGNORECASE)
        raise BadInputError("encrypted" if is_locked else "damaged, or not a PDF") from error
    try:
        yield document
    finally:
        with _pdfium:
            document.close()


def _bookmarks(document: pdfium.PdfDocument) -> dict[int, str]:
    titles: dict[int, list[str]] = {}
    for mark in document.get_toc():
        if (target := mark.get_dest()) and (index := target.get_index()) is not None:
            titles.setdefault(index, []).append(mark.get_title())
    return {index: "; ".join(found[:3]) for index, found in titles.items()}


def _read_page(
    document: pdfium.PdfDocument, index: int
) -> tuple[list[str | TextTable], Picture | None]:
    """Returns a page's text, and its picture if it seems to be a scan."""
    try:
        with _pdfium, closing(document[index]) as page:
            text = page.get_textpage()
            blocks, letters = list(_blocks(text)), len(text.get_text_range().strip())
            kinds = {each.type for each in itertools.islice(page.get_objects(), 50)}
            has_picture = pdfium.raw.FPDF_PAGEOBJ_IMAGE in kinds
            if not kinds or letters > (_STAMP_CHARACTERS if has_picture else 0):
                return blocks, None
            with closing(page.render(_scale(page))) as bitmap:
                return blocks, _picture(bitmap)
    except pdfium.PdfiumError:
        return [], None


def _blocks(text: pdfium.PdfTextPage) -> Iterator[str | TextTable]:
    """Splits a page into prose and tables. A PDF does not mark tables, but their lines have wide gaps."""
    lines = [
        (_has_columns(text, line.start(), len(line[0])), line[0].replace("\0", "\ufffd"))
        for line in re.finditer(r"[^\r\n]+", text.get_text_range())
    ]
    prose: list[str] = []
    for is_table, group in itertools.groupby(lines, lambda line: line[0]):
        first, *rest = (line for _, line in group)
        if is_table and len(rest) >= _MIN_TABLE_ROWS:
            yield from ("\n".join(prose), TextTable(first, rest))
            prose = []
        else:
            prose += (first, *rest)
    yield "\n".join(prose)


def _has_columns(text: pdfium.PdfTextPage, start: int, length: int) -> bool:
    return any(
        after[0] - before[2] > 1.5 * max(before[3] - before[1], 6)
        for before, after in itertools.pairwise(_rectangles(text, start, length))
    )


def _rectangles(
    text: pdfium.PdfTextPage, start: int, length: int
) -> list[tuple[float, float, float, float]]:
    return [text.get_rect(number) for number in range(text.count_rects(start, length))]


def _spans(page_text: str, passage: str) -> Iterator[tuple[int, int]]:
    """Yields the start and length of each run of the passage in the page's text.

    If it is not there in one piece, each line is looked for, since a table's header is repeated in
    passages far from where it is printed.
    """
    letters = [(place, each) for place, raw in enumerate(page_text) for each in tidy(raw).strip()]
    packed, position = "".join(each for _, each in letters), 0
    whole = "".join(passage.split())
    lines = ["".join(each.split()) for each in passage.split("\n")]
    for wanted in [whole] if whole in packed else lines:
        if wanted and (found := packed.find(wanted, position)) >= 0:
            position = found + len(wanted)
            yield letters[found][0], letters[position - 1][0] - letters[found][0] + 1


def _scale(page: pdfium.PdfPage) -> float:
    return float(_RENDERED_SIDE_PIXELS / max(*page.get_size(), 1))


def _picture(bitmap: pdfium.PdfBitmap) -> Picture:
    return np.array(bitmap.to_pil().convert("RGB"))
