"""Finds the procedure of the site's library that a request asks for.

A procedure fits only if the request holds the whole of its name, or of one of its goals, and every
other word of the request is accounted for. Such a word either merely asks ("please draft the"), or
is one with which the procedure says what it is for. Any other word may mean another circuit, device,
direction or number, or may negate the request, so the procedure is not drafted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unicos_assistant.domain.procedures import Procedure
from unicos_assistant.engines.language.plain import any_of
from unicos_assistant.engines.procedures.requests.phrases import says_not_to_run, without_framing
from unicos_assistant.engines.procedures.requests.verbs import CONDITION, Verb, verb_of
from unicos_assistant.engines.search.words import folded, folded_by_letter, terms

_MAX_REQUEST_CHARACTERS = 500
_TOKEN = re.compile(
    r"(?<![\w-])[-\u2212]?\d+(?:[.,]\d+)?(?![\w.,]*\d)|[^\W\d_]+(?![\w]|-\d)|\w+(?:[-.]\d\w*)*"
    r"|[^\w\s,.:;!?()\"“”«»'\u2019-]"
)
_ARTICLES = frozenset(
    ["the", "a", "an", "of", "le", "la", "les", "l", "un", "une", "du", "des", "de", "d"]
)
_OPENING = re.compile(
    r"\W*(?:"
    + any_of(
        """please just now ok so (?:can|could|would|will)_you (?:can|could|shall)_(?:i|we) let.s i we d me us
        want need would like how_(?:do|can|would|should) how what.s what_(?:is|are) is_there do_we_have
        to for at in with the a an our of site(?:.s)? operate run (?:set|draw)_up set(?=_the) go get reach
        (?:switch|change|move)(?=_to) passe[rz]?(?=_au|_a_|_en)
        achieve bring put draft prepare show give find open(?=_the_(?:procedure|checklist)) write make do
        perform carry_out execute launch start begin explain describe walk_me_through dry.run simulate
        rehearse procedure sequence script checklist steps accelerator machine linac
        stp svp je j on nous moi veux voudrais aimerais dois peux.tu pouvez.vous il_faut comment
        quelle_est quelles_sont fais faire lance[rz]? execute[rz]? prepare[rz]? redige[rz]? ecris
        montre[rz]? donne[rz]? explique[rz]? simule[rz]? obtenir atteindre pour etapes le la les l un une
        de du d au accelerateur"""
    )
    + r"[\s,:'\u2019-]*)*"
)
"""Words that only ask. They count at the start of a request alone: later, "start" or "to" says more."""
_CLOSING = any_of(
    """please now thanks thank_you for_me procedure sequence script checklist steps stp svp merci
    maintenant s.il_(?:te|vous)_plait (?:of|on|for)_the_(?:accelerator|machine|linac)"""
)
_ENDING = re.compile(rf"(?:\b{_CLOSING}[\s,.!?]*){{1,4}}$")
_LINKS = frozenset(["to", "in", "on", "for", "at"])
"""Prepositions that need no accounting for when an accounted word follows them."""
_SYNONYMS = {
    word: english
    for english, words in {
        "to": "into onto towards vers sur au aux",
        "from": "depuis",
        "in": "dans en",
        "for": "pour",
        "and": "et &",
        "maximum": "max",
        "minimum": "min",
        "primary": "primaire",
        "secondary": "secondaire",
        "pump": "pompe",
        "valve": "vanne",
        "line": "ligne",
        "loop": "boucle",
        "cooling": "refroidissement",
    }.items()
    for word in words.split()
}
_RELATIONS = re.compile(
    any_of(
        """to from back up down on off out and or then before after with while instead than by via
        puis ou avant apres avec par pas non no"""
    )
    + f"|{CONDITION}"
)
"""Words that give a direction or an order, or that negate."""
_ALTERNATIVES = [
    frozenset(terms(words))
    for words in (
        "primary secondary tertiary",
        "spare duty main standby backup",
        "first second third fourth",
        "north south east west",
        "left right",
        "upper lower",
        "high low",
        "maximum minimum",
        "hot warm cold",
        "inlet outlet",
        "supply return",
        "upstream downstream",
        "horizontal vertical",
        "manual auto automatic",
    )
]
_END_OF_SUBJECT = re.compile(
    r"[;:,(]|\.(?:\s|$)|\b"
    + any_of(
        """while whereas when once after before until so because instead rather unlike than from no nor
        see leav* keep* pendant quand lorsque apres avant depuis plutot contrairement voir pas non n"""
    )
    + rf"|\b{CONDITION}"
)


class NearMiss(NamedTuple):
    """A procedure whose goal is in a request that also says something else."""

    procedure: Procedure
    words: str
    """The part of the request that the procedure does not account for, as it was typed."""


class _Word(NamedTuple):
    stem: str
    start: int
    end: int
    is_plain: bool
    """It is an ordinary word, and no number, name, label, relation or verb of action."""


def procedures_for_goal(text: str, library: Iterable[Procedure]) -> list[Procedure]:
    """Gives the procedures that fit the request. One with a longer goal in it wins over the others."""
    request = _Request(text)
    fitting = [each for each in library if request.left_over(each) == []]
    longest = max(map(request.longest_goal, fitting), default=0)
    return [each for each in fitting if request.longest_goal(each) == longest]


def procedure_for_goal(text: str, library: Iterable[Procedure]) -> Procedure | None:
    """Gives the procedure that fits the request, or None if none or several do."""
    fitting = procedures_for_goal(text, library)
    return fitting[0] if len(fitting) == 1 else None


def near_misses(text: str, library: Iterable[Procedure]) -> list[NearMiss]:
    """Gives the procedures that fit but for some words, the nearest first."""
    request = _Request(text)
    misses = [
        NearMiss(each, request.text[left[0].start : left[-1].end])
        for each in library
        if (left := request.left_over(each))
    ]
    return sorted(misses, key=lambda miss: len(miss.words))


def asks_for_procedure(text: str, library: Sequence[Procedure]) -> bool:
    """Tells whether the text asks for a procedure, whatever else it may sound like.

    It does if it fits one of the library, if it asks for a variant of one that may not exist, or
    if it gives steps and says that they are not to be run.
    """
    after_a_qualifier = re.sub(r"^[^,:?]{1,40}[,:]", "", text)
    if procedures_for_goal(text, library) or procedures_for_goal(after_a_qualifier, library):
        return True
    request = _Request(text)
    if says_not_to_run(text) and verb_of(folded(request.text)) not in (None, Verb.ASK, Verb.LOG):
        return True
    is_question = re.match(r"\W*(?:what|quel)", folded(text))
    return not is_question and any(
        request.begins_like(goal) for each in library for goal in _goals(each)
    )


class _Request:
    def __init__(self, text: str) -> None:
        self.text = without_framing(text) if len(text) <= _MAX_REQUEST_CHARACTERS else ""
        letters = folded_by_letter(self.text)
        opening, ending = _OPENING.match(letters), _ENDING.search(letters)
        self._start = opening.end() if opening else 0
        self._end = ending.start() if ending else len(letters)
        self._words = _words(self.text)

    def left_over(self, procedure: Procedure) -> list[_Word] | None:
        """Gives the words that the procedure does not account for, or None if no goal of it is here."""
        own = _vocabulary(procedure)
        options = [
            self._unaccounted(found, own)
            for goal in _goals(procedure)
            if (found := self._find(goal))
        ]
        return min(options, key=len, default=None)

    def longest_goal(self, procedure: Procedure) -> int:
        return max(len(goal) for goal in _goals(procedure) if self._find(goal))

    def begins_like(self, goal: Sequence[_Word]) -> bool:
        """Tells whether the request holds a goal of three words or more, and starts with its first."""
        starts = [word.start for word in self._find(goal) if word.stem == goal[0].stem]
        first = next(filter(self._is_in_core, self._words), None)
        return len(goal) > 2 and first is not None and any(each <= first.start for each in starts)

    def _find(self, goal: Sequence[_Word]) -> list[_Word]:
        """Gives the request's words that make up the goal; none if a part of the goal is missing."""
        wanted = _stems(goal)
        if _depends_on_order(goal):
            shared = [word for word in self._words if word.stem in wanted]
            runs = (shared[start : start + len(wanted)] for start in range(len(shared)))
            return next((run for run in runs if _stems(run) == wanted), [])
        missing, found = Counter(wanted), []
        for word in reversed(self._words):
            if missing[word.stem]:
                missing[word.stem] -= 1
                found.append(word)
        return [] if missing.total() else found

    def _unaccounted(self, found: Sequence[_Word], own: set[str]) -> list[_Word]:
        core = [word for word in self._words if self._is_in_core(word) or word in found]
        left = []
        for word, following in zip(core, [*core[1:], None], strict=True):
            is_link = word.stem in _LINKS and following and following.is_plain
            # "To" adds a direction unless it leads into the goal: "changeover to the spare pump".
            if word.stem == "to" and following not in found:
                is_link = False
            if not (word in found or word.stem in own or is_link):
                left.append(word)
        return left

    def _is_in_core(self, word: _Word) -> bool:
        return self._start < word.end and word.start < self._end


