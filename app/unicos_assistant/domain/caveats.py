"""What an answer must say in its headline, so that it is not taken for more than it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import (
    joined,
    msg,
    msg_context,
)
from unicos_assistant.domain.wording import duration, listed

_MAX_SOURCES = 20
_MAX_DEVICES = 6


@dataclass(frozen=True, kw_only=True)
class Caveats:
    """The gaps in an answer's evidence, and the troubles that its conclusion would leave out."""

    in_alarm: tuple[str, ...] = ()
    """Devices that are in alarm or held now, in an answer that is about something else."""
    with_warning: tuple[str, ...] = ()
    unread_sources: tuple[str, ...] = ()
    """Whole systems that gave no answer."""
    unread_front_ends: tuple[str, ...] = ()
    """Faulty front-ends, which stand for all of their devices."""
    unread_devices: tuple[str, ...] = ()
    outdated: tuple[tuple[str, timedelta], ...] = ()
    """Each system that is a recording, with how much older it is than the other sources."""
    unjudged: tuple[str, ...] = ()
    """Devices that were read, and whose history is too short or of the wrong kind to judge."""
    unknown_bits: tuple[UnknownBits, ...] = ()
    rests_on_unverified_bits: bool = False
    """Whether an all-clear was read from bits whose positions the site has not confirmed."""
    lacks_links: bool = False
    """Whether an all-clear comes from a source that cannot tell a device's alarms and members."""

    @property
    def has_unread(self) -> bool:
        return bool(self.unread_sources or self.unread_front_ends or self.unread_devices)

    @property
    def severity(self) -> Severity:
        """The least severity that an answer with these caveats can have."""
        applying = (
            (self.in_alarm, Severity.ALARM),
            (self.has_unread or self.outdated, Severity.UNKNOWN),
            (self.with_warning, Severity.WARNING),
            (self.unknown_bits or self.lacks_links, Severity.NOTICE),
        )
        return worst([Severity.NORMAL, *(severity for found, severity in applying if found)])

    def sentences(self) -> Iterator[str]:
        """Yields one sentence for each caveat, the gravest first."""
        if self.in_alarm:
            yield msg("In alarm or held now: {names}.", names=listed(self.in_alarm, 4))
        if self.with_warning:
            yield msg("With a warning now: {names}.", names=listed(self.with_warning, 4))
        if self.has_unread:
            unread = joined(msg_context("between clauses", "; "), self._unread())
            yield msg("Could not be read: {names}.", names=unread)
        for system, age in self.outdated:
            yield msg(
                "{system} is not live: its recording is {age} old.",
                system=system,
                age=duration(age.total_seconds()),
            )
        if self.unjudged:
            yield msg("Could not be judged: {names}.", names=listed(self.unjudged, _MAX_DEVICES))
        if self.unknown_bits:
            bits = listed([each.label for each in self.unknown_bits], 2)
            yield msg("Set, and unknown to the site profile: {bits}.", bits=bits)
        if self.rests_on_unverified_bits:
            yield msg("This rests on unverified bit positions.")
        if self.lacks_links:
            yield msg("The source gives no links, so alarms and members were not checked.")

    def _unread(self) -> Iterator[str]:
        if self.unread_sources:
            yield listed(self.unread_sources, _MAX_SOURCES)
        if self.unread_front_ends:
            yield msg("the devices of {names}", names=listed(self.unread_front_ends, _MAX_SOURCES))
        if self.unread_devices:
            yield listed(self.unread_devices, _MAX_DEVICES)
