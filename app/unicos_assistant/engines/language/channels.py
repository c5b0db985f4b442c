"""Finds the channels that some words mean."""

import re
from collections.abc import Sequence

from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.engines.language.mentions import named_in
from unicos_assistant.engines.language.plain import any_of, plain, says, tags_in
from unicos_assistant.engines.search.words import folded, terms

_COUNTS = {
    word: count
    for count, words in enumerate(("2 two both deux", "3 three trois", "4 four quatre"), 2)
    for word in words.split()
}
_PLACES = {
    word: place
    for place, words in (
        (0, "first premier premiers"),
        (1, "second deuxieme"),
        (2, "third troisieme"),
        (3, "fourth quatrieme"),
        (-1, "last dernier derniers"),
    )
    for word in words.split()
}
_IN_ENGLISH = {
    "aimant": "magnet",
    "correcteur": "corrector",
    "quad": "quadrupol",
    "steerer": "corrector",
}
_ALL = "all every each tous toutes chaque"
_POINTING = "these those them it both ces les"
_IDLE = any_of(
    f"""{_POINTING} the this that their its s of and le la l ce cet cette du de des d et
    values? valeurs? current present set_?points? setpoints? read.?backs? readings? state status etat
    channels? devices? magnets? aimants? valves? vannes? pumps? pompes? heaters? sensors? fans?"""
)
"""Words that choose nothing, beside a name or a kind."""
_WORD_OR_SIGN = re.compile(r"\w+(?:[-:.]+\w+)*|[^\w\s,.:;!?()'\u2019]")


def channels_in(
    text: str, machine: Machine, names: Names, earlier: Sequence[str] = ()
) -> list[str]:
    """Returns the channels that a text means, or none if that is unclear.

    It goes by name, then by meaning, then by kind. Those of a kind come in their order along the
    line.
    """
    return named_in(text, names) or meant_in(text, machine) or _of_kind(text, machine, earlier)


def meant_in(text: str, machine: Machine) -> list[str]:
    """Returns the channels whose whole meaning is in the text, unless it is only a part of another's that
    is.
    """
    said = set(terms(text))
    found = {
        each.name: own
        for each in machine.channels
        if (own := set(terms(each.meaning))) and own <= said
    }
    return [name for name, own in found.items() if not any(own < other for other in found.values())]


def words_beyond(text: str, found: Sequence[str], machine: Machine, names: Names) -> str:
    """Returns the words that did not help to find these channels, and so ask for something else."""
    channels = filter(None, map(machine.channel, found))
    described = {term for each in channels for term in terms(f"{each.meaning} {each.kind}")}
    spaced = [name for name in map(folded, found) if name not in folded(text)]
    spelt = set(re.findall(r"[^\W\d_]+|\d+", " ".join(spaced)))
    choosing = []
    if not (named_in(text, names) or meant_in(text, machine)):
        choosing = [*_ALL.split(), *_places_in(text)[:1]]

    def has_helped(typed: str) -> bool:
        word, meanings = folded(typed), _english_terms(typed)
        return bool(
            tags_in(typed)
            or set(names.fitting(typed)) & set(found)
            or word in spelt
            or word in choosing
            or _COUNTS.get(word) == len(found)
            or re.fullmatch(_IDLE, word)
            or (meanings and meanings <= described)
        )

    others = [word for word in _WORD_OR_SIGN.finditer(text) if not has_helped(word[0])]
    return text[others[0].start() : others[-1].end()] if others else ""


def _of_kind(text: str, machine: Machine, earlier: Sequence[str]) -> list[str]:
    said, words = _english_terms(text), plain(text)
    line = sorted(machine.channels, key=lambda each: each.position)
    fits = {
        each.name: said.intersection(terms(f"{each.kind} {each.meaning}"))
        for each in line
        if said.intersection(terms(each.kind))
    }
    best = max(map(len, fits.values()), default=0)
    found = [name for name, fit in fits.items() if len(fit) == best]
    counts = re.findall(rf"(?<!to )\b({'|'.join(_COUNTS)})\b(?! times| fois)", words)
    count = _COUNTS[counts[0]] if counts else None
    if places := _places_in(text):
        place, size = _PLACES[places[0]], count or 1
        return found[-size:] if place < 0 else found[place : place + size]
    if says(text, _ALL) or len(found) == (count or 1):
        return found
    is_pointing = says(text, _POINTING) and count in (None, len(earlier))
    if is_pointing and earlier and (not found or set(earlier) <= set(found)):
        return list(earlier)
    plurals = _english_terms(" ".join(re.findall(r"\b(?:the|les) (?:\w+ )??(\w+s)\b", words)))
    return found if not count and found and plurals & fits[found[0]] else []


def _places_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", plain(text)) if word in _PLACES]


def _english_terms(text: str) -> set[str]:
    return {_IN_ENGLISH.get(each, each) for each in terms(text)}
