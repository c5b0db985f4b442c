"""Answers a command or a REST route, which chooses its intent itself and has no text to be read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from unicos_assistant.capabilities import dispatch
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.services.assembly import Services


def answer_command(
    services: Services,
    intent: str,
    names: Sequence[str] = (),
    *,
    last: timedelta | None = None,
    may_open_files: bool = False,
) -> Answer:
    """Asks an intent about the names as they were typed, over the `last` hours if that is given.

    It blocks, and raises `AssistantError` for bad input.
    """
    if not all(name.strip() for name in names):
        # A query with no name would be answered for the whole plant.
        raise BadInputError(msg("The name is empty."))
    period = Period(services.about(names).inventory.now() - last, None) if last else None
    query = replace(Query.about(intent, *names, period=period), may_open_files=may_open_files)
    return dispatch.answer(services, query)
