"""Corrects the parser's tags where it has passed over a word that may change the question."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from unicos_assistant.assistant.understanding.parser import NO_TAG, Word
from unicos_assistant.assistant.understanding.spans import (
    EXTRA,
    NOT,
    NOUN_TAGS,
    OPERATOR_TAGS,
    SCOPE,
    STATE_TAGS,
    SUBJECT,
    is_linking,
)
from unicos_assistant.domain.query import State

_PREPOSITIONS = re.compile(r"in|on|at|of|for|to|from|dans|sur|d[eu']s?|aux?|vers|c[oô]t[eé]")
_LABEL = re.compile(r"\d.*|[A-H]")
_DENIALS = frozenset({"neither", "none", "ni"})
_NEGATED_VERB = re.compile(r"(?:is|are|ai)n(?:t|')")
_NEGATIONS = frozenset({"without", "never", "sans", "jamais", "except", "sauf"})


def accounted_for(words: Sequence[Word], fillers: Collection[str]) -> list[Word]:
    """Corrects the parser where it has passed over a word that may matter.

    A name always counts as a subject. So does a word beside a subject that is the plant's or is
    unfamiliar, as in "brewhouse pumps". An unfamiliar word after a state ("running noisily") is tagged
    `extra`, and so is a number, a negation or another word of the plant that has no tag. The question
    is then declined, and not answered without it.
    """
    words = [
        _retagged(word, SUBJECT) if word.token.mask and word.tag not in NOUN_TAGS else word
        for word in words
    ]
    words = _with_final_state(_with_denials(words))
    places = range(len(words))
    for place in (*places, *reversed(places)):
        word = words[place]
        before, after = words[max(place - 1, 0)].tag, words[min(place + 1, places[-1])].tag
        noun_tag = next((tag for tag in (after, before) if tag in NOUN_TAGS), None)
        is_new = word.tag == NO_TAG and _is_unknown(word, fillers)
        is_loose = word.tag == EXTRA or (word.tag == NO_TAG and _form(word) not in fillers)
        is_enclosed = before == after and word.tag in STATE_TAGS
        is_label = word.tag == NO_TAG and before in NOUN_TAGS and _LABEL.fullmatch(word.token.text)
        if noun_tag and ((word.is_plant_word and (is_loose or is_enclosed)) or is_label or is_new):
            words[place] = _retagged(word, noun_tag)
        elif (is_new and before in STATE_TAGS) or (
            (is_new or (word.tag == NO_TAG and after in STATE_TAGS and not is_linking(word)))
            and _qualifies_a_noun(words[:place])
        ):
            words[place] = _retagged(word, EXTRA)
    parts = (list(group) for _, group in groupby(words, key=lambda word: word.token.text in ",.;"))
    checked = [word for part in parts for word in _with_overlooked(part, fillers)]
    explained: list[Word] = []
    for _, group in groupby(checked, key=lambda word: word.tag):
        explained += _explained(list(group), explained[-2:])
    return explained


def _with_denials(words: Sequence[Word]) -> list[Word]:
    """Tags a negation as `extra` if the parser saw none, since the answer would be the opposite."""
    tags = {word.tag for word in words}
    if NOT in tags or tags.isdisjoint(STATE_TAGS | OPERATOR_TAGS):
        return list(words)
    return [
        _retagged(each, EXTRA)
        if _form(each) in _DENIALS or (each.tag == NO_TAG and _NEGATED_VERB.fullmatch(_form(each)))
        else each
        for each in words
    ]


def _with_final_state(words: list[Word]) -> list[Word]:
    """The last word of "what fans are on" is a state, and no preposition."""
    places = [place for place, word in enumerate(words) if not word.token.is_punctuation]
    ending = [_form(words[place]) for place in places[-2:]]
    if ending in (["are", "on"], ["is", "on"]) and words[places[-1]].tag == NO_TAG:
        words[places[-1]] = _retagged(words[places[-1]], State.ON)
    return words


def _qualifies_a_noun(before: Sequence[Word]) -> bool:
    """Whether the next word is joined to a subject by a preposition, as in "pompes en inox"."""
    return (
        len(before) > 1
        and before[-2].tag in NOUN_TAGS
        and _form(before[-1]) in ("en", "avec", "with", "in", "de", "of")
    )


def _with_overlooked(words: Sequence[Word], fillers: Collection[str]) -> Iterator[Word]:
    """A part of the sentence with no tag at all is a remark, such as "I am off to the pump hall"."""
    is_remark = all(word.tag == NO_TAG for word in words)
    for word in words:
        form = _form(word)
        is_telling = (
            form[0].isdigit() or form in _NEGATIONS or (word.is_plant_word and form not in fillers)
        )
        yield (
            _retagged(word, EXTRA) if word.tag == NO_TAG and is_telling and not is_remark else word
        )


def _explained(words: list[Word], before: Sequence[Word]) -> list[Word]:
    """Takes `extra` words for a place if they are the plant's own and follow a preposition.

    Mere links are taken for nothing.
    """
    telling = [word for word in words if not (word.token.is_punctuation or is_linking(word))]
    if words[0].tag != EXTRA or not all(word.is_plant_word for word in telling):
        return words
    if telling and not any(_PREPOSITIONS.fullmatch(_form(each)) for each in (*before, words[0])):
        return words
    return [_retagged(word, SCOPE if telling else NO_TAG) for word in words]


def unknown_words(words: Sequence[Word], fillers: Collection[str]) -> list[str]:
    """Returns the untagged words that no training example had, even allowing for a typing slip."""
    return [word.token.text for word in words if word.tag == NO_TAG and _is_unknown(word, fillers)]


def _is_unknown(word: Word, fillers: Collection[str]) -> bool:
    if not word.token.text.isalpha() or _form(word) in fillers:
        return False
    from rapidfuzz import process  # noqa: PLC0415 - most questions have no such word
    from rapidfuzz.distance import OSA  # noqa: PLC0415

    return not process.extractOne(_form(word), fillers, scorer=OSA.distance, score_cutoff=1)


def _form(word: Word) -> str:
    return word.token.encoder_form


def _retagged(word: Word, tag: str) -> Word:
    return replace(word, tags={tag: 1})
