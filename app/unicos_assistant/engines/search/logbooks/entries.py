"""Holds an entry of any kind of logbook, and turns it into passages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.engines.search.splitting import Section, passages_of, tidy

_BLANKS = frozenset({"", "nan", "null", "none", "n/a", "-"})


@dataclass(frozen=True)
class Entry:
    """One logbook entry. `key` names it, so that a reply can give it as its `parent`."""

    at: datetime | None
    author: str = ""
    subject: str = ""
    body: str = ""
    attributes: list[tuple[str, str]] = field(default_factory=list)
    """The site's own fields, such as a system or a category, which carry part of the meaning."""
    key: str = ""
    parent: str = ""
    pictures: list[tuple[str, str]] = field(default_factory=list)
    """Each attached picture's name, and the text that was read in it."""


def is_blank(value: str) -> bool:
    return value.strip().lower() in _BLANKS


def passages_of_entries(entries: Iterable[Entry]) -> list[Passage]:
    return passages_of(map(_section, entries))


def _section(entry: Entry) -> Section:
    attributes = "; ".join(
        f"{name}: {value}" if name else value
        for name, value in entry.attributes
        if not is_blank(value)
    )
    lines = [each.strip() for each in (entry.subject, entry.body, attributes) if not is_blank(each)]
    read = [f"[Read by OCR in {name}]\n{text}" for name, text in entry.pictures if text]
    template = Passage(
        "",
        at=entry.at,
        author=entry.author.strip(),
        entry=tidy(entry.key),
        parent=tidy(entry.parent),
    )
    return Section(template, [tidy("\n".join(lines)).strip() or "(no text)", *read])
