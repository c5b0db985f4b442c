"""Whether a question was answered, and the answer in the form that programs read."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Outcome(StrEnum):
    ANSWERED = "answered"
    """The conclusion answers the question that was asked."""
    UNKNOWN = "unknown"
    """It was understood, but the data is stale, unread or in no manual."""
    UNCLEAR = "unclear"
    """A name, unit or wording fits nothing, or several things."""
    UNSUPPORTED = "unsupported"
    """The assistant cannot answer this kind of question, or it is off topic."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """A field that does not apply is None."""

    yes: bool | None = None
    value: float | bool | None = None
    unit: str | None = None
    count: int | None = None
    seconds: float | None = None
    time: datetime | None = None
    devices: tuple[str, ...] | None = None
