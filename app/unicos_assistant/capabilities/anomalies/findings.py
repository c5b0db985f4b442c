"""Answers "has anything behaved oddly?"."""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed

if TYPE_CHECKING:
    from unicos_assistant.domain.anomalies import Anomalies
    from unicos_assistant.services.assembly import Services


def find_anomalies(services: "Services", query: Query) -> "Anomalies":
    if query.period and query.period.start:
        return services.anomalies.find(
            query.devices(), services.inventory.now() - query.period.start
        )
    return services.anomalies.find(query.devices())


def frequent_alarms(services: "Services", query: Query) -> Answer:
    found = find_anomalies(services, query)
    counts = listed([f"{alias} ({count})" for alias, count in found.offenders.items()], 10)
    lead = msg("The most frequent alarms: {names}.", names=counts) if counts else ""
    return replace(found, conclusion=sentences(lead, found.conclusion))


def anomalies(services: "Services", alias: str = "") -> Answer:
    """What was unusual in the last 8 hours of a device; with no alias, of the plant."""
    return find_anomalies(services.about(alias.split()), Query.about("anomalies", alias))
