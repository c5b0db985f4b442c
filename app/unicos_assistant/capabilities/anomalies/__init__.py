"""Anomalies and trends: how signals and alarms have behaved over a period."""

from unicos_assistant.capabilities.anomalies import handlers
from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem, Subjects
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.query import Part
from unicos_assistant.domain.text import msg, msg_template

_OVER_A_PERIOD = frozenset({Part.SUBJECTS, Part.PERIOD})

CAPABILITY = Capability(
    name="anomalies",
    summary=msg("Unusual behaviour and trends"),
    intents=(
        Intent(
            name="anomalies",
            title=msg("Unusual behaviour"),
            route=Route.DIAGNOSTICS,
            handler=handlers.find_anomalies,
            accepts=_OVER_A_PERIOD | {Part.BEHAVIOURS},
            examples=(
                msg_template("Is {sensor} drifting?"),
                msg_template("Anything unusual in the last 8 hours?"),
            ),
        ),
        Intent(
            name="trend",
            title=msg("Trend"),
            route=Route.DIAGNOSTICS,
            handler=handlers.show_trends,
            accepts=_OVER_A_PERIOD,
            subjects=Subjects.NEEDED,
            examples=(msg_template("Plot {sensor} over the last 8 hours"),),
        ),
        Intent(
            name="frequent_alarms",
            title=msg("The most frequent alarms"),
            route=Route.DIAGNOSTICS,
            handler=handlers.frequent_alarms,
            accepts=_OVER_A_PERIOD,
            examples=(msg_template("Which alarms come in most often?"),),
        ),
    ),
    tools=(handlers.anomalies,),
    consults=("status", "search_logbook"),
    menu=(
        MenuItem(msg("&Anomalies in the plant"), "anomalies", "Ctrl+4"),
        MenuItem(msg("Anomalies of a &device…"), "anomalies", "Ctrl+5", needs_device=True),
    ),
    replays={"Anomalies": "anomalies"},
)
