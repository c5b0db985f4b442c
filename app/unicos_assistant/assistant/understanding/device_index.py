"""What each device of a plant is and where it belongs, in the terms by which questions describe it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from unicos_assistant.assistant.understanding.vocabulary import Phrase, Role, Vocabulary
from unicos_assistant.domain.plant import Device, Family, Snapshot
from unicos_assistant.domain.units import quantity_measured_in
from unicos_assistant.engines.search.words import unjoined

_MAX_DEPTH = 64
_KIND_OF_FAMILY = {
    Family.SENSOR: "sensor",
    Family.ACTUATOR: "actuator",
    Family.ALARM: "alarm",
    Family.CONTROLLER: "controller",
    Family.PROGRAM: "parameter",
    Family.UNIT: "unit",
}


@dataclass(frozen=True, slots=True)
class Nature:
    """What a device is. Devices with the same type, description and unit share one."""

    family: Family | None
    description: Phrase
    meanings: frozenset[str]
    """Those of all the words of its description."""
    kinds: frozenset[str]
    """The nouns that say what it is, such as pump and actuator, or pressure and sensor."""
    kinds_by_unit: frozenset[str]
    """The quantity that its unit suggests. A pressure drop is a pressure in this weaker sense."""


@dataclass(frozen=True, slots=True)
class Area:
    """A part of the plant: a unit with its members, or a subsystem that the source names."""

    name: str
    description: Phrase
    meanings: frozenset[str]
    is_unit: bool


class DeviceIndex:
    """Built from one reading of the plant, of which it uses no values."""

    def __init__(
        self,
        snapshot: Snapshot,
        family_of: Callable[[Device], Family | None],
        vocabulary: Vocabulary,
    ) -> None:
        self.snapshot, self.vocabulary, self._family_of = snapshot, vocabulary, family_of
        self._phrase = cache(vocabulary.description)
        self._ancestors: dict[str, frozenset[str]] = {}
        shared: dict[tuple[object, ...], Nature] = {}
        self.natures: dict[str, Nature] = {}
        for alias, device in snapshot.devices.items():
            key = (device.type, device.description, device.unit, device.interlock)
            self.natures[alias] = shared.get(key) or shared.setdefault(key, self._nature(device))
        self._described = frozenset().union(*(each.meanings for each in shared.values()))

    @cached_property
    def known_words(self) -> frozenset[str]:
        """The meanings of every word in the plant's descriptions, subsystems and front-ends."""
        front_ends = map(self.name_words, self.snapshot.front_ends)
        return self._described.union(*(area.meanings for area in self.areas), *front_ends)

    @cached_property
    def numbered_words(self) -> frozenset[str]:
        """The words of the descriptions that are written like names, such as "AHU1" and "PM10"."""
        descriptions = {each.description.casefold() for each in self.snapshot.devices.values()}
        return frozenset(re.findall(r"\b[^\W\d_]+\d[^\W_]*", " ".join(descriptions)))

    @cached_property
    def areas(self) -> list[Area]:
        subsystems = dict.fromkeys(each.subsystem for each in self.snapshot.devices.values())
        phrases = {name: self._phrase(_spaced(name)) for name in subsystems if name}
        return [
            *(
                Area(name, phrase, phrase.meanings, is_unit=False)
                for name, phrase in phrases.items()
            ),
            *(
                Area(
                    alias,
                    nature.description,
                    nature.meanings | self.name_words(alias),
                    is_unit=True,
                )
                for alias, nature in self.natures.items()
                if nature.family is Family.UNIT
            ),
        ]

    def name_words(self, name: str) -> frozenset[str]:
        """Returns the meanings of the words and numbers that a name is made of."""
        return self.vocabulary.phrase(_spaced(name.rpartition(":")[2])).meanings

    def context(self, alias: str) -> frozenset[str]:
        """Returns the meanings of the words that describe what a device belongs to."""
        return self._context_of(self.ancestors(alias), self.snapshot.devices[alias].subsystem)

    def ancestors(self, alias: str, depth: int = 0) -> frozenset[str]:
        """Returns every device above this one. A sensor belongs to whatever its alarms protect."""
        if alias not in self._ancestors:
            self._ancestors[alias] = frozenset()  # This ends a cycle of links.
            above = self._directly_above(alias) if depth < _MAX_DEPTH else []
            self._ancestors[alias] = frozenset(above).union(
                *(self.ancestors(each, depth + 1) for each in above)
            )
        return self._ancestors[alias]

    def members(self, name: str) -> list[str]:
        """Returns a device with all below it, or the devices of a subsystem or a front-end."""
        devices = self.snapshot.devices
        if name in devices:
            return self._with_descendants([name, *self._alarms_reading(name)])
        if name in self.snapshot.front_ends:
            return [alias for alias, each in devices.items() if each.front_end == name]
        named = [alias for alias, each in devices.items() if each.subsystem == name]
        return [
            each for each in self._with_descendants(named) if devices[each].subsystem in (name, "")
        ]

    def _with_descendants(self, aliases: Iterable[str]) -> list[str]:
        found = list(dict.fromkeys(aliases))
        seen = set(found)
        for alias in found:
            below = [each for each in self._directly_below.get(alias, ()) if each not in seen]
            seen.update(below)
            found += below
        return found

    @cached_property
    def _directly_below(self) -> Mapping[str, list[str]]:
        below = defaultdict(list)
        for alias in self.natures:
            for above in self._directly_above(alias):
                below[above].append(alias)
        return below

    def _directly_above(self, alias: str) -> list[str]:
        snapshot, device = self.snapshot, self.snapshot.devices[alias]
        above = (
            device.master,
            *device.parents,
            *snapshot.superiors.get(alias, ()),
            *snapshot.alarm_owners.get(alias, ()),
        )
        known = [each for each in dict.fromkeys(above) if each and each in snapshot.devices]
        return known or self._alarms_reading(alias)

    def _alarms_reading(self, alias: str) -> list[str]:
        if self.natures[alias].family is not Family.SENSOR:
            return []
        readers = self.snapshot.readers.get(alias, ())
        return [each for each in readers if self.natures[each].family is Family.ALARM]

    @cached_property
    def _context_of(self) -> Callable[[frozenset[str], str], frozenset[str]]:
        @cache
        def context_of(ancestors: frozenset[str], subsystem: str) -> frozenset[str]:
            subsystems = {subsystem, *(self.snapshot.devices[each].subsystem for each in ancestors)}
            natures = (self.natures[each] for each in ancestors)
            return frozenset().union(
                *(
                    self._phrase(_spaced(each)).meanings
                    for each in ({subsystem} if subsystem else subsystems)
                ),
                *(each.meanings for each in natures if each.family is not Family.ALARM),
            )

        return context_of

    def _nature(self, device: Device) -> Nature:
        family, description = self._family_of(device), self._phrase(device.description)
        meaning_of = self.vocabulary.meaning_of
        names = [_KIND_OF_FAMILY[family]] if family in _KIND_OF_FAMILY else []
        kinds: set[str] = set()
        by_unit = ""
        if family is Family.SENSOR and "Digital" in device.type:
            names.append("switch")
        elif family in (Family.SENSOR, None) or (
            family is Family.PROGRAM and "Status" in device.type
        ):
            names.append("reading")
            kinds |= _measured(description)
            by_unit = quantity_measured_in(device.unit)
        if family in (Family.ACTUATOR, None):
            kinds |= _equipment(description, meaning_of("motor"))
        if device.interlock in ("FS", "TS", "SI"):
            names.append("interlock")
        if family is Family.PROGRAM and meaning_of("set point") in description.meanings:
            names.append("set point")
        # An analog valve is a control valve, whether or not its description says so.
        regulates = family is Family.ACTUATOR and "Analog" in device.type
        return Nature(
            family,
            description,
            description.meanings.union([meaning_of("control")] if regulates else []),
            frozenset(kinds.union(map(meaning_of, names))),
            frozenset({meaning_of(by_unit)} if by_unit else ()),
        )


def _measured(description: Phrase) -> frozenset[str]:
    head = description.head({Role.QUANTITY})
    return head.meanings if head else frozenset()


def _equipment(description: Phrase, motor: str) -> set[str]:
    """Returns what a piece of equipment is, which the glossary need not know.

    A "pump outlet valve" is a valve and no pump, but a "pump motor" stands for its pump.
    """
    kinds: set[str] = set()
    for term in description.by_precedence:
        is_unknown_noun = (
            not kinds and not term.roles and term.text.isalpha() and len(term.text) > 3
        )
        if Role.EQUIPMENT in term.roles or is_unknown_noun:
            kinds |= term.meanings
        if Role.EQUIPMENT in term.roles and motor not in term.meanings:
            break
    return kinds


def _spaced(name: str) -> str:
    """Separates the words and numbers of a name, so that `BoilerLine2` reads `Boiler Line 2`."""
    return re.sub(r"(?<=[^\W\d_]{3})(?=\d)", " ", unjoined(name))
