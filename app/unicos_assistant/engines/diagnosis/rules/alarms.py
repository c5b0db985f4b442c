"""Explains alarm objects, and the sensors and program values that they read."""

from datetime import datetime

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import Family
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.rules.candidates import (
    triggering_inputs,
)
from unicos_assistant.engines.diagnosis.rules.explanation import Blame, Explanation, passed_on
from unicos_assistant.engines.diagnosis.run_state import (
    cannot_tell,
    stopped_since,
    superiors,
)
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.triggers import (
    LONGEST_DELAY,
    as_trigger,
    is_digital,
    last_movement,
    triggers,
)


def explain_alarm(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames the inputs that made an alarm object trip."""
    began = inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    return passed_on(triggers(inquiry, state, _inputs_of_alarm(inquiry, state), began))


def explain_signal(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames a sensor, unless the equipment that feeds it had stopped."""
    began = inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    feeders, others = _stops_reported_by(inquiry, state, began), []
    for source in inquiry.linked(state, state.device.inputs, with_history=True):
        latest = began + inquiry.slack(state, source)
        if (since := stopped_since(inquiry, source)) and since <= latest:
            feeders.append(Trouble(source.alias, Kind.STOPPED))
        elif source.family is Family.SENSOR and not source.unusable_reason:
            moved = last_movement(source, latest)
            if moved and moved.is_first and moved.at > began - LONGEST_DELAY:
                others.append(as_trigger(inquiry, source, moved, began))
    return Explanation((*feeders, *others), Blame.UNLESS_STARVED if feeders else Blame.OWN)


def explain_program_status(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames whatever moved behind a value that the program computes."""
    return passed_on(triggering_inputs(inquiry, state, trouble))


def _inputs_of_alarm(inquiry: Inquiry, state: DeviceState) -> list[DeviceState]:
    device, snapshot = state.device, inquiry.snapshot
    inputs = inquiry.linked(state, device.inputs, with_history=True)
    if any(each.family is not Family.PROGRAM for each in inputs):
        return inputs
    below = [*device.children, *snapshot.subordinates.get(state.alias, ())]
    if found := inquiry.linked(state, [*device.inputs, *below], with_history=True):
        return found
    # An alarm can also hang on the very sensor that it watches.
    owners = inquiry.linked(
        state, [device.master, *device.parents, *snapshot.alarm_owners.get(state.alias, ())]
    )
    sensors = [each.alias for each in owners if each.family is Family.SENSOR]
    return inquiry.linked(state, sensors, with_history=True)


def _stops_reported_by(inquiry: Inquiry, state: DeviceState, moved: datetime) -> list[Trouble]:
    """Returns the stops of the actuators for which a switch is the feedback.

    A switch that moved in the same scan as its actuator stopped only reports that stop.
    """
    if not is_digital(state):
        return []
    return [
        Trouble(each.alias, Kind.STOPPED)
        for each in superiors(inquiry, state)
        if each.family is Family.ACTUATOR
        and not cannot_tell(each)
        and (since := stopped_since(inquiry, each))
        and abs(since - moved) <= inquiry.slack(state, each)
    ]
