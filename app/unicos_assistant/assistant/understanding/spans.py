"""Groups a parsed question's words into spans, and makes sure that each word is accounted for."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from unicos_assistant.assistant.understanding.parser import NO_TAG, Word
from unicos_assistant.assistant.understanding.tokens import Token
from unicos_assistant.domain.query import Operator, State
from unicos_assistant.engines.search.words import folded

SUBJECT, SCOPE, EXCEPT, CAUSE, EARLIER = "subject", "scope", "except", "cause", "earlier"
QUANTITY, TIME, NOT, OR, EXTRA = "quantity", "time", "not", "or", "extra"

STATE_TAGS = frozenset(State)
OPERATOR_TAGS = frozenset(Operator)
NOUN_TAGS = frozenset({SUBJECT, SCOPE, EXCEPT, CAUSE})

_INTERCHANGEABLE = (
    frozenset({SUBJECT, SCOPE}),
    frozenset({State.ON, State.OPEN, State.ACTIVE}),
    frozenset({State.OFF, State.CLOSED, State.INACTIVE}),
)
"""Doubt between the tags of one set does not change the answer."""
_LINKING_WORDS = re.compile(
    r"the|an?|of|in|on|at|to|for|is|are|than|it|s|be|l[ae']?s?|d[eu']?s?|une?|en|a|aux?|que?'?|est|sur|dans|mode"
)
_NEGATIONS = frozenset({"not", "without", "never", "sans", "jamais", "except", "sauf"})


@dataclass(frozen=True)
class Span:
    """Neighbouring words with the same tag."""

    tag: str
    tokens: tuple[Token, ...]
    text: str

    @property
    def names(self) -> list[str]:
        return [token.text for token in self.tokens if token.mask]

    @property
    def description(self) -> str:
        """The text without the names in it."""
        text = self.text
        for token in reversed(self.tokens):
            if token.mask:
                offset = self.tokens[0].start
                text = f"{text[: token.start - offset]} {text[token.end - offset :]}"
        return text.strip()

    def split(self, separator: re.Pattern[str]) -> Iterator["Span"]:
        """Yields the runs of words between those that match the separator."""
        offset = self.tokens[0].start
        for is_separator, group in groupby(
            self.tokens, key=lambda token: bool(separator.fullmatch(token.text.lower()))
        ):
            if not is_separator:
                tokens = tuple(group)
                yield Span(
                    self.tag, tokens, self.text[tokens[0].start - offset : tokens[-1].end - offset]
                )


def spans_of(words: Sequence[Word], text: str) -> Iterator[Span]:
    for tag, group in groupby(words, key=lambda word: word.tag):
        yield span_over([word.token for word in group], tag, text)


def span_over(tokens: Sequence[Token], tag: str, text: str) -> Span:
    return Span(tag, tuple(tokens), text[tokens[0].start : tokens[-1].end])


def tag_certainty(words: Sequence[Word]) -> float:
    """Returns the probability of the least certain tag, among the words that carry meaning."""
    certainties = [1.0]
    for word in words:
        if not (word.token.is_punctuation or _LINKING_WORDS.fullmatch(folded(word.token.text))):
            alike = next((each for each in _INTERCHANGEABLE if word.tag in each), {word.tag})
            certainties.append(sum(word.tags.get(tag, 0) for tag in alike))
    return min(certainties)


def accounted_for(
    words: Sequence[Word], fillers: Collection[str], is_plant_word: Callable[[str], bool]
) -> list[Word]:
    """Corrects the parser where it has passed over a word that may matter.

    A name always counts as a subject. So does a word of the plant's descriptions that stands beside a
    subject, whatever it would mean elsewhere. A number, a negation or a word of the plant that has no
    tag is tagged `extra`, so that the question is declined and not answered without it.
    """
    words = [
        _retagged(word, SUBJECT) if word.token.mask and word.tag not in NOUN_TAGS else word
        for word in words
    ]
    places = range(len(words))
    for place in (*places, *reversed(places)):
        word = words[place]
        before, after = words[max(place - 1, 0)].tag, words[min(place + 1, places[-1])].tag
        noun_tag = next((tag for tag in (after, before) if tag in NOUN_TAGS), None)
        is_loose = word.tag == EXTRA or (word.tag == NO_TAG and _form(word) not in fillers)
        is_enclosed = before == after and word.tag in STATE_TAGS
        is_joining = noun_tag and (is_loose or is_enclosed) and not word.token.is_punctuation
        if noun_tag and is_joining and is_plant_word(word.token.text):
            words[place] = _retagged(word, noun_tag)
    return [
        _retagged(word, EXTRA) if _is_overlooked(word, fillers, is_plant_word) else word
        for word in words
    ]


def unknown_words(words: Sequence[Word], fillers: Collection[str]) -> list[str]:
    """Returns the untagged words that no training example had, even allowing for a typing slip."""
    unknown = [
        word
        for word in words
        if word.tag == NO_TAG and word.token.text.isalpha() and _form(word) not in fillers
    ]
    if not unknown:
        return []
    from rapidfuzz import process  # noqa: PLC0415 - most questions have no such word
    from rapidfuzz.distance import OSA  # noqa: PLC0415

    return [
        word.token.text
        for word in unknown
        if not process.extractOne(_form(word), fillers, scorer=OSA.distance, score_cutoff=1)
    ]


def _is_overlooked(
    word: Word, fillers: Collection[str], is_plant_word: Callable[[str], bool]
) -> bool:
    form = _form(word)
    if word.tag != NO_TAG or word.token.is_punctuation:
        return False
    return form[0].isdigit() or (
        form not in fillers and (form in _NEGATIONS or is_plant_word(form))
    )


def _form(word: Word) -> str:
    return word.token.encoder_form


def _retagged(word: Word, tag: str) -> Word:
    return replace(word, tags={tag: 1})
