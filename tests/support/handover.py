"""Asks for a handover as the `handover` command does."""

from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.times import Period


def handover(services, last=None):
    period = Period(services.inventory.now() - last, None) if last else None
    return answer(services, Query.about("handover", period=period))
