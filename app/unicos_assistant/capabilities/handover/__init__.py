"""The handover: a summary of the shift for the next one."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg, msg_template

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def handover(services: "Services", query: Query) -> Answer:
    start = query.period and query.period.start
    return services.handover(services.inventory.now() - start if start else None)


CAPABILITY = Capability(
    name="handover",
    summary=msg("The handover"),
    intents=(
        Intent(
            name="handover",
            title=msg("Handover of the shift"),
            route=Route.LOGBOOK,
            handler=handover,
            takes_text=True,
            examples=(msg_template("Prepare the handover"),),
        ),
    ),
    consults=("search_logbook", "status"),
    menu=(MenuItem(msg("&Handover"), "handover", "Ctrl+6"),),
)
