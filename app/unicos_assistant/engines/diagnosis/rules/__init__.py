"""Says, for each kind of trouble, which other troubles would explain it."""

from collections.abc import Callable, Mapping

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.rules import alarms, inherited, interlocks, stops
from unicos_assistant.engines.diagnosis.rules.explanation import Blame, Explanation
from unicos_assistant.engines.diagnosis.state import DeviceState

_RULES: Mapping[Kind, Callable[[Inquiry, DeviceState, Trouble], Explanation]] = {
    Kind.ALARM: alarms.explain_alarm,
    Kind.WARNING: alarms.explain_alarm,
    Kind.SIGNAL: alarms.explain_signal,
    Kind.PROGRAM_STATUS: alarms.explain_program_status,
    Kind.FULL_STOP: interlocks.explain_interlock,
    Kind.TEMPORARY_STOP: interlocks.explain_interlock,
    Kind.START_INTERLOCK: interlocks.explain_interlock,
    Kind.WAITING_FOR_RESTART: interlocks.explain_wait_for_restart,
    Kind.ALARM_STATUS: interlocks.explain_alarm_status,
    Kind.IO_ERROR: inherited.explain_io_error,
    Kind.SIMULATED: inherited.explain_simulation,
    Kind.BLOCKED: inherited.explain_block,
    Kind.POSITION_MISMATCH: inherited.explain_position_mismatch,
    Kind.STOPPED: stops.explain_stop,
}


def explain(inquiry: Inquiry, trouble: Trouble) -> Explanation:
    """Applies the rule for the trouble's kind. A kind with no rule is always a cause of its own."""
    if rule := _RULES.get(trouble.kind):
        return rule(inquiry, inquiry.states[trouble.alias], trouble)
    return Explanation((), Blame.OWN)
