"""Works out which devices a question is about, from its names, its descriptions and the last turn."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from unicos_assistant.assistant.understanding.device_search import DeviceSearch
from unicos_assistant.assistant.understanding.mentions import renumbered
from unicos_assistant.assistant.understanding.plant_terms import PlantTerms
from unicos_assistant.assistant.understanding.spans import Span
from unicos_assistant.assistant.understanding.vocabulary import NOUN_ROLES, Role, Vocabulary
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import Selection
from unicos_assistant.domain.text import msg

_THINGS_THAT_OPEN = ("valve", "damper", "gate", "louvre", "breaker", "disconnector")
_OWN_READINGS = ("position", "opening", "reading", "set point")
"""Every device that has a value may be asked for it by these words."""


class SubjectFinder:
    """Serves one question. The plant's descriptions are read only if the question has a description."""

    def __init__(self, terms: PlantTerms, names: Names, earlier_devices: Sequence[str]) -> None:
        self._terms, self._names, self._earlier = terms, names, tuple(earlier_devices)

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._terms.vocabulary

    @cached_property
    def search(self) -> DeviceSearch:
        return self._terms.search()

    @property
    def has_earlier(self) -> bool:
        return bool(self._earlier)

    def named(self, name: str) -> str:
        """Returns the plant's spelling of a name, which may end in one of the device's elements."""
        if not self._names.fitting(name) and (whole := self._ending_in(name)):
            return whole
        device = name.partition(".")[0]
        is_element = not self._names.fitting(name) and self._names.fitting(device)
        return self._terms.resolve(device if is_element else name, self._names)

    def earlier(self, word: str) -> Selection:
        if not self._earlier:
            raise UnclearNameError(
                msg("I do not know which device “{words}” means.", words=word), (), word
            )
        return Selection(", ".join(self._earlier), self._earlier, is_group=True)

    def scope(self, spans: Sequence[Span], *, may_be_device: bool) -> Selection | None:
        """Returns the members of the area, or if allowed the device, that the spans name, or None
        if they name none.
        """
        members: dict[str, None] = {}
        all_owners: list[str] = []
        for span in spans:
            owners: Selection | None
            if span.names:
                owners = Selection(span.text, tuple(map(self.named, span.names)), is_group=True)
            elif not (
                owners := self.search.find_area(span.text)
                or (self.search.find(span.text) if may_be_device else None)
            ):
                return None
            if (
                owners.is_ambiguous
                and self.search.find_area(span.text) is None
                and not self.has_noun(span.text)
            ):
                return None
            if owners.is_area:
                members |= dict.fromkeys(owners.aliases)
                continue
            for owner in self._nearest(owners).checked():
                all_owners.append(owner)
                members |= dict.fromkeys(self._related(owner))
        words = ", ".join(span.text for span in spans)
        return Selection(
            words, tuple(members), is_group=True, is_area=True, owners=tuple(all_owners)
        )

    def described_area(self, spans: Sequence[Span]) -> Selection:
        """Takes a thing that is no unit, such as "the tank", for the devices that mention it."""
        words = " ".join(each.text for each in spans)
        if not (aliases := self.search.mentioning(words)):
            raise self.search.not_found(words)
        return Selection(words, tuple(aliases), is_group=True, is_area=True)

    def as_scope(self, owners: Selection) -> Selection:
        members = self.with_members(owners)
        return replace(
            owners,
            aliases=members,
            is_group=True,
            is_area=True,
            owners=() if owners.is_area else owners.aliases,
        )

    def with_members(self, selection: Selection) -> tuple[str, ...]:
        if selection.is_area:
            return selection.aliases
        members = (
            each for alias in selection.checked() for each in self.search.index.members(alias)
        )
        return tuple(dict.fromkeys(members))

    def is_area(self, selection: Selection) -> bool:
        """Whether a selection is a subsystem, or one unit or front-end."""
        return selection.is_area or (not selection.is_group and self._are_areas(selection.aliases))

    def subject(
        self,
        description: str,
        names: Sequence[str],
        *,
        within: Selection | None = None,
        is_group: bool = False,
    ) -> Selection | None:
        """Returns None for words such as "the plant", which pick nothing out."""
        aliases = tuple(dict.fromkeys(map(self.named, names)))
        if not self._vocabulary.phrase(description).terms:
            return (
                Selection(", ".join(aliases), aliases, is_group=len(aliases) > 1)
                if aliases
                else None
            )
        if aliases:
            return self._of_named(description, aliases, is_group=is_group)
        if self.search.means_everything(description):
            return None
        found = self.search.find(
            description, among=within.aliases if within else None, is_group=is_group
        )
        noun = self.search.bare_noun(description)
        if noun and (is_group or not found or len(found.aliases) > 1 or found.is_group):
            aliases = found.aliases if found else ()
            return Selection(
                description, aliases, is_group=True, is_plural=True, noun=noun, is_bare_noun=True
            )
        if found:
            return self._nearest(found)
        everywhere = self.search.find(description, is_group=is_group) if within else None
        if everywhere and everywhere.is_group:
            # The plant has such devices, and this area has none.
            return replace(everywhere, aliases=())
        raise self.search.not_found(f"{description}, {within.words}" if within else description)

    def changed(self, earlier: Selection, words: str) -> Selection | None:
        """Applies a fragment to another subject: after "the north fan", "and the south?" is a fan too."""
        if found := self.renumbered(earlier, words):
            return found
        device = (
            self.search.index.snapshot.devices.get(earlier.aliases[0])
            if len(earlier.aliases) == 1
            else None
        )
        if device is None:
            return None
        terms = self.search.phrase(device.description).by_precedence
        noun = self.search.phrase(words).head(NOUN_ROLES)
        if noun and Role.QUANTITY in noun.roles:
            # "And the pressure?" keeps the place, and asks for another quantity there.
            terms = (noun, *(each for each in terms if Role.QUANTITY not in each.roles))
        elif noun and not self.has_quantity(device.description):
            return None
        # The fragment adds to the description, or takes the place of one word, or of all but the noun.
        keepings = [
            terms,
            *((*terms[:n], *terms[n + 1 :]) for n in range(1, len(terms))),
            terms[:1],
        ]
        for kept in filter(None, keepings):
            found = self.search.find(" / ".join([*(term.text for term in kept), words]))
            nearest = self._nearest(found) if found else None
            if nearest and len(nearest.aliases) == 1 and nearest.aliases != earlier.aliases:
                return replace(nearest, words=words)
        return None

    def renumbered(self, earlier: Selection, words: str) -> Selection | None:
        """Reads a bare number of several digits as the last name with that number."""
        number = re.fullmatch(
            r"(?i)(?:(?:and|et|what|about|same|for|pour|now|the|l[ae]|number) )*(\d{2,})\W*", words
        )
        name = renumbered(number[1], earlier.aliases[0]) if number and earlier.aliases else None
        if name and (self._names.fitting(name) or not earlier.is_described):
            return Selection.named(self.named(name))
        return None

    def valves(self, within: Selection | None) -> Selection | None:
        """Returns what "anything" means in "is anything open"."""
        found = (
            self.search.find(each, among=within.aliases if within else None, is_group=True)
            for each in _THINGS_THAT_OPEN
        )
        aliases = tuple(dict.fromkeys(alias for each in found if each for alias in each.aliases))
        return (
            Selection(msg("valves and the like"), aliases, is_group=True, is_plural=True)
            if aliases
            else None
        )

    def has_noun(self, words: str) -> bool:
        return self._vocabulary.phrase(words).head(NOUN_ROLES) is not None

    def implied_quantity(self, words: str) -> str:
        return self._vocabulary.implied_quantity(words)

    def has_quantity(self, words: str) -> bool:
        return self._vocabulary.phrase(words).head({Role.QUANTITY}) is not None

    def _ending_in(self, name: str) -> str | None:
        """Returns the only name that is this one with a prefix, as UAV1_TT002 is for TT002."""
        endings = tuple(separator + name.casefold() for separator in "_-")
        fitting = [each for each in self._names.aliases if each.casefold().endswith(endings)]
        return fitting[0] if len(fitting) == 1 and name[0].isalpha() else None

    def _of_named(self, description: str, aliases: tuple[str, ...], *, is_group: bool) -> Selection:
        """Reads "pump P1" and "the pressure PT1" as the device, and "the speed of P1" as its sensor."""
        words = f"{description} {', '.join(aliases)}"
        named = Selection(", ".join(aliases), aliases, is_group=len(aliases) > 1)
        head = self._vocabulary.phrase(description).head(NOUN_ROLES)
        asks_for_others = head and (head.is_plural or is_group or Role.QUANTITY in head.roles)
        if not head:
            return named
        noun = self.search.bare_noun(description)
        if not (asks_for_others or noun or self._are_areas(aliases)):
            return named
        index = self.search.index
        is_front_end = self._vocabulary.meaning_of("front-end") in head.meanings
        own = [
            each
            for each in aliases
            if each in index.natures
            and head.meanings & (index.natures[each].kinds | index.natures[each].kinds_by_unit)
        ]
        if len(own) == len(aliases) or (
            is_front_end and set(aliases) <= index.snapshot.front_ends.keys()
        ):
            return named
        related = [member for alias in aliases for member in self._related(alias)]
        found = self.search.find(description, among=related, is_group=is_group)
        if noun:
            alarms = found.aliases if found else ()
            return Selection(
                words, alarms, is_group=True, owners=aliases, noun=noun, is_bare_noun=True
            )
        if found:
            return replace(self._nearest(found), words=words)
        if self._may_be_meant(head.meanings, Role.QUANTITY in head.roles, aliases):
            return named
        raise UnclearNameError(
            msg("I find no “{words}” on {names}.", words=description, names=", ".join(aliases)),
            aliases,
            words,
        )

    def _may_be_meant(
        self, meanings: Collection[str], is_quantity: bool, aliases: Sequence[str]
    ) -> bool:
        """Whether the named devices themselves can be what the noun says, for all that the plant tells."""
        if not is_quantity:
            return not self._are_areas(aliases)
        if any(self._vocabulary.meaning_of(each) in meanings for each in _OWN_READINGS):
            return True
        devices = self.search.index.snapshot.devices
        natures = self.search.index.natures
        return all(
            each in devices
            and (
                natures[each].meanings & set(meanings)
                or not (devices[each].description or devices[each].unit)
            )
            for each in aliases
        )

    def _are_areas(self, aliases: Sequence[str]) -> bool:
        index = self.search.index
        areas = {*index.snapshot.front_ends, *(area.name for area in index.areas)}
        return all(alias in areas for alias in aliases)

    def _related(self, alias: str) -> list[str]:
        """Returns a device's members, the sensors that it drives, and those described as its own."""
        index = self.search.index
        device = index.snapshot.devices.get(alias)
        related = [*index.members(alias), *index.snapshot.readers.get(alias, ())]
        if device and device.description and index.natures[alias].family is Family.ACTUATOR:
            unit = index.ancestors(alias)
            related += (
                each
                for each in self.search.mentioning(device.description)
                if unit <= index.ancestors(each)
                and index.natures[each].family is not Family.ACTUATOR
            )
        return list(dict.fromkeys(related))

    def _nearest(self, found: Selection) -> Selection:
        """Of several devices that fit, takes the only one in the same unit as the last device spoken of."""
        index = self.search.index
        if not found.is_ambiguous or not all(each in index.natures for each in found.aliases):
            return found
        found = replace(found, is_in_one_area=self.search.is_in_one_area(found.aliases))
        if len(self._earlier) != 1:
            return found
        with suppress(KeyError):
            if self._earlier[0] in found.aliases:
                return replace(found, aliases=self._earlier)
            own = {self._earlier[0], *index.ancestors(self._earlier[0])}
            shared = {alias: len(own & index.ancestors(alias)) for alias in found.aliases}
            nearest = tuple(
                alias for alias, count in shared.items() if count == max(shared.values())
            )
            if len(nearest) == 1:
                return replace(found, aliases=nearest)
        return found
