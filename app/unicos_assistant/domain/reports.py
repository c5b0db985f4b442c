"""Answers that are lists under headings: a status, an overview, a handover."""

from dataclasses import dataclass
from datetime import datetime

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.plant import Value
from unicos_assistant.domain.severity import Severity


@dataclass(frozen=True)
class Line:
    name: str
    text: str
    severity: Severity = Severity.NORMAL
    since: datetime | None = None


@dataclass(frozen=True)
class Part:
    heading: str
    lines: tuple[Line, ...]
    if_empty: str = ""
    """With none, an empty part is left out."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Report(Answer):
    kind = "Report"

    parts: tuple[Part, ...] = ()
    subject: str | None = None
    """The device, if it is about one."""
    value: Value = None
    """None if it has none, or none that can be trusted."""
    unit: str = ""

    @property
    def shown_parts(self) -> list[Part]:
        return [part for part in self.parts if part.lines or part.if_empty]
