"""Keeps the hits that bear on a question, and says so plainly when there are none."""

from collections.abc import Sequence
from dataclasses import replace

from unicos_assistant.domain.knowledge import Hit, Retrieval
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.severity import Severity
from unicos_assistant.engines.search.support import Consultation

_CLEARLY_MORE = 0.35
"""A hit that covers this much more of the topic than another comes before it, whatever their ranks."""


def best_covering_first(consulted: Consultation, hits: Sequence[Hit]) -> tuple[Hit, ...]:
    """Keeps the search's order, except where a later hit has clearly more of the question's words."""
    coverage = {hit: consulted.support[hit].coverage for hit in hits}
    best = max(coverage.values(), default=0)
    return tuple(sorted(hits, key=lambda hit: coverage[hit] < best - _CLEARLY_MORE))


def unanswered(found: Retrieval, conclusion: str, nearest: Sequence[Hit]) -> Retrieval:
    """Builds the answer of a search in which nothing bears on the question. It quotes nothing as such."""
    return replace(
        found,
        conclusion=conclusion,
        severity=Severity.UNKNOWN,
        outcome=Outcome.UNKNOWN,
        hits=tuple(nearest),
    )
