"""How much a finding matters."""

from collections.abc import Iterable
from enum import StrEnum

from unicos_assistant.domain.text import msg_context


class Severity(StrEnum):
    """The severities, worst first. Untrusted data leads, since it puts everything else in doubt."""

    UNTRUSTED = "untrusted"
    ALARM = "alarm"
    UNKNOWN = "unknown"
    WARNING = "warning"
    NOTICE = "notice"
    NORMAL = "normal"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def needs_attention(self) -> bool:
        return self.rank < Severity.NOTICE.rank

    @property
    def label(self) -> str:
        return _LABELS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_LABELS = {
    Severity.UNTRUSTED: msg_context("severity", "Do not trust"),
    Severity.ALARM: msg_context("severity", "Alarm"),
    Severity.UNKNOWN: msg_context("severity", "Not known"),
    Severity.WARNING: msg_context("severity", "Warning"),
    Severity.NOTICE: msg_context("severity", "Note"),
    Severity.NORMAL: msg_context("severity", "No warning"),
}


def worst(severities: Iterable[Severity]) -> Severity:
    """Returns the worst severity. With none at all it is unknown, and not normal."""
    return min(severities, key=_RANKS.__getitem__, default=Severity.UNKNOWN)
