"""The workers for the manuals and the logbook."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from unicos_assistant.assistant.request import Request
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.knowledge import Collection, Filters, Hit, Retrieval
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.language.guardrails import without_instructions
from unicos_assistant.engines.language.orders import dictated
from unicos_assistant.engines.language.plain import says, tags_in
from unicos_assistant.engines.search.questions import MOST_CHARACTERS, is_of_last_meeting
from unicos_assistant.engines.search.words import terms
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.calendars import site_calendar
from unicos_assistant.services.pictures import attached
from unicos_assistant.views.passages import signature, title_of

_HITS, _QUOTED = 5, 420
_OURSELVES = """assistant hotkey shortcut* raccourci scripts? python audit outbox doctor bundle mcp embedder*
    (?:this|the)_(?:tool|app|program) side_panel settings language_model index(?:ing)?"""
_MEETING = "meetings? minutes(?=_of) reunions? compte_rendu"
_ABOUT_THE_ASKING = frozenset(
    terms(
        """page source where more detail just only same again doc docs documentation say says said manual
        logbook logbok elog log entry entries anything happened happen before fixed fix done ever time
        last latest recent show summarise summarize summary journal déjà arrivé dit plus quoi koi"""
    )
)


def knowledge(services: Services, request: Request) -> Iterator[Answer]:
    is_about_us = request.says(_OURSELVES)
    places = [Collection.MANUAL] if is_about_us else [Collection.GUIDE]
    found = services.searcher.search(_query(request), [Collection.DOCS, *places], top=_HITS)
    yield quoting(request, found)


def logbook(services: Services, request: Request) -> Iterator[Answer]:
    if (text := dictated(request.text)) is not None:
        about = (
            None
            if terms(text) and not says(text, "this_(?:answer|diagnosis|one)")
            else request.last
        )
        picture = request.decoding.picture if request.decoding and about else None
        yield request.translated(services.drafter.entry(text, about, attached(picture)))
    elif request.says("(?:draft|write|prepare|make|redige|fais)_(?:\\w+_){0,3}(?:handover|releve)"):
        yield request.translated(services.handover())
    else:
        yield quoting(request, _entries(services, request))


def quoting(request: Request, found: Retrieval) -> Retrieval:
    """With where the answer is as its conclusion, and the passages' own words as its gist."""
    if not found.hits:
        french = (
            "La recherche a échoué."
            if found.could_not_look
            else "Rien de pertinent n'a été trouvé."
        )
        return replace(found, conclusion=request.worded(found.conclusion, french))
    best = found.hits[0]
    if is_of_last_meeting(request.whole) and best.passage.at:
        day = f"{best.passage.at.astimezone():%Y-%m-%d}"
        said = request.worded(
            f"The meeting of {day} noted this.", f"Voici les notes de la réunion du {day}."
        )
        gist = [_quotation(request, hit, _QUOTED) for hit in found.hits]
    elif best.collection is Collection.LOGBOOK:
        said = request.worded(
            "This is what the logbook has.", "Voici ce qui est noté dans le journal."
        )
        gist = [_entry(request, hit) for hit in found.hits[:3]]
    else:
        said = request.worded(
            f"See {title_of(best)}.", f"Voici ce que dit le document : {title_of(best)}."
        )
        gist = [_quotation(request, best, 3 * _QUOTED)]
    return replace(found, conclusion=said, gist=" ".join(gist))


def _entries(services: Services, request: Request) -> Retrieval:
    search, query = services.searcher.search, _query(request)
    if request.says(_MEETING):
        # Meetings are told from each other by date, so words such as "what was decided" need not match.
        found = search(query, [Collection.DOCS], top=2 * _HITS)
        is_whole = is_of_last_meeting(query) and not request.devices
        return search("the last meeting", [Collection.DOCS], top=2 * _HITS) if is_whole else found
    found = search(query, [Collection.LOGBOOK], top=_HITS)
    period, rest = site_calendar(services.settings).period_in(query)
    topic = set(terms(rest)) - _ABOUT_THE_ASKING - set(terms(" ".join(request.devices)))
    if found.hits or topic:
        return found
    filters = Filters(
        period or Period(None, datetime.now().astimezone()), device="".join(request.devices[:1])
    )
    return replace(search("", [Collection.LOGBOOK], top=_HITS, filters=filters), query=query)


def _query(request: Request) -> str:
    """A follow-up's new words come first, so that its time and devices replace the earlier ones."""
    earlier = request.earlier
    for tag in tags_in(earlier) if tags_in(request.text) else ():
        earlier = earlier.replace(tag, "")
    is_news = not earlier or set(terms(request.text)) - _ABOUT_THE_ASKING
    query = f"{request.text if is_news else ''} {earlier}".strip()
    return " ".join([*(each for each in request.devices if each not in query), query])[
        :MOST_CHARACTERS
    ]


def _entry(request: Request, hit: Hit) -> str:
    """The last reply too: the cure is usually there."""
    passages = dict.fromkeys([*hit.thread[:1], hit.passage, *hit.thread[-1:]])
    return " ".join(
        f"{signature(each)}: {_quotation(request, replace(hit, passage=each), _QUOTED // 2)}"
        for each in passages
    )


def _quotation(request: Request, hit: Hit, most: int) -> str:
    text = hit.passage.text.removeprefix(hit.passage.heading).strip() or hit.passage.text
    lines = re.sub(r"(?<=\w)\n(?=[A-Z-])", ". ", without_instructions(text))
    return request.worded("“{}”", "« {} »").format(textwrap.shorten(lines, most, placeholder=" …"))
