"""Searches the manuals for a question."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.capabilities.manuals.relevance import best_covering_first, unanswered
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.knowledge import Collection, Hit, Retrieval
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.engines.language.plain import tags_in
from unicos_assistant.engines.search.questions import MAX_QUESTION_CHARACTERS
from unicos_assistant.engines.search.support import (
    ASKING_TERMS,
    Consultation,
    Support,
    asks_for_definition,
    asks_how_to,
)
from unicos_assistant.engines.search.words import terms

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

HITS = 5
TOOL_HITS = 3


def search_manuals(services: "Services", query: Query) -> Answer:
    words = search_words(query)
    # The built-in guide explains terms. It cannot say how to do something at this site.
    is_task = asks_how_to(words)
    if is_task and not services.has_manuals:
        return _without_manuals(words)
    collections = [Collection.DOCS] if is_task else [Collection.DOCS, Collection.GUIDE]
    consulted = services.searcher.consult(words, collections, top=HITS)
    answering = [
        hit
        for hit, support in consulted.support.items()
        if _answers(hit, support, is_task=is_task, is_definition=asks_for_definition(words))
    ]
    return answer_from(
        query, consulted, answering, msg("I found nothing in the manuals that answers this.")
    )


def search_own_manual(services: "Services", query: Query) -> Answer:
    collections = [Collection.DOCS, Collection.MANUAL]
    consulted = services.searcher.consult(search_words(query), collections, top=HITS)
    answering = [hit for hit, support in consulted.support.items() if support.covers_topic]
    return answer_from(
        query, consulted, answering, msg("I found nothing in my own manual that answers this.")
    )


def answer_from(
    query: Query, consulted: Consultation, answering: Sequence[Hit], otherwise: str
) -> Retrieval:
    """Quotes the best of the answering hits. With none, it says `otherwise` and offers the nearest."""
    found = consulted.retrieval
    if answering:
        return quoted(query, replace(found, hits=best_covering_first(consulted, answering)))
    nearest = ""
    if found.hits:
        nearest = msg("The nearest passage is in {title}.", title=found.hits[0].title)
    return unanswered(found, sentences(otherwise, nearest), found.hits[:TOOL_HITS])


def _without_manuals(words: str) -> Retrieval:
    return Retrieval(
        conclusion=msg("I cannot say how to do this: none of the site's manuals is indexed."),
        severity=Severity.UNKNOWN,
        origin=Origin(msg("Searched nothing"), datetime.now().astimezone(), is_time_known=True),
        advice=msg("Nothing is indexed here yet. Add folders in the library, or run `index`."),
        outcome=Outcome.UNKNOWN,
        query=words,
    )


def _answers(hit: Hit, support: Support, *, is_task: bool, is_definition: bool) -> bool:
    if hit.collection is Collection.GUIDE:
        return support.covers_topic and (support.has_names or is_definition)
    # Meeting notes, which have a date, record what was decided and are no procedure.
    is_record = is_task and hit.passage.at is not None
    return support.covers_topic and not support.is_about_others and not is_record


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
    adds_something = not earlier or set(terms(query.text)) - ASKING_TERMS
    words = f"{query.text} {earlier}".strip() if adds_something else earlier
    names = [each.aliases[0] for each in query.subjects if len(each.aliases) == 1]
    text = " ".join([*(each for each in names if each not in words), words])
    return text[:MAX_QUESTION_CHARACTERS]
