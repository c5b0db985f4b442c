"""Searches the logbook and the meeting notes, and drafts an entry."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.capabilities.manuals.searches import (
    ABOUT_THE_ASKING,
    HITS,
    TOOL_HITS,
    search_words,
)
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.knowledge import Collection, Filters
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.language.orders import dictated
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.search.questions import is_of_last_meeting
from unicos_assistant.engines.search.words import terms
from unicos_assistant.services.calendars import site_calendar

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def search_entries(services: "Services", query: Query) -> Answer:
    """A question with no topic, such as "what is in the logbook for last night", gets the newest entries."""
    search, words = services.searcher.search, search_words(query)
    found = search(words, [Collection.LOGBOOK], top=HITS)
    period, rest = site_calendar(services.settings).period_in(words)
    topic = set(terms(rest)) - ABOUT_THE_ASKING - set(terms(" ".join(query.devices())))
    if not (found.hits or topic):
        filters = Filters(
            period or Period(None, datetime.now().astimezone()), device="".join(query.devices()[:1])
        )
        found = replace(search("", [Collection.LOGBOOK], top=HITS, filters=filters), query=words)
    return quoted(query, found)


def search_meetings(services: "Services", query: Query) -> Answer:
    """Meetings are told from each other by date, so words such as "what was decided" need not match."""
    words = search_words(query)
    if is_of_last_meeting(words) and not query.subjects:
        words = "the last meeting"
    return quoted(query, services.searcher.search(words, [Collection.DOCS], top=2 * HITS))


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
