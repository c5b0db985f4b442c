"""Collects what the text of some answers says of each device."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from unicos_assistant.assistant.safety.claims import Claim, blamed, claims_in
from unicos_assistant.assistant.safety.stated_quantities import StatedQuantity
from unicos_assistant.assistant.safety.states import denied, implied_by
from unicos_assistant.engines.language.plain import tags_in
from unicos_assistant.engines.language.sentences import split_sentences

ANY_SUBJECT = ""
"""Every fact is also filed under this subject."""
STEM_LENGTH = 5
"""Two words count as the same if this many of their first letters are."""

_LINKS = frozenset({"master", "parent", "child"})


@dataclass
class SubjectFacts:
    """What the evidence says of one subject."""

    stated: set[str] = field(default_factory=set)
    implied: set[str] = field(default_factory=set)
    quantities: list[StatedQuantity] = field(default_factory=list)
    stems: defaultdict[str, set[bool]] = field(default_factory=lambda: defaultdict(set))
    """For each other word, whether it was denied, affirmed or both."""

    def add(self, claim: Claim) -> None:
        self.stated.update(claim.states)
        ends = {each.role: each.value for each in claim.quantities if each.role}
        if len(ends) == 2:
            self.stated.add("rise" if ends["to"] > ends["from"] else "fall")
        self.implied.update(each for state in self.stated for each in implied_by(state))
        self.quantities += claim.quantities
        for term, is_denied in claim.terms.items():
            self.stems[term[:STEM_LENGTH]].add(is_denied)

    def is_in(self, state: str) -> bool:
        return state in self.stated or (state in self.implied and denied(state) not in self.stated)

    def has(self, claimed: StatedQuantity) -> bool:
        return any(claimed.is_supported_by(each) for each in self.quantities)


class Facts:
    """Reads answers as plain text, which is all that the model saw of them.

    A line with no name is about the device of the line that it is indented under, or else of its answer.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self.of: defaultdict[str, SubjectFacts] = defaultdict(SubjectFacts)
        self.main_subjects: list[str] = []
        self.causes: set[str] = set()
        self.onsets: dict[str, float] = {}
        """The time of day, in seconds, of each device's first event."""
        for text in texts:
            self._add_text(text)

    def _add_text(self, text: str) -> None:
        # A page's lines are broken in the middle of sentences.
        text = re.sub(r"(?<=[a-z,]) *\n *> (?=[a-z]+ )", " ", text)
        lines = [re.sub(r"\(not [^)]*\)", "", line) for line in text.split("\n") if line.strip()]
        if not lines:
            return
        main_subject = [name for each in claims_in(lines[0]) for name in each.names][:1]
        self.main_subjects += main_subject
        enclosing: list[tuple[int, list[str]]] = [(-1, main_subject)]
        for line, next_line in zip(lines, [*lines[1:], ""], strict=True):
            indent = _indent(line)
            enclosing = [each for each in enclosing if each[0] < indent]
            if _indent(next_line) > indent and not tags_in(line):
                # A heading such as "Forced or masked" says nothing of any one device.
                self._add_sentence(line, [])
                continue
            subject, first_subject = enclosing[-1][1], list[str]()
            for sentence in split_sentences(line):
                subject = self._add_sentence(sentence, subject)
                first_subject = first_subject or subject
            enclosing.append((indent, first_subject))

    def _add_sentence(self, sentence: str, inherited: list[str]) -> list[str]:
        """Files a sentence's claims, and returns its subject."""
        claims = claims_in(sentence)
        names = [name for each in claims for name in each.names]
        letters = [name for name in names if len(name) == 1]  # Such as a widget's M or O.
        subject = next((each.names for each in claims if each.names and not letters), inherited)
        is_list_of_causes = re.match(r"\d+ (?:cause|standing fault)", sentence)
        self.causes.update(names if is_list_of_causes else blamed(sentence))
        for claim in claims:
            owners = {ANY_SUBJECT, *letters, *claim.names}
            if letters or not claim.names:
                owners.update(subject)
            for name in owners:
                self.of[name].add(claim)
            for name in names:
                self.of[name].quantities += claim.quantities
            for name in (*names, *inherited):
                self.of[name].stated.update(_LINKS.intersection(claim.states))
        if names and re.match(r"\d\d:\d\d:", sentence):
            self.onsets.setdefault(names[0], claims[0].quantities[0].value)
        for name in names:
            # A part of a name, such as the device of a DPE, stands for the whole.
            for part in re.split(r"[.:]+", name):
                self.of.setdefault(part, self.of[name])
        return subject


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
