"""Turns a description, or a phrase of a question, into terms that compare across English and French."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from unicos_assistant.assistant.understanding.spelling import full_forms, plant_spelling, stem
from unicos_assistant.domain.glossary import Glossary
from unicos_assistant.engines.search.words import folded

_WORD = re.compile(r"[^\W_]+'?|[,;:(/]| - ")
_ARTICLES = frozenset(
    """the a an all both every each any this that these those our my s le la les l' l un une tous
    toutes tout toute ce cet cette ces notre nos mon ma mes chaque no nr n number numero""".split()  # noqa: SIM905
)
_ENGLISH_LINKS = frozenset("of for on in at to from across into inside with and".split())  # noqa: SIM905
_FRENCH_LINKS = frozenset("de du des d' d a au aux en sur dans pour vers avec et".split())  # noqa: SIM905
_LINKS = _ENGLISH_LINKS | _FRENCH_LINKS | {",", ";", ":", "(", "/", " - "}
_POSITIONS = frozenset({"before", "after", "upstream", "downstream"})
_NUMBERED = re.compile(r"\b([^\W\d_]{2,})(\d+)\b")
_CUT_SHORT = re.compile(r"([^\W\d_]{3,})\.")
_MAX_WORDS_IN_TERM = 4


class Role(Enum):
    """Which table of the glossary a word is in."""

    KIND = auto()
    EQUIPMENT = auto()
    QUANTITY = auto()
    PLACE = auto()
    WORD = auto()


NOUN_ROLES = frozenset({Role.KIND, Role.EQUIPMENT, Role.QUANTITY})


@dataclass(frozen=True, slots=True)
class Term:
    """A word, or a fixed expression such as "pressure drop"."""

    text: str
    meanings: frozenset[str]
    """Its own stem, and the first spelling of each glossary row that has it."""
    roles: frozenset[Role] = frozenset()
    is_plural: bool = False
    words: tuple[frozenset[str], ...] = ()
    """The meanings of each single word of an expression."""

    @property
    def parts(self) -> frozenset[str]:
        return frozenset().union(*self.words)


@dataclass(frozen=True, slots=True)
class Phrase:
    terms: tuple[Term, ...]
    by_precedence: tuple[Term, ...]
    """The terms again, starting with the one that is likeliest to say what the thing is.

    That is the last word before any preposition in English, and the first word in French.
    """

    @property
    def meanings(self) -> frozenset[str]:
        return frozenset().union(*(term.meanings | term.parts for term in self.terms))

    def head(self, roles: Collection[Role]) -> Term | None:
        """Returns the term that says what the thing is, among those with one of these roles."""
        return next((term for term in self.by_precedence if not term.roles.isdisjoint(roles)), None)


class Vocabulary:
    """The built-in glossary and the site's, ready for look-up."""

    def __init__(self, glossaries: Sequence[Glossary]) -> None:
        self._meanings: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._roles: dict[tuple[str, ...], set[Role]] = defaultdict(set)
        self._english: set[tuple[str, ...]] = set()
        self._french: set[tuple[str, ...]] = set()
        self._singulars: set[str] = set()
        self._similar: dict[str, set[str]] = defaultdict(set)
        self._implied: dict[str, str] = {}
        self._full_forms: dict[tuple[str, bool], list[str]] = {}
        self.nicknames: dict[tuple[str, ...], tuple[str, ...]] = {}
        for glossary in glossaries:
            self._add(glossary)

    def phrase(self, text: str, known: Collection[str] | None = None) -> Phrase:
        """Reads a phrase. Given the stems that a plant knows, it also allows for other spellings."""
        words, first_link, french_links = _content_words(_NUMBERED.sub(self._parted, text))
        if known is not None:
            before = self._respelt(words[:first_link], known)
            words, first_link = [*before, *self._respelt(words[first_link:], known)], len(before)
        stems = [stem(word) for word in words]
        terms: list[Term] = []
        before_link, frenchness, place = 0, french_links, 0
        while place < len(words):
            key = self._longest_expression(stems[place : place + _MAX_WORDS_IN_TERM])
            terms.append(self._term(words[place : place + len(key)], key))
            if place < first_link:
                before_link += 1
            if key in self._meanings:
                frenchness += self._frenchness(key)
            place += len(key)
        if frenchness > 0:
            return Phrase(tuple(terms), tuple(terms))
        return Phrase(
            tuple(terms), (*reversed(terms[:before_link]), *reversed(terms[before_link:]))
        )

    def description(self, text: str) -> Phrase:
        """Reads a device's description, in which an abbreviation has every meaning that it may stand for."""
        phrase = self.phrase(text)
        cut_short = set(_CUT_SHORT.findall(folded(text)))
        terms = {term: self._spelt_out(term, term.text in cut_short) for term in phrase.terms}
        return Phrase(
            tuple(terms[each] for each in phrase.terms),
            tuple(terms[each] for each in phrase.by_precedence),
        )

    def widened(self, term: Term) -> Term:
        """Returns the term with the meanings that may stand in for its own."""
        similar = (self._similar.get(meaning, ()) for meaning in term.meanings)
        return replace(term, meanings=term.meanings.union(*similar))

    def implied_quantity(self, text: str) -> str:
        """Returns the quantity that an adjective such as "hottest" speaks of, or nothing."""
        return next(
            (self._implied[each] for each in self.key_of(text) if each in self._implied), ""
        )

    def key_of(self, text: str) -> tuple[str, ...]:
        return tuple(map(stem, _content_words(text)[0]))

    def _add(self, glossary: Glossary) -> None:
        tables = {
            Role.KIND: glossary.kinds,
            Role.PLACE: glossary.places,
            Role.EQUIPMENT: glossary.equipment,
            Role.QUANTITY: glossary.quantities,
            Role.WORD: glossary.words,
        }
        for role, rows in tables.items():
            for english, french in rows.items():
                meaning = self.meaning_of(english.partition(",")[0])
                self._add_spellings(english, meaning, role, self._english)
                self._add_spellings(french, meaning, role, self._french)
        for group in glossary.similar:
            meanings = set(map(self.meaning_of, group))
            for meaning in meanings:
                self._similar[meaning] |= meanings
        for quantity, adjectives in glossary.implied.items():
            self._implied |= dict.fromkeys(self.key_of(adjectives), quantity)
        self.nicknames |= {self.key_of(name): aliases for name, aliases in glossary.devices.items()}

    def meaning_of(self, spelling: str) -> str:
        """Returns the meaning of the glossary row whose first spelling this is."""
        return " ".join(self.key_of(spelling))

    def _add_spellings(
        self, spellings: str, meaning: str, role: Role, language: set[tuple[str, ...]]
    ) -> None:
        for spelling in spellings.split(","):
            if key := self.key_of(spelling):
                self._meanings[key].add(meaning)
                self._roles[key].add(role)
                self._singulars.update(_content_words(spelling)[0])
                language.add(key)

    def _parted(self, word: re.Match[str]) -> str:
        """Parts "AHU1" into a word and its number, but not "CO2"."""
        return word[0] if (stem(folded(word[0])),) in self._meanings else f"{word[1]} {word[2]}"

    def _spelt_out(self, term: Term, has_full_stop: bool) -> Term:
        if term.roles or not term.text.isalpha():
            return term
        key = (term.text, has_full_stop)
        if key not in self._full_forms:
            self._full_forms[key] = full_forms(
                term.text, self._single_words, has_full_stop=has_full_stop
            )
        meanings = (self._meanings[each,] for each in self._full_forms[key])
        return replace(term, meanings=term.meanings.union(*meanings))

    def _frenchness(self, key: tuple[str, ...]) -> int:
        return int(key in self._french) - int(key in self._english)

    def _longest_expression(self, stems: Sequence[str]) -> tuple[str, ...]:
        keys = (tuple(stems[:length]) for length in range(len(stems), 1, -1))
        return next((key for key in keys if key in self._meanings), (stems[0],))

    def _term(self, words: Sequence[str], key: tuple[str, ...]) -> Term:
        is_plural = any(
            (word.endswith("s") and word not in self._singulars and stem(word) != word)
            or word.endswith(("aux", "eux"))
            for word in words
        )
        parts = tuple(frozenset({each, *self._meanings.get((each,), ())}) for each in key)
        return Term(
            " ".join(words),
            frozenset({" ".join(key), *self._meanings.get(key, ())}),
            frozenset(self._roles.get(key, ())),
            is_plural,
            parts if len(key) > 1 else (),
        )

    def _respelt(self, words: Sequence[str], known: Collection[str]) -> list[str]:
        """Returns the words as the plant writes them: joined, parted, spelt out or rid of a slip."""
        respelt: list[str] = []
        for word in words:
            if respelt and stem(respelt[-1] + word) in known:
                respelt[-1] += word
            elif stem(word) in known or (stem(word),) in self._meanings or not word.isalpha():
                respelt.append(word)
            else:
                respelt += plant_spelling(word, known, self._single_words, self._meanings)
        return respelt

    @cached_property
    def _single_words(self) -> frozenset[str]:
        return frozenset(key[0] for key in self._meanings if len(key) == 1)


def _content_words(text: str) -> tuple[list[str], int, int]:
    """Returns the words that carry meaning, how many precede the first link, and the French links' count."""
    typed = _WORD.findall(text.replace("\u2019", "'"))
    words: list[str] = []
    first_link, french_links = None, 0
    for place, original in enumerate(typed):
        word = folded(original)
        # "Pump A" ends in a label, where "a pump" and "pompe à vide" do not.
        is_label = word == "a" and place > 0 and (original == "A" or place == len(typed) - 1)
        if word in _LINKS | _POSITIONS and not is_label and words and first_link is None:
            first_link = len(words)
        if word in _FRENCH_LINKS and not is_label and words:
            french_links += 1
        if is_label or not (word in _LINKS or word in _ARTICLES):
            words.append(word.removesuffix("'"))
    return words, len(words) if first_link is None else first_link, french_links
