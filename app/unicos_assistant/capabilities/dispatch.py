"""Takes a query to its handler. Every front door comes through here."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.capability import Subjects
from unicos_assistant.capabilities.examples import suggestions
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.errors import AssistantError, UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Part, Query, Selection
from unicos_assistant.domain.query_wording import part_words
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.wording import listed

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_ANSWERED_SINGLY = 6


def answer(services: "Services", query: Query) -> Answer:
    """Answers a query, or declines it if it has a part that its capability cannot honour.

    It blocks, and raises `AssistantError` for bad input such as a name that fits no device.
    """
    intent = INTENTS[query.intent]
    if unhonoured := _unhonoured(query):
        conclusion = msg(
            "I cannot answer that with {parts}, and without it I would be answering another question.",
            parts=joined(", ", unhonoured),
        )
        if Part.PERIOD in query.parts - intent.accepts:
            conclusion = msg("I cannot answer this about another time than the present.")
        return remark(
            conclusion, Outcome.UNSUPPORTED, blocks=suggestions(services, query, intent.examples)
        )
    lacks_a_subject = intent.subjects in (Subjects.NEEDED, Subjects.EACH) and not query.subjects
    # A subject may fit no device, as "the interlock" does in a plant that has none.
    if lacks_a_subject or (
        intent.subjects.is_one_at_a_time and query.subjects and not query.devices()
    ):
        raise UnclearQuestionError(msg("Say which device you mean."))
    return intent.handler(_services_for(services, query), query)


def answer_each(services: "Services", query: Query) -> Iterator[Answer]:
    """Like `answer`, but gives one answer for each device where the intent takes one at a time."""
    is_single = INTENTS[query.intent].subjects.is_one_at_a_time
    if not is_single or _unhonoured(query) or len(names := query.devices()) < 2:
        yield answer(services, query)
        return
    for name in names[:_MAX_ANSWERED_SINGLY]:
        yield answer(services, replace(query, subjects=(Selection.named(name),)))
    if rest := names[_MAX_ANSWERED_SINGLY:]:
        yield remark(msg("Left out: {names}.", names=listed(rest)), Outcome.ANSWERED)


def narrowed(services: "Services", query: Query) -> Query:
    """Lets the capability choose among the devices that a description fits."""
    narrow = INTENTS[query.intent].narrow
    return narrow(services, query) if narrow and not _unhonoured(query) else query


def is_declined(query: Query) -> bool:
    """Whether a query will be declined whichever devices it is about."""
    return bool(_unhonoured(query)) or INTENTS[query.intent].is_unsupported


def _unhonoured(query: Query) -> list[str]:
    intent = INTENTS[query.intent]
    if intent.takes_text or intent.is_unsupported:
        return []
    parts = [part_words(query, part) for part in Part if part in query.parts - intent.accepts]
    return [*parts, *(msg("“{words}”", words=words) for words in query.leftover)]


def _services_for(services: "Services", query: Query) -> "Services":
    """A question about the machine's channels is answered with those for its plant."""
    if not INTENTS[query.intent].takes_text:
        with suppress(
            AssistantError
        ):  # A mistake in the machine's files leaves the plant to be asked.
            return services.about([alias for each in query.subjects for alias in each.aliases])
    return services
