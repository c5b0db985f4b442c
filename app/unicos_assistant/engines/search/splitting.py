"""Cuts a page or a topic into passages that an embedding model can read whole."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from unicos_assistant.domain.knowledge import Passage

MAX_PASSAGE_CHARACTERS = 1300
_BREAKS = (re.compile(r"[.!?]\s*\n"), re.compile(r"[.!?]\s"), re.compile("\n"), re.compile(r"\s"))
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe]")


@dataclass(frozen=True)
class TextTable:
    """A table as lines of text. Its header is repeated in each passage that it is cut into."""

    header: str
    rows: list[str]


@dataclass
class Section:
    """A page, topic, function or logbook entry, before it is cut into passages."""

    template: Passage
    """Holds all that its passages share. Its text is left empty."""
    blocks: list[str | TextTable] = field(default_factory=list)


def tidy(text: str) -> str:
    """Normalises line ends, ligatures and accents, and removes unprintable characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def passages_of(sections: Iterable[Section]) -> list[Passage]:
    return [
        replace(
            section.template,
            text=text,
            heading=tidy(section.template.heading)[:300],
            author=tidy(section.template.author),
            section=number,
        )
        for number, section in enumerate(sections)
        for text in _packed(piece for block in section.blocks for piece in _pieces(block))
    ]


def _packed(pieces: Iterable[str]) -> Iterator[str]:
    """Joins consecutive pieces for as long as they fit in one passage."""
    text = ""
    for piece in filter(str.strip, pieces):
        if text and len(text) + len(piece) > MAX_PASSAGE_CHARACTERS:
            yield text
            text = ""
        text = f"{text}\n\n{piece}" if text else piece
    if text:
        yield text


def _pieces(block: str | TextTable) -> Iterable[str]:
    if isinstance(block, str):
        return _cut(tidy(block).strip("\n").rstrip(), MAX_PASSAGE_CHARACTERS)
    header, rows = tidy(block.header), tidy("\n".join(block.rows))
    if not rows or len(header) > MAX_PASSAGE_CHARACTERS * 0.7:
        return _cut(f"{header}\n{rows}".strip(), MAX_PASSAGE_CHARACTERS)
    room = MAX_PASSAGE_CHARACTERS - len(header)
    return (f"{header}\n{piece}" for piece in _cut(rows, room, _BREAKS[2:]))


def _cut(text: str, room: int, breaks: tuple[re.Pattern[str], ...] = _BREAKS) -> Iterator[str]:
    """Cuts text into pieces of about equal length, each at the strongest break near its end."""
    start = 0
    while (left := len(text) - start) > room:
        even = left / math.ceil(left / room)
        earliest, latest = start + int(even * 0.5), start + min(int(even * 1.15), room)
        ends = ([match.end() for match in each.finditer(text, earliest, latest)] for each in breaks)
        end = next(filter(None, ends), [latest])[-1]
        yield text[start:end].rstrip()
        start = end
    yield text[start:]