def _goals(procedure: Procedure) -> list[list[_Word]]:
    return [words for goal in (procedure.name, *procedure.goals) if (words := _words(goal))]


def _vocabulary(procedure: Procedure) -> set[str]:
    """Gives the ordinary words with which a procedure says what it is for.

    Of its description only the first clause counts, because the rest may speak of what it leaves
    alone. If it mentions both of two alternatives, such as primary and secondary, neither counts.
    """
    end = _END_OF_SUBJECT.search(folded_by_letter(procedure.description))
    subject = procedure.description[: end.start() if end else None]
    titles = {word.stem for goal in _goals(procedure) for word in goal if word.is_plain}
    own = titles | {word.stem for word in _words(subject) if word.is_plain}
    return own.difference(*(group for group in _ALTERNATIVES if len(group & own) > 1))


def _depends_on_order(goal: Sequence[_Word]) -> bool:
    """Tells whether the same words in another order could mean something else."""
    stems = set(_stems(goal))
    return (
        sum(not word.is_plain for word in goal) > 1
        or bool(stems & {"to", "from"})
        or any(len(group & stems) > 1 for group in _ALTERNATIVES)
    )


def _words(text: str) -> list[_Word]:
    """Splits a text into words, without its articles. Unlike a search, it keeps "on", "from" and "A"."""
    tokens = list(_TOKEN.finditer(text))
    found = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = folded(token[0])
        if word == "a":
            word = _sense_of_a(token, following)
        if word in _ARTICLES and not _is_label(token, following):
            continue
        word = _SYNONYMS.get(word, word)
        is_word = word.isalpha() and len(word) > 1
        is_relation = bool(_RELATIONS.fullmatch(word))
        stem = next(iter(terms(word)), word) if is_word and not is_relation else word
        is_plain = is_word and not is_relation and not verb_of(word)
        found.append(_Word(stem, token.start(), token.end(), is_plain))
    return found


def _sense_of_a(token: re.Match[str], following: re.Match[str] | None) -> str:
    """Tells the French preposition, which is often typed with no accent, from the English article."""
    is_french = not token[0].isascii() or (following and following[0] in ("la", "l"))
    return "to" if is_french else "a"


def _is_label(token: re.Match[str], following: re.Match[str] | None) -> bool:
    """Tells the letter in "line A" or "pump d" from an article."""
    if len(token[0]) > 1 or token.string[token.end() : token.end() + 1] in ("'", "\u2019"):
        return False
    if not following or _RELATIONS.fullmatch(folded(following[0])):
        return True
    return token[0].isupper() and token.start() > 0 and not token.string.isupper()


def _stems(words: Iterable[_Word]) -> list[str]:
    return [word.stem for word in words]
