"""Reads Markdown, reStructuredText and plain text. They are quoted as typed, markup and all."""

import itertools
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from unicos_assistant.engines.search.documents.outline import Outline
from unicos_assistant.engines.search.splitting import Section, TextTable

_UNDERLINE = re.compile(r"([-=~^*#+\"'`])\1{2,}\s*")
_TABLE_RULE = re.compile(r"\s*(\+[-=+]+\+|=+( +=+)+|[-|: ]*-\s*\|[-|: ]*)\s*")


def markdown_sections(text: str) -> list[Section]:
    lines, outline = text.split("\n"), Outline()
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(text)
    done = 0
    for token, following in itertools.pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            outline.extend(_blocks(lines[done : token.map[0]]))
            outline.begin(following.content, int(token.tag[1]), line=token.map[0] + 1)
            done = token.map[1]
    outline.extend(_blocks(lines[done:]))
    return outline.sections


def text_sections(text: str) -> list[Section]:
    """Splits text at underlined headings. Each new style of underline is the next level down."""
    lines, outline = text.replace("\f", "\n\n").split("\n"), Outline()
    levels: dict[tuple[str, bool], int] = {}
    done = 0
    for number, (title, below) in enumerate(itertools.pairwise(lines)):
        above = lines[number - 1] if number > done else ""
        is_overlined = above == below
        is_heading = (
            _UNDERLINE.fullmatch(below)
            and re.search(r"\w", title)
            and (is_overlined or not above.strip())
        )
        if is_heading:
            outline.extend(_blocks(lines[done : number - 1 if is_overlined else number]))
            level = levels.setdefault((below[0], is_overlined), len(levels) + 1)
            outline.begin(title.strip(), level, line=number + 1)
            done = number + 2
    outline.extend(_blocks(lines[done:]))
    return outline.sections


def _blocks(lines: list[str]) -> Iterator[str | TextTable]:
    for is_filled, group in itertools.groupby(lines, lambda line: bool(line.strip())):
        if is_filled:
            yield _block(list(group))


def _block(lines: list[str]) -> str | TextTable:
    for number, line in enumerate(lines[1:5], 2):
        if len(line) < 2000 and _TABLE_RULE.fullmatch(line):
            return TextTable("\n".join(lines[:number]), lines[number:])
    return "\n".join(lines)
