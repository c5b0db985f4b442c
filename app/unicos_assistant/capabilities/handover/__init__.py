"""The handover: a summary of the shift for the next one."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem
from unicos_assistant.capabilities.examples import suggestions
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Part, Query
from unicos_assistant.domain.text import msg, msg_template
from unicos_assistant.domain.times import shift_at

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_EXAMPLES = (msg_template("Prepare the handover"),)


def handover(services: "Services", query: Query) -> Answer:
    """Sums up this shift, or the period that the query gives."""
    # The report needs the library and NumPy, which most questions do not.
    from unicos_assistant.capabilities.handover.report import handover_report  # noqa: PLC0415

    if query.period is None:
        return handover_report(services, None, None)
    start, end = query.period
    now = services.inventory.now()
    if start == shift_at(now, services.settings.shifts).end:
        # A handover "for the next shift" is the one that this shift gives.
        return handover_report(services, None, None)
    if start is None or start == end or start > now:
        conclusion = msg(
            "A handover covers a period that has a start and has begun, "
            "such as the last shift or the last 12 hours."
        )
        return remark(
            conclusion, Outcome.UNSUPPORTED, blocks=suggestions(services, query, _EXAMPLES)
        )
    return handover_report(services, start, end if end and end < now else None)


CAPABILITY = Capability(
    name="handover",
    summary=msg("The handover"),
    intents=(
        Intent(
            name="handover",
            title=msg("Handover of the shift"),
            route=Route.LOGBOOK,
            handler=handover,
            accepts=frozenset({Part.PERIOD}),
            examples=_EXAMPLES,
        ),
    ),
    consults=("search_logbook", "status"),
    menu=(MenuItem(msg("&Handover"), "handover", "Ctrl+6"),),
)
