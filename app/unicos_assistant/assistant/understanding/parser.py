"""Runs the trained encoder that gives a question its intent and each of its words a tag."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.assistant.understanding.tokens import Token
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import Language, msg

NO_TAG = ""

_MAX_PIECES = 256
_REMEMBERED_PARSES = 16


@dataclass(frozen=True, slots=True)
class Word:
    token: Token
    tags: Mapping[str, float]
    """The probability of each tag that is at all likely."""
    start_probability: float = 0
    """How likely it is that a further question begins here."""
    is_plant_word: bool = False
    """Whether it could be part of the description of one of the plant's devices."""

    @property
    def tag(self) -> str:
        return max(self.tags, key=self.tags.__getitem__)


@dataclass(frozen=True)
class Parse:
    intents: Mapping[str, float]
    """The probability of each intent, likeliest first."""
    languages: Mapping[Language, float]
    words: tuple[Word, ...]


class Parser:
    """Any thread may use it. docs/training.md says how its weights are made."""

    def __init__(self, folder: Path) -> None:
        # A button's query needs no parser, and so none of these imports.
        from tokenizers import Tokenizer  # noqa: PLC0415

        from unicos_assistant.adapters.inference.network import open_session  # noqa: PLC0415

        try:
            labels = json.loads((folder / "labels.json").read_bytes())
            self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
            self._session = open_session(folder / "parser.onnx", threads=1)
        except Exception as error:  # Both libraries raise bare exceptions.
            raise CouldNotLookError(
                msg("{folder}: the question parser is damaged; install it again", folder=folder)
            ) from error
        self.intents: list[str] = labels["intents"]
        self.fillers = frozenset(labels["fillers"])
        self._tags: list[str] = labels["tags"]
        self._languages: list[Language] = labels["languages"]
        self._temperature: float = labels["temperature"]
        self.parse = lru_cache(maxsize=_REMEMBERED_PARSES)(self._parse)

    def _parse(self, tokens: tuple[Token, ...], hints: tuple[bool, ...]) -> Parse:
        """`hints` tells which words the plant's descriptions hold.

        Of a very long text, the words beyond the encoder's reach are tagged `extra`.
        """
        encoding = self._tokenizer.encode(
            [token.encoder_form for token in tokens], is_pretokenized=True
        )
        ids = [*encoding.ids[:-1][: _MAX_PIECES - 1], encoding.ids[-1]]
        marked = [int(word is not None and hints[word]) for word in encoding.word_ids[: len(ids)]]
        inputs = {"ids": np.array([ids]), "hints": np.array([marked])}
        (sentence,), (pieces,) = self._session.run(None, inputs)
        intents = _softmax(sentence[: len(self.intents)] / self._temperature).tolist()
        languages = _softmax(sentence[len(self.intents) :]).tolist()
        tags, starts = _softmax(pieces[:, :-2]), _softmax(pieces[:, -2:])[:, 1]
        words = []
        for place, token in enumerate(tokens):
            span = encoding.word_to_tokens(place)
            if span is None:
                words.append(Word(token, {NO_TAG: 1}))
            elif span[0] >= len(ids) - 1:
                words.append(Word(token, {"extra": 1}))
            else:
                shares = tags[span[0]]
                likely = {self._tags[n]: float(shares[n]) for n in np.flatnonzero(shares > 0.005)}
                words.append(Word(token, likely, float(starts[span[0]]), hints[place]))
        ranked = sorted(zip(self.intents, intents, strict=True), key=lambda each: -each[1])
        return Parse(dict(ranked), dict(zip(self._languages, languages, strict=True)), tuple(words))


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: NDArray[np.float32] = powers / powers.sum(axis=-1, keepdims=True)
    return shares
