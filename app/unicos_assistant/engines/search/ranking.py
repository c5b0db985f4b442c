"""Orders candidate passages by their words, their meaning and the exact names in them.

The weights were chosen on half of the Cranfield queries: docs/benchmarks.md.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.engines.search.tags import PART, TITLED, WHOLE, shape

_Floats = NDArray[np.float64]

_SATURATION, _LENGTH_PENALTY = 1.2, 0.75
_WORDS_WEIGHT = 0.3
_LEADERS, _LEADERS_WEIGHT = 3, 0.6
_NEIGHBOURS, _NEIGHBOURS_WEIGHT = 5, 0.3
_COVERAGE_WEIGHT = 0.3
_MIN_COVERAGE = 0.4
_MIN_UNNAMED_SIMILARITY = 0.2
"""The similarity that a passage needs if the question names a device and the passage does not."""


@dataclass(frozen=True)
class KeywordQuery:
    """A question's words and names, as keyword matching needs them."""

    rarities: Mapping[str, float]
    """The inverse document frequency of each of its terms."""
    names: frozenset[str]
    parts: frozenset[str]
    """The keys of its names, and of the names within those."""
    is_only_names: bool
    mean_length: float


@dataclass(frozen=True)
class Similarities:
    """The candidates' similarities by the embedders. Zero is where relevance begins."""

    to_question: _Floats
    to_each_other: _Floats
    is_foreign: NDArray[np.bool_]
    """Whether each is in another language than the question, so that sharing no word says nothing."""


def rarity(holders: int, passages: int) -> float:
    """Returns BM25's inverse document frequency of a term that `holders` of the passages have."""
    return math.log(1 + (passages - holders + 0.5) / (holders + 0.5))


def scored(
    keywords: KeywordQuery, candidates: Sequence[Sequence[str]], similarities: Similarities | None
) -> tuple[_Floats, NDArray[np.bool_]]:
    """Returns each candidate's score, and whether it is relevant at all. A candidate is its terms."""
    counts = [Counter(terms) for terms in candidates]
    whole = sum(keywords.rarities.values()) or 1.0
    coverage = np.array([_shared_weight(keywords, each) for each in counts]) / whole
    lexical = np.array([_bm25(keywords, each) for each in counts])
    # The best of several poor matches must not pass for a good one.
    lexical /= max(lexical.max(), whole * _MIN_COVERAGE)
    if similarities:
        scores = _fused(lexical, similarities)
        minimum = _MIN_UNNAMED_SIMILARITY if keywords.names else 0
        is_relevant = similarities.to_question + _COVERAGE_WEIGHT * coverage >= minimum
        is_relevant |= coverage > 0.99
    else:
        matches = np.array([len(each.keys() & keywords.rarities.keys()) for each in counts])
        scores, is_relevant = lexical, (coverage >= _MIN_COVERAGE) | (matches > 2)
    if not keywords.names:
        return scores, is_relevant
    named = np.array([_name_score(keywords, each) for each in counts])
    is_other = np.array([_names_another(keywords, each) for each in counts])
    return scores + named, (named > 0) | (is_relevant & ~is_other & (not keywords.is_only_names))


def _fused(lexical: _Floats, similarities: Similarities) -> _Floats:
    """Combines the keyword scores with the similarities."""
    meaning, likeness = similarities.to_question, similarities.to_each_other.clip(0)
    lexical = np.where(
        similarities.is_foreign, np.maximum(lexical, (2 * meaning).clip(0, 1)), lexical
    )
    scores: _Floats = _WORDS_WEIGHT * lexical + (1 - _WORDS_WEIGHT) * meaning
    if len(scores) <= _NEIGHBOURS:
        return scores
    # Passages on one subject tend to answer one question: those like the best ones move up.
    np.fill_diagonal(likeness, 0)
    leaders = np.argsort(-scores, kind="stable")[:_LEADERS]
    towards = likeness[:, leaders]
    towards[leaders, range(_LEADERS)] = towards.max(axis=0)
    best, lead = leaders[0], scores[leaders[0]] - scores[leaders[1]]
    scores += _LEADERS_WEIGHT * towards.mean(axis=1)
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :_NEIGHBOURS]
    weights = np.take_along_axis(likeness, nearest, axis=1) ** 2 + 1e-9
    around = (weights * scores[nearest]).sum(axis=1) / weights.sum(axis=1)
    scores += _NEIGHBOURS_WEIGHT * (around - scores)
    # But the one passage that answers has no such company, and keeps a clear lead.
    scores[best] = max(scores[best], np.delete(scores, best).max() + lead - 0.03)
    return scores


def _shared_weight(keywords: KeywordQuery, counts: Counter[str]) -> float:
    return sum(weight for term, weight in keywords.rarities.items() if term in counts)


def _bm25(keywords: KeywordQuery, counts: Counter[str]) -> float:
    relative_length = counts.total() / keywords.mean_length
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative_length)
    return sum(
        weight * counts[term] * (_SATURATION + 1) / (counts[term] + damping)
        for term, weight in keywords.rarities.items()
    )


def _name_score(keywords: KeywordQuery, counts: Counter[str]) -> float:
    """Scores the exact names in a passage.

    PT1 by itself counts for more than the PT1 in PT1_AL, and a definition for more than a use.
    """
    return sum(
        weight
        for key in keywords.names
        for mark, weight in ((PART, 0.6), (WHOLE, 0.3), (TITLED, 0.3))
        if mark + key in counts
    ) / len(keywords.names)


def _names_another(keywords: KeywordQuery, counts: Counter[str]) -> bool:
    """Whether a passage lacks a name of the question and has one like it, as CV121 is like CV120."""
    lacking = {shape(key) for key in keywords.parts if PART + key not in counts}
    return any(shape(term[1:]) in lacking for term in counts if term[0] == PART)
