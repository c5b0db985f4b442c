"""The one judgement of a device's health, which every answer uses.

A device is judged from its own bits, its alarms, its members and the quality of the data.
Each device and each link is looked at once, however many devices are judged.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unicos_assistant.domain.bits import UnknownBits
from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.health import Condition, Health, Member, Unread, Unreadable
from unicos_assistant.domain.plant import RUNNING_FAMILIES, SIGNAL_FAMILIES, Device, Family, Sample
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.positions import unanswered_order
from unicos_assistant.engines.diagnosis.registers import RegisterCheck
from unicos_assistant.engines.diagnosis.running import ask_for_latch_history, superiors
from unicos_assistant.engines.diagnosis.state import State
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES
from unicos_assistant.engines.diagnosis.triggers import mismatch

_ALARMS = frozenset({Kind.ALARM, Kind.ALARM_STATUS})
_WARNINGS = frozenset({Kind.WARNING, Kind.IO_ERROR, Kind.POSITION_MISMATCH, Kind.FEEDBACK_MISMATCH})
HOLDS = frozenset(Kind) - _ALARMS - _WARNINGS - OVERRIDES
"""Every other kind that a device can show, so that one added later cannot pass for harmless."""
_STALE = frozenset({Unreadable.FRONT_END_DOWN, Unreadable.INVALID})
_NOT_MEASURING = frozenset({Kind.IO_ERROR, Kind.FORCED, Kind.SIMULATED})

# What a device passes up to those above it, as bits of one number.
_HAS_ALARM, _HAS_UNREAD, _HAS_WARNING, _HAS_OVERRIDE, _HAS_UNKNOWN_BITS, _HAS_UNVERIFIED = (
    1 << place for place in range(6)
)
_SEVERITIES = (
    (_HAS_ALARM, Severity.ALARM),
    (_HAS_UNREAD, Severity.UNKNOWN),
    (_HAS_WARNING, Severity.WARNING),
    (_HAS_OVERRIDE | _HAS_UNKNOWN_BITS, Severity.NOTICE),
)
_WORTH_SHOWING = ~_HAS_UNVERIFIED


class _Own(NamedTuple):
    """What one device shows, without regard to any other."""

    conditions: tuple[Condition, ...] = ()
    unreadable: Unreadable | None = None
    flags: int = 0
    may_be_held: bool = False


class Judge:
    """Judges the devices of one snapshot, and remembers what it has worked out.

    Whatever it needs and cannot find is noted in the inquiry, so that a live plant can be asked.
    Set `is_survey` if the snapshot holds every device in trouble and leaves out the quiet ones.
    A survey leaves out the devices of a faulty front-end too, which the answer must then name.
    """

    def __init__(self, inquiry: Inquiry, *, is_survey: bool = False) -> None:
        self.inquiry, self._is_survey = inquiry, is_survey
        self._snapshot, self._decoder = inquiry.snapshot, inquiry.decoder
        self._registers = RegisterCheck(inquiry.decoder)
        self._owns: dict[str, _Own] = {}
        self._local_flags: dict[str, int] = {}
        self._total_flags: dict[str, int] = {}
        self._nearest_holds: dict[str, tuple[Condition, ...]] = {}

    def health(self, alias: str) -> Health:
        """Judge one device. A name that the snapshot lacks is judged unknown."""
        state, own = self.inquiry.state(alias), self._own(alias)
        if state:
            ask_for_latch_history(self.inquiry, state)
        conditions, unread = list(own.conditions), []
        if reason := own.unreadable or (None if state else Unreadable.MISSING):
            unread.append(Unread(alias, reason))
        for name in self.alarms_of(alias):
            alarm = self._own(name)
            conditions += _raised(alarm)
            if alarm.unreadable:
                unread.append(Unread(name, alarm.unreadable))
        named = {each.alias for each in conditions} | {each.alias for each in unread}
        flags = self._total(alias)
        readable = state if state and not state.blindness else None
        own_severity = worst(
            [
                _severity(self._local(alias)) if state else Severity.UNKNOWN,
                Severity.UNTRUSTED if own.unreadable in _STALE else Severity.NORMAL,
                *(each.severity for each in conditions),
            ]
        )
        holds_above = self._holds_above(readable) if readable else ()
        value_time, value = _present_value(readable) or (None, None)
        is_outdated = own.unreadable is Unreadable.OUTDATED
        is_off = readable.is_off if readable and not is_outdated else None
        is_doubtful = is_outdated or (
            readable is not None
            and readable.family in SIGNAL_FAMILIES
            and not _NOT_MEASURING.isdisjoint(readable.troubles)
        )
        return Health(
            alias=alias,
            severity=worst(
                [own_severity, _severity(flags), Severity.WARNING if holds_above else own_severity]
            ),
            own_severity=own_severity,
            alarms=tuple(each for each in conditions if each.kind in _ALARMS),
            holds=tuple(each for each in conditions if each.kind in HOLDS),
            may_be_held=own.may_be_held,
            holds_above=holds_above,
            warnings=tuple(each for each in conditions if each.kind in _WARNINGS),
            overrides=tuple(each for each in conditions if each.kind in OVERRIDES),
            members=self._troubled_members(alias, named),
            unread=tuple(unread),
            is_readable=readable is not None,
            is_complete=not (unread or flags & _HAS_UNREAD),
            rests_on_unverified_bits=bool(flags & _HAS_UNVERIFIED),
            has_unknown_bits=bool(flags & _HAS_UNKNOWN_BITS),
            unknown_bits=self.unknown_bits(alias),
            is_auto=readable.flag("AuMoSt") if readable else None,
            is_running=None if is_off is None else not is_off,
            is_unacknowledged=bool(readable and readable.flag("AlUnAck")),
            value=None if is_doubtful else value,
            doubtful_value=value if is_doubtful else None,
            value_time=value_time,
        )

    def group(self, name: str, aliases: Iterable[str]) -> Health:
        """Judge a subsystem, a front-end's devices or a plant. Its members are these devices only."""
        flags, members = 0, []
        for alias in aliases:
            own = self._local(alias)
            flags |= own
            if own & _WORTH_SHOWING:
                members.append(_member(alias, own))
        if self._is_survey and self._registers.has_unverified_bits():
            # The data server found the other devices quiet by testing the profile's bits.
            flags |= _HAS_UNVERIFIED
        return Health(
            alias=name,
            severity=_severity(flags),
            own_severity=Severity.NORMAL,
            members=_worst_first(members),
            is_complete=not flags & _HAS_UNREAD,
            rests_on_unverified_bits=bool(flags & _HAS_UNVERIFIED),
            has_unknown_bits=bool(flags & _HAS_UNKNOWN_BITS),
        )

    def plant(self) -> Health:
        """Judge all the devices of the snapshot as one group."""
        return self.group(self._snapshot.system, self._snapshot.devices)

    def beneath(self, alias: str) -> Iterator[str]:
        """The devices at any depth under one that have something to show, nearest first."""
        self._total(alias)
        queue, seen = deque([alias]), {alias}
        while queue:
            superior = queue.popleft()
            for member in self.members_of(superior):
                if member in seen:
                    continue
                if self._is_input_of_alarm(member, superior):
                    if _raised(self._own(superior)) or self._own(member).flags & _WORTH_SHOWING:
                        seen.add(member)
                        yield member
                elif self._total_flags[member] & _WORTH_SHOWING:
                    seen.add(member)
                    queue.append(member)
                    if self._local(member) & _WORTH_SHOWING:
                        yield member

    def unread_with(self, alias: str) -> list[Unread]:
        """All that could not be read of a device, of what is under it, and of their alarms.

        A device behind a faulty front-end stands for all that is under it.
        """
        if self._own(alias).unreadable is Unreadable.FRONT_END_DOWN:
            return [Unread(alias, Unreadable.FRONT_END_DOWN)]
        devices = [alias, *self.beneath(alias)]
        names = dict.fromkeys(
            [*devices, *(one for each in devices for one in self.alarms_of(each))]
        )
        return [Unread(name, reason) for name in names if (reason := self._own(name).unreadable)]

    def conditions(self, alias: str) -> tuple[Condition, ...]:
        """What a device's own bits show. This is quick for one that shows nothing."""
        return self._own(alias).conditions

    def may_be_held(self, alias: str) -> bool:
        return self._own(alias).may_be_held

    def unknown_bits(self, alias: str) -> tuple[UnknownBits, ...]:
        if not self._own(alias).flags & _HAS_UNKNOWN_BITS:
            return ()
        return tuple(self._registers.unknown_bits(self._snapshot.devices[alias]))

    def members_of(self, alias: str) -> list[str]:
        """A device's direct members and its alarms, whichever end of the link names the other."""
        device = self._snapshot.devices.get(alias)
        listed = (*device.alarms, *device.children) if device else ()
        found = dict.fromkeys((*listed, *self._snapshot.subordinates.get(alias, ())))
        found.pop(alias, None)
        return list(found)

    def alarms_of(self, alias: str) -> list[str]:
        """The alarms that a device lists, those under it, and those that watch it."""
        snapshot = self._snapshot
        if (device := snapshot.devices.get(alias)) is None:
            return []
        family = self._decoder.family_of(device)
        linked = [*device.children, *snapshot.subordinates.get(alias, ())]
        unseen = []
        if family is not Family.ALARM:
            # An alarm that reads other alarms says nothing about those that are not active.
            above = [each for each in (device.master, *device.parents) if each]
            linked += [*above, *snapshot.superiors.get(alias, ()), *snapshot.readers.get(alias, ())]
            if family in SIGNAL_FAMILIES:
                # The parent of a signal may be its alarm, so one that was not read is a gap.
                unseen = [each for each in above if each not in snapshot.devices]
        found = dict.fromkeys((*device.alarms, *filter(self._is_alarm, linked), *unseen))
        found.pop(alias, None)
        return list(found)

    def _is_alarm(self, alias: str) -> bool:
        device = self._snapshot.devices.get(alias)
        return device is not None and self._decoder.family_of(device) is Family.ALARM

    def _is_input_of_alarm(self, member: str, superior: str) -> bool:
        """Such a signal passes up only its own state, and not the other alarms that read it."""
        device = self._snapshot.devices.get(member)
        return (
            device is not None
            and self._decoder.family_of(device) in SIGNAL_FAMILIES
            and self._is_alarm(superior)
        )

    def _troubled_members(self, alias: str, left_out: set[str]) -> tuple[Member, ...]:
        members = []
        for member in self.members_of(alias):
            is_input = self._is_input_of_alarm(member, alias)
            flags = self._own(member).flags if is_input else self._total_flags[member]
            if flags & _WORTH_SHOWING and member not in left_out:
                members.append(_member(member, flags))
        return _worst_first(members)

    def _own(self, alias: str) -> _Own:
        if (own := self._owns.get(alias)) is None:
            own = self._owns[alias] = self._look_at(alias)
        return own

    def _look_at(self, alias: str) -> _Own:
        snapshot = self._snapshot
        device, is_refused = snapshot.devices.get(alias), alias in snapshot.unread
        if device is None and self._is_survey and not is_refused:
            return _Own()
        if device and not is_refused and self._is_plainly_quiet(device):
            return _Own(flags=self._register_flags(device))
        if (state := self.inquiry.state(alias)) is None:
            return _Own((), Unreadable.NOT_GIVEN if is_refused else Unreadable.MISSING, _HAS_UNREAD)
        unreadable = _unreadable(state) or (Unreadable.NOT_GIVEN if is_refused else None)
        if not unreadable and snapshot.outdated_by(alias):
            unreadable = Unreadable.OUTDATED
        if state.blindness:
            return _Own((), unreadable, _HAS_UNREAD)
        ask_for_latch_history(self.inquiry, state)
        troubles = [
            *(Trouble(alias, kind) for kind in state.troubles),
            *unanswered_order(self.inquiry, state),
            *mismatch(self.inquiry, state, snapshot.now_of(alias)),
        ]
        conditions = tuple(
            Condition(alias, each.kind, _severity_on(state, each.kind), self.inquiry.start_of(each))
            for each in troubles
        )
        flags = _flags(conditions) | self._register_flags(state.device)
        if unreadable:
            flags |= _HAS_UNREAD
        if state.may_be_held:
            flags |= _HAS_WARNING
        return _Own(conditions, unreadable, flags, state.may_be_held)

    def _is_plainly_quiet(self, device: Device) -> bool:
        front_end = self._snapshot.front_ends.get(device.front_end)
        if front_end is None or front_end.status != 0 or self._snapshot.outdated_by(device.alias):
            return False
        # A feedback can be at odds with its command although no bit says so.
        commands = (self._snapshot.devices.get(each) for each in device.inputs)
        if any(each and self._decoder.family_of(each) is Family.COMMAND for each in commands):
            return False
        return self._decoder.is_plainly_quiet(device)

    def _register_flags(self, device: Device) -> int:
        flags = _HAS_UNVERIFIED if self._registers.rests_on_unverified_bits(device) else 0
        return flags | (_HAS_UNKNOWN_BITS if any(self._registers.unknown_bits(device)) else 0)

    def _local(self, alias: str) -> int:
        """The flags of a device and its alarms."""
        if (flags := self._local_flags.get(alias)) is None:
            flags = self._own(alias).flags
            for alarm in map(self._own, self.alarms_of(alias)):
                flags |= _flags(_raised(alarm)) | alarm.flags & (_HAS_UNREAD | _HAS_UNVERIFIED)
            self._local_flags[alias] = flags
        return flags

    def _total(self, top: str) -> int:
        """The flags of a device and of all that is under it. The links may form cycles."""
        totals = self._total_flags
        if top in totals:
            return totals[top]
        above: defaultdict[str, list[str]] = defaultdict(list)
        totals[top], unexplored = self._local(top), [top]
        while unexplored:
            alias = unexplored.pop()
            for member in self.members_of(alias):
                if self._is_input_of_alarm(member, alias):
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

    def _holds_above(self, state: State) -> tuple[Condition, ...]:
        """Follow the masters upwards for as long as none is seen to run."""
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


