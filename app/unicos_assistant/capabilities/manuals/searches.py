"""Searches the manuals for a question."""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.knowledge import Collection, Retrieval
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.plain import tags_in
from unicos_assistant.engines.search.questions import MAX_QUESTION_CHARACTERS
from unicos_assistant.engines.search.words import terms

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

HITS = 5
TOOL_HITS = 3
ABOUT_THE_ASKING = frozenset(
    terms(
        """page source where more detail just only same again doc docs documentation say says said manual
        logbook logbok elog log entry entries anything happened happen before fixed fix done ever time
        last latest recent show summarise summarize summary journal déjà arrivé dit plus quoi koi"""
    )
)
"""Words that say how to look, and not what for."""


def search_manuals(services: "Services", query: Query) -> Answer:
    return quoted(
        query,
        services.searcher.search(
            search_words(query), [Collection.DOCS, Collection.GUIDE], top=HITS
        ),
    )


def search_own_manual(services: "Services", query: Query) -> Answer:
    return quoted(
        query,
        services.searcher.search(
            search_words(query), [Collection.DOCS, Collection.MANUAL], top=HITS
        ),
    )


def related_passages(services: "Services", query: Query) -> Retrieval | None:
    """Looks in the site's manuals for a question that was declined.

    What it finds is offered, not given as the answer.
    """
    if not query.text or not services.has_manuals:
        return None
    found = services.searcher.search(search_words(query), [Collection.DOCS], top=TOOL_HITS)
    if not found.hits or found.could_not_look:
        return None
    return replace(
        found, conclusion=msg("The manuals may help: see {title}.", title=found.hits[0].title)
    )


def search_documents(services: "Services", query: str) -> Answer:
    """Passages from the site's manuals and meeting notes."""
    return services.searcher.search(query, [Collection.DOCS, Collection.GUIDE], top=TOOL_HITS)


def search_words(query: Query) -> str:
    """Joins a follow-up to its question. The new words come first, so their time and devices win."""
    earlier = query.earlier_text
    if tags_in(query.text):
        for tag in tags_in(earlier):
            earlier = earlier.replace(tag, "")
    adds_something = not earlier or set(terms(query.text)) - ABOUT_THE_ASKING
    words = f"{query.text} {earlier}".strip() if adds_something else earlier
    names = [each.aliases[0] for each in query.subjects if len(each.aliases) == 1]
    return " ".join([*(each for each in names if each not in words), words])[
        :MAX_QUESTION_CHARACTERS
    ]
