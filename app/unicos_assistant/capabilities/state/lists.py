"""Answers "which", "how many" and "is any"."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.tables import (
    MAX_NAMES,
    device_table,
    table_answer,
    with_other_trouble,
)
from unicos_assistant.capabilities.state.tally import Tally, tally
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.query_wording import condition_words
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed, upper_first

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def list_devices(services: "Services", query: Query) -> Answer:
    found = tally(services, query)
    condition = upper_first(condition_words(found.query))
    tables = [
        device_table(found.judge, condition or msg("Devices"), found.matching),
        device_table(found.judge, msg("Not known"), found.unknown),
    ]
    if found.not_reported and not found.total:
        conclusion = msg(
            "That is not known: {names} gives no signal that would tell.",
            names=listed(found.not_reported),
        )
        return table_answer(services, found.judge, conclusion, [], None, found.caveats)
    # "None" needs every device to have been read, where a list can say what it leaves out.
    is_open = not (found.matching or found.is_complete)
    if is_open and (query.intent == "any" or not found.failing):
        conclusion = msg("That is not known.")
        if found.failing:
            conclusion = msg(
                "That is not known, though none of the devices that could be read is so."
            )
        return table_answer(services, found.judge, conclusion, tables, None, found.caveats)
    verdict = ""
    if query.intent == "any":
        verdict = msg("Yes.") if found.matching else msg("No.")
    result = Result(
        yes=None if is_open else bool(found.matching),
        count=len(found.matching),
        devices=tuple(found.matching),
    )
    caveats = found.caveats
    if not found.matching:
        caveats = with_other_trouble(caveats, found.judge, found.failing)
    conclusion = sentences(verdict, _summary(found, condition))
    return table_answer(services, found.judge, conclusion, tables, result, caveats)


def _summary(found: Tally, condition: str) -> str:
    count, names = len(found.matching), listed(found.matching, MAX_NAMES)
    if not condition:
        return (
            msg("{count:,} in all: {names}.", count=count, names=names)
            if count
            else msg("There is none.")
        )
    if not count and found.is_complete:
        return msg("{condition}: none.", condition=condition)
    if not count:
        return msg("{condition}: none of those that could be read.", condition=condition)
    if found.query.subjects and not any(each.is_bare_noun for each in found.query.subjects):
        return msg(
            "{condition}, {count:,} of {total:,}: {names}.",
            condition=condition,
            count=count,
            total=found.total,
            names=names,
        )
    return msg("{condition} ({count:,}): {names}.", condition=condition, count=count, names=names)