def severity_of(kind: Kind) -> Severity:
    if kind is Kind.MANUAL:
        return Severity.NOTICE
    return Severity.WARNING if kind in _WARNINGS or kind in OVERRIDES else Severity.ALARM


def _severity_on(state: State, kind: Kind) -> Severity:
    is_position_alarm = kind is Kind.POSITION_MISMATCH and state.flag("PosAlSt")
    return Severity.ALARM if is_position_alarm else severity_of(kind)


def _may_be_off(state: State) -> bool:
    return state.family in RUNNING_FAMILIES and not state.blindness and state.is_off is not False


def _raised(alarm: _Own) -> list[Condition]:
    """What an alarm object passes on to the devices that it guards or watches."""
    return [each for each in alarm.conditions if each.kind in (Kind.ALARM, Kind.WARNING)]


def _flags(conditions: Iterable[Condition]) -> int:
    flags = 0
    for condition in conditions:
        if condition.kind in OVERRIDES:
            flags |= _HAS_OVERRIDE
        else:
            flags |= _HAS_ALARM if condition.severity is Severity.ALARM else _HAS_WARNING
    return flags


def _severity(flags: int) -> Severity:
    return next((severity for mask, severity in _SEVERITIES if flags & mask), Severity.NORMAL)


def _member(alias: str, flags: int) -> Member:
    gravest_fault = _severity(flags & (_HAS_ALARM | _HAS_WARNING))
    return Member(
        alias,
        _severity(flags),
        gravest_fault,
        bool(flags & _HAS_UNREAD),
        bool(flags & _HAS_OVERRIDE),
    )


def _worst_first(members: Iterable[Member]) -> tuple[Member, ...]:
    return tuple(sorted(members, key=lambda each: each.severity.rank))


def _unreadable(state: State) -> Unreadable | None:
    if not state.doubt:
        return None
    histories = [each for each in state.device.elements.values() if each]
    reasons = (
        (state.is_frozen, Unreadable.FRONT_END_DOWN),
        (state.device.invalid, Unreadable.INVALID),
        (not histories, Unreadable.NO_ELEMENTS),
        (state.blindness, Unreadable.UNDECODABLE),
        (state.front_end is None or state.front_end.status is None, Unreadable.FRONT_END_UNKNOWN),
        (any(each[-1][1] is None for each in histories), Unreadable.NO_VALUE),
    )
    return next((reason for applies, reason in reasons if applies), Unreadable.UNDECODABLE)


def _present_value(state: State | None) -> Sample | None:
    if state is None:
        return None
    for signal in ("PosSt", "MV"):
        if history := state.history(signal):
            is_read = state.given(state.sources[signal].element)[-1][1] is not None
            return history[-1] if is_read else None
    return None
