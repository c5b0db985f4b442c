"""Finds and filters candidate causes, in the ways that several rules share."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.triggers import (
    triggers,
)

RESPONSE_TIME = timedelta(seconds=10)
"""How long the logic may take to act on what it reads."""


def failed_front_ends(
    inquiry: Inquiry, states: Iterable[DeviceState], effect: Trouble
) -> list[Trouble]:
    """Returns the front-ends of these devices that had failed by the time that the effect began."""
    began = inquiry.start_of(effect)
    own_front_end = inquiry.states[effect.alias].device.front_end
    found = []
    for name in dict.fromkeys(each.device.front_end for each in states if each.is_frozen):
        failure = Trouble(name, Kind.FRONT_END)
        failed_at = inquiry.start_of(failure)
        margin = max(inquiry.tolerances.clock_difference, inquiry.clock_doubt(name, own_front_end))
        if not (began and failed_at) or failed_at <= began + margin:
            found.append(failure)
    return found


def could_lead_to(
    cause: datetime | None,
    effect: datetime | None,
    slack: timedelta,
    within: timedelta = RESPONSE_TIME,
) -> bool:
    """Whether a cause came at most `within` before its effect, and at most `slack` after it."""
    return bool(cause and effect and effect - within <= cause <= effect + slack)


def began_no_later(
    inquiry: Inquiry, effect: Trouble, candidates: Iterable[Trouble]
) -> list[Trouble]:
    """Keeps the candidates that did not begin after the effect, or whose start is not known."""
    began, state = inquiry.start_of(effect), inquiry.states[effect.alias]
    return [
        each
        for each in candidates
        if not began
        or (inquiry.start_of(each) or began)
        <= began + inquiry.slack(state, inquiry.states[each.alias])
    ]


def triggering_inputs(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> list[Trouble]:
    """Returns the troubles of a device's inputs that could have set off this trouble."""
    inputs = inquiry.linked(state, state.device.inputs, with_history=True)
    return triggers(
        inquiry, state, inputs, inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    )


def signals_among(states: Iterable[DeviceState]) -> list[DeviceState]:
    return [each for each in states if each.family in SIGNAL_FAMILIES]
