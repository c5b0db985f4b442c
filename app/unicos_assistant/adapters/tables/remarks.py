"""Describes what the table reader did not use, or had to assume, for its caller to show."""

from dataclasses import dataclass
from enum import Enum, auto


class RemarkKind(Enum):
    UNUSED_COLUMN = auto()
    """A column with values, whose heading matched no field."""
    LOOSE_HEADING = auto()
    """A column that was used though its heading matched only loosely."""
    UNUSED_ROW = auto()
    UNUSED_SHEET = auto()
    UNREADABLE_CELL = auto()
    STRAY_QUOTE = auto()
    TITLE = auto()
    """A row above the heading row."""
    COMMENT = auto()


@dataclass(frozen=True)
class Remark:
    """One thing that was left out or assumed."""

    kind: RemarkKind
    text: str
    """A clause that names the place and the cause, without a full stop."""
    subject: str = ""
    """The heading or the text that it is about."""

    @property
    def is_loss(self) -> bool:
        """Whether data may be missing or misread. Titles and comments hold no data."""
        return self.kind not in (RemarkKind.TITLE, RemarkKind.COMMENT)


def quoted(text: str, limit: int = 60) -> str:
    """Prepares a cell or a heading for use in a message: on one line, shortened and in quotes."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= limit else f'"{line[:limit]}…"'
