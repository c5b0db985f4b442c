"""CTRL code: which DPEs animate a widget, and looking functions up."""

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.trace import code, tools
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.text import msg, msg_template

CAPABILITY = Capability(
    name="trace",
    summary=msg("Code and DPEs"),
    intents=(
        Intent(
            name="trace",
            title=msg("DPEs behind a widget"),
            route=Route.TRACE,
            handler=code.trace_target,
            takes_text=True,
            examples=(msg_template("Which DPEs animate {equipment}?"),),
        ),
        Intent(
            name="callers",
            title=msg("Callers of a function"),
            route=Route.TRACE,
            handler=code.callers,
            takes_text=True,
            examples=(msg_template("Who calls dpConnect?"),),
        ),
        Intent(
            name="callees",
            title=msg("Functions that a function calls"),
            route=Route.TRACE,
            handler=code.callees,
            takes_text=True,
            examples=(msg_template("What does {function} call?"),),
        ),
        Intent(
            name="source",
            title=msg("Source of a function"),
            route=Route.TRACE,
            handler=code.source,
            takes_text=True,
            examples=(msg_template("Show the source of {function}"),),
        ),
        Intent(
            name="code_search",
            title=msg("Search of the code"),
            route=Route.TRACE,
            handler=code.search,
            takes_text=True,
            examples=(msg_template("Which function handles the blinking?"),),
        ),
    ),
    tools=(
        tools.trace,
        tools.search_code,
        tools.code_in_file,
        tools.code_of_method,
        tools.method_in_file,
    ),
    replays={"Trace": "trace"},
)
