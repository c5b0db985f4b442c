"""Splits a question into the words that the parser tags, with each name as one word."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

_WORD = re.compile(
    r"(?:(?<![\w)])[-+\u2212])?\d+(?:[.,:]\d+)*(?:e-?\d+)?[^\W_]*"  # 3, -1.5, 03:40, 8h, 3bar
    r"|[^\W_]+['\u2019]?"  # An elision such as l' is a word of its own.
    r"|[<>=!]=|\S"
)


class Mask(StrEnum):
    """What the encoder sees in place of a name, so that it learns nothing about any one plant."""

    DEVICE = "<device>"
    FUNCTION = "<function>"


class Mention(NamedTuple):
    """A name, and where it stands in the question."""

    start: int
    end: int
    mask: Mask


class Token(NamedTuple):
    text: str
    start: int
    end: int
    mask: Mask | None = None

    @property
    def encoder_form(self) -> str:
        """The word in lower case, with its name or its digits hidden."""
        return self.mask or re.sub(r"\d", "0", self.text.lower().replace("\u2019", "'"))

    @property
    def is_punctuation(self) -> bool:
        return not any(character.isalnum() for character in self.text)


def tokenize(text: str, mentions: Sequence[Mention]) -> list[Token]:
    """The mentions must be in the order in which they stand, and must not overlap."""
    tokens: list[Token] = []
    position = 0
    for start, end, mask in mentions:
        tokens += _words(text, position, start)
        tokens.append(Token(text[start:end], start, end, mask))
        position = end
    return [*tokens, *_words(text, position, len(text))]


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _WORD.finditer(text, start, end):
        yield Token(match[0], match.start(), match.end())
