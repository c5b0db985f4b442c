"""One question put to some collections: gathers the candidates, and has them ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from unicos_assistant.adapters.inference.embedding import Embedder, Vectors
from unicos_assistant.adapters.storage.passages import Stored
from unicos_assistant.engines.search.questions import Question
from unicos_assistant.engines.search.ranking import Closeness, Wording, rarity, scored
from unicos_assistant.engines.search.tags import PART, TITLED, WHOLE, parts_in, possible_names_in
from unicos_assistant.engines.search.words import englishness, terms
from unicos_assistant.services.library.collection import Edition

_POOL = 60
_MOST_POSTINGS = 25_000
"""Scoring every passage that has a common word would take longer than all the rest."""
_SECOND_EMBEDDER_WEIGHT = 1 / 3
_LAST_RESORT = 0.01
_DOUBT = 0.06
_UNKNOWN_CLOSENESS = -0.1
"""For a passage with no vector: sharing a third of the words then makes it relevant."""


@dataclass(frozen=True)
class Candidate:
    edition: Edition
    stored: Stored
    score: float
    is_relevant: bool


class Inquiry:
    def __init__(
        self, question: Question, editions: Sequence[Edition], embedders: Sequence[Embedder]
    ) -> None:
        """Rarity is counted over all the editions, so that their scores can be compared."""
        self._embedders, self._vectors = embedders, dict[str, Vectors]()
        self._text, self._terms = question.text, question.terms
        loose = possible_names_in(question.text)
        wanted = [*self._terms, *(PART + key for key in (*question.names, *loose))]
        counts = [edition.index.holders(wanted) for edition in editions]
        self._holders = {term: sum(each.get(term, 0) for each in counts) for term in wanted}
        self.names = {key: name for key, name in loose.items() if self._holders[PART + key]}
        self.names |= question.names
        self.unknown_names = [
            name for key, name in self.names.items() if not self._holders[PART + key]
        ]
        totals = [edition.index.totals() for edition in editions]
        passages = sum(count for count, _ in totals)
        self._wording = Wording(
            {term: rarity(self._holders[term], passages) for term in self._terms},
            frozenset(self.names),
            frozenset(parts_in(question.text)).union(self.names),
            set(self._terms) <= set(terms(" ".join(self.names.values()))),
            sum(count * length for count, length in totals) / passages if passages else 1,
        )
        self._englishness = englishness(question.text)

    def scored(
        self, scopes: Sequence[tuple[Edition, Sequence[int] | None]], count: int
    ) -> list[Candidate]:
        """Each scope is an edition, and the ids to which it is narrowed."""
        found = [
            (edition, stored)
            for edition, among in scopes
            for stored in edition.index.stored(
                self._gathered(edition, among, max(_POOL, 2 * count))
            )
        ]
        if not found:
            return []
        scores, is_relevant = scored(
            self._wording, [stored.terms for _, stored in found], self._closeness(found)
        )
        return [
            Candidate(edition, stored, score, is_kept)
            for (edition, stored), score, is_kept in zip(found, scores, is_relevant, strict=True)
        ]

    def _gathered(self, edition: Edition, among: Sequence[int] | None, count: int) -> set[int]:
        if among is not None and len(among) <= count:
            return set(among)
        rare, postings = [], 0
        for term in sorted(self._terms, key=self._holders.__getitem__):
            if postings and postings + self._holders[term] > _MOST_POSTINGS:
                break
            rare.append(term)
            postings += self._holders[term]
        ids = set(edition.index.with_any(rare, count, among))
        if self.names:
            keys = [mark + key for key in self.names for mark in (PART, WHOLE, TITLED)]
            named = edition.index.having_any(keys, among)
            ids.update(edition.index.newest(named, count // 2))
            ids.update(edition.index.with_any([*keys, *rare], count, named))
        for embedder in () if self.names and self._wording.is_only_names else self._embedders:
            if store := edition.stores.get(embedder.encode.identity):
                ids.update(store.search(self._vector(embedder), count, among))
        return ids

    def _closeness(self, found: Sequence[tuple[Edition, Stored]]) -> Closeness | None:
        """The mean opinion of the embedders that know the languages of both texts."""
        if self.names and self._wording.is_only_names:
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
            by_language = np.outer([1, _LAST_RESORT if embedder.is_english_only else 1], weight)
            to_question += by_language * (matrix @ question - embedder.floor)
            weights += by_language
        if not weights.any():
            return None
        english, other = np.where(weights > 0, to_question / weights.clip(1e-9), _UNKNOWN_CLOSENESS)
        # A few keywords often do not show their language.
        either = np.maximum(english, other - _DOUBT)
        return Closeness(
            {1: english, 0: either, -1: other}[int(np.sign(self._englishness))],
            to_each_other / pair_weights.clip(1e-9),
            np.array([stored.is_english != (self._englishness >= 0) for _, stored in found]),
        )

    @staticmethod
    def _stored_vectors(
        embedder: Embedder, found: Sequence[tuple[Edition, Stored]]
    ) -> Mapping[int, np.ndarray]:
        """By their place among the candidates."""
        identity, vectors = embedder.encode.identity, {}
        for edition in {
            each.collection: each for each, _ in found if identity in each.stores
        }.values():
            places = {
                stored.id: place for place, (own, stored) in enumerate(found) if own is edition
            }
            for number, vector in edition.index.vectors(identity, places).items():
                vectors[places[number]] = vector
        return vectors

    def _vector(self, embedder: Embedder) -> Vectors:
        if embedder.name not in self._vectors:
            self._vectors[embedder.name] = embedder.encode([self._text])[0]
        return self._vectors[embedder.name]
