"""Gathers the passages that might answer a question, and has them scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unicos_assistant.adapters.inference.embedding import Embedder, Vectors
from unicos_assistant.adapters.storage.passages import StoredPassage
from unicos_assistant.domain.knowledge import Hit
from unicos_assistant.engines.search.questions import SearchQuestion
from unicos_assistant.engines.search.ranking import KeywordQuery, Similarities, rarity, scored
from unicos_assistant.engines.search.support import Support, support_of, topic_terms, without_names
from unicos_assistant.engines.search.tags import (
    PART,
    TITLED,
    WHOLE,
    parts_in,
    possible_names_in,
    tag_terms,
)
from unicos_assistant.engines.search.words import englishness, terms
from unicos_assistant.services.library.collection import CollectionReader

_MIN_CANDIDATES = 60
_MAX_POSTINGS = 25_000
"""Scoring every passage that has a common word would take longer than all the rest."""
_SECOND_EMBEDDER_WEIGHT = 1 / 3
_ENGLISH_ONLY_WEIGHT = 0.01
"""An English-only model counts for another language only if there is no other model."""
_OTHER_LANGUAGE_PENALTY = 0.06
_UNKNOWN_SIMILARITY = -0.1
"""Stands in for a passage with no vector. Sharing a third of the words then makes it relevant."""


class Scope(NamedTuple):
    """The part of one collection that is searched."""

    reader: CollectionReader
    among: Sequence[int] | None
    """The ids of the passages that pass the filters. None stands for all."""


class Found(NamedTuple):
    """A passage, with the collection that it was read from."""

    reader: CollectionReader
    stored: StoredPassage


@dataclass(frozen=True)
class Candidate:
    found: Found
    score: float
    is_relevant: bool


class CandidateFinder:
    """Finds and scores the candidates for one question."""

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
        self._frequencies = {term: sum(each.get(term, 0) for each in counts) for term in wanted}
        self.names = {key: name for key, name in loose.items() if self._frequencies[PART + key]}
        self.names |= question.names
        self.unknown_names = [
            name for key, name in self.names.items() if not self._frequencies[PART + key]
        ]
        totals = [reader.index.totals() for reader in readers]
        passages = sum(count for count, _ in totals)
        self._keywords = KeywordQuery(
            {term: rarity(self._frequencies[term], passages) for term in self._terms},
            frozenset(self.names),
            frozenset(parts_in(question.text)).union(self.names),
            set(self._terms) <= set(terms(" ".join(self.names.values()))),
            sum(count * length for count, length in totals) / passages if passages else 1,
        )
        self._englishness = englishness(question.text)

    @property
    def rarities(self) -> Mapping[str, float]:
        """The weight of each of the question's terms."""
        return self._keywords.rarities

    def scored(self, scopes: Sequence[Scope], count: int) -> list[Candidate]:
        """Returns enough candidates to choose `count` hits from, in no particular order."""
        found = [
            Found(reader, stored)
            for reader, among in scopes
            for stored in reader.index.stored(
                self._gather(reader, among, max(_MIN_CANDIDATES, 2 * count))
            )
        ]
        if not found:
            return []
        scores, is_relevant = scored(
            self._keywords, [stored.terms for _, stored in found], self.similarities(found)
        )
        return [
            Candidate(each, score, is_kept)
            for each, score, is_kept in zip(found, scores, is_relevant, strict=True)
        ]

    def _gather(
        self, reader: CollectionReader, among: Sequence[int] | None, count: int
    ) -> set[int]:
        """Returns the ids of the best passages by rare words, by names and by meaning."""
        if among is not None and len(among) <= count:
            return set(among)
        rare, postings = [], 0
        for term in sorted(self._terms, key=self._frequencies.__getitem__):
            if postings and postings + self._frequencies[term] > _MAX_POSTINGS:
                break
            rare.append(term)
            postings += self._frequencies[term]
        ids = set(reader.index.best_matches(rare, count, among))
        if self.names:
            keys = [mark + key for key in self.names for mark in (PART, WHOLE, TITLED)]
            named = reader.index.having_any(keys, among)
            ids.update(reader.index.newest(named, count // 2))
            ids.update(reader.index.best_matches([*keys, *rare], count, named))
        if self.names and self._keywords.is_only_names:
            return ids
        for embedder in self._embedders:
            if store := reader.stores.get(embedder.encode.identity):
                ids.update(store.search(self._vector(embedder), count, among))
        return ids

    def similarities(self, found: Sequence[Found]) -> Similarities | None:
        """Averages the similarities from the embedders that know the languages of both texts."""
        if self.names and self._keywords.is_only_names:
            return None
        size = len(found)
        # One row for a question in English, and one for a question that is not.
        to_question, weights = np.zeros((2, size)), np.zeros((2, size))
        to_each_other, pair_weights = np.zeros((size, size)), np.zeros((size, size))
        for index, embedder in enumerate(self._embedders):
            if not (vectors := self._stored_vectors(embedder, found)):
                continue
            question = self._vector(embedder)
            matrix, weight = np.zeros((size, len(question))), np.zeros(size)
            matrix[list(vectors)] = list(vectors.values())
            weight[list(vectors)] = _SECOND_EMBEDDER_WEIGHT if index else 1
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
    def _stored_vectors(embedder: Embedder, found: Sequence[Found]) -> Mapping[int, np.ndarray]:
        """Returns the vectors that an embedder made, by their passage's index in `found`."""
        identity, vectors = embedder.encode.identity, {}
        readers = {each.collection: each for each, _ in found if identity in each.stores}
        for reader in readers.values():
            indexes = {
                stored.id: index for index, (own, stored) in enumerate(found) if own is reader
            }
            for number, vector in reader.index.vectors(identity, indexes).items():
                vectors[indexes[number]] = vector
        return vectors

    def _vector(self, embedder: Embedder) -> Vectors:
        if embedder.name not in self._vectors:
            self._vectors[embedder.name] = embedder.encode([self._text])[0]
        return self._vectors[embedder.name]


def measure_support(
    question: SearchQuestion,
    hits: Mapping[Hit, Found],
    readers: Sequence[CollectionReader],
    embedders: Sequence[Embedder],
) -> dict[Hit, Support]:
    """Compares each hit with the question once its names and generic words are taken out."""
    text = without_names(question.text)
    topic = set(topic_terms(question.terms)).intersection(terms(text))
    finder = CandidateFinder(SearchQuestion(text), readers, embedders)
    rarities = {term: weight for term, weight in finder.rarities.items() if term in topic}
    measured = finder.similarities(list(hits.values())) if hits and topic else None
    support = {}
    for index, (hit, found) in enumerate(hits.items()):
        thread = "\n".join(each.text for each in hit.thread)
        known = {*found.stored.terms, *terms(thread), *tag_terms(thread, "")}
        similarity = float(measured.to_question[index]) if measured else -1.0
        support[hit] = support_of(known, rarities, question.names, similarity)
    return support
