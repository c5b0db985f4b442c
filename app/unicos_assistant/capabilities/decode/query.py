"""Reads what a question asks about a widget: which letters, colours, corners, shapes or states.

This is the only module of the capability that looks at the question's words.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from unicos_assistant.capabilities.decode.states import ShownState
from unicos_assistant.domain.decoding import Statement
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.widget import Colour, Corner, Fill, Shape
from unicos_assistant.engines.search.words import folded

WidgetPart: TypeAlias = Corner | Literal["body", "fill", "motion"]
_Meaning = TypeVar("_Meaning")


@dataclass(frozen=True)
class Feature:
    """Something to be seen on a widget, such as "the cyan O". A field that is not set fits anything."""

    words: str = ""
    """The words of the question that describe it."""
    letter: str = ""
    colour: Colour | Literal["other"] | None = None
    """It is "other" for a colour that no widget has, such as blue."""
    part: WidgetPart | None = None
    fill: Fill | None = None

    def fits(self, statement: Statement) -> bool:
        # A letter may be typed in lower case, and the legend has both "e" and "E".
        letters = (self.letter, self.letter.upper())
        is_blinking = statement.part == "motion"
        return (
            (not self.letter or statement.letter in letters)
            and self.colour in (None, statement.colour)
            and self.fill in (None, statement.fill)
            and (statement.part == self.part if self.part else not is_blinking)
        )


class WantedState(NamedTuple):
    state: ShownState
    is_negated: bool = False


@dataclass(frozen=True)
class WidgetQuestion:
    """With no field set, it asks for the meaning of the whole capture."""

    features: tuple[Feature, ...] = ()
    states: tuple[WantedState, ...] = ()
    names: tuple[str, ...] = ()
    """The devices that the question itself names."""
    shapes: frozenset[Shape] = frozenset()
    is_yes_or_no: bool = False
    is_about_legend: bool = False
    """Whether it asks how a state is drawn, as in "which letter means forced?"."""


def _patterns(table: Mapping[_Meaning, str]) -> dict[_Meaning, re.Pattern[str]]:
    return {meaning: re.compile(rf"\b(?:{words})\b") for meaning, words in table.items()}


# The patterns are written for text in lower case without accents. In each table, the earlier entry
# takes the words that two could match.
_COLOURS: dict[Colour | Literal["other"], re.Pattern[str]] = _patterns({
    Colour.CYAN: "cyan|turquoise|light blue|bleu clair",
    Colour.RED: "red|rouges?",
    Colour.GREEN: "green|verte?s?",
    Colour.YELLOW: "yellow|jaunes?",
    Colour.ORANGE: "oranges?|amber",
    Colour.WHITE: "white|blancs?|blanches?",
    Colour.PURPLE: "purple|violet(?:te)?s?|magenta|mauves?",
    "other": "blue|gr[ae]y|black|pink|brown|bleue?s?|grise?s?|noire?s?|roses?|marron",
})  # fmt: skip
_PARTS: dict[WidgetPart, re.Pattern[str]] = _patterns({
    Corner.TOP_LEFT: "(?:top|upper) left|haut (?:a )?gauche|superieur gauche",
    Corner.TOP_RIGHT: "(?:top|upper) right|haut (?:a )?droite|superieur droit",
    Corner.BOTTOM_LEFT: "(?:bottom|lower) left|bas (?:a )?gauche|inferieur gauche",
    Corner.BOTTOM_RIGHT: "(?:bottom|lower) right|bas (?:a )?droite|inferieur droit",
    "body": "body|corps",
    "motion": r"blink\w*|flash\w*|clignot\w*",
})  # fmt: skip
_FILLS = _patterns({
    Fill.HALF: "half (?:filled|full)|moitie (?:plein|rempli)e?s?",
    Fill.EMPTY: "hollow|unfilled|outline only|creux|creuses?",
    Fill.FULL: "filled|solid|(?:plein|rempli)e?s?",
})  # fmt: skip
_SHAPES = _patterns({
    Shape.VALVE: "valves?|vannes?",
    Shape.PUMP: "pumps?|pompes?",
    Shape.HEATER: "heaters?|rechauffeurs?",
    Shape.MOTOR: "motors?|moteurs?",
    Shape.DAMPER: "dampers?|registres?",
})  # fmt: skip
_STATES = _patterns({
    ShownState.FULL_STOP: "full stop(?: interlock)?s?|(?:verrouillage )?arret complet",
    ShownState.TEMPORARY_STOP: "temp(?:orary)? stop(?: interlock)?s?|(?:verrouillage )?arret temporaire",
    ShownState.START_INTERLOCK: "start interlocks?|(?:interdiction|interlock|verrouillage) de demarrage",
    ShownState.INTERLOCK: r"interlock\w*|verrouill\w*",
    ShownState.MASKED: r"(?:alarm\w* (?:is |est )?)?mas(?:k|qu)\w*(?: alarms?)?",
    ShownState.BLOCKED: r"alarm\w* (?:is |est )?(?:blocked|bloquees?)|blocked(?: alarms?)?",
    ShownState.ALARM: r"alarm\w*",
    ShownState.WARNING: "warnings?|avertissements?",
    ShownState.AUTO: "auto|automatic|automatique",
    ShownState.MANUAL: "manu|manual|manuel(?:le)?s?",
    ShownState.FORCED: r"forc\w*",
    ShownState.LOCAL: "locale?",
    ShownState.IO_ERROR: "i/?o errors?|erreurs? e/s",
    ShownState.SIMULATED: r"simulated|simulee?s?",
    ShownState.UNTRUSTED: "invalide?s?|stale|old|perimee?s?",
    ShownState.ON: "running|open|ouverte?s?|en marche",
    ShownState.OFF: "stopped|closed|shut|fermee?s?|arretee?s?|a arret",
})  # fmt: skip
_NEGATION = re.compile(r"\b(?:not|no|without|\w+n't|pas|sans|hors|non) (?:\w+ ){0,2}$")
_CONJUNCTION = re.compile(r"\b(?:and|or|with|vs|versus|et|ou|avec)\b")
_YES_OR_NO = re.compile(
    r"(?:is|are|does|do|any\w*|est ce|y a t il)\b|.*\b(?:est|sont) (?:il|elle)s?\b"
)
_LEGEND = re.compile(r"\b(?:letters?|colou?rs?|symbol\w*|legende?|look\w*|lettres?|couleurs?)\b")

_WORD = re.compile(r"\w+(?:(?:[/'.:]|-(?=\d))\w+)*")
_ELISION = re.compile(r"(?i)\b(?:[cdjlmnst]|qu)'(?=\w)")
_NOT_MARKS = frozenset({"OK", "IO", "OA", "ON", "PC", "ID", "UI"})
_ALSO_WORDS = frozenset({"a", "i", "y", "c", "u", "r", "t"})
_ARTICLES = re.compile(r"the|an|letters?|little|small|tiny|le|ce|un|du|lettres?|petit")
_AFTER_A_LETTER = re.compile(
    r"|means?|stands?|next|beside|at|on|in|top|bottom|letter|and|or|veut|signifie|sur|en|et|ou"
)


def read_question(query: Query, profile: Profile) -> WidgetQuestion:
    """Reads a query's text. A follow-up that only names a device keeps the earlier question."""
    known_letters = {text for letters in profile.letters.values() for text in letters}
    question = _read(query.text, known_letters)
    letters = {each.letter for each in question.features}
    names = tuple(name for name in _typed_names(query) if name not in letters)
    if names and query.earlier_text and not (question.features or question.states):
        question = _read(query.earlier_text, known_letters)
    return replace(question, names=names)


