"""Reads HTML. Word documents and some logbook entries are converted to it first."""

import re

import lxml.etree
import lxml.html

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.search.documents.outline import Outline, tables_of
from unicos_assistant.engines.search.splitting import Section

_UNSEEN = frozenset({"head", "script", "style", "nav", "noscript", "template", "svg"})
_STRUCK = frozenset({"del", "s", "strike"})
_UNSEEN_STYLE = re.compile(
    r"text-decoration[\w-]*\s*:[^;]*line-through|display\s*:\s*none", re.IGNORECASE
)
_BLOCKS = frozenset(
    """p div li ul ol dl dt dd pre blockquote section article aside header footer main figure
    figcaption details summary hr tr td th caption table body""".split()  # noqa: SIM905
)
_MAX_SPAN = 100


def html_sections(html: str) -> list[Section]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if any("depth" in error.message.lower() for error in parser.error_log):
        raise BadInputError("nested too deeply; the limit is 256 levels")
    reader = _HtmlReader()
    if root is not None:
        _mark_exponents(root)
        reader.read(root)
    reader.end_paragraph()
    return reader.outline.sections


def html_text(html: str) -> str:
    return "\n".join(
        line
        for section in html_sections(html)
        for block in (section.template.heading, *section.blocks)
        for line in ([block] if isinstance(block, str) else [block.header, *block.rows])
        if line
    )


class _HtmlReader:
    """Walks the elements of a page, and adds its headings and paragraphs to an outline."""

    def __init__(self) -> None:
        self.outline = Outline()
        self._line: list[str] = []
        self._bullet = ""

    def read(self, element: lxml.html.HtmlElement) -> None:
        tag = str(element.tag)
        if tag in _BLOCKS or re.fullmatch("h[1-6]", tag):
            self.end_paragraph()
        if not _is_current(element):
            return
        if re.fullmatch("h[1-6]", tag):
            self.outline.begin(" ".join(_flat_text(element).split()).rstrip("¶"), int(tag[1]))
        elif tag == "pre":
            self.outline.extend([_preformatted(element)])
        elif tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
            self.outline.extend(map(_flat_text, element.iter("caption")))
            self.outline.extend(tables_of(_grid(element)))
        else:
            self._read_within(element)

    def end_paragraph(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._line).split("\0"))
        if text := "\n".join(lines).strip():
            self.outline.extend([self._bullet + text])
            self._bullet = ""
        self._line.clear()

    def _read_within(self, element: lxml.html.HtmlElement) -> None:
        self._line.append("\0" if element.tag == "br" else element.text or "")
        start = element.get("start", "")
        step = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                self._bullet = f"{step}. " if element.tag == "ol" else "- "
                step += 1
            self.read(child)
            self._line.append(child.tail or "")
        if element.tag in _BLOCKS:
            self.end_paragraph()


def _is_current(element: lxml.html.HtmlElement) -> bool:
    """Whether an element is neither hidden nor struck out. Such text must not be quoted as valid."""
    is_withdrawn = element.tag in _STRUCK or "hidden" in element.attrib
    # A page may hide its whole body until a script has run.
    return element.tag in ("html", "body") or not (
        element.tag in _UNSEEN or is_withdrawn or _UNSEEN_STYLE.search(element.get("style", ""))
    )


def _mark_exponents(root: lxml.html.HtmlElement) -> None:
    """Writes a raised number as in `10^-7`. Without the mark, it would join the number before it."""
    for element in root.iter("sup", "span"):
        is_raised = element.tag == "sup" or re.search(
            r"vertical-align\s*:\s*super", element.get("style", "")
        )
        if is_raised and re.match(r"\s*[-+\u2212\u2013\d]", element.text_content()):
            previous = element.getprevious()
            if previous is None or previous.tail or previous.tag != "sup":
                element.text = "^" + (element.text or "").lstrip()


def _preformatted(element: lxml.html.HtmlElement) -> str:
    if not _is_current(element):
        return ""
    return (element.text or "") + "".join(
        _preformatted(each) + (each.tail or "") for each in element
    )


def _flat_text(element: lxml.html.HtmlElement) -> str:
    if not _is_current(element):
        return ""
    inner = "".join(_flat_text(child) + (child.tail or "") for child in element)
    gap = " " if element.tag in _BLOCKS or element.tag == "br" else ""
    return f"{gap}{element.text or ''}{inner}{gap}"


def _grid(table: lxml.html.HtmlElement) -> list[list[str]]:
    """Returns a table's rows. A cell that spans rows is repeated, so that none changes column."""
    rows = list(filter(_is_current, table.iter("tr")))
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in grid[number]:
                column += 1
            for below in grid[number : number + _span(cell, "rowspan")]:
                below[column] = _flat_text(cell)
            column += _span(cell, "colspan")
    return [[cells.get(each, "") for each in range(max(cells, default=0) + 1)] for cells in grid]


def _span(cell: lxml.html.HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return min(int(value), _MAX_SPAN) if re.fullmatch("[1-9][0-9]{0,5}", value) else 1
