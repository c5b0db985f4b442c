"""The one judgement of a device's health, which every answer uses.

A device is judged from its own bits, its alarms, its members and the quality of the data.
Each device and each link is looked at once, however many devices are judged.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.health import Condition, Health, Member, Unread, Unreadable
from unicos_assistant.domain.plant import RUNNING_FAMILIES, SIGNAL_FAMILIES, Sample
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.engines.diagnosis.health_flags import (
    HAS_UNKNOWN_BITS,
    HAS_UNREAD,
    HAS_UNVERIFIED,
    WORTH_SHOWING,
    as_member,
    severity_of_flags,
)
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.own_health import (
    ALARMS,
    HOLDS,
    WARNINGS,
    OwnHealth,
    flags_of,
    own_health,
)
from unicos_assistant.engines.diagnosis.run_state import ask_for_latch_history, superiors
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES

_STALE = frozenset({Unreadable.FRONT_END_DOWN, Unreadable.INVALID})
_NOT_MEASURING = frozenset({Kind.IO_ERROR, Kind.FORCED, Kind.SIMULATED})


class Judge:
    """Judges the devices of one snapshot, and remembers what it has worked out.

    Whatever it needs and cannot find is noted in the inquiry, so that a live plant can be asked.
    Set `is_survey` if the snapshot holds every device in trouble and leaves out the quiet ones.
    A survey leaves out the devices of a faulty front-end too, which the answer must then name.
    """

    def __init__(self, inquiry: Inquiry, *, is_survey: bool = False) -> None:
        self.inquiry, self._is_survey = inquiry, is_survey
        self._snapshot, self._index = inquiry.snapshot, inquiry.index
        self._healths: dict[str, Health] = {}
        self._owns: dict[str, OwnHealth] = {}
        self._local_flags: dict[str, int] = {}
        self._total_flags: dict[str, int] = {}
        self._nearest_holds: dict[str, tuple[Condition, ...]] = {}

    def health(self, alias: str) -> Health:
        """Judges one device. A name that the snapshot lacks is judged unknown."""
        if (health := self._healths.get(alias)) is None:
            health = self._healths[alias] = self._judge_device(alias)
        return health

    def group(self, name: str, aliases: Iterable[str]) -> Health:
        """Judges a subsystem, a front-end's devices or a plant. Its members are these devices only."""
        flags, members = 0, []
        for alias in aliases:
            own = self._local(alias)
            flags |= own
            if own & WORTH_SHOWING:
                members.append(as_member(alias, own))
        if self._is_survey and self._index.registers.has_unverified_bits():
            # The data server found the other devices quiet by testing the profile's bits.
            flags |= HAS_UNVERIFIED
        return Health(
            alias=name,
            severity=severity_of_flags(flags),
            own_severity=Severity.NORMAL,
            members=_worst_first(members),
            is_complete=not flags & HAS_UNREAD,
            rests_on_unverified_bits=bool(flags & HAS_UNVERIFIED),
            has_unknown_bits=bool(flags & HAS_UNKNOWN_BITS),
        )

    def plant(self) -> Health:
        """Judges all the devices of the snapshot as one group."""
        return self.group(self._snapshot.system, self._snapshot.devices)

    def beneath(self, alias: str) -> Iterator[str]:
        """Yields the devices at any depth under one that have something to show, nearest first."""
        self._total(alias)
        queue, seen = deque([alias]), {alias}
        while queue:
            superior = queue.popleft()
            for member in self._index.members_of(superior):
                if member in seen:
                    continue
                if self._index.is_input_of_alarm(member, superior):
                    if self._own(superior).raised or self._own(member).flags & WORTH_SHOWING:
                        seen.add(member)
                        yield member
                elif self._total_flags[member] & WORTH_SHOWING:
                    seen.add(member)
                    queue.append(member)
                    if self._local(member) & WORTH_SHOWING:
                        yield member

    def unread_with(self, alias: str) -> list[Unread]:
        """Returns all that could not be read of a device, of what is under it, and of their alarms.

        A device behind a faulty front-end stands for all that is under it.
        """
        if self._own(alias).unreadable is Unreadable.FRONT_END_DOWN:
            return [Unread(alias, Unreadable.FRONT_END_DOWN)]
        devices = [alias, *self.beneath(alias)]
        names = dict.fromkeys(
            [*devices, *(one for each in devices for one in self._index.alarms_of(each))]
        )
        return [Unread(name, reason) for name in names if (reason := self._own(name).unreadable)]

    def conditions(self, alias: str) -> tuple[Condition, ...]:
        """Returns what a device's own bits show. This is quick for one that shows nothing."""
        return self._own(alias).conditions

    def may_be_held(self, alias: str) -> bool:
        """Whether a cleared full stop could still hold a device, though no signal shows it."""
        return self._own(alias).may_be_held

    def unknown_bits(self, alias: str) -> tuple[UnknownBits, ...]:
        if not self._own(alias).flags & HAS_UNKNOWN_BITS:
            return ()
        return tuple(self._index.registers.unknown_bits(self._snapshot.devices[alias]))

    def members_of(self, alias: str) -> list[str]:
        """Returns a device's direct members and alarms, whichever end of the link names the other."""
        return list(self._index.members_of(alias))

    def alarms_of(self, alias: str) -> list[str]:
        """Returns the alarms that a device lists, those under it, and those that watch it."""
        return list(self._index.alarms_of(alias))

    def _judge_device(self, alias: str) -> Health:
        state, own, flags = self.inquiry.state(alias), self._own(alias), self._total(alias)
        if state:
            ask_for_latch_history(self.inquiry, state)
        conditions, unread = self._with_alarms(alias, is_absent=state is None)
        readable = state if state and not state.unusable_reason else None
        own_severity = self._own_severity(alias, conditions) if state else Severity.UNKNOWN
        holds_above = self._holds_above(readable) if readable else ()
        severities = [own_severity, severity_of_flags(flags)]
        if holds_above:
            severities.append(Severity.WARNING)
        value_time, value = _present_value(readable) or (None, None)
        is_outdated = own.unreadable is Unreadable.OUTDATED
        is_off = readable.is_off if readable and not is_outdated else None
        is_doubtful = is_outdated or _is_not_measuring(readable, own)
        named = {each.alias for each in conditions} | {each.alias for each in unread}
        return Health(
            alias=alias,
            severity=worst(severities),
            own_severity=own_severity,
            alarms=_of_kinds(conditions, ALARMS),
            holds=_of_kinds(conditions, HOLDS),
            may_be_held=own.may_be_held,
            holds_above=holds_above,
            warnings=_of_kinds(conditions, WARNINGS),
            overrides=_of_kinds(conditions, OVERRIDES),
            members=self._troubled_members(alias, named) if flags & WORTH_SHOWING else (),
            unread=tuple(unread),
            is_readable=readable is not None,
            is_complete=not (unread or flags & HAS_UNREAD),
            rests_on_unverified_bits=bool(flags & HAS_UNVERIFIED),
            has_unknown_bits=bool(flags & HAS_UNKNOWN_BITS),
            unknown_bits=self.unknown_bits(alias),
            is_auto=readable.flag("AuMoSt") if readable else None,
            is_running=None if is_off is None else not is_off,
            is_unacknowledged=bool(readable and readable.flag("AlUnAck")),
            value=None if is_doubtful else value,
            doubtful_value=value if is_doubtful else None,
            value_time=value_time,
        )

    def _with_alarms(self, alias: str, *, is_absent: bool) -> tuple[list[Condition], list[Unread]]:
        """Returns what a device and its alarms show, and which of them could not be read."""
        own = self._own(alias)
        conditions, unread = list(own.conditions), []
        if own.unreadable or is_absent:
            unread.append(Unread(alias, own.unreadable or Unreadable.MISSING))
        for name in self._index.alarms_of(alias):
            alarm = self._own(name)
            conditions += alarm.raised
            if alarm.unreadable:
                unread.append(Unread(name, alarm.unreadable))
        return conditions, unread

    def _own_severity(self, alias: str, conditions: list[Condition]) -> Severity:
        if self._own(alias).unreadable in _STALE:
            return Severity.UNTRUSTED
        return worst(
            [severity_of_flags(self._local(alias)), *(each.severity for each in conditions)]
        )

    def _troubled_members(self, alias: str, left_out: set[str]) -> tuple[Member, ...]:
        members = []
        for member in self._index.members_of(alias):
            is_input = self._index.is_input_of_alarm(member, alias)
            flags = self._own(member).flags if is_input else self._total_flags[member]
            if flags & WORTH_SHOWING and member not in left_out:
                members.append(as_member(member, flags))
        return _worst_first(members)

    def _own(self, alias: str) -> OwnHealth:
        if (own := self._owns.get(alias)) is None:
            own = self._owns[alias] = own_health(self.inquiry, alias, is_survey=self._is_survey)
        return own

    def _local(self, alias: str) -> int:
        """Returns the flags of a device and its alarms."""
        if (flags := self._local_flags.get(alias)) is None:
            flags = self._own(alias).flags
            for alarm in map(self._own, self._index.alarms_of(alias)):
                flags |= alarm.flags & (HAS_UNREAD | HAS_UNVERIFIED)
                if alarm.conditions:
                    flags |= flags_of(alarm.raised)
            self._local_flags[alias] = flags
        return flags

    def _total(self, top: str) -> int:
        """Returns the flags of a device and of all that is under it. The links may form cycles."""
        totals = self._total_flags
        if top in totals:
            return totals[top]
        if not self._index.members_of(top):
            return totals.setdefault(top, self._local(top))
        above: defaultdict[str, list[str]] = defaultdict(list)
        totals[top], unexplored = self._local(top), [top]
        while unexplored:
            alias = unexplored.pop()
            for member in self._index.members_of(alias):
                if self._index.is_input_of_alarm(member, alias):
                    # It passes up only its own state, and not the other alarms that read it.
                    totals[alias] |= self._own(member).flags
                    continue
                above[member].append(alias)
                if member not in totals:
                    totals[member] = self._local(member)
                    unexplored.append(member)
        # A device comes back onto this list only when it gains a flag, and there are six.
        changed = list(above)
        while changed:
            alias = changed.pop()
            for superior in above.get(alias, ()):
                if totals[alias] & ~totals[superior]:
                    totals[superior] |= totals[alias]
                    changed.append(superior)
        return totals[top]

    def _holds_above(self, state: DeviceState) -> tuple[Condition, ...]:
        """Returns the holds of the nearest held master, going up for as long as none is seen to run."""
        trail: dict[str, None] = {}
        found: tuple[Condition, ...] = ()
        while _may_be_off(state) and state.alias not in trail:
            if state.alias in self._nearest_holds:
                found = self._nearest_holds[state.alias]
                break
            trail[state.alias] = None
            masters = [each for each in superiors(self.inquiry, state) if _may_be_off(each)]
            found = tuple(
                condition
                for master in masters
                for condition in self.conditions(master.alias)
                if condition.kind in HOLDS
            )
            if found or not masters:
                break
            state = masters[0]
        self._nearest_holds |= dict.fromkeys(trail, found)
        return found


def _of_kinds(conditions: list[Condition], kinds: frozenset[Kind]) -> tuple[Condition, ...]:
    return tuple(each for each in conditions if each.kind in kinds) if conditions else ()


def _is_not_measuring(state: DeviceState | None, own: OwnHealth) -> bool:
    """Whether a signal is faulty, forced or simulated, so that its value is not a measurement."""
    if state is None or state.family not in SIGNAL_FAMILIES:
        return False
    return any(each.kind in _NOT_MEASURING for each in own.conditions)


def _may_be_off(state: DeviceState) -> bool:
    return (
        state.family in RUNNING_FAMILIES and not state.unusable_reason and state.is_off is not False
    )


def _worst_first(members: Iterable[Member]) -> tuple[Member, ...]:
    return tuple(sorted(members, key=lambda each: each.severity.rank))


def _present_value(state: DeviceState | None) -> Sample | None:
    if state is None:
        return None
    for signal in ("PosSt", "MV"):
        if signal in state.sources and (history := state.history(signal)):
            is_read = state.given(state.sources[signal].element)[-1][1] is not None
            return history[-1] if is_read else None
    return None
