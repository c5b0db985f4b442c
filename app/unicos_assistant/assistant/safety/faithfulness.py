"""Checks a model's sentence against the evidence: each name, number and state, of the right device."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from unicos_assistant.assistant.safety.claims import NAME, Claim, blamed, claims_in
from unicos_assistant.assistant.safety.facts import ANY_SUBJECT, STEM_LENGTH, Facts, SubjectFacts
from unicos_assistant.assistant.safety.states import denied
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.plain import language_of
from unicos_assistant.engines.search.words import terms

_Groups: TypeAlias = Sequence[tuple[str, ...]]
"""The subjects that a claim may be about. It must hold for every name of at least one group."""

_IMPERSONAL = re.compile(r"\b(?:there|that|this|il|ce)\b|^and no ")
_NEW_WORDS_PER_KNOWN = {"en": 1, "fr": 3}
"""A French sentence has more words that English evidence lacks."""
_COMMON_STEMS = frozenset(
    each[:STEM_LENGTH]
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
"""These words can be used about any evidence, so they neither support a sentence nor count against it."""


class Evidence:
    """Judges sentences against some answers, which are given as plain text."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._facts = Facts(texts)
        self._all_stems = self._facts.of[ANY_SUBJECT].stems

    def objection(self, sentence: str) -> str:
        """Says why the evidence does not support the sentence. It is empty if the evidence does."""
        return next(self._objections(sentence), "")

    def _objections(self, sentence: str) -> Iterator[str]:
        claims = claims_in(sentence)
        names = [name for each in claims for name in each.names]
        for name in names:
            if name not in self._facts.of:
                yield msg("{name} is not in the evidence", name=name.upper())
        for name in blamed(sentence):
            if not self._may_be_a_cause(name, names):
                yield msg("{name} was not found to be a cause", name=name.upper())
        for claim, groups in self._with_subjects(claims, names):
            yield from self._objections_to_states(claim, groups)
            yield from self._objections_to_quantities(claim, groups)
            yield from self._objections_to_words(claim, groups)
        if not self._keeps_to_the_evidence(sentence, claims):
            yield msg("it says what the evidence does not")

    def _may_be_a_cause(self, name: str, names: Sequence[str]) -> bool:
        """A device that is no root cause may still have caused what came after it."""
        causes, onsets = self._facts.causes, self._facts.onsets
        if not causes or name in causes:
            return True
        effects = [onsets.get(each, 0) for each in names if each != name]
        return bool(effects) and onsets.get(name, float("inf")) < max(effects)

    def _with_subjects(
        self, claims: Sequence[Claim], names: Sequence[str]
    ) -> Iterator[tuple[Claim, _Groups]]:
        """A claim with no name of its own is about the names before it."""
        groups = next((each.groups for each in claims if each.groups), [])
        for claim in claims:
            groups = claim.groups or groups
            candidates = list(groups)
            if not claim.groups:
                if groups and _IMPERSONAL.search(claim.words):
                    candidates += [(name,) for name in (*names, *self._facts.main_subjects[:1])]
                if claims[0].words == NAME:  # As in "A, the master of B, is running".
                    candidates += claims[0].groups
            letters = [group for group in groups if len(group[0]) == 1]
            yield claim, letters or candidates

    def _holds(self, groups: _Groups, test: Callable[[SubjectFacts], bool]) -> bool:
        return any(
            all(test(self._facts.of[name]) for name in group)
            for group in groups or [(ANY_SUBJECT,)]
        )

    def _objections_to_states(self, claim: Claim, groups: _Groups) -> Iterator[str]:
        main_facts = [self._facts.of[each] for each in self._facts.main_subjects[:1]]
        for state in claim.states:
            contradicts_the_main_subject = not groups and any(
                denied(state) in each.stated and not each.is_in(state) for each in main_facts
            )
            is_stated = self._holds(groups, partial(SubjectFacts.is_in, state=state))
            if is_stated and not contradicts_the_main_subject:
                continue
            if groups:
                yield msg("a state is not in the evidence of {name}", name=_first_name(groups))
            else:
                yield msg("a state is not in the evidence")

    def _objections_to_quantities(self, claim: Claim, groups: _Groups) -> Iterator[str]:
        for quantity in claim.quantities:
            # A date is given once, for all that is listed under it.
            is_known_date = quantity.unit == "date" and self._facts.of[ANY_SUBJECT].has(quantity)
            if is_known_date or self._holds(groups, partial(SubjectFacts.has, claimed=quantity)):
                continue
            if groups:
                yield msg("a number is not in the evidence of {name}", name=_first_name(groups))
            else:
                yield msg("a number is not in the evidence")

    def _objections_to_words(self, claim: Claim, groups: _Groups) -> Iterator[str]:
        """Checks the words that are neither states nor numbers, as far as the evidence has them too."""
        shared = {
            term[:STEM_LENGTH]: is_denied
            for term, is_denied in claim.terms.items()
            if term[:STEM_LENGTH] in self._all_stems
        }
        opposite = [stem for stem in shared if shared[stem] not in self._all_stems[stem]]
        if not claim.states and opposite and 2 * len(opposite) >= len(shared):
            yield msg("the evidence says the opposite")
        specific = [stem for stem in shared if stem not in _COMMON_STEMS]
        of_others = [
            stem for stem in specific if not self._holds(groups, partial(_has_stem, stem=stem))
        ]
        attributes = terms(" ".join(re.findall(rf"(\w+) of {NAME}", claim.words)))
        is_misattributed = any(each[:STEM_LENGTH] in of_others for each in attributes)
        if is_misattributed or 2 <= len(of_others) == len(specific):
            # With no subject every shared word is found, so there is one here.
            yield msg("the evidence does not say that of {name}", name=_first_name(groups))

    def _keeps_to_the_evidence(self, sentence: str, claims: Sequence[Claim]) -> bool:
        """Words that no pattern knows cannot be checked, so there must not be many."""
        language = language_of(sentence)
        known_total = new_total = 0
        for claim in claims:
            stems = [
                term[:STEM_LENGTH]
                for term in claim.terms
                if len(term) > 2 and term[:STEM_LENGTH] not in _COMMON_STEMS
            ]
            new = sum(stem not in self._all_stems for stem in stems)
            known = len(stems) - new + len(claim.states) + len(claim.quantities)
            if language == "en" and new >= 2 and not known:
                return False
            known_total += known + len(claim.names)
            new_total += new
        repeated = sum(
            term[:STEM_LENGTH] in self._all_stems for each in claims for term in each.terms
        )
        if not new_total and repeated > 1:
            return True
        return known_total > 0 and new_total <= known_total * _NEW_WORDS_PER_KNOWN[language]


def _has_stem(facts: SubjectFacts, stem: str) -> bool:
    return stem in facts.stems


def _first_name(groups: _Groups) -> str:
    return groups[0][0].upper()
