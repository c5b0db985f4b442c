"""Words the result of a search: where the answer is, and the passage as it was written."""

import re
from dataclasses import replace

from unicos_assistant.domain.knowledge import Collection, Hit, Passage, Retrieval
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.engines.language.guardrails import without_instructions
from unicos_assistant.engines.search.questions import is_of_last_meeting

_QUOTED_CHARACTERS = 420
_QUOTED_ENTRIES = 3
_WRAPPED_LINE_END = re.compile(r"(?<=\S) *\n(?!\s*(?:\n|[-*•|+]|\d+[.)] )) *")
"""A line break within a paragraph. One before a list item or a table's row has a meaning."""


def quoted(query: Query, found: Retrieval) -> Retrieval:
    """Makes the place of the best hit the conclusion, and the passages' own words the gist."""
    if not found.hits:
        return replace(found, outcome=Outcome.UNKNOWN)
    best = found.hits[0]
    if is_of_last_meeting(query.whole_text) and best.passage.at:
        day = f"{best.passage.at.astimezone():%Y-%m-%d}"
        conclusion = msg("The meeting of {day} noted this.", day=day)
        gist = [_excerpt(hit.passage, _QUOTED_CHARACTERS) for hit in found.hits]
    elif best.collection is Collection.LOGBOOK:
        conclusion = msg("This is what the logbook has.")
        gist = [_entry(hit) for hit in found.hits[:_QUOTED_ENTRIES]]
    else:
        conclusion = msg("See {title}.", title=best.title)
        gist = [_excerpt(best.passage, 3 * _QUOTED_CHARACTERS)]
    return replace(found, conclusion=conclusion, gist=joined(" ", gist))


def _entry(hit: Hit) -> str:
    """Quotes the first and the last of a thread too, since the cure is usually in the last reply."""
    passages = dict.fromkeys([*hit.thread[:1], hit.passage, *hit.thread[-1:]])
    quotations = (
        msg(
            "{signature}: {quotation}",
            signature=each.signature,
            quotation=_quotation(each.text, _QUOTED_CHARACTERS // 2),
        )
        for each in passages
    )
    return joined(" ", quotations)


def _excerpt(passage: Passage, limit: int) -> str:
    """Quotes a document, without a first line that only repeats its heading."""
    first_line, _, rest = passage.text.partition("\n")
    repeats_heading = first_line.strip() == passage.heading and rest.strip()
    return _quotation(_WRAPPED_LINE_END.sub(" ", rest if repeats_heading else passage.text), limit)


def _quotation(text: str, limit: int) -> str:
    """Cuts a long text between words. The mark of the cut stands outside the quotation."""
    text = without_instructions(text).strip()
    if len(text) <= limit:
        return msg("“{words}”", words=text)
    whole_words = re.sub(r"\s+\S*$", "", text[: limit + 1])
    return sentences(msg("“{words}”", words=whole_words), "[…]")
