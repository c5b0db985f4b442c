"""Searches the logbook and the meeting notes, and drafts an entry."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.capabilities.manuals.relevance import unanswered
from unicos_assistant.capabilities.manuals.searches import (
    HITS,
    TOOL_HITS,
    answer_from,
    search_words,
)
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.knowledge import Collection, Filters
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.language.orders import dictated
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.search.questions import is_of_last_meeting
from unicos_assistant.engines.search.support import topic_terms
from unicos_assistant.engines.search.tags import names_in
from unicos_assistant.engines.search.words import terms
from unicos_assistant.services.calendars import site_calendar

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def search_entries(services: "Services", query: Query) -> Answer:
    """Finds the entries that bear on a question. One with no topic, name or time gets the newest."""
    searcher, words = services.searcher, search_words(query)
    period, rest = site_calendar(services.settings).period_in(words)
    now = _plant_time(services) if period else datetime.now().astimezone()
    if not (period or names_in(words) or topic_terms(terms(rest))):
        filters = Filters(Period(None, now))
        newest = searcher.search("", [Collection.LOGBOOK], top=HITS, filters=filters)
        return quoted(query, replace(newest, query=words))
    found, support = searcher.consult(words, [Collection.LOGBOOK], top=HITS, now=now)
    on_the_devices = [hit for hit in found.hits if support[hit].has_names]
    if answering := tuple(hit for hit in on_the_devices if support[hit].covers_topic):
        return quoted(query, replace(found, hits=answering))
    if found.could_not_look and not found.hits:
        return found
    conclusion = sentences(
        msg("I found no logbook entry on this, which does not show that it did not happen."),
        msg("The nearest entries follow.") if on_the_devices else "",
    )
    return unanswered(found, conclusion, on_the_devices)


def search_meetings(services: "Services", query: Query) -> Answer:
    """Searches the meeting notes. The last meeting is found by its date, and quoted whole."""
    words = search_words(query)
    if is_of_last_meeting(words) and not query.subjects:
        words = "the last meeting"
    consulted = services.searcher.consult(words, [Collection.DOCS], top=2 * HITS)
    answering = [
        hit
        for hit, support in consulted.support.items()
        if support.covers_topic and support.has_names
    ]
    dated = [hit for hit in answering if hit.passage.at]
    otherwise = msg("I found nothing on this in the meeting notes.")
    return answer_from(query, consulted, dated or answering, otherwise)


def draft_entry(services: "Services", query: Query) -> Answer:
    """An entry with no words of its own, such as "log this", holds the last answer and its picture."""
    from unicos_assistant.services.pictures import attached  # noqa: PLC0415 - it needs OpenCV

    text = dictated(query.text)
    text = query.text if text is None else text
    has_own_words = bool(terms(text)) and not says(text, "this_(?:answer|diagnosis|one)")
    about = None if has_own_words else query.last_answer
    picture = query.capture.picture if query.capture and about else None
    return services.drafter.entry(text, about, attached(picture))


def search_logbook(services: "Services", query: str) -> Answer:
    """Logbook entries, with their replies."""
    return services.searcher.search(query, [Collection.LOGBOOK], top=TOOL_HITS)


def _plant_time(services: "Services") -> datetime:
    """Returns the plant's present. The logbook can still be searched if the plant cannot be read."""
    try:
        return services.inventory.now()
    except AssistantError:
        return datetime.now().astimezone()
