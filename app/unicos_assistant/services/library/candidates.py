"""One question put to some collections: gathers the candidates, and has them ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from unicos_assistant.adapters.inference.embedding import Embedder, Vectors
from unicos_assistant.adapters.storage.passages import StoredPassage
from unicos_assistant.engines.search.questions import SearchQuestion
from unicos_assistant.engines.search.ranking import KeywordQuery, Similarities, rarity, scored
from unicos_assistant.engines.search.tags import PART, TITLED, WHOLE, parts_in, possible_names_in
from unicos_assistant.engines.search.words import englishness, terms
from unicos_assistant.services.library.collection import CollectionReader

_MIN_CANDIDATES = 60
_MAX_POSTINGS = 25_000
"""Scoring every passage that has a common word would take longer than all the rest."""
_SECOND_EMBEDDER_WEIGHT = 1 / 3
_ENGLISH_ONLY_WEIGHT = 0.01
_OTHER_LANGUAGE_PENALTY = 0.06
_UNKNOWN_SIMILARITY = -0.1
"""For a passage with no vector: sharing a third of the words then makes it relevant."""


@dataclass(frozen=True)
class Candidate:
    reader: CollectionReader
    stored: StoredPassage
    score: float
    is_relevant: bool


class CandidateFinder:
    def __init__(
        self,
        question: SearchQuestion,
        readers: Sequence[CollectionReader],
        embedders: Sequence[Embedder],
    ) -> None:
        """Rarity is counted over all the readers, so that their scores can be compared."""
        self._embedders, self._vectors = embedders, dict[str, Vectors]()
        self._text, self._terms = question.text, question.terms
        loose = possible_names_in(question.text)
        wanted = [*self._terms, *(PART + key for key in (*question.names, *loose))]
        counts = [reader.index.holders(wanted) for reader in readers]
        self._holders = {term: sum(each.get(term, 0) for each in counts) for term in wanted}
        self.names = {key: name for key, name in loose.items() if self._holders[PART + key]}
        self.names |= question.names
        self.unknown_names = [
            name for key, name in self.names.items() if not self._holders[PART + key]
        ]
        totals = [reader.index.totals() for reader in readers]
        passages = sum(count for count, _ in totals)
        self._keywords = KeywordQuery(
            {term: rarity(self._holders[term], passages) for term in self._terms},
            frozenset(self.names),
            frozenset(parts_in(question.text)).union(self.names),
            set(self._terms) <= set(terms(" ".join(self.names.values()))),
            sum(count * length for count, length in totals) / passages if passages else 1,
        )
        self._englishness = englishness(question.text)

    def scored(
        self, scopes: Sequence[tuple[CollectionReader, Sequence[int] | None]], count: int
    ) -> list[Candidate]:
        """Each scope is an reader, and the ids to which it is matching."""
        found = [
            (reader, stored)
            for reader, among in scopes
            for stored in reader.index.stored(
                self._gathered(reader, among, max(_MIN_CANDIDATES, 2 * count))
            )
        ]
        if not found:
            return []
        scores, is_relevant = scored(
            self._keywords, [stored.terms for _, stored in found], self._similarities(found)
        )
        return [
            Candidate(reader, stored, score, is_kept)
            for (reader, stored), score, is_kept in zip(found, scores, is_relevant, strict=True)
        ]

    def _gathered(
        self, reader: CollectionReader, among: Sequence[int] | None, count: int
    ) -> set[int]:
        if among is not None and len(among) <= count:
            return set(among)
        rare, postings = [], 0
        for term in sorted(self._terms, key=self._holders.__getitem__):
            if postings and postings + self._holders[term] > _MAX_POSTINGS:
                break
            rare.append(term)
            postings += self._holders[term]
        ids = set(reader.index.best_matches(rare, count, among))
        if self.names:
            keys = [mark + key for key in self.names for mark in (PART, WHOLE, TITLED)]
            named = reader.index.having_any(keys, among)
            ids.update(reader.index.newest(named, count // 2))
            ids.update(reader.index.best_matches([*keys, *rare], count, named))
        for embedder in () if self.names and self._keywords.is_only_names else self._embedders:
            if store := reader.stores.get(embedder.encode.identity):
                ids.update(store.search(self._vector(embedder), count, among))
        return ids

    def _similarities(
        self, found: Sequence[tuple[CollectionReader, StoredPassage]]
    ) -> Similarities | None:
        """The mean opinion of the embedders that know the languages of both texts."""
        if self.names and self._keywords.is_only_names:
            return None
        size = len(found)
        # One row for a question in English, and one for a question that is not.
        to_question, weights = np.zeros((2, size)), np.zeros((2, size))
        to_each_other, pair_weights = np.zeros((size, size)), np.zeros((size, size))
        for place, embedder in enumerate(self._embedders):
            if not (vectors := self._stored_vectors(embedder, found)):
                continue
            question = self._vector(embedder)
            matrix, weight = np.zeros((size, len(question))), np.zeros(size)
            matrix[list(vectors)] = list(vectors.values())
            weight[list(vectors)] = _SECOND_EMBEDDER_WEIGHT if place else 1
            to_each_other += (matrix @ matrix.T) * np.outer(weight, weight)
            pair_weights += np.outer(weight, weight)
            by_language = np.outer(
                [1, _ENGLISH_ONLY_WEIGHT if embedder.is_english_only else 1], weight
            )
            to_question += by_language * (matrix @ question - embedder.floor)
            weights += by_language
        if not weights.any():
            return None
        english, other = np.where(
            weights > 0, to_question / weights.clip(1e-9), _UNKNOWN_SIMILARITY
        )
        # A few keywords often do not show their language.
        either = np.maximum(english, other - _OTHER_LANGUAGE_PENALTY)
        return Similarities(
            {1: english, 0: either, -1: other}[int(np.sign(self._englishness))],
            to_each_other / pair_weights.clip(1e-9),
            np.array([stored.is_english != (self._englishness >= 0) for _, stored in found]),
        )

    @staticmethod
    def _stored_vectors(
        embedder: Embedder, found: Sequence[tuple[CollectionReader, StoredPassage]]
    ) -> Mapping[int, np.ndarray]:
        """By their place among the candidates."""
        identity, vectors = embedder.encode.identity, {}
        for reader in {
            each.collection: each for each, _ in found if identity in each.stores
        }.values():
            places = {
                stored.id: place for place, (own, stored) in enumerate(found) if own is reader
            }
            for number, vector in reader.index.vectors(identity, places).items():
                vectors[places[number]] = vector
        return vectors

    def _vector(self, embedder: Embedder) -> Vectors:
        if embedder.name not in self._vectors:
            self._vectors[embedder.name] = embedder.encode([self._text])[0]
        return self._vectors[embedder.name]
