"""Renders each kind of block as lines of plain text."""

from collections.abc import Iterator

from unicos_assistant.domain.blocks import Block, BulletList, Choices, Paragraph, Table
from unicos_assistant.domain.text import msg


def block_lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield from ("", text)
        case BulletList(heading, items) | Choices(heading, items):
            yield from ("", heading) if heading else ("",)
            yield from (f"   {item}" for item in items)
        case Table():
            yield from ("", block.heading) if block.heading else ("",)
            rows = [block.columns, *(row.cells for row in block.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            for cells in rows:
                yield "   " + "  ".join(map(str.ljust, cells, widths)).rstrip()
            if block.omitted:
                yield msg("and {count:,} more", count=block.omitted)
