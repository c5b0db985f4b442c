"""Gathers a document's blocks under their headings."""

from collections.abc import Iterable, Sequence

from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.engines.search.splitting import Section, TextTable

HEADING_SEPARATOR = " \u203a "
"""Stands between a heading and the one under it."""


class Outline:
    """Builds sections from headings and blocks, which are given in reading order."""

    def __init__(self) -> None:
        self._sections = [Section(Passage(""))]
        self._open: list[tuple[int, str]] = []

    @property
    def sections(self) -> list[Section]:
        self._keep_bare_heading(0)
        return self._sections

    def begin(self, heading: str, level: int, line: int | None = None) -> None:
        self._keep_bare_heading(level)
        self._open = [*(each for each in self._open if each[0] < level), (level, heading)]
        trail = HEADING_SEPARATOR.join(title for _, title in self._open[-3:])
        self._sections.append(Section(Passage("", heading=trail, line=line)))

    def extend(self, blocks: Iterable[str | TextTable]) -> None:
        self._sections[-1].blocks.extend(blocks)

    def _keep_bare_heading(self, next_level: int) -> None:
        """A warning that is styled as a heading, with nothing under it, must still be found."""
        if self._open and not self._sections[-1].blocks and next_level <= self._open[-1][0]:
            self.extend([self._open[-1][1]])


def tables_of(rows: Iterable[Sequence[str]]) -> list[str | TextTable]:
    """Turns rows into titles and a table, whose header is the first row about as full as the rest."""
    filled = [row for row in ([" ".join(cell.split()) for cell in row] for row in rows) if any(row)]
    widths = [sum(map(bool, row)) for row in filled]
    lines = [" | ".join(row).rstrip(" |") for row in filled]
    usual = sorted(widths)[len(widths) // 2] if widths else 0
    for number, width in enumerate(widths):
        if width > max(usual / 2, 1):
            return [*lines[:number], TextTable(lines[number], lines[number + 1 :])]
    return list(lines)
