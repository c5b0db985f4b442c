"""Finds the devices that a phrase describes: "the spare pump", "pression secondaire", "valves on PLC_A".

Every word of the phrase must be found in a device's description, or in that of something it belongs to.
A phrase that fits nothing is never shortened until it fits something.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from unicos_assistant.assistant.understanding.device_index import Area, DeviceIndex
from unicos_assistant.assistant.understanding.vocabulary import NOUN_ROLES, Phrase, Role, Term
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import Noun, Selection
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed

_MAX_SUGGESTIONS = 5
_REPEATING_FAMILIES = frozenset({Family.COMMAND, Family.ALARM})
"""An alarm or an output usually repeats the description of the device that is meant."""


class DeviceSearch:
    def __init__(self, index: DeviceIndex) -> None:
        self.index, self._vocabulary = index, index.vocabulary
        self._meaning = self._vocabulary.meaning_of

    def phrase(self, words: str) -> Phrase:
        return self._vocabulary.phrase(words, self.index.known_words)

    def plant_words(self, words: Sequence[str]) -> list[bool]:
        """Tells for each word of a question whether it could be part of a device's description."""
        known, nouns = self.index.known_words, NOUN_ROLES - {Role.EQUIPMENT}

        def is_known(text: str) -> bool:
            terms = self.phrase(text).terms
            widened = self._vocabulary.widened(terms[0]) if len(terms) == 1 else None
            return widened is not None and bool(widened.meanings & known or widened.roles & nouns)

        flags = [
            word.casefold() in self.index.numbered_words
            or (word.isalpha() and len(word) > 1 and is_known(word))
            for word in words
        ]
        for length in (2, 3):  # Fixed expressions, such as "perte de charge".
            for start in range(len(words) - length + 1):
                run = words[start : start + length]
                ends = (self._vocabulary.key_of(run[0]), self._vocabulary.key_of(run[-1]))
                if all(ends) and run[0].isalpha() and run[-1].isalpha() and is_known(" ".join(run)):
                    flags[start] = flags[start + length - 1] = True
        return flags

    def means_everything(self, words: str) -> bool:
        """Whether the phrase picks nothing out, as "the plant" and "devices" do."""
        general = {self._meaning(each) for each in ("device", "plant", "system", "whole", "entire")}
        return all(term.meanings & general for term in self.phrase(words).terms)

    def find(
        self, words: str, *, among: Collection[str] | None = None, is_group: bool = False
    ) -> Selection | None:
        """Returns the devices that fit best, or None. A plural makes them a group, as `is_group` does."""
        if aliases := self._vocabulary.nicknames.get(self._vocabulary.key_of(words)):
            return Selection(words, aliases, is_group=len(aliases) > 1)
        phrase = self.phrase(words)
        head = phrase.head(NOUN_ROLES) or next(iter(phrase.by_precedence), None)
        if head is None:
            return None
        is_group = is_group or head.is_plural
        if self._meaning("front-end") in head.meanings:
            found = self._front_ends(words, _without(phrase.terms, head), among, is_group=is_group)
            return found and replace(found, is_plural=head.is_plural)
        for each in (phrase, self._widened(phrase)):
            if found := self._find(words, each, among, is_group=is_group):
                return replace(found, is_plural=head.is_plural)
        return None

    def find_area(self, words: str) -> Selection | None:
        """Returns the unit or subsystem that a phrase names, or several if it fits them equally."""
        phrase = self.phrase(words)
        areas = self._areas(phrase.terms) or self._areas(self._widened(phrase).terms)
        return self._area_selection(words, areas, is_group=_has_plural(phrase)) if areas else None

    def mentioning(self, words: str) -> list[str]:
        """Returns the devices whose descriptions hold the whole phrase, whatever they are."""
        terms = self.phrase(words).terms
        natures = self.index.natures.items()
        return [alias for alias, each in natures if terms and _all_in(terms, each.meanings)]

    def is_in_one_area(self, aliases: Sequence[str]) -> bool:
        """Whether some devices share a unit that is itself under another."""
        index = self.index
        shared = frozenset.intersection(*(index.ancestors(each) for each in aliases))
        return any(index.ancestors(each) for each in shared)

    def not_found(self, words: str) -> UnclearNameError:
        """Builds the error for a phrase that fits nothing, with the devices that share most words."""
        terms = [self._vocabulary.widened(term) for term in self.phrase(words).terms]
        shared = {
            alias: sum(bool(term.meanings & (nature.meanings | nature.kinds)) for term in terms)
            for alias, nature in self.index.natures.items()
        }
        most = max(shared.values(), default=0)
        best = (alias for alias, count in shared.items() if most and count == most)
        natures = self.index.natures
        closest = sorted(best, key=lambda alias: natures[alias].family in _REPEATING_FAMILIES)[
            :_MAX_SUGGESTIONS
        ]
        message = sentences(
            msg("No device is described as “{words}”.", words=words),
            msg("The closest: {names}.", names=listed(closest)) if closest else "",
        )
        return UnclearNameError(message, closest, words)

    def _find(
        self, words: str, phrase: Phrase, among: Collection[str] | None, *, is_group: bool
    ) -> Selection | None:
        """Tries the phrase as a kind of device, as a part of the plant, and as any description."""
        aliases = self.index.natures.keys() if among is None else among
        for head in _possible_heads(phrase):
            if found := self._of_kind(
                head, _without(phrase.terms, head), aliases, is_group=is_group
            ):
                return Selection(words, tuple(found), is_group, noun=self._noun(head))
        areas = [area for area in self._areas(phrase.terms) if among is None or area.name in among]
        if areas:
            return self._area_selection(words, areas, is_group=_has_plural(phrase))
        return self._described(words, phrase, aliases, is_group=is_group)

    def bare_noun(self, words: str) -> Noun | None:
        """Tells whether the phrase is just "alarms" or "interlocks", of which there may be no objects."""
        terms = self.phrase(words).terms
        nouns = (Noun.ALARM, Noun.INTERLOCK) if len(terms) == 1 else ()
        return next((each for each in nouns if self._meaning(each) in terms[0].meanings), None)

    def _noun(self, head: Term) -> Noun:
        if Role.QUANTITY in head.roles or self._meaning("reading") in head.meanings:
            return Noun.MEASUREMENT
        nouns = (Noun.ALARM, Noun.INTERLOCK)
        return next((each for each in nouns if self._meaning(each) in head.meanings), Noun.DEVICE)

    def _of_kind(
        self, head: Term, others: Sequence[Term], aliases: Iterable[str], *, is_group: bool
    ) -> list[str]:
        natures = self.index.natures
        if self._meaning("device") in head.meanings:
            return self._best(others, list(aliases), is_group=is_group)
        if (
            Role.QUANTITY in head.roles
        ):  # "The temperature reading" says no more than "the temperature".
            others = [each for each in others if self._meaning("reading") not in each.meanings]
        exact, by_unit = [], []
        for alias in aliases:
            if not head.meanings.isdisjoint(natures[alias].kinds):
                exact.append(alias)
            elif not head.meanings.isdisjoint(natures[alias].kinds_by_unit):
                by_unit.append(alias)
        if is_group:
            return self._best(others, [*exact, *by_unit], is_group=True)
        return self._best(others, exact, is_group=False) or self._best(
            others, by_unit, is_group=False
        )

    def _described(
        self, words: str, phrase: Phrase, aliases: Iterable[str], *, is_group: bool
    ) -> Selection | None:
        """Finds the devices whose own description holds the phrase's main word.

        "Filter 1" fits all of that filter's valves and sensors, and so none of them in particular.
        """
        head = phrase.head(NOUN_ROLES) or next(
            (each for each in phrase.by_precedence if len(each.text) > 1), None
        )
        # "The pumps" are no pump's sensors, though "the motor" may be all that is known of a motor.
        if head is None or (is_group and not head.roles.isdisjoint({Role.KIND, Role.EQUIPMENT})):
            return None
        natures = self.index.natures
        having = [alias for alias in aliases if head.meanings & natures[alias].meanings]
        found = self._best(_without(phrase.terms, head), having, is_group=is_group)
        primary = [
            alias for alias in found if natures[alias].family not in _REPEATING_FAMILIES
        ] or found
        return Selection(words, tuple(primary), is_group, noun=Noun.THING) if primary else None

    def _best(self, terms: Sequence[Term], aliases: Sequence[str], *, is_group: bool) -> list[str]:
        """Keeps the devices that account for every term, and of those the most direct fits."""
        index = self.index
        indirect: dict[str, list[Term]] = {}
        for alias in aliases:
            nature = index.natures[alias]
            rest = [
                term
                for term in terms
                if not _is_in(term, nature.meanings)
                and term.meanings.isdisjoint(nature.kinds | nature.kinds_by_unit)
            ]
            if not rest or self._explains(alias, rest):
                indirect[alias] = rest
        fewest = min(map(len, indirect.values()), default=0)
        if is_group and (areas := self._areas(terms, is_exact=True)):
            # "The boiler valves" are all those of the boiler.
            members = {alias for area in areas for alias in index.members(area.name)}
            return [alias for alias, rest in indirect.items() if alias in members or not rest]
        best = [alias for alias, rest in indirect.items() if len(rest) == fewest]
        if is_group or not terms:
            return best
        # "The feed pump" is the one described so, and not the "standby feed pump".
        plain = [
            alias
            for alias in best
            if len(index.natures[alias].description.terms) <= len(terms) + 1 - fewest
        ]
        return (
            plain
            if len(plain) == 1 and fewest < len(terms) and self._differ_only_by_role(best, plain[0])
            else best
        )

    def _differ_only_by_role(self, aliases: Sequence[str], plain: str) -> bool:
        spare = self._meaning("spare")
        return all(spare in self.index.natures[each].meanings for each in aliases if each != plain)

    def _explains(self, alias: str, terms: Sequence[Term]) -> bool:
        """Whether what a device belongs to, or its name, accounts for terms that its description lacks."""
        context = self.index.context(alias)
        rest = [term for term in terms if not _is_in(term, context)]
        if all(Role.PLACE in term.roles for term in rest) and len(rest) < len(terms):
            return True  # "The boiler side" says no more than "the boiler".
        # Reading every name of a large plant is slow, so it is done only where it may help.
        name = alias.casefold()
        return all(term.text in name for term in rest) and _all_in(
            rest, self.index.name_words(alias)
        )

    def _areas(self, terms: Sequence[Term], *, is_exact: bool = False) -> list[Area]:
        telling = [term for term in terms if not self._is_general(term)] or terms
        fitting = [each for each in self.index.areas if telling and _all_in(telling, each.meanings)]
        fitting = [each for each in fitting if _all_in(terms, each.meanings)] or fitting
        said = frozenset().union(*(term.meanings | term.parts for term in terms))
        exact = [
            area
            for area in fitting
            if all(
                self._is_general(term) or (term.meanings | term.parts) & said
                for term in area.description.terms
            )
        ]
        return exact if exact or is_exact else fitting

    def _is_general(self, term: Term) -> bool:
        return Role.PLACE in term.roles or self._meaning("unit") in term.meanings

    def _area_selection(self, words: str, areas: Sequence[Area], *, is_group: bool) -> Selection:
        """A subsystem stands for the units in it, and a unit for those below it."""
        names = list(dict.fromkeys(self._unit_of(area) or area.name for area in areas))
        subsystems = [each for each in names if each not in self.index.natures]
        if len(subsystems) == 1 or (subsystems and is_group):
            members = (alias for name in subsystems for alias in self.index.members(name))
            return Selection(words, tuple(members), is_group=True, is_area=True)
        highest = [
            each
            for each in names
            if each in subsystems or self.index.ancestors(each).isdisjoint(names)
        ]
        return Selection(words, tuple(highest), is_group)

    def _unit_of(self, area: Area) -> str | None:
        """Returns the unit that has just the same members as a subsystem, if there is one."""
        if area.is_unit:
            return area.name
        members = set(self.index.members(area.name))
        units = (each.name for each in self.index.areas if each.is_unit and each.name in members)
        return next((each for each in units if set(self.index.members(each)) == members), None)

    def _front_ends(
        self, words: str, terms: Sequence[Term], among: Collection[str] | None, *, is_group: bool
    ) -> Selection | None:
        """A front-end is found by its name, or by the part of the plant that it serves."""
        index, devices = self.index, self.index.snapshot.devices
        found = [
            name for name in index.snapshot.front_ends if _all_in(terms, index.name_words(name))
        ]
        served = among
        if not found:
            served = [alias for area in self._areas(terms) for alias in index.members(area.name)]
            found = list(index.snapshot.front_ends)
        if served is not None:
            serving = {devices[alias].front_end for alias in served}
            found = [name for name in found if name in serving]
        return Selection(words, tuple(found), is_group) if found else None

    def _widened(self, phrase: Phrase) -> Phrase:
        widened = self._vocabulary.widened
        return replace(
            phrase,
            terms=tuple(map(widened, phrase.terms)),
            by_precedence=tuple(map(widened, phrase.by_precedence)),
        )


def _possible_heads(phrase: Phrase) -> Iterator[Term]:
    """The phrase "temperature pump 1" may be a temperature, but "pump temperature" is never a pump."""
    for term in phrase.by_precedence:
        yield term
        if Role.QUANTITY in term.roles and Role.EQUIPMENT not in term.roles:
            return


def _is_in(term: Term, meanings: frozenset[str]) -> bool:
    """A noun such as "heat pump" must be there whole, but "chilled water" may be there word by word."""
    if not term.meanings.isdisjoint(meanings):
        return True
    return (
        bool(term.words)
        and term.roles == {Role.WORD}
        and all(each & meanings for each in term.words)
    )


def _all_in(terms: Iterable[Term], meanings: frozenset[str]) -> bool:
    return all(_is_in(term, meanings) for term in terms)


def _without(terms: Sequence[Term], head: Term) -> list[Term]:
    return [term for term in terms if term != head]


def _has_plural(phrase: Phrase) -> bool:
    return bool(phrase.by_precedence) and phrase.by_precedence[0].is_plural
