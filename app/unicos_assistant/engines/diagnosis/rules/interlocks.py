"""Explains interlocks, the wait for an allow restart, and a device's summary alarm bit."""

from collections.abc import Iterable
from datetime import timedelta

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.diagnosis.histories import was_raised
from unicos_assistant.engines.diagnosis.inquiry import Evidence, Inquiry, Trouble
from unicos_assistant.engines.diagnosis.rules.candidates import (
    RESPONSE_TIME,
    began_no_later,
    could_lead_to,
    failed_front_ends,
    triggering_inputs,
)
from unicos_assistant.engines.diagnosis.rules.explanation import Explanation, passed_on
from unicos_assistant.engines.diagnosis.run_state import (
    STOPS,
    ask_for_latch_history,
    held_since,
    showing,
    superiors,
)
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.triggers import (
    LONGEST_DELAY,
)

_INTERLOCK_CODES = {Kind.FULL_STOP: "FS", Kind.TEMPORARY_STOP: "TS", Kind.START_INTERLOCK: "SI"}
_LASTING_STOPS = (Kind.FULL_STOP, Kind.WAITING_FOR_RESTART)


def explain_interlock(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames the alarms behind an interlock, or else its master, its inputs or a member."""
    ask_for_latch_history(inquiry, state)
    acting = _acting_alarms(inquiry, state)
    fitting = _of_type(acting, trouble.kind)
    if (hold := state.hold(trouble.kind)) and hold.has_cleared:
        return passed_on(_causes_of_past_full_stop(inquiry, state, trouble))
    return passed_on(
        _holding_alarms(inquiry, state, fitting, trouble)
        # An alarm of several masters has one type for each, and gives only one.
        or showing(acting, Kind.ALARM)
        or failed_front_ends(inquiry, fitting, trouble)
        or showing(superiors(inquiry, state), trouble.kind, *STOPS)
        or triggering_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
        or _tripped_from_below(inquiry, state, trouble)
    )


def explain_wait_for_restart(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames the full stop. `EnRstartSt` fell when it began, so it dates a stop that has gone."""
    return passed_on(
        began_no_later(inquiry, trouble, showing([state], Kind.FULL_STOP))
        or _causes_of_past_full_stop(inquiry, state, trouble)
    )


def explain_alarm_status(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> Explanation:
    """Blames whatever a device's summary alarm bit stands for."""
    alarms = inquiry.alarms_of(state)
    return passed_on(
        showing(alarms, Kind.ALARM, Kind.WARNING)
        or showing([state], *_INTERLOCK_CODES)
        or _alarms_active_at_start(inquiry, state, alarms, trouble)
        or showing(
            inquiry.below(state), Kind.ALARM_STATUS, Kind.POSITION_MISMATCH, *_INTERLOCK_CODES
        )
        or failed_front_ends(inquiry, alarms, trouble)
        or triggering_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
    )


def _acting_alarms(inquiry: Inquiry, state: DeviceState) -> list[DeviceState]:
    """Returns the alarms that can interlock a device, leaving out those blocked in the PLC."""
    alarms = inquiry.alarms_of(state)
    return [each for each in alarms if each.device.interlock != "AL" and not each.flag("MAlBRSt")]


def _of_type(alarms: Iterable[DeviceState], kind: Kind) -> list[DeviceState]:
    return [each for each in alarms if each.device.interlock in (_INTERLOCK_CODES[kind], None)]


def _causes_of_past_full_stop(
    inquiry: Inquiry, state: DeviceState, trouble: Trouble
) -> list[Trouble]:
    """Returns what was active at the start of a full stop whose bit has dropped since."""
    # An alarm that was blocked since then did act at the time.
    alarms = [each for each in inquiry.alarms_of(state) if each.device.interlock != "AL"]
    fitting = _of_type(alarms, Kind.FULL_STOP)
    # One that is still active, and not blocked, would have kept the bit up.
    quiet = [each for each in fitting if Kind.ALARM not in each.troubles or each.flag("MAlBRSt")]
    return (
        _alarms_active_at_start(inquiry, state, quiet, trouble)
        or began_no_later(inquiry, trouble, showing(superiors(inquiry, state), *_LASTING_STOPS))
        or triggering_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
        or _tripped_from_below(inquiry, state, trouble)
    )


def _holding_alarms(
    inquiry: Inquiry, state: DeviceState, alarms: list[DeviceState], interlock: Trouble
) -> list[Trouble]:
    """Returns the alarms that set an interlock off, and those that have joined them since."""
    active, began = showing(alarms, Kind.ALARM), inquiry.start_of(interlock)
    if not (active and began):
        return active or _alarms_active_at_start(inquiry, state, alarms, interlock)
    # One that had long stood without stopping the device does not act on it.
    recent = [each for each in active if (inquiry.start_of(each) or began) > began - LONGEST_DELAY]
    if began_no_later(inquiry, interlock, recent):
        return recent
    if interlock.kind is Kind.FULL_STOP:
        quiet = [each for each in alarms if Kind.ALARM not in each.troubles]
        if cleared := _alarms_active_at_start(inquiry, state, quiet, interlock):
            return cleared + recent
    return active


def _alarms_active_at_start(
    inquiry: Inquiry, state: DeviceState, alarms: Iterable[DeviceState], latched: Trouble
) -> list[Trouble]:
    """Returns the alarms that were active when a trouble began, since a full stop outlasts them."""
    began, found = inquiry.start_of(latched), []
    for alarm in inquiry.linked(
        state, (each.alias for each in alarms if not each.unusable_reason), with_history=True
    ):
        slack = inquiry.slack(state, alarm)
        if began and (
            rose := was_raised(alarm.history("ISt"), began - RESPONSE_TIME, began + slack)
        ):
            found.append(Trouble(alarm.alias, Kind.ALARM))
            if Kind.ALARM not in alarm.troubles:
                sign = Evidence(rose, msg("Alarm came, and has since cleared"), "ISt")
                inquiry.evidence.setdefault(found[-1], sign)
    return found


def _held_from_above(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> list[Trouble]:
    """Returns the masters that show no interlock, but have just stopped for one further up."""
    began = inquiry.start_of(trouble)
    return [
        Trouble(each.alias, Kind.STOPPED)
        for each in superiors(inquiry, state)
        if could_lead_to(held_since(inquiry, each), began, inquiry.slack(state, each))
    ]


def _tripped_from_below(inquiry: Inquiry, state: DeviceState, trouble: Trouble) -> list[Trouble]:
    """Returns the trips of a unit's devices that came just before the unit's own."""
    began, known = inquiry.start_of(trouble), inquiry.snapshot.devices
    # Children that have not been read are left alone: they may be thousands.
    below = [*state.device.children, *inquiry.snapshot.subordinates.get(state.alias, ())]
    troubled = [
        alias
        for alias in below
        if alias in known and not inquiry.decoder.is_plainly_quiet(known[alias])
    ]
    return [
        each
        for each in showing(inquiry.linked(state, troubled), Kind.FULL_STOP, Kind.TEMPORARY_STOP)
        if (start := inquiry.start_of(each)) != began and could_lead_to(start, began, timedelta())
    ]
