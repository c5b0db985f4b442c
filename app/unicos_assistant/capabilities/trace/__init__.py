"""CTRL code: which DPEs animate a widget, and looking functions up."""

from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem
from unicos_assistant.capabilities.trace import handlers, tools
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
            handler=handlers.trace_target,
            takes_text=True,
            examples=(msg_template("Which DPEs animate {equipment}?"),),
        ),
        Intent(
            name="callers",
            title=msg("Callers of a function"),
            route=Route.TRACE,
            handler=handlers.callers,
            takes_text=True,
            examples=(msg_template("Who calls {function}?"),),
        ),
        Intent(
            name="callees",
            title=msg("Functions that a function calls"),
            route=Route.TRACE,
            handler=handlers.callees,
            takes_text=True,
            examples=(msg_template("What does {function} call?"),),
        ),
        Intent(
            name="source",
            title=msg("Source of a function"),
            route=Route.TRACE,
            handler=handlers.source,
            takes_text=True,
            examples=(msg_template("Show the source of {function}"),),
        ),
        Intent(
            name="code_search",
            title=msg("Search of the code"),
            route=Route.TRACE,
            handler=handlers.search,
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
    menu=(
        MenuItem(
            msg("T&race a device or function…"),
            "trace",
            "Ctrl+R",
            needs_device=True,
            prompt=msg("Type a device, a device type, a function or a panel file."),
        ),
    ),
    replays={"Trace": "trace"},
)
