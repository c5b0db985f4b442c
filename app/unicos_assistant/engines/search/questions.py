"""Takes a question apart: its words, its exact names, and the time and author that it asks for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from unicos_assistant.domain.times import Period
from unicos_assistant.engines.search.tags import names_in
from unicos_assistant.engines.search.words import terms, words
from unicos_assistant.engines.times.calendar import Calendar

MAX_QUESTION_CHARACTERS = 2000
_LAST_MEETING = re.compile(
    r"\b(?:last|latest|previous|most recent)(?: \w+){0,2}? (?:meeting|minutes)\b"
    r"|\bderni[eè]re? (?:r[eé]union|compte.rendu)(?: d.(?:exploitation|op[eé]ration))?",
    re.IGNORECASE,
)
_BY = re.compile(r"\b(?:by|par|from|author:|auteur:) ?((?:\w\. ?)?[^\W\d][\w-]+)", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(do|did|can|could|may|must|shall|should|if|when) i\b", re.IGNORECASE)
"""Single letters are search terms, since widgets show them, but this "I" is not one."""
_FILLER = frozenset(
    terms(
        """happened happen going went new news summary summarise summarize show list tell give find
        search logbook log logged elog entries entry events written wrote said say during please
        everything ever history mention seen passé passe quoi neuf résumé résume résumer montre
        journal bord entrées pendant durant tout déjà arrivé écrit dit moi"""
    )
)


@dataclass(frozen=True)
class SearchQuestion:
    """The words to search for, with the filters that were found among them taken out."""

    text: str
    period: Period | None = None
    author: str = ""
    is_of_last_meeting: bool = False

    @property
    def terms(self) -> list[str]:
        """The search terms. Words such as "what happened" are dropped if anything else narrows it."""
        found = list(dict.fromkeys(terms(_PRONOUN.sub(r"\1", self.text))))
        is_narrowed = self.period or self.author or self.is_of_last_meeting or self.names
        return [term for term in found if not (is_narrowed and term in _FILLER)]

    @property
    def names(self) -> dict[str, str]:
        return names_in(self.text)


def parse_question(text: str, calendar: Calendar, authors: Iterable[str]) -> SearchQuestion:
    """Takes the filters out of a text. "By Martin" is one only if a Martin is among the authors."""
    text, meetings = _LAST_MEETING.subn(" ", text)
    period, text = calendar.period_in(text)
    period = period and calendar.widened(period)
    for match in _BY.finditer(text):
        if any(is_by(author, match[1]) for author in authors):
            return SearchQuestion(text.replace(match[0], " "), period, match[1], bool(meetings))
    return SearchQuestion(text, period, "", bool(meetings))


def is_of_last_meeting(text: str) -> bool:
    return bool(_LAST_MEETING.search(text))


def is_by(author: str, name: str) -> bool:
    """Whether every word of `name` is in the author's name."""
    return bool(words(name)) and set(words(name)) <= set(words(author))
