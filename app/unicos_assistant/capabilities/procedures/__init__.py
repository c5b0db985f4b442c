"""Procedures: drafting a sequence of steps and rehearsing it. Nothing here runs one."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.procedures import drafts
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="procedures",
    summary=msg("Procedures"),
    intents=(
        Intent(
            name="procedure",
            title=msg("Draft of a procedure"),
            route=Route.PROCEDURE,
            handler=drafts.draft,
            takes_text=True,
            examples=(msg_template("Draft a procedure: start {equipment}, then read {sensor}"),),
        ),
        Intent(
            name="dry_run",
            title=msg("Dry run of a procedure"),
            route=Route.PROCEDURE,
            handler=drafts.draft,
            takes_text=True,
            examples=(msg_template("Dry run: start {equipment}, then read {sensor}"),),
        ),
    ),
    tools=(drafts.draft_procedure,),
    consults=("search_documents", "status"),
)
