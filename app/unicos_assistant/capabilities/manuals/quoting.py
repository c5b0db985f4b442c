"""Words the result of a search: where the answer is, and the passage as it was written."""

import textwrap
from dataclasses import replace

from unicos_assistant.domain.knowledge import Collection, Hit, Retrieval
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.engines.language.guardrails import without_instructions
from unicos_assistant.engines.search.questions import is_of_last_meeting

_QUOTED_CHARACTERS = 420


def quoted(query: Query, found: Retrieval) -> Retrieval:
    """Makes the place of the best hit the conclusion, and the passages' own words the gist."""
    if not found.hits:
        return replace(found, outcome=Outcome.UNKNOWN)
    best = found.hits[0]
    if is_of_last_meeting(query.whole_text) and best.passage.at:
        conclusion = msg(
            "The meeting of {day} noted this.", day=f"{best.passage.at.astimezone():%Y-%m-%d}"
        )
        gist = [_quotation(hit, _QUOTED_CHARACTERS) for hit in found.hits]
    elif best.collection is Collection.LOGBOOK:
        conclusion = msg("This is what the logbook has.")
        gist = [_entry(hit) for hit in found.hits[:3]]
    else:
        conclusion = msg("See {title}.", title=best.title)
        gist = [_quotation(best, 3 * _QUOTED_CHARACTERS)]
    return replace(found, conclusion=conclusion, gist=joined(" ", gist))


def _entry(hit: Hit) -> str:
    """Quotes the first and the last of a thread too, since the cure is usually in the last reply."""
    passages = dict.fromkeys([*hit.thread[:1], hit.passage, *hit.thread[-1:]])
    quotations = (
        msg(
            "{name}: {state}",
            name=each.signature,
            state=_quotation(replace(hit, passage=each), _QUOTED_CHARACTERS // 2),
        )
        for each in passages
    )
    return joined(" ", quotations)


def _quotation(hit: Hit, limit: int) -> str:
    text = hit.passage.text.removeprefix(hit.passage.heading).strip() or hit.passage.text
    return msg(
        "“{words}”", words=textwrap.shorten(without_instructions(text), limit, placeholder=" …")
    )
