"""Keeps the plant's names and descriptions ready for looking up the words of a question."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from unicos_assistant.adapters.config.glossaries import load_glossaries
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.assistant.understanding.device_index import DeviceIndex
from unicos_assistant.assistant.understanding.device_search import DeviceSearch
from unicos_assistant.assistant.understanding.vocabulary import Vocabulary
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.services.assembly import Services


class PlantTerms:
    """Any thread may use it. The machine's channels count as devices here."""

    def __init__(self, services: Services) -> None:
        self._services, self._lock = services, threading.Lock()
        self._names: tuple[object, Names] | None = None
        self._search: tuple[object, DeviceSearch] | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(load_glossaries())

    def names(self) -> Names:
        """Returns the names of all devices and front-ends, or none if the plant cannot be read in full.

        It does not wait long, since the capability will report the failure.
        """
        diagnoser, machine = self._services.diagnoser, self._machine()
        others = (
            [machine.name, *(each.name for each in machine.channels)] if machine.channels else []
        )
        if not diagnoser.has_plant:
            return Names(others)
        with suppress(AssistantError):
            deadline = Deadline(diagnoser.timeout / 2)
            devices = diagnoser.plant.names(deadline)
            if not self._names or self._names[0] != (devices, others):
                front_ends = diagnoser.plant.front_end_names(deadline)
                self._names = (devices, others), devices.with_more([*front_ends, *others])
            return self._names[1]
        return Names(())

    def resolve(self, name: str, names: Names) -> str:
        """Returns the plant's spelling of a name. Raises `AssistantError` unless exactly one fits."""
        diagnoser = self._services.diagnoser
        if len(names.fitting(name)) == 1 or (names.aliases and not diagnoser.has_plant):
            return names.resolve(name)
        # The plant also knows its own system's prefix, and whether it is down or not set up.
        return diagnoser.plant.resolve(name, Deadline(diagnoser.timeout))

    def search_if_quick(self) -> DeviceSearch | None:
        """Returns None if the plant cannot be read, or is a very large live one that has not been."""
        with suppress(AssistantError):
            if (
                not self._services.diagnoser.has_plant
                or self._services.inventory.is_quick_to_read()
            ):
                return self.search()
        return None

    def search(self) -> DeviceSearch:
        """Raises `AssistantError` if the plant cannot be read."""
        services, machine = self._services, self._machine()
        if not services.diagnoser.has_plant:
            services = services.about()
        snapshot = services.inventory.devices()
        with self._lock:
            if not self._search or self._search[0] != (snapshot, machine):
                family_of = services.diagnoser.inquiry(snapshot).decoder.family_of
                index = DeviceIndex(_with_channels(snapshot, machine), family_of, self.vocabulary)
                self._search = (snapshot, machine), DeviceSearch(index)
            return self._search[1]

    def _machine(self) -> Machine:
        if self._services.settings.machine.description:
            with suppress(AssistantError):  # The procedures report what is wrong with the file.
                return self._services.planner.machine()
        return Machine()


def _with_channels(snapshot: Snapshot, machine: Machine) -> Snapshot:
    """Channels have no type, so they are found by their meaning and are in no list of the plant's sensors."""
    if not machine.channels:
        return snapshot
    channels = {
        each.name: Device(each.name, "Channel", machine.name, each.meaning, subsystem=machine.name)
        for each in machine.channels
    }
    return replace(snapshot, devices={**channels, **snapshot.devices})
