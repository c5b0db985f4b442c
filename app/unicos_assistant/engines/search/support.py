"""Decides whether a passage bears on a question, or only shares a device or a word with it.

Ranking always has a best passage. "How do I calibrate QT_101" finds the page that gives QT_101's
usual value, which is no answer. So the passage is compared again, with the question's topic alone.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from unicos_assistant.domain.knowledge import Hit, Retrieval
from unicos_assistant.engines.search.equivalents import has_term
from unicos_assistant.engines.search.tags import PART, names_in
from unicos_assistant.engines.search.words import folded, terms

ASKING_TERMS = frozenset(
    terms(
        """page source where more detail just only same again doc docs documentation say says said manual
        logbook logbok elog log entry entries anything happened happen before fixed fix done ever time
        last latest recent show summarise summarize summary journal déjà arrivé dit plus quoi koi"""
    )
)
"""Words that say how to look, and not what for."""

_GENERIC_TERMS = ASKING_TERMS | frozenset(
    terms(
        """procedure procedures instructions steps way need must may mean means meaning explain define
        definition stand difference between tell find search look know known please right now next
        first often long many much usually safe safely ok allowed get got go put there previously
        earlier already someone somebody anybody problem problems issue issues trouble wrong record
        records note notes noted mention mentioned logged written wrote history up not no
        i going meeting meetings minutes decided agreed discussed réunion décidé convenu discuté
        new news everything seen list give passé neuf entrées tout écrit moi
        consigne consignes marche suivre étapes cas signifie veut dire explique différence entre peux
        puis combien temps fois souvent manuel bord problème problèmes eu noté quelque chose svp stp"""
    )
)
_TASK = re.compile(
    r"\bhow (?:do|does one|to|can|should|would|shall)\b|\b(?:can|may|should|must|shall) (?:i|we)\b"
    r"|\bwhat (?:do (?:i|we)|to) do\b|\bsafe to\b|\b(?:procedures?|steps|instructions|checklist)\b"
    r"|\bcomment\b(?! (?:fonctionne|marche))|\b(?:que|quoi) faire\b|\bmarche a suivre\b"
    r"|\b(?:je (?:peux|dois|fais)|on (?:peut|doit|fait)|(?:puis|dois).je|(?:faut|peut).(?:il|on))\b"
)
_DEFINITION = re.compile(
    r"\b(?:means?|meaning|stands? for|define|definition|signifie\w*|signification|veu\w+ dire)\b"
)
_MIN_COVERAGE = 0.55
_MIN_SIMILARITY = 0.18
_SIMILARITY_PER_COVERAGE = 0.1


@dataclass(frozen=True)
class Support:
    """How far one passage covers what a question is about, leaving its names aside."""

    coverage: float = 1.0
    """The share of the topic's words that the passage has, each weighted by its rarity."""
    similarity: float = -1.0
    """How close their meanings are. Zero is where relevance begins."""
    has_names: bool = True
    """Whether the passage has one of the question's names, if the question has any."""
    is_about_others: bool = False
    """Whether the passage lacks the question's names and has others."""

    @property
    def covers_topic(self) -> bool:
        """A passage in other words, or in the other language, must be all the closer in meaning."""
        closeness = self.similarity + _SIMILARITY_PER_COVERAGE * self.coverage
        return self.coverage >= _MIN_COVERAGE or closeness >= _MIN_SIMILARITY


class Consultation(NamedTuple):
    """A search, with how far each of its hits bears on the question."""

    retrieval: Retrieval
    support: Mapping[Hit, Support]


def without_names(text: str) -> str:
    for name in sorted(names_in(text).values(), key=len, reverse=True):
        text = text.replace(name, " ")
    return " ".join(text.split())


def topic_terms(question_terms: Collection[str]) -> list[str]:
    """Keeps the terms that say what is asked about, such as "restart", and not "procedure"."""
    return [each for each in question_terms if each not in _GENERIC_TERMS]


def support_of(
    passage_terms: Collection[str],
    rarities: Mapping[str, float],
    names: Collection[str],
    similarity: float,
) -> Support:
    """`rarities` are those of the topic's terms, and `names` the keys of the question's names."""
    whole = sum(rarities.values())
    shared = sum(weight for term, weight in rarities.items() if has_term(passage_terms, term))
    has_names = not names or any(PART + key in passage_terms for key in names)
    is_about_others = not has_names and any(each.startswith(PART) for each in passage_terms)
    return Support(shared / whole if whole else 1.0, similarity, has_names, is_about_others)


def asks_how_to(question: str) -> bool:
    """Whether it asks how to do something, or whether to, which only the site's manuals can say."""
    return bool(_TASK.search(folded(question))) and not asks_for_definition(question)


def asks_for_definition(question: str) -> bool:
    return bool(_DEFINITION.search(folded(question)))
