"""Renders each kind of block as lines of plain text."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator
from functools import singledispatchmethod

from unicos_assistant.domain import blocks
from unicos_assistant.domain.blocks import Block
from unicos_assistant.domain.text import Language, joined, msg
from unicos_assistant.domain.wording import clock_time, labelled, lower_first, with_aside
from unicos_assistant.views import phrases
from unicos_assistant.views.language import translator
from unicos_assistant.views.sparkline import sparkline

_INDENT = "   "
_MAX_BRANCHES = 16


class TextRenderer:
    """Writes blocks in one language. A block that needs an empty line above it yields that first."""

    def __init__(self, language: Language) -> None:
        self._translate = translator(language)

    def lines(self, sequence: Iterable[Block]) -> Iterator[str]:
        previous: Block | None = None
        for block in sequence:
            begins_prose = isinstance(block, blocks.Paragraph) and type(previous) is not type(block)
            if previous and begins_prose:
                yield ""
            yield from map(self._translate, self._render(block))
            previous = block

    @singledispatchmethod
    def _render(self, block: object) -> Iterator[str]:
        raise NotImplementedError(type(block).__name__)

    @_render.register
    def _paragraph(self, block: blocks.Paragraph) -> Iterator[str]:
        yield block.text

    @_render.register
    def _bullet_list(self, block: blocks.BulletList) -> Iterator[str]:
        yield from self._under(block.heading, block.items)

    @_render.register
    def _choices(self, block: blocks.Choices) -> Iterator[str]:
        yield from self._under(block.heading, block.questions)

    @_render.register
    def _entry(self, block: blocks.Entry) -> Iterator[str]:
        text = with_aside(
            labelled(block.name, block.text) if block.text else block.name, block.note
        )
        yield joined("  ", [text, f"[{block.location}]"]) if block.location else text

    @_render.register
    def _section(self, block: blocks.Section) -> Iterator[str]:
        if block.text_limit == 0:
            return
        lines = list(self.lines(block.blocks[: block.text_limit]))
        if overflow := _overflow(len(block.blocks), block.text_limit):
            lines += ["", block.overflow] if block.overflow else [overflow]
        yield from self._under(block.heading, lines) if block.heading else lines

    @_render.register
    def _table(self, block: blocks.Table) -> Iterator[str]:
        rows = [block.columns, *(row.cells for row in block.rows)]
        cells = [[self._translate(cell) for cell in row] for row in rows if row]
        widths = [max(map(len, column)) for column in itertools.zip_longest(*cells, fillvalue="")]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        if block.omitted:
            lines.append(block.omission_note)
        yield from self._under(block.heading, lines) if block.heading else ["", *lines]

    @_render.register
    def _timeline(self, block: blocks.Timeline) -> Iterator[str]:
        yield from self._events(block)

    @_render.register
    def _chain(self, block: blocks.Chain) -> Iterator[str]:
        lines = list(self._events(block))
        if block.next_check:
            lines.append(phrases.next_check(block.next_check))
        yield from self._under(block.heading, lines)

    @_render.register
    def _checklist(self, block: blocks.Checklist) -> Iterator[str]:
        if block.introduction:
            yield block.introduction
        yield ""
        for item in block.items:
            status = f"[{self._translate(item.status)}] " if item.status else ""
            text = self._translate(with_aside(item.text, item.detail))
            yield _INDENT * (item.depth + 1) + status + text
        yield from map(phrases.obstacle, block.obstacles)
        if block.confirmation:
            yield block.confirmation

    @_render.register
    def _trend(self, block: blocks.Trend) -> Iterator[str]:
        title = block.title or block.name
        yield labelled(title, block.text) if block.text else title
        yield from self._indented([joined("  ", [sparkline(block), block.note])])

    @_render.register
    def _quotation(self, block: blocks.Quotation) -> Iterator[str]:
        yield ""
        yield joined(" ", [f"{block.number}.", block.title]) if block.number else block.title
        if block.note:
            yield from self._indented([block.note])
        yield _quoted(block.whole_text.expandtabs(4), ">")

    @_render.register
    def _figure(self, block: blocks.Figure) -> Iterator[str]:
        if block.caption:
            yield from ("", block.caption)

    @_render.register
    def _widget_picture(self, block: blocks.WidgetPicture) -> Iterator[str]:
        for number, reading in enumerate(block.readings, 1):
            seen = [self._translate(statement.seen) for statement in reading.statements]
            width = max(map(len, seen), default=0)
            lines = (
                joined("  ", [text.ljust(width), phrases.meaning(statement)])
                for text, statement in zip(seen, reading.statements, strict=True)
            )
            yield from self._under(phrases.widget_heading(number, reading), lines)

    @_render.register
    def _source_code(self, block: blocks.SourceCode) -> Iterator[str]:
        if block.text:
            yield ""
        if title := block.reference or block.name:
            yield title
        if block.text:
            yield self._translate(block.text).expandtabs(4)

    @_render.register
    def _data_flow(self, block: blocks.DataFlow) -> Iterator[str]:
        yield from block.notes
        if block.outputs:
            yield phrases.call_chain(block)
        yield from self._indented(
            f"{name} = {self._translate(value)}" for name, value in block.live_values.items()
        )
        for output in block.outputs:
            yield from self._under(
                phrases.output_heading(output), filter(None, [output.present_value])
            )
            for branch in output.branches[:_MAX_BRANCHES]:
                marker = ">" if branch.is_taken else " "
                yield f" {marker} {self._translate(phrases.branch(branch))}  [{branch.written_at}]"
            if overflow := _overflow(len(output.branches), _MAX_BRANCHES):
                yield from self._indented([overflow])

    @_render.register
    def _contact_list(self, block: blocks.ContactList) -> Iterator[str]:
        yield from self._indented(contact.description for contact in block.contacts)

    @_render.register
    def _draft_form(self, block: blocks.DraftForm) -> Iterator[str]:
        draft = block.draft
        yield from ("", phrases.draft_heading(block))
        # A draft is shown exactly as it will be sent, so its text is not translated.
        yield _quoted(f"{draft.subject}\n\n{draft.text}", "|")
        yield from self._indented(map(phrases.attachment, draft.attachments))

    @_render.register
    def _delivery_report(self, block: blocks.DeliveryReport) -> Iterator[str]:
        yield from self._under(block.message.headline, [block.message.status_line])
        for reply in block.message.replies:
            yield _quoted(self._translate(phrases.expert_reply(reply)), ">")

    def _events(self, block: blocks.Timeline | blocks.Chain) -> Iterator[str]:
        for event in block.events[: block.text_limit]:
            time = clock_time(event.at, block.now) if event.at else ""
            text: str = labelled(event.device, lower_first(event.marked_text))
            if event.evidence:
                text = joined("", [text, " [", event.evidence, "]"])
            if event.is_order_uncertain and isinstance(block, blocks.Timeline):
                text = phrases.uncertain_order(text)
            yield f"{time:12}  {self._translate(text)}"
        if overflow := _overflow(len(block.events), block.text_limit):
            yield overflow

    def _under(self, heading: str, lines: Iterable[str]) -> Iterator[str]:
        if heading:
            yield from ("", heading)
        yield from self._indented(lines)

    def _indented(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            yield textwrap.indent(self._translate(line), _INDENT)


def _overflow(count: int, limit: int | None) -> str:
    """Says how many items lie past the limit. It is empty if none do."""
    if limit is None or count <= limit:
        return ""
    return msg("and {count:,} more; --json has them all", count=count - limit)


def _quoted(text: str, marker: str) -> str:
    return textwrap.indent(text, f"{_INDENT}{marker} ", lambda _: True)
