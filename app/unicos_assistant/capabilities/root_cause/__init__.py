"""Root cause: why a device is as it is, and what tripped first."""

from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem, Subjects
from unicos_assistant.capabilities.root_cause import causes
from unicos_assistant.capabilities.state.tools import LOOK_UPS
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.query import Part
from unicos_assistant.domain.text import msg, msg_template

_ABOUT_A_STATE = frozenset({Part.SUBJECTS, Part.STATES})

CAPABILITY = Capability(
    name="root_cause",
    summary=msg("Causes"),
    intents=(
        Intent(
            name="why",
            alike="what tripped",
            title=msg("Why, now"),
            route=Route.ROOT_CAUSE,
            handler=causes.why,
            accepts=_ABOUT_A_STATE,
            subjects=Subjects.EACH_OR_PLANT,
            narrow=causes.troubled_only,
            examples=(msg_template("What is wrong with {device}?"),),
        ),
        Intent(
            name="why_did",
            alike="what tripped",
            title=msg("Why it happened"),
            route=Route.ROOT_CAUSE,
            handler=causes.why,
            accepts=_ABOUT_A_STATE,
            subjects=Subjects.EACH_OR_PLANT,
            narrow=causes.troubled_only,
            examples=(msg_template("Why did {equipment} stop?"),),
        ),
        Intent(
            name="first_out",
            alike="what tripped",
            title=msg("What tripped first"),
            route=Route.ROOT_CAUSE,
            handler=causes.first_out,
            accepts=_ABOUT_A_STATE,
            examples=(msg_template("What tripped first?"),),
        ),
        Intent(
            name="caused_by",
            title=msg("Is it the cause"),
            route=Route.ROOT_CAUSE,
            handler=causes.caused_by,
            accepts=_ABOUT_A_STATE | {Part.CAUSE},
            subjects=Subjects.EACH,
            narrow=causes.troubled_only,
            examples=(msg_template("Did {sensor} cause the stop of {equipment}?"),),
        ),
    ),
    tools=(causes.root_cause,),
    consults=("search_documents", "search_logbook", *(each.__name__ for each in LOOK_UPS)),
    menu=(
        MenuItem(msg("&Why is a device so…"), "why", "Ctrl+D", needs_device=True),
        MenuItem(msg("What tripped &first?"), "first_out", "Ctrl+T"),
    ),
    replays={"Diagnosis": "why"},
)
