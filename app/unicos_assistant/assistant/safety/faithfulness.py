"""Holds a model's sentence against the evidence: each name, number and state, of the right device."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from unicos_assistant.assistant.safety.claims import (
    NAME,
    Clause,
    Quantity,
    blamed,
    clauses,
)
from unicos_assistant.assistant.safety.states import denied, implied_by
from unicos_assistant.engines.language.plain import language_of, tags_in
from unicos_assistant.engines.language.sentences import split_sentences
from unicos_assistant.engines.search.words import terms

_ANYTHING = ""
"""The subject under which every fact is also filed."""
_LABELS = ("", "bit", "code", "line", "page")
_LINKS = frozenset({"master", "parent", "child"})
_STEM = 5
_COMMON = frozenset(
    each[:_STEM]
    for each in terms(
        """show report indicate mean say state read reading value device data current currently present
        moment now still remain appear seem find found come came go went get got give gave take last latest
        first follow chain event start begin began happen occur according evidence answer sensor signal mode
        status around roughly just both other one only same time since ago under because although though while
        but however therefore result cause reason lead due affect list mention note record check look need
        operate operator plant system see seen there here each more less over between into out up no not
        neither nor none nothing without cannot yet already again also currently hold held put set switch
        change measure known know possible explain identify detect receive raise trigger belong include"""
    )
)


@dataclass
class _Known:
    """What the evidence says of one subject."""

    said: set[str] = field(default_factory=set)
    implied: set[str] = field(default_factory=set)
    quantities: list[Quantity] = field(default_factory=list)
    terms: defaultdict[str, set[bool]] = field(default_factory=lambda: defaultdict(set))

    def learn(self, clause: Clause) -> None:
        self.said.update(clause.states)
        ends = {each.role: each.value for each in clause.quantities if each.role}
        if len(ends) == 2:
            self.said.add("rise" if ends["to"] > ends["from"] else "fall")
        self.implied.update(each for state in self.said for each in implied_by(state))
        self.quantities += clause.quantities
        for term, is_denied in clause.terms.items():
            self.terms[term[:_STEM]].add(is_denied)

    def is_in(self, state: str) -> bool:
        return state in self.said or (state in self.implied and denied(state) not in self.said)

    def has(self, claimed: Quantity) -> bool:
        return any(_is_stated_by(claimed, each) for each in self.quantities)


class Evidence:
    """`texts` are answers as plain text. A line with no name is about its heading's, or the answer's."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known: defaultdict[str, _Known] = defaultdict(_Known)
        self._subjects: list[str] = []
        self._causes: set[str] = set()
        self._onsets: dict[str, float] = {}
        for text in texts:
            self._learn(text)

    def objection(self, sentence: str) -> str:
        """Why the evidence does not support it; empty if it does."""
        found = clauses(sentence)
        return next(self._objections(sentence, found), "")

    def _learn(self, text: str) -> None:
        # A page's lines are broken in the middle of sentences.
        text = re.sub(r"(?<=[a-z,]) *\n *> (?=[a-z]+ )", " ", text)
        lines = [re.sub(r"\(not [^)]*\)", "", line) for line in text.split("\n") if line.strip()]
        main = [name for each in clauses(lines[0]) for name in each.names][:1] if lines else []
        self._subjects += main
        outer: list[tuple[int, list[str]]] = [(-1, main)]
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            depth = _depth(line)
            outer = [each for each in outer if each[0] < depth]
            subject, lead = outer[-1][1], None
            if _depth(following) > depth and not tags_in(line):
                # A heading such as "Forced or masked" says nothing of any one device.
                self._learn_sentence(line, [])
                continue
            for sentence in split_sentences(line):
                subject = self._learn_sentence(sentence, subject)
                lead = lead or subject
            outer.append((depth, lead or []))

    def _learn_sentence(self, sentence: str, inherited: list[str]) -> list[str]:
        found = clauses(sentence)
        names = [name for each in found for name in each.names]
        letters = [name for name in names if len(name) == 1]
        first = next((each.names for each in found if each.names and not letters), inherited)
        self._causes.update(
            names if re.match(r"\d+ (?:cause|standing fault)", sentence) else blamed(sentence)
        )
        for clause in found:
            for name in {
                _ANYTHING,
                *letters,
                *clause.names,
                *(first if letters or not clause.names else ()),
            }:
                self._known[name].learn(clause)
            for name in names:
                self._known[name].quantities += clause.quantities
            for name in (*names, *inherited):
                self._known[name].said.update(_LINKS.intersection(clause.states))
            if re.match(r"\d\d:\d\d:", sentence) and names:
                self._onsets.setdefault(names[0], found[0].quantities[0].value)
        for name in names:
            for part in re.split(r"[.:]+", name):
                self._known.setdefault(part, self._known[name])
        return first

    def _objections(self, sentence: str, found: list[Clause]) -> Iterator[str]:
        names = [name for each in found for name in each.names]
        yield from (
            f"{name.upper()} is not in the evidence" for name in names if name not in self._known
        )
        for name in blamed(sentence):
            effects = [self._onsets.get(each, 0) for each in names if each != name]
            is_earlier = effects and self._onsets.get(name, float("inf")) < max(effects)
            if self._causes and name not in self._causes and not is_earlier:
                yield f"{name.upper()} was not found to be a cause"
        groups = next((each.groups for each in found if each.groups), [])
        for clause in found:
            groups = clause.groups or groups
            is_loose = not clause.groups and re.search(
                r"\b(?:there|that|this|il|ce)\b|^and no ", clause.words
            )
            others: list[tuple[str, ...]] = [
                (name,) for name in (*names, *self._subjects[:1]) if is_loose and groups
            ]
            if not clause.groups and found[0].words == NAME:  # "A, the master of B, is running".
                others += found[0].groups
            letters = [group for group in groups if len(group[0]) == 1]
            yield from self._against(clause, letters or [*groups, *others])
        if not self._is_about_the_evidence(sentence, found):
            yield "it says what the evidence does not"

    def _against(self, clause: Clause, groups: list[tuple[str, ...]]) -> Iterator[str]:
        def holds(test: Callable[[_Known], bool]) -> bool:
            return any(
                all(test(self._known[name]) for name in group) for group in groups or [(_ANYTHING,)]
            )

        of = f" of {groups[0][0].upper()}" if groups else ""
        for state in clause.states:
            is_contrary = not groups and any(
                denied(state) in self._known[each].said and not self._known[each].is_in(state)
                for each in self._subjects[:1]
            )
            if is_contrary or not holds(lambda known: known.is_in(state)):  # noqa: B023
                yield f"the evidence does not say “{state.replace('!', 'not ')}”{of}"
        for quantity in clause.quantities:
            is_dated = quantity.unit == "date" and self._known[_ANYTHING].has(quantity)
            if not (is_dated or holds(lambda known: known.has(quantity))):  # noqa: B023
                yield f"a number is not in the evidence{of}"
        everything = self._known[_ANYTHING].terms
        telling = {
            term[:_STEM]: is_denied
            for term, is_denied in clause.terms.items()
            if term[:_STEM] in everything
        }
        flipped = [term for term, is_denied in telling.items() if is_denied not in everything[term]]
        if not clause.states and flipped and 2 * len(flipped) >= len(telling):
            yield "the evidence says the opposite"
        own = [term for term in telling if term not in _COMMON]
        foreign = [term for term in own if not holds(lambda known: term in known.terms)]  # noqa: B023
        owned = {
            each[:_STEM] for each in terms(" ".join(re.findall(rf"(\w+) of {NAME}", clause.words)))
        }
        if (len(foreign) >= 2 and len(foreign) == len(own)) or owned.intersection(foreign):
            yield f"the evidence does not say that{of}"

    def _is_about_the_evidence(self, sentence: str, found: list[Clause]) -> bool:
        """Words that no pattern knows cannot be checked, so there must not be many."""
        everything = self._known[_ANYTHING].terms
        is_english = language_of(sentence) == "en"
        known = novel = 0
        for clause in found:
            stems = [
                term[:_STEM]
                for term in clause.terms
                if len(term) > 2 and term[:_STEM] not in _COMMON
            ]
            new = sum(stem not in everything for stem in stems)
            old = len(stems) - new + len(clause.states) + len(clause.quantities)
            if is_english and new >= 2 and not old:
                return False
            known, novel = known + old + len(clause.names), novel + new
        is_echo = (
            not novel
            and sum(term[:_STEM] in everything for each in found for term in each.terms) > 1
        )
        return is_echo or (bool(known) and novel <= known * (1 if is_english else 3))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_stated_by(claimed: Quantity, given: Quantity) -> bool:
    if claimed.unit != given.unit and not (
        {claimed.unit, given.unit} <= set(_LABELS) and "" in (claimed.unit, given.unit)
    ):
        return (
            not claimed.unit
            and given.unit not in ("clock", "date")
            and claimed.value == given.value
        )
    if {claimed.role, given.role} == {"from", "to"}:
        return False
    gap = given.value - claimed.value
    # A time of day is as often cut short as rounded.
    return abs(gap) <= claimed.slack + 1e-9 or (
        claimed.unit == "clock" and 0 <= gap < 2 * claimed.slack
    )
