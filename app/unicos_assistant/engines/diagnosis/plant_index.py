"""Looks up what follows from the devices of a snapshot alone: their links, and which are quiet."""

from functools import cache, cached_property

from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family, Snapshot
from unicos_assistant.engines.diagnosis.registers import RegisterCheck
from unicos_assistant.engines.diagnosis.signals import SignalDecoder

_MAX_DEPTH = 64


class PlantIndex:
    """Works out each answer once, when it is first asked for.

    Nothing here depends on a question, so all questions about one recording share one index, from
    any thread.
    """

    def __init__(self, snapshot: Snapshot, decoder: SignalDecoder) -> None:
        self._snapshot, self._devices, self._decoder = snapshot, snapshot.devices, decoder
        self.registers = RegisterCheck(decoder)
        self.family_of = cache(self._family_of)
        self.is_quiet = cache(self._is_quiet)
        self.has_command_input = cache(self._has_command_input)
        self.register_doubts = cache(self._register_doubts)
        self.members_of = cache(self._members_of)
        self.alarms_of = cache(self._alarms_of)
        self.subsystem_of = cache(self._subsystem_of)
        self._lineage_of_superior = cache(self.lineage)

    def covers(self, snapshot: Snapshot) -> bool:
        """Whether a snapshot holds the very devices that this index was made from."""
        return snapshot.devices is self._devices

    def is_input_of_alarm(self, member: str, superior: str) -> bool:
        """Whether a member is a signal under an alarm object, which then only reads it."""
        return (
            self.family_of(superior) is Family.ALARM and self.family_of(member) in SIGNAL_FAMILIES
        )

    def lineage(self, alias: str) -> list[str]:
        """Returns the device, its master or first parent, theirs, and so on."""
        chain = [alias]
        while len(chain) < _MAX_DEPTH and (device := self._devices.get(chain[-1])):
            above = (
                device.master,
                *device.parents,
                *self._snapshot.superiors.get(device.alias, ()),
            )
            if not (superior := next((each for each in above if each and each not in chain), None)):
                break
            chain.append(superior)
        return chain

    def owners(self, alias: str) -> list[str]:
        """Returns the device and all that it belongs to, nearest first."""
        found = [*self.lineage(alias), self.subsystem_of(alias)]
        if device := self._devices.get(alias):
            found.append(device.front_end)
        return found

    @cached_property
    def subsystems(self) -> dict[str, list[str]]:
        """The devices of each subsystem."""
        members: dict[str, list[str]] = {}
        for alias in self._devices:
            members.setdefault(self.subsystem_of(alias), []).append(alias)
        return members

    def _family_of(self, alias: str) -> Family | None:
        """Returns a device's family, or None if the snapshot lacks the device."""
        device = self._devices.get(alias)
        return self._decoder.family_of(device) if device else None

    def _is_quiet(self, alias: str) -> bool:
        return self._decoder.is_plainly_quiet(self._devices[alias])

    def _has_command_input(self, alias: str) -> bool:
        return Family.COMMAND in map(self.family_of, self._devices[alias].inputs)

    def _register_doubts(self, alias: str) -> tuple[bool, bool]:
        """Returns whether a device is read from unverified bits, and whether it has unknown ones."""
        device = self._devices[alias]
        return self.registers.rests_on_unverified_bits(device), any(
            self.registers.unknown_bits(device)
        )

    def _members_of(self, alias: str) -> tuple[str, ...]:
        """Returns a device's direct members and alarms, whichever end of the link names the other."""
        device = self._devices.get(alias)
        listed = (*device.alarms, *device.children) if device else ()
        found = dict.fromkeys((*listed, *self._snapshot.subordinates.get(alias, ())))
        found.pop(alias, None)
        return tuple(found)

    def _alarms_of(self, alias: str) -> tuple[str, ...]:
        """Returns the alarms that a device lists, those under it, and those that watch it."""
        if (device := self._devices.get(alias)) is None:
            return ()
        snapshot, family = self._snapshot, self.family_of(alias)
        linked = [*device.children, *snapshot.subordinates.get(alias, ())]
        unseen = []
        if family is not Family.ALARM:
            # An alarm that reads other alarms says nothing about those that are not active.
            above = [each for each in (device.master, *device.parents) if each]
            linked += [*above, *snapshot.superiors.get(alias, ()), *snapshot.readers.get(alias, ())]
            if family in SIGNAL_FAMILIES:
                # The parent of a signal may be its alarm, so one that was not read is a gap.
                unseen = [each for each in above if each not in self._devices]
        linked_alarms = [each for each in linked if self.family_of(each) is Family.ALARM]
        found = dict.fromkeys((*device.alarms, *linked_alarms, *unseen))
        found.pop(alias, None)
        return tuple(found)

    def _subsystem_of(self, alias: str) -> str:
        """Returns the part of the plant that a device belongs to.

        That is the subsystem which the source gives, or else the highest unit below the plant's top
        one, or else the device's front-end.
        """
        if superior := self._superior_with_same_subsystem(alias):
            return self.subsystem_of(superior)
        lineage = self.lineage(alias)
        devices = [self._devices[each] for each in lineage if each in self._devices]
        if named := next((each.subsystem for each in devices if each.subsystem), None):
            return named
        if units := [each for each in lineage if self.family_of(each) is Family.UNIT]:
            return units[-2] if len(units) > 1 and self._has_one_top_unit else units[-1]
        return devices[0].front_end if devices else alias

    def _superior_with_same_subsystem(self, alias: str) -> str | None:
        """Returns the unit directly above a plain device. Most have one, and need no search."""
        device = self._devices.get(alias)
        if device is None or device.subsystem or self.family_of(alias) is Family.UNIT:
            return None
        superior = device.master or next(iter(device.parents), None)
        if superior is None or self.family_of(superior) is not Family.UNIT:
            return None
        return None if alias in self._lineage_of_superior(superior) else superior

    @cached_property
    def _has_one_top_unit(self) -> bool:
        units = (alias for alias in self._devices if self.family_of(alias) is Family.UNIT)
        return len({self.lineage(alias)[-1] for alias in units}) == 1
