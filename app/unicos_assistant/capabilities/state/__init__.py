"""The present state: readings, yes-or-no questions, lists, counts and comparisons."""

from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem, Subjects
from unicos_assistant.capabilities.state import (
    checks,
    comparisons,
    descriptions,
    lists,
    readings,
    tools,
)
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.query import Part
from unicos_assistant.domain.text import msg, msg_template

_WHERE = frozenset({Part.SUBJECTS, Part.SCOPE})
_FILTERS = _WHERE | {Part.STATES, Part.COMPARISON}
_ONE = frozenset({Part.SUBJECTS})

CAPABILITY = Capability(
    name="state",
    summary=msg("The present state"),
    intents=(
        Intent(
            name="status",
            title=msg("State now"),
            route=Route.STATUS,
            handler=readings.present_state,
            accepts=_WHERE,
            examples=(msg_template("How is the plant?"), msg_template("Status of {device}")),
        ),
        Intent(
            name="value",
            title=msg("Value now"),
            route=Route.STATUS,
            handler=readings.present_state,
            accepts=_WHERE,
            subjects=Subjects.NEEDED,
            examples=(msg_template("What does {sensor} read?"),),
        ),
        Intent(
            name="mode",
            title=msg("Mode now"),
            route=Route.STATUS,
            handler=readings.present_state,
            accepts=_ONE,
            subjects=Subjects.NEEDED,
            examples=(msg_template("Which mode is {equipment} in?"),),
        ),
        Intent(
            name="check",
            title=msg("Yes or no, now"),
            route=Route.STATUS,
            handler=checks.check,
            accepts=_FILTERS,
            examples=(msg_template("Is {equipment} running?"), msg_template("Is {device} ok?")),
        ),
        Intent(
            name="any",
            title=msg("Is there any, now"),
            route=Route.STATUS,
            handler=lists.list_devices,
            accepts=_FILTERS,
            subjects=Subjects.GROUP,
            examples=(msg_template("Any unacknowledged alarms?"),),
        ),
        Intent(
            name="list",
            title=msg("List, now"),
            route=Route.STATUS,
            handler=lists.list_devices,
            accepts=_FILTERS,
            subjects=Subjects.GROUP,
            examples=(
                msg_template("What is forced or in manual?"),
                msg_template("What is running in {unit}?"),
            ),
        ),
        Intent(
            name="count",
            title=msg("Count, now"),
            route=Route.STATUS,
            handler=lists.list_devices,
            accepts=_FILTERS,
            subjects=Subjects.GROUP,
            examples=(msg_template("How many alarms are active?"),),
        ),
        Intent(
            name="compare",
            title=msg("Comparison, now"),
            route=Route.STATUS,
            handler=comparisons.compare,
            accepts=_ONE | {Part.COMPARISON, Part.RANK},
            subjects=Subjects.NEEDED,
            examples=(msg_template("Compare {sensor} and {other_sensor}"),),
        ),
        Intent(
            name="extreme",
            title=msg("Ranking, now"),
            route=Route.STATUS,
            handler=comparisons.extreme,
            accepts=_FILTERS | {Part.RANK},
            subjects=Subjects.GROUP,
            examples=(msg_template("Which is the oldest alarm?"),),
        ),
        Intent(
            name="setpoint",
            title=msg("Set point"),
            route=Route.STATUS,
            handler=readings.set_point,
            accepts=_ONE,
            subjects=Subjects.EACH,
            implied_noun="controller",
            examples=(msg_template("What is the set point of {sensor}?"),),
        ),
        Intent(
            name="limits",
            title=msg("Limits"),
            route=Route.STATUS,
            handler=readings.limits,
            accepts=_ONE,
            subjects=Subjects.EACH,
            examples=(msg_template("What are the limits of {sensor}?"),),
        ),
        Intent(
            name="describe",
            title=msg("What it is"),
            route=Route.STATUS,
            handler=descriptions.describe,
            accepts=_ONE,
            subjects=Subjects.EACH,
            examples=(msg_template("What is {equipment} for?"),),
        ),
        Intent(
            name="links",
            title=msg("Links"),
            route=Route.STATUS,
            handler=descriptions.links,
            accepts=_ONE | {Part.LINK},
            subjects=Subjects.EACH,
            examples=(msg_template("What is the master of {equipment}?"),),
        ),
        Intent(
            name="overrides",
            title=msg("Overrides"),
            route=Route.STATUS,
            handler=readings.overrides,
            is_typed=False,
        ),
    ),
    tools=(tools.status,),
    model_tools=tools.LOOK_UPS,
    menu=(
        MenuItem(msg("Plant &overview"), "status", "Ctrl+1"),
        MenuItem(msg("O&verrides"), "overrides", "Ctrl+2"),
        MenuItem(
            msg("&Status of a device…"),
            "status",
            "Ctrl+3",
            needs_device=True,
            prompt=msg("Type a device or a front-end."),
        ),
    ),
    replays={"Report": "status"},
)
