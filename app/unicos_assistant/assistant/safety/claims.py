"""Reads what a sentence claims, and of which devices."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from unicos_assistant.assistant.safety.stated_quantities import (
    CLOCK,
    StatedQuantity,
    blanked,
    take_quantities,
    with_numbers_in_digits,
)
from unicos_assistant.assistant.safety.states import PATTERNS, denied
from unicos_assistant.engines.language.plain import TAG, any_of, tags_in
from unicos_assistant.engines.search.words import folded, terms

NAME = "§"
"""Stands for a name in a clause's words."""

_MAX_LIST_ITEM_WORDS = 5
_NEGATOR = re.compile(
    r"\b"
    + any_of(
        "not no never none nothing neither nor without cannot free_of t pas aucune?s? ni sans rien jamais "
        "non n_(?:\\w+_){1,2}plus"
    )
)
_NOT_PRESENT = re.compile(
    r"\b(?:is|was|are|were|est|sont) (?:not|pas) (?:present|found|seen|shown)"
)
_RULED_OUT = re.compile(
    r"\b" + any_of("ruled_out released plays_no_part excluded exclue?s? ecartee?s?")
)
_BREAK = re.compile(
    r"[;()\[\]]|\b(?:except|the exception being|apart from|sauf)\b|[:,](?!\d)|(?=\b"
    + any_of(
        """and but while whereas because although though so which when where after before since(?=_§)
        with due_to et mais car parce_qu* donc alors_qu* tandis_qu* quand lorsqu* avec a_cause"""
    )
    + ")"
)
_LIST = re.compile(rf"{NAME}(?:,? (?:and |or |nor |et |ou |ni )?{NAME})+")
_TWO_CLAUSES = re.compile(rf"(?<=\w ){NAME}(?=, {NAME} (?!and |or |et |ou |is |are )\w)")
"""Matches the A of "after the trip of A, B fell", where the comma parts two clauses and no list."""
_LETTER = re.compile(r"(?<![\w/°'\u2019.-])(?<!\d )(?:[B-HJ-Z]|(?<=\")[AI])(?![\w/'\u2019])")
_BEFORE_A_CAUSE = any_of(
    """causes?_(?:is|was|are|lies_(?:with|in)|est) cause_(?:of|de|du)_[^,]{1,40}_(?:is|was|est) because_of
    caused_by due_to triggered_by a_cause_de a_pour_(?:cause|origine) traced_(?:back_)?to"""
)
_AFTER_A_CAUSE = any_of(
    """(?:is|was|est)_(?:the|la|a|one)_(?:root_|likely_|main_)?cause caused tripped_first led_to a_provoque
    a_cause(?!_d)"""
)
_BLAME = re.compile(
    rf"\b{_BEFORE_A_CAUSE} (?:the |la |le )?({NAME})|({NAME})(?: \([^)]*\))? {_AFTER_A_CAUSE}"
)


@dataclass
class Claim:
    """What one clause of a sentence says."""

    words: str
    """The clause in lower case, with `NAME` in place of each name or list of names."""
    groups: list[tuple[str, ...]]
    """Its names. Those of one list are in one group."""
    states: list[str] = field(default_factory=list)
    quantities: list[StatedQuantity] = field(default_factory=list)
    terms: dict[str, bool] = field(default_factory=dict)
    """Its other words, and whether each is denied."""

    @property
    def names(self) -> list[str]:
        return [name for group in self.groups for name in group]


def claims_in(sentence: str) -> list[Claim]:
    """Splits a sentence into clauses, and reads each of them."""
    words, names = _with_names_masked(sentence)
    words = _TWO_CLAUSES.sub(f"{NAME};", words)
    groups = _grouped(names, words)
    clauses = [each.strip() for each in _BREAK.split(_LIST.sub(NAME, words)) if each.strip()]
    claims = []
    is_denied = False
    for index, clause in enumerate(clauses):
        # In "not in manual, forced or local mode" the denial reaches the end of its list.
        is_denied = is_denied and (
            _is_list_item(clauses[index:]) or clauses[index - 1].endswith((" not", " pas"))
        )
        is_ruled_out = any(_RULED_OUT.search(each) for each in _up_to_the_verb(clauses[index:]))
        denial_start = _denial_start(clause, is_denied=is_denied, is_ruled_out=is_ruled_out)
        own_groups = [next(groups) for _ in range(clause.count(NAME))]
        claims.append(_read_clause(clause, own_groups, denial_start))
        is_denied = denial_start < len(clause)
    return claims


