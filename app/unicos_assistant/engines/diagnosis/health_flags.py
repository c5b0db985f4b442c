"""What a device passes up to the devices above it, as bits of one number.

They are plain integers and not an `enum.Flag`, which is much slower on a large plant.
"""

from unicos_assistant.domain.health import Member
from unicos_assistant.domain.severity import Severity

HAS_ALARM = 1 << 0
HAS_UNREAD = 1 << 1
HAS_WARNING = 1 << 2
HAS_OVERRIDE = 1 << 3
HAS_UNKNOWN_BITS = 1 << 4
HAS_UNVERIFIED = 1 << 5
"""A bit that was read as clear has a position that the site has not confirmed."""
WORTH_SHOWING = ~HAS_UNVERIFIED

_SEVERITIES = (
    (HAS_ALARM, Severity.ALARM),
    (HAS_UNREAD, Severity.UNKNOWN),
    (HAS_WARNING, Severity.WARNING),
    (HAS_OVERRIDE | HAS_UNKNOWN_BITS, Severity.NOTICE),
)


def severity_of_flags(flags: int) -> Severity:
    for mask, severity in _SEVERITIES:
        if flags & mask:
            return severity
    return Severity.NORMAL


def as_member(alias: str, flags: int) -> Member:
    return Member(
        alias,
        severity=severity_of_flags(flags),
        gravest_fault=severity_of_flags(flags & (HAS_ALARM | HAS_WARNING)),
        has_unread=bool(flags & HAS_UNREAD),
        has_override=bool(flags & HAS_OVERRIDE),
    )
