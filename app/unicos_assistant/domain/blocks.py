"""The typed blocks that follow an answer's conclusion. Each view knows how to show every kind."""

from dataclasses import dataclass
from typing import TypeAlias

from unicos_assistant.domain.severity import Severity


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class BulletList:
    heading: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    severity: Severity = Severity.NORMAL
    device: str | None = None
    """The device that the row is about, which a view may offer to diagnose."""


@dataclass(frozen=True)
class Table:
    heading: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    omitted: int = 0
    """How many further rows were left out."""


@dataclass(frozen=True)
class Choices:
    """Questions that can be asked next, by a click where the view allows it."""

    heading: str
    questions: tuple[str, ...]


Block: TypeAlias = Paragraph | BulletList | Table | Choices