def blamed(sentence: str) -> list[str]:
    """Returns the devices that a sentence calls a cause."""
    words, names = _with_names_masked(sentence)
    return [
        names[words.count(NAME, 0, match.start(match.lastindex or 1))]
        for match in _BLAME.finditer(words)
        if not _NEGATOR.search(words[max(match.start() - 8, 0) : match.start()])
    ]


def _with_names_masked(sentence: str) -> tuple[str, list[str]]:
    """Returns the sentence in plain lower case with `NAME` for each name, and those names in order."""
    names: list[str] = []

    def mask(match: re.Match[str]) -> str:
        word = match[0]
        if not (len(word) == 1 or tags_in(word)) or CLOCK.fullmatch(word):
            return word
        if re.search(r":\d+$", word):  # A file and a line in it.
            file, _, line = word.partition(":")
            names.append(file.lower())
            return f"{NAME} line {line}"
        names.append(word.lower())
        return NAME

    without_markup = re.sub(f"[{NAME}`*]", "", sentence)
    masked = re.sub(f"{TAG.pattern}|{_LETTER.pattern}", mask, without_markup)
    words = re.sub(r"['\u2019\"]|(?<=[a-z])-(?=[a-z])", " ", folded(masked))
    return with_numbers_in_digits(" ".join(words.split())), names


def _grouped(names: list[str], words: str) -> Iterator[tuple[str, ...]]:
    """Yields the names of each list together, and any other name by itself."""
    remaining = iter(names)
    for found in re.findall(f"{_LIST.pattern}|{NAME}", words):
        yield tuple(islice(remaining, found.count(NAME)))


def _is_list_item(clauses: list[str]) -> bool:
    """Whether the first of the clauses is only one more item of a list that ends in "or"."""
    first = clauses[0]
    if NAME in first or re.match("and |but |et |mais |with |so ", first):
        return False
    ends_in_or = any(re.search(r"\b(?:n?or|ou|ni)\b", each) for each in clauses[:2])
    return ends_in_or and len(first.split()) <= _MAX_LIST_ITEM_WORDS


def _up_to_the_verb(clauses: list[str]) -> Iterator[str]:
    """Yields the clauses up to the first that is long enough to hold the verb which they share."""
    for clause in clauses:
        yield clause
        if len(clause.split()) > 2:
            return


def _denial_start(clause: str, *, is_denied: bool, is_ruled_out: bool) -> int:
    """Returns the position from which a clause is denied, which is its length if none of it is."""
    if is_ruled_out:
        return len(clause) if re.search(r"\bnot\b", clause) else 0
    negator = _NEGATOR.search(clause)
    start = negator.start() if negator else len(clause)
    if is_denied:
        start = 0
    if " until " in clause[start:]:  # "It did not begin until five" says that it began.
        return len(clause)
    return 0 if negator and _NOT_PRESENT.search(clause) else start


def _read_clause(clause: str, groups: list[tuple[str, ...]], denial_start: int) -> Claim:
    quantities, unread = take_quantities(clause)
    matches = [
        (match, state) for state, pattern in PATTERNS.items() for match in pattern.finditer(clause)
    ]
    states = []
    for match, state in sorted(matches, key=lambda pair: -len(pair[0][0])):
        if unread[match.start() : match.end()] != match[0]:
            continue  # These words belong to a longer wording, or to a quantity.
        unread = blanked(unread, match)
        if _is_within_the_denial(clause, denial_start, match.start()):
            states.append(denied(state))
        elif state in ("true", "false") and clause[: match.start()].endswith(("from ", "de ")):
            states.append(f"from {state}")
        else:
            states.append(state)
    affirmed_terms = dict.fromkeys(terms(unread[:denial_start]), False)
    denied_terms = dict.fromkeys(terms(_NEGATOR.sub(" ", unread[denial_start:])), True)
    return Claim(clause, groups, states, quantities, affirmed_terms | denied_terms)


def _is_within_the_denial(clause: str, denial_start: int, position: int) -> bool:
    """In "a counter that is not updated has put it in fault", the denial ends at the next verb."""
    if position < denial_start:
        return False
    next_verb = re.search(r"\w+ \w+ .*\b(?:has|have|is|was) ", clause[denial_start:position])
    return denial_start == 0 or not next_verb
