"""Groups a parsed question's words into spans, and tells how certain their tags are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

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
    frozenset({State.TRIPPED, State.INTERLOCKED}),
)
"""Doubt between the tags of one set does not change the answer."""
_LINKING_WORDS = re.compile(
    r"the|an?|of|in|on|at|to|for|is|are|than|it|s|be|l[ae']?s?|d[eu']?s?|une?|en|a|aux?|que?'?|est|sur|dans|mode|cote|its|s[ae]s?|son"
    r"|their|leurs?|side|devices?|equipements?"
)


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


def tag_certainty(words: Sequence[Word], *, do_states_matter: bool) -> float:
    """Returns the probability of the least certain tag, leaving out doubts that change nothing."""
    certainties = [1.0]
    for word, following in pairwise([*words, None]):
        if word is None or word.token.is_punctuation or is_linking(word):
            continue
        alike = set(next((each for each in _INTERCHANGEABLE if word.tag in each), {word.tag}))
        if word.tag in (NO_TAG, TIME) and following and following.tag == TIME:
            alike |= {NO_TAG, TIME}  # "Over the last hour" is the same period as "the last hour".
        if word.tag in NOUN_TAGS and word.is_plant_word:
            alike |= {NO_TAG, EXTRA}  # The phrase must still fit a device.
        if word.tag == NO_TAG and not word.is_plant_word:
            alike |= {SUBJECT, SCOPE, EARLIER}
        if word.tag in (NO_TAG, *STATE_TAGS) and not do_states_matter:
            alike |= {NO_TAG, *STATE_TAGS}
        certainties.append(sum(word.tags.get(tag, 0) for tag in alike))
    return min(certainties)


def is_linking(word: Word) -> bool:
    return bool(_LINKING_WORDS.fullmatch(folded(word.token.text)))
