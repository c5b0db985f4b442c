"""Explains the warnings that a device inherits from the devices under it."""

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.rules.candidates import (
    began_no_later,
    failed_front_ends,
    signals_among,
)
from unicos_assistant.engines.diagnosis.rules.explanation import Explanation, passed_on
from unicos_assistant.engines.diagnosis.run_state import (
    showing,
    superiors,
)
from unicos_assistant.engines.diagnosis.state import DeviceState


def explain_io_error(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Follows an I/O error down to the channel that has it."""
    sources = _warning_sources(inquiry, state)
    return passed_on(
        showing(sources, Kind.IO_ERROR)
        or failed_front_ends(inquiry, sources, trouble)
        or _controllers_with_bad_measurement(inquiry, state)
    )


def explain_simulation(inquiry: Inquiry, state: DeviceState, _trouble: Trouble) -> Explanation:
    """Follows a simulation warning down to the signal that is forced or simulated."""
    sources = _warning_sources(inquiry, state)
    signals = signals_among([state, *sources])
    return passed_on(showing(signals, Kind.FORCED) + showing(sources, Kind.SIMULATED))


def explain_block(inquiry: Inquiry, state: DeviceState, _trouble: Trouble) -> Explanation:
    """Follows the warning that an alarm is blocked down to that alarm."""
    is_summary = state.troubles[Kind.BLOCKED] == "AlBW"
    return passed_on(showing(inquiry.below(state), Kind.BLOCKED) if is_summary else ())


def explain_position_mismatch(
    inquiry: Inquiry, state: DeviceState, trouble: Trouble
) -> Explanation:
    """Blames a feedback that was faulty or forced before the mismatch began."""
    signals = signals_among(_warning_sources(inquiry, state))
    return passed_on(began_no_later(inquiry, trouble, showing(signals, Kind.IO_ERROR, Kind.FORCED)))


def _warning_sources(inquiry: Inquiry, state: DeviceState) -> list[DeviceState]:
    """Returns the devices that a warning can come from. A signal inherits only from signals."""
    found = inquiry.below(state) + inquiry.linked(state, state.device.inputs)
    if state.family is Family.SENSOR:
        return [each for each in found if each.family is Family.SENSOR]
    return signals_among(found) if state.family in SIGNAL_FAMILIES else found


def _controllers_with_bad_measurement(inquiry: Inquiry, state: DeviceState) -> list[Trouble]:
    """Returns the controllers that hand an error of their measurement down to this actuator."""
    if state.family is not Family.ACTUATOR:
        return []
    return [
        Trouble(each.alias, Kind.IO_ERROR)
        for each in superiors(inquiry, state)
        if each.family is Family.CONTROLLER
        and Kind.IO_ERROR in each.troubles
        and showing(signals_among(_warning_sources(inquiry, each)), Kind.IO_ERROR)
    ]