def _typed_names(query: Query) -> tuple[str, ...]:
    """Leaves out the devices that came from the last answer, since "this" means the capture."""
    devices = query.devices()
    if not query.text or not (query.points_back or query.earlier_text):
        return devices
    names = Names(devices)
    typed = (alias for word in _WORD.findall(query.text) for alias in names.fitting(word))
    return tuple(dict.fromkeys(typed))


def _read(text: str, known_letters: Collection[str]) -> WidgetQuestion:
    typed = _WORD.findall(_ELISION.sub("", text.replace("\u2019", "'")))
    if text.isupper() and len(typed) > 2:
        typed = [word.lower() for word in typed]
    plain = " ".join(map(folded, typed))
    return WidgetQuestion(
        features=_features(typed, plain, known_letters),
        states=tuple(dict.fromkeys(_wanted_states(plain))),
        shapes=frozenset(shape for _, shape in _matches(_SHAPES, plain)),
        is_yes_or_no=bool(_YES_OR_NO.match(plain)),
        is_about_legend=bool(_LEGEND.search(plain)),
    )


def _matches(table: Mapping[_Meaning, re.Pattern[str]], plain: str) -> list[tuple[range, _Meaning]]:
    """Returns the places of the words that each entry matches, in the order of the text."""
    found: list[tuple[range, _Meaning]] = []
    for meaning, pattern in table.items():
        for match in pattern.finditer(plain):
            first = plain.count(" ", 0, match.start())
            span = range(first, first + match[0].count(" ") + 1)
            if all(set(span).isdisjoint(taken) for taken, _ in found):
                found.append((span, meaning))
    return sorted(found, key=lambda each: each[0].start)


