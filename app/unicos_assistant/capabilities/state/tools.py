"""The look-ups that a language model or an MCP client may call. Each docstring is what the caller reads."""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state import descriptions, readings
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.query import Link, Query

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def status(services: "Services", alias: str = "") -> Answer:
    """A device's value and state now; with no alias, the whole plant's."""
    return readings.present_state(services.about(alias.split()), Query.about("status", alias))


def master(services: "Services", alias: str) -> Answer:
    """The device's master."""
    return _links(services, alias, Link.MASTER)


def parents(services: "Services", alias: str) -> Answer:
    """The device's parents."""
    return _links(services, alias, Link.PARENTS)


def children(services: "Services", alias: str) -> Answer:
    """The device's children."""
    return _links(services, alias, Link.CHILDREN)


def alarms(services: "Services", alias: str) -> Answer:
    """The alarms attached to the device."""
    return _links(services, alias, Link.ALARMS)


def front_end_status(services: "Services", alias: str) -> Answer:
    """The state of the device's PLC link."""
    return _links(services, alias, Link.FRONT_END)


def device_status(services: "Services", alias: str) -> Answer:
    """The device's value, state, mode and alarms."""
    return readings.present_state(services, _about(services, "status", alias))


def device_type(services: "Services", alias: str) -> Answer:
    """The device's UNICOS type and description."""
    return descriptions.describe(services, _about(services, "describe", alias))


LOOK_UPS = (master, parents, children, alarms, front_end_status, device_status, device_type)


def _links(services: "Services", alias: str, link: Link) -> Answer:
    return descriptions.links(services, replace(_about(services, "links", alias), link=link))


def _about(services: "Services", intent: str, name: str) -> Query:
    return Query.about(intent, services.diagnoser.reading(name)[0])
