"""What an answer must say in its headline, so that it is not taken for more than it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.wording import duration, listed

_MOST_SOURCES = 20
_MOST_DEVICES = 6


@dataclass(frozen=True, kw_only=True)
class Caveats:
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
    """Set only for an all-clear."""
    lacks_links: bool = False
    """Set only for an all-clear: the source cannot tell a device's alarms and members."""

    @property
    def has_unread(self) -> bool:
        return bool(self.unread_sources or self.unread_front_ends or self.unread_devices)

    @property
    def severity(self) -> Severity:
        """An answer with these caveats is at least this severe."""
        applying = (
            (self.in_alarm, Severity.ALARM),
            (self.has_unread or self.outdated, Severity.UNKNOWN),
            (self.with_warning, Severity.WARNING),
            (self.unknown_bits or self.lacks_links, Severity.NOTICE),
        )
        return worst([Severity.NORMAL, *(severity for found, severity in applying if found)])

    def sentences(self) -> Iterator[str]:
        if self.in_alarm:
            yield f"In alarm or held now: {listed(self.in_alarm, 4)}."
        if self.with_warning:
            yield f"With a warning now: {listed(self.with_warning, 4)}."
        if self.has_unread:
            yield f"Could not be read: {'; '.join(self._unread())}."
        for system, age in self.outdated:
            yield f"{system} is not live: its recording is {duration(age.total_seconds())} old."
        if self.unjudged:
            yield f"Could not be judged: {listed(self.unjudged, _MOST_DEVICES)}."
        if self.unknown_bits:
            bits = listed([str(each) for each in self.unknown_bits], 2)
            yield f"Set, and unknown to the site profile: {bits}."
        if self.rests_on_unverified_bits:
            yield "This rests on unverified bit positions."
        if self.lacks_links:
            yield "The source gives no links, so alarms and members were not checked."

    def _unread(self) -> Iterator[str]:
        if self.unread_sources:
            yield listed(self.unread_sources, _MOST_SOURCES)
        if self.unread_front_ends:
            yield f"the devices of {listed(self.unread_front_ends, _MOST_SOURCES)}"
        if self.unread_devices:
            yield listed(self.unread_devices, _MOST_DEVICES)
