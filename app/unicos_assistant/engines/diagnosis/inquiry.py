"""Gives one question its view of a snapshot, and records what it looked for and did not find."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Family, Snapshot
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.phrases import outdated_recording
from unicos_assistant.engines.diagnosis.plant_index import PlantIndex
from unicos_assistant.engines.diagnosis.signals import SignalDecoder
from unicos_assistant.engines.diagnosis.state import DeviceState


@dataclass(frozen=True)
class Tolerances:
    """The site's limits on the age of faults and on the error of clocks."""

    standing_after: timedelta = timedelta(hours=8)
    """The age beyond which a fault is set apart from the new ones."""
    clock_difference: timedelta = timedelta(seconds=5)
    """How far the clocks of two PLCs may be apart."""


class Trouble(NamedTuple):
    """A node of the cause graph. For `Kind.FRONT_END` the alias is a front-end's name."""

    alias: str
    kind: Kind


class Evidence(NamedTuple):
    """The evidence for a trouble that has no status bit of its own."""

    at: datetime | None
    what: str
    signal: str


_SCAN_JITTER = timedelta(seconds=1)
_MAX_CLOCK_ERROR = timedelta(hours=1)
"""Recordings that end further apart than this are taken to differ in age, and not in their clocks."""


class Inquiry:
    """Decodes devices on demand, for one question on one thread."""

    def __init__(
        self,
        snapshot: Snapshot,
        decoder: SignalDecoder,
        tolerances: Tolerances,
        index: PlantIndex | None = None,
    ) -> None:
        self.snapshot, self.decoder, self.tolerances = snapshot, decoder, tolerances
        self.index = index or PlantIndex(snapshot, decoder)
        self.states: dict[str, DeviceState] = {}
        self.unread: dict[str, str] = {}
        """The reason for each device that was looked at and could not be read in full."""
        self.absent: set[str] = set()
        """The devices that the snapshot lacks with no reason given. A live plant is asked for these."""
        self.histories_used: set[str] = set()
        """The devices whose history a rule looked at. A live plant is asked for these too."""
        self.is_cut_short = False
        """Whether absent devices were left unread to spare the data server."""
        self.evidence: dict[Trouble, Evidence] = {}
        self._decoded: dict[str, DeviceState] = {}

    def continued(self, snapshot: Snapshot) -> "Inquiry":
        """Starts again on a fuller snapshot, without decoding any device a second time."""
        later = Inquiry(snapshot, self.decoder, self.tolerances)
        later._decoded = self.states
        return later

    def state(self, alias: str, linked_from: str = "") -> DeviceState | None:
        """Returns a device's state, or None if it is absent. Any gap is noted in `unread`."""
        if alias in self.states:
            return self.states[alias]
        device = self.snapshot.devices.get(alias)
        if device is None:
            if alias not in self.snapshot.unread:
                self.absent.add(alias)
            if linked_from:
                missing = msg("no such device; {alias} links to it", alias=linked_from)
            else:
                missing = msg("no such device")
            self.unread.setdefault(alias, self.snapshot.unread.get(alias) or missing)
            return None
        state, front_end = self._decoded.get(alias), self.snapshot.front_ends.get(device.front_end)
        if not (state and state.device is device and state.front_end == front_end):
            state = DeviceState(device, front_end, self.decoder)
        self.states[alias] = state
        if doubt := state.doubt or self.snapshot.unread.get(alias):
            self.unread[alias] = doubt
        elif age := self.snapshot.outdated_by(alias):
            self.unread[alias] = outdated_recording(age)
        return state

    def linked(
        self, state: DeviceState, aliases: Iterable[str | None], *, with_history: bool = False
    ) -> list[DeviceState]:
        """Returns the states of the devices that one links to, leaving out itself and the absent."""
        others = [alias for alias in dict.fromkeys(aliases) if alias and alias != state.alias]
        if with_history:
            self.histories_used.update(others)
        return [found for alias in others if (found := self.state(alias, state.alias))]

    def below(self, state: DeviceState) -> list[DeviceState]:
        """Returns a device's alarms and children, whichever end of the link names the other."""
        device = state.device
        return self.linked(
            state,
            [*device.alarms, *device.children, *self.snapshot.subordinates.get(state.alias, ())],
        )

    def alarms_of(self, state: DeviceState) -> list[DeviceState]:
        """Returns the alarms that a device lists, and those among its children."""
        device = state.device
        # Children that the snapshot shows to be no alarms are left alone: they may be thousands.
        known = self.snapshot.devices
        children = [*device.children, *self.snapshot.subordinates.get(state.alias, ())]
        possible = [
            alias
            for alias in children
            if alias not in known or self.decoder.family_of(known[alias]) is Family.ALARM
        ]
        return self.linked(state, [*device.alarms, *possible])

    def start_of(self, trouble: Trouble) -> datetime | None:
        """Returns when a trouble began, or None if that is not known."""
        if trouble.kind is Kind.FRONT_END:
            return self.snapshot.front_ends[trouble.alias].since
        if trouble in self.evidence:
            return self.evidence[trouble].at
        state = self.states[trouble.alias]
        if state.unusable_reason:
            return None
        signal = (
            state.running_signal if trouble.kind is Kind.STOPPED else state.troubles[trouble.kind]
        )
        if signal is None:
            return None
        if signal in state.sources and state.sources[signal].bit:
            # A register's own time is that of whichever bit changed last.
            self.histories_used.add(state.alias)
        return state.since(signal)

    def slack(self, one: DeviceState, other: DeviceState) -> timedelta:
        """Returns how much later than its effect a cause may seem to be."""
        return _SCAN_JITTER + self.clock_doubt(one.device.front_end, other.device.front_end)

    def clock_doubt(self, front_end: str, other: str) -> timedelta:
        """Returns how far apart the clocks of two front-ends may be."""
        if front_end == other:
            return timedelta()
        usual = self.tolerances.clock_difference
        one, two = self.snapshot.source_of(front_end), self.snapshot.source_of(other)
        if not (one and two and one.taken_at and two.taken_at) or one is two:
            return usual
        if one.is_live and two.is_live:
            return usual + abs(one.clock_offset - two.clock_offset)
        # A recording that ends a little earlier cannot be told from one whose clock is slow.
        gap = abs(one.taken_at - two.taken_at)
        if gap <= _MAX_CLOCK_ERROR:
            return usual + gap
        return usual + abs(one.clock_offset) + abs(two.clock_offset)

    def is_old(self, moment: datetime | None, alias: str = "") -> bool:
        """Whether a fault counts as standing, by the clock of the device's own source."""
        now = self.snapshot.now_of(alias)
        return moment is not None and now - moment > self.tolerances.standing_after
