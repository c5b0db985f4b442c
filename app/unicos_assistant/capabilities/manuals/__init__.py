"""The site's manuals, the built-in guide and the assistant's own manual."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.manuals import searches
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="manuals",
    summary=msg("Manuals"),
    intents=(
        Intent(
            name="manual",
            title=msg("Search of the manuals"),
            route=Route.KNOWLEDGE,
            handler=searches.search_manuals,
            takes_text=True,
            examples=(
                msg_template("How do I restart {equipment}?"),
                msg_template("What is a full stop?"),
            ),
        ),
        Intent(
            name="about_assistant",
            title=msg("Search of my own manual"),
            route=Route.KNOWLEDGE,
            handler=searches.search_own_manual,
            takes_text=True,
            examples=(msg_template("How do I change the hotkey?"),),
        ),
    ),
    tools=(searches.search_documents,),
    consults=("search_logbook",),
)
