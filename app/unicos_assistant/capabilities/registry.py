"""Lists the capabilities.

The supervisor, the tools, replay, the help and the menu all work from this list.
"""

from unicos_assistant.capabilities import (
    anomalies,
    decode,
    escalation,
    handover,
    logbook,
    manuals,
    procedures,
    root_cause,
    small_talk,
    state,
    trace,
    unsupported,
)
from unicos_assistant.capabilities.capability import Capability, Intent, Tool

CAPABILITIES: tuple[Capability, ...] = (
    state.CAPABILITY,
    root_cause.CAPABILITY,
    anomalies.CAPABILITY,
    handover.CAPABILITY,
    decode.CAPABILITY,
    trace.CAPABILITY,
    manuals.CAPABILITY,
    logbook.CAPABILITY,
    procedures.CAPABILITY,
    escalation.CAPABILITY,
    small_talk.CAPABILITY,
    unsupported.CAPABILITY,
)

INTENTS: dict[str, Intent] = {each.name: each for owner in CAPABILITIES for each in owner.intents}

TOOLS: dict[str, Tool] = {each.__name__: each for owner in CAPABILITIES for each in owner.tools}
"""The tools that MCP offers."""

MODEL_TOOLS: dict[str, Tool] = TOOLS | {
    each.__name__: each for owner in CAPABILITIES for each in owner.model_tools
}


def capability_of(intent: str) -> Capability:
    return next(owner for owner in CAPABILITIES if INTENTS[intent] in owner.intents)


def intent_that_gave(kind: str) -> str | None:
    """Returns the intent that gives an answer of this `Answer.kind` again."""
    return next((owner.replays[kind] for owner in CAPABILITIES if kind in owner.replays), None)
