"""Widgets: what a capture shows, and what the legend says."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.decode import handler, tools
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="decode",
    summary=msg("Widgets"),
    intents=(
        Intent(
            name="decode",
            title=msg("Meaning of a widget"),
            route=Route.DECODE,
            handler=handler.explain,
            takes_text=True,
            examples=(msg_template("What does the cyan O mean?"),),
        ),
    ),
    tools=(tools.decode,),
    consults=("search_documents", "status"),
    replays={"Decoding": "decode"},
)