def _wanted_states(plain: str) -> Iterator[WantedState]:
    words, previous_end = plain.split(), 0
    for span, state in _matches(_STATES, plain):
        before = " ".join(words[previous_end : span.start]) + " "
        yield WantedState(state, is_negated=bool(_NEGATION.search(before)))
        previous_end = span.stop


def _features(
    typed: Sequence[str], plain: str, known_letters: Collection[str]
) -> tuple[Feature, ...]:
    """Groups letters, colours and corners that follow one another into one feature each."""
    words = plain.split()
    shape_places = {span.start for span, _ in _matches(_SHAPES, plain)}
    pieces = [(span, Feature(part=part)) for span, part in _matches(_PARTS, plain)]
    pieces += [(span, Feature(part="fill", fill=fill)) for span, fill in _matches(_FILLS, plain)]
    letter_places = [
        place for place in range(len(typed)) if _is_letter(typed, place, known_letters)
    ]
    pieces += [(range(at, at + 1), Feature(letter=typed[at])) for at in letter_places]
    for span, colour in _matches(_COLOURS, plain):
        # "The red pump" and "la vanne rouge" speak of the body, and "the valve's red S" does not.
        neighbours = {span.start - 1, span.stop}
        is_body = bool(neighbours & shape_places) and neighbours.isdisjoint(letter_places)
        pieces.append((span, Feature(colour=colour, part="body" if is_body else None)))
    features: list[Feature] = []
    previous_end = 0
    for span, piece in sorted(pieces, key=lambda each: each[0].start):
        described = replace(piece, words=" ".join(typed[span.start : span.stop]))
        is_apart = _CONJUNCTION.search(" ".join(words[previous_end : span.start]))
        if features and not is_apart and (merged := _merged(features[-1], described)):
            features[-1] = merged
        else:
            features.append(described)
        previous_end = span.stop
    return tuple(features)


def _merged(first: Feature, second: Feature) -> Feature | None:
    """Returns the feature that two pieces describe together, or None if they cannot be the same."""
    letter, colour, part = (
        first.letter or second.letter,
        first.colour or second.colour,
        first.part or second.part,
    )
    is_repeated = (
        (first.letter and second.letter)
        or (first.colour and second.colour)
        or (first.part and second.part)
    )
    is_letter_misplaced = letter and part and not isinstance(part, Corner)
    if is_repeated or is_letter_misplaced or part == "fill":
        return None
    return Feature(f"{first.words} {second.words}", letter, colour, part)


def _is_letter(typed: Sequence[str], place: int, known_letters: Collection[str]) -> bool:
    """Tells a widget's letters from short words, such as "I", "a" and "at"."""
    word = typed[place]
    if not re.fullmatch("[A-Za-z]{1,2}", word) or word in _NOT_MARKS:
        return False
    if len(word) == 2 and word.isupper():
        return True
    if len(word) == 2 and (word.upper() not in known_letters or word.lower() == "at"):
        return False
    is_capital_within = word.isupper() and place > 0 and word != "I"
    if word.lower() not in _ALSO_WORDS or is_capital_within or len(typed) == 1:
        return True
    before = folded(typed[place - 1]) if place else ""
    after = folded(typed[place + 1]) if typed[place + 1 :] else ""
    if _ARTICLES.fullmatch(before):
        return True
    is_introduced = (
        before in ("does", "is") or _is_colour(before) or (not before and word.isupper())
    )
    return is_introduced and bool(
        _AFTER_A_LETTER.fullmatch(after) or (word.isupper() and _is_colour(after))
    )


def _is_colour(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in _COLOURS.values())
