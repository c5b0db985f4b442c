"""The kinds of question that the assistant recognises and cannot answer.

They are listed so that none of them is taken for a nearer question that it can answer.
"""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.examples import suggestions
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import Message, msg, msg_template

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_ABOUT_THE_PAST = (
    msg_template("Plot {sensor} over the last 8 hours"),
    msg_template("Has {device} tripped before?"),
    msg_template("Status of {device}"),
    msg_template("Prepare the handover"),
)
_ABOUT_THE_PRESENT = (
    msg_template("Status of {device}"),
    msg_template("What is wrong with {device}?"),
    msg_template("How do I restart {equipment}?"),
    msg_template("Who is on call?"),
)


def _declined(
    name: str, title: Message, route: Route, reason: Message, instead: tuple[Message, ...]
) -> Intent:
    def decline(services: "Services", query: Query) -> Answer:
        return remark(reason, Outcome.UNSUPPORTED, blocks=suggestions(services, query, instead))

    return Intent(name=name, title=title, route=route, handler=decline, is_unsupported=True)


def _about_the_past(name: str, title: Message, reason: Message) -> Intent:
    return _declined(name, title, Route.DIAGNOSTICS, reason, _ABOUT_THE_PAST)


CAPABILITY = Capability(
    name="unsupported",
    summary=msg("What I cannot answer"),
    intents=(
        _about_the_past(
            "past_state",
            msg("State at an earlier time"),
            msg("I cannot tell a state or a value at an earlier time."),
        ),
        _declined(
            "past_events",
            msg("What happened"),
            Route.LOGBOOK,
            msg("I cannot tell what happened in a period, beyond what the handover lists."),
            _ABOUT_THE_PAST,
        ),
        _about_the_past("event_count", msg("How often"), msg("I cannot count past events.")),
        _about_the_past("event_time", msg("When"), msg("I cannot tell when something happened.")),
        _about_the_past(
            "duration", msg("How long"), msg("I cannot tell how long something has lasted.")
        ),
        _about_the_past(
            "statistics",
            msg("Minimum, maximum or mean over time"),
            msg("I cannot give a minimum, a maximum, a mean or a total over time."),
        ),
        _about_the_past(
            "similar_incident",
            msg("Similar incidents"),
            msg("I cannot compare these alarms with earlier incidents."),
        ),
        _about_the_past("forecast", msg("Forecast"), msg("I cannot foresee what will happen.")),
        _declined(
            "watch",
            msg("Watch or reminder"),
            Route.STATUS,
            msg("I cannot watch a device or remind you. Nothing is being watched."),
            _ABOUT_THE_PRESENT,
        ),
        _declined(
            "readiness",
            msg("Whether it can start"),
            Route.ROOT_CAUSE,
            msg("I cannot tell whether it can be started, or whether that is safe."),
            _ABOUT_THE_PRESENT,
        ),
        _declined(
            "what_now",
            msg("What to do now"),
            Route.KNOWLEDGE,
            msg("I cannot tell you what to do next."),
            _ABOUT_THE_PRESENT,
        ),
        _declined(
            "consequences",
            msg("Consequences"),
            Route.KNOWLEDGE,
            msg("I cannot tell what depends on a device, or what would follow if it stopped."),
            _ABOUT_THE_PRESENT,
        ),
        _declined(
            "other_fact",
            msg("Another fact about the plant"),
            Route.KNOWLEDGE,
            msg("The plant's data does not hold that."),
            _ABOUT_THE_PRESENT,
        ),
        _declined(
            "dpe_uses",
            msg("Uses of a DPE"),
            Route.TRACE,
            msg("I cannot list where a DPE is used, or compare versions of the code."),
            (msg_template("Which DPEs animate {equipment}?"),),
        ),
    ),
)
