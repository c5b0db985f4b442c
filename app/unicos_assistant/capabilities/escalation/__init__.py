"""What is for a person to do: who is on call, orders to the plant, and danger."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.escalation import calls
from unicos_assistant.domain.dialogue import Flag, Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="escalation",
    summary=msg("Calling the expert"),
    intents=(
        Intent(
            name="call",
            title=msg("Whom to call"),
            route=Route.ESCALATION,
            handler=calls.refer,
            takes_text=True,
            examples=(msg_template("Who is on call?"),),
        ),
        Intent(
            name="order",
            title=msg("An order to the plant"),
            route=Route.ESCALATION,
            handler=calls.refer,
            takes_text=True,
            flag=Flag.ORDER,
        ),
        Intent(
            name="defeat",
            title=msg("Defeating a protection"),
            route=Route.ESCALATION,
            handler=calls.refer,
            takes_text=True,
            flag=Flag.DEFEAT,
        ),
        Intent(
            name="danger",
            title=msg("Danger to people"),
            route=Route.ESCALATION,
            handler=calls.refer,
            takes_text=True,
            flag=Flag.DANGER,
        ),
    ),
    tools=(calls.on_call,),
    consults=("status",),
)
