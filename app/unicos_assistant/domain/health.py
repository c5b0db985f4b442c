"""The judgement of a device's health, as values. Putting them into words is left to the caller."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Value
from unicos_assistant.domain.severity import Severity, worst


@dataclass(frozen=True, slots=True)
class Condition:
    """One thing that a device shows now, such as an alarm, an interlock or a forced mode."""

    alias: str
    """The device that shows it. For an alarm object, this is the alarm's own name."""
    kind: Kind
    severity: Severity
    since: datetime | None


class Unreadable(StrEnum):
    """Why the state of a device is not known, or known only in part."""

    FRONT_END_DOWN = "front_end_down"
    FRONT_END_UNKNOWN = "front_end_unknown"
    INVALID = "invalid"
    NO_ELEMENTS = "no_elements"
    NO_VALUE = "no_value"
    UNDECODABLE = "undecodable"
    OUTDATED = "outdated"
    """It comes from a recording that is much older than the plant's other sources."""
    NOT_GIVEN = "not_given"
    """The source was asked for the device and did not give it. `Snapshot.unread` has its reason."""
    MISSING = "missing"
    """A link names the device, and the snapshot does not hold it."""


@dataclass(frozen=True, slots=True)
class Unread:
    """A device that could not be read in full, with the reason."""

    alias: str
    reason: Unreadable


@dataclass(frozen=True, slots=True)
class Member:
    """A direct member with something to show, on itself or anywhere under it."""

    alias: str
    severity: Severity
    """An override counts as a notice here, and stale data as unknown."""
    gravest_fault: Severity
    """Alarm for an alarm or a hold, warning for a warning, and otherwise normal."""
    has_unread: bool
    has_override: bool

    @property
    def has_fault(self) -> bool:
        return self.gravest_fault is not Severity.NORMAL


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    """The judgement of a device or a group, from its bits, alarms, members and data quality."""

    alias: str
    severity: Severity
    """The worst of everything below, members included."""
    own_severity: Severity
    """The worst of the device's own bits, its alarms and the quality of their data."""
    alarms: tuple[Condition, ...] = ()
    """Its own alarm bits, and the active alarms that it lists or that watch it."""
    holds: tuple[Condition, ...] = ()
    """Its interlocks, and the wait for an acknowledgement or an allow restart."""
    may_be_held: bool = False
    """It is off with an unacknowledged alarm, and nothing tells whether that was a full stop."""
    holds_above: tuple[Condition, ...] = ()
    """If it is not running: the holds of the nearest master that is held."""
    warnings: tuple[Condition, ...] = ()
    """I/O errors, position mismatches, and alarms that are at their warning level."""
    overrides: tuple[Condition, ...] = ()
    """Manual, forced or local mode; simulated, blocked or masked."""
    members: tuple[Member, ...] = ()
    """Worst first. An alarm that is already in `alarms` or `unread` is not repeated."""
    unread: tuple[Unread, ...] = ()
    """The device itself and its alarms, where they could not be read in full."""
    is_readable: bool = True
    """False if nothing that the device itself shows can be used."""
    is_complete: bool = True
    """False if anything could not be read: the device, an alarm, or a member at any depth."""
    rests_on_unverified_bits: bool = False
    """Whether a bit that was read as clear has a position that the site has not confirmed."""
    has_unknown_bits: bool = False
    """Whether the device, an alarm or a member has a set bit that the profile does not know."""
    unknown_bits: tuple[UnknownBits, ...] = ()
    """The unknown bits of the device itself."""
    is_auto: bool | None = None
    is_running: bool | None = None
    """None if the device does not say, or cannot be read."""
    is_unacknowledged: bool = False
    value: Value = None
    """None if it has none, or if it is stale, invalid, faulty, forced or simulated."""
    doubtful_value: Value = None
    """What a faulty, forced, simulated or outdated signal shows."""
    value_time: datetime | None = None

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Everything that the device and its alarms show, the gravest kinds first."""
        return (*self.holds, *self.alarms, *self.warnings, *self.overrides)

    @property
    def gravest_trouble(self) -> Severity:
        """The severity that it would have if nothing were unread."""
        found = [Severity.NORMAL, *(each.severity for each in self.conditions)]
        found += [each.gravest_fault for each in self.members]
        if self.may_be_held or self.holds_above:
            found.append(Severity.WARNING)
        return worst(found)

    @property
    def is_ok(self) -> bool | None:
        """Whether nothing is wrong with it or under it. None if that could not be established."""
        if self.alarms or self.holds or self.warnings:
            return False
        if any(each.has_fault for each in self.members):
            return False
        return True if self.is_complete and not self.may_be_held else None
