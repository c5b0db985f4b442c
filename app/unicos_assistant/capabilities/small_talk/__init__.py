"""Help, thanks, and questions that have nothing to do with the plant."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.capability import Capability, Intent
from unicos_assistant.capabilities.examples import filled, sample_devices
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.blocks import BulletList, Choices
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_template

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_EXAMPLES = 8


def show_help(services: "Services", _query: Query) -> Answer:
    """Gives examples of every capability, about this plant's own devices."""
    from unicos_assistant.capabilities import registry  # noqa: PLC0415 - it lists this capability too

    devices = sample_devices(services)
    choices = [
        Choices(each.summary, tuple(questions[:_MAX_EXAMPLES]))
        for each in registry.CAPABILITIES
        if each is not CAPABILITY
        and (
            questions := [
                question
                for intent in each.intents
                for question in filled(intent.examples[:1], devices)
            ]
        )
    ]
    unsupported = tuple(each.title for each in registry.INTENTS.values() if each.is_unsupported)
    return remark(
        msg(
            "Ask in English or French, and call a device by its name or by its description. For example:"
        ),
        Outcome.ANSWERED,
        Severity.NOTICE,
        blocks=(*choices, BulletList(msg("What I cannot answer"), unsupported)),
    )


def thank(_services: "Services", _query: Query) -> Answer:
    return remark(
        msg("At your service. Type “help” to see what I can answer."),
        Outcome.ANSWERED,
        Severity.NOTICE,
    )


def decline(_services: "Services", _query: Query) -> Answer:
    return remark(
        msg(
            "Sorry, I can only help with this plant: its widgets, alarms, code, manuals and logbook."
        ),
        Outcome.UNSUPPORTED,
        Severity.NOTICE,
    )


CAPABILITY = Capability(
    name="small_talk",
    summary=msg("Help"),
    intents=(
        Intent(
            name="help",
            title=msg("Help"),
            route=Route.KNOWLEDGE,
            handler=show_help,
            takes_text=True,
            examples=(msg_template("What can you do?"),),
        ),
        Intent(
            name="thanks",
            title=msg("Thanks or a greeting"),
            route=Route.OFF_TOPIC,
            handler=thank,
            takes_text=True,
            examples=(msg_template("Thank you"),),
        ),
        Intent(
            name="off_topic",
            title=msg("Not about the plant"),
            route=Route.OFF_TOPIC,
            handler=decline,
            takes_text=True,
            is_unsupported=True,
        ),
    ),
)
