"""Answers that are lists under headings: a status, an overview, a handover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, Entry, Paragraph, Section
from unicos_assistant.domain.plant import Value
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import ENGLISH, msg, rendered
from unicos_assistant.domain.times import iso_time
from unicos_assistant.domain.wording import time_and_age

_OPEN_SECTIONS = 3


@dataclass(frozen=True)
class ReportLine:
    """One fact of a report, about the device or thing that it names."""

    name: str
    text: str
    severity: Severity = Severity.NORMAL
    since: datetime | None = None

    def json_fields(self) -> Json:
        return {
            "name": self.name,
            "text": self.text,
            "severity": self.severity,
            "since": iso_time(self.since),
        }


@dataclass(frozen=True)
class ReportSection:
    """The lines of a report under one heading."""

    heading: str
    lines: tuple[ReportLine, ...]
    if_empty: str = ""
    """What to say if there are no lines. Without it, an empty section is left out."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Report(Answer):
    """Lists facts about a device, the plant or a shift."""

    kind = "Report"

    parts: tuple[ReportSection, ...] = ()
    subject: str | None = None
    """The device, if it is about one."""
    value: Value = None
    """The device's value. It is None if there is no value that can be trusted."""
    unit: str = ""

    @property
    def shown_parts(self) -> list[ReportSection]:
        return [part for part in self.parts if part.lines or part.if_empty]

    def details(self) -> Iterator[Block]:
        for place, part in enumerate(self.shown_parts):
            blocks: Sequence[Block] = MappedSequence(self._entry, part.lines)
            yield Section(
                part.heading,
                blocks or (Paragraph(part.if_empty, "muted"),),
                card_heading=msg("{heading} ({count:,})", heading=part.heading, count=len(blocks)),
                is_open=place < _OPEN_SECTIONS,
                is_foldable=not self.subject,
                page_size=6,
            )
        yield from super().details()

    def json_fields(self) -> Json:
        """The keys of `parts` are the English headings, whatever the answer's language."""
        return {
            "alias": self.subject,
            "value": self.value,
            "unit": self.unit or None,
            "parts": {
                rendered(part.heading, ENGLISH): [line.json_fields() for line in part.lines]
                for part in self.parts
            },
        }

    def _entry(self, line: ReportLine) -> Entry:
        since = time_and_age(line.since, self.origin.taken_at) if line.since else ""
        return Entry(line.name, line.text, since, line.severity)
