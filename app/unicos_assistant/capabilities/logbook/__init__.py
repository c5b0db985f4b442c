"""The logbook and the meeting notes: reading them, and drafting an entry."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.logbook import entries
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="logbook",
    summary=msg("The logbook"),
    intents=(
        Intent(
            name="logbook",
            title=msg("Search of the logbook"),
            route=Route.LOGBOOK,
            handler=entries.search_entries,
            takes_text=True,
            examples=(msg_template("Has {device} tripped before?"),),
        ),
        Intent(
            name="meeting",
            title=msg("Search of the meeting notes"),
            route=Route.LOGBOOK,
            handler=entries.search_meetings,
            takes_text=True,
            examples=(msg_template("What was decided at the last meeting?"),),
        ),
        Intent(
            name="log_entry",
            title=msg("Draft of a logbook entry"),
            route=Route.LOGBOOK,
            handler=entries.draft_entry,
            takes_text=True,
            examples=(msg_template("Log: {equipment} checked on the round"),),
        ),
    ),
    tools=(entries.search_logbook,),
    consults=("search_documents",),
)
