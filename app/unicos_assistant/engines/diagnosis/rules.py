"""For each kind of trouble, which other troubles would explain it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family
from unicos_assistant.engines.diagnosis.histories import was_raised
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Sign, Trouble
from unicos_assistant.engines.diagnosis.positions import dropped_out, unanswered_order
from unicos_assistant.engines.diagnosis.running import (
    MODES,
    STOPS,
    ask_for_latch_history,
    cannot_tell,
    held_since,
    may_be_stopped,
    showing,
    stopped_since,
    superiors,
)
from unicos_assistant.engines.diagnosis.state import State
from unicos_assistant.engines.diagnosis.triggers import (
    LONGEST_DELAY,
    as_trigger,
    is_digital,
    last_movement,
    triggers,
)


class Blame(Enum):
    OWN = auto()
    """A cause, whatever lies upstream."""
    PASSED_ON = auto()
    """A cause only if nothing upstream is."""
    UNLESS_STARVED = auto()
    """A sensor: a cause, unless the equipment that feeds it was stopped by something else."""
    NONE = auto()
    """Being off is no fault. It only carries a cause to what lies downstream."""
    UNSEEN = auto()
    """The same, for a device that does not even show that it is off."""


@dataclass(frozen=True)
class Explanation:
    upstream: tuple[Trouble, ...]
    blame: Blame


_INTERLOCK_CODES = {Kind.FULL_STOP: "FS", Kind.TEMPORARY_STOP: "TS", Kind.START_INTERLOCK: "SI"}
_INTERLOCK_SIGNALS = ("FuStopISt", "TStopISt", "StartISt")
_RESPONSE = timedelta(seconds=10)
"""How long the logic may take to act on what it reads."""
_LASTING_STOPS = (Kind.FULL_STOP, Kind.WAITING_FOR_RESTART)
_ACTIVE = (Kind.ALARM, Kind.WARNING)


def explain(inquiry: Inquiry, trouble: Trouble) -> Explanation:
    rule = _RULES.get(trouble.kind)
    return (
        rule(inquiry, inquiry.states[trouble.alias], trouble)
        if rule
        else Explanation((), Blame.OWN)
    )


def _passed_on(upstream: Iterable[Trouble]) -> Explanation:
    found = tuple(dict.fromkeys(upstream))
    return Explanation(found, Blame.PASSED_ON if found else Blame.OWN)


def _dead_front_ends(inquiry: Inquiry, states: Iterable[State], effect: Trouble) -> list[Trouble]:
    """Those that failed before the effect began."""
    began = inquiry.start_of(effect)
    found = {
        Trouble(each.device.front_end, Kind.FRONT_END): None for each in states if each.is_frozen
    }
    own, least = inquiry.states[effect.alias].device.front_end, inquiry.tolerances.clock_difference
    return [
        each
        for each in found
        if not began
        or (inquiry.start_of(each) or began)
        <= began + max(least, inquiry.clock_doubt(each.alias, own))
    ]


def _alarm(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    began = inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    return _passed_on(triggers(inquiry, state, _read_by_alarm(inquiry, state), began))


def _read_by_alarm(inquiry: Inquiry, state: State) -> list[State]:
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


def _interlock(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    ask_for_latch_history(inquiry, state)
    acting = _acting_alarms(inquiry, state)
    fitting = _of_type(acting, trouble.kind)
    if (hold := state.hold(trouble.kind)) and hold.has_cleared:
        return _passed_on(_behind_a_past_full_stop(inquiry, state, trouble))
    return _passed_on(
        _holding(inquiry, state, fitting, trouble)
        # An alarm of several masters has one type for each, and gives only one.
        or showing(acting, Kind.ALARM)
        or _dead_front_ends(inquiry, fitting, trouble)
        or showing(superiors(inquiry, state), trouble.kind, *STOPS)
        or _read_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
        or _tripped_from_below(inquiry, state, trouble)
    )


def _acting_alarms(inquiry: Inquiry, state: State) -> list[State]:
    alarms = inquiry.alarms_of(state)
    return [each for each in alarms if each.device.interlock != "AL" and not each.flag("MAlBRSt")]


def _of_type(alarms: Iterable[State], kind: Kind) -> list[State]:
    return [each for each in alarms if each.device.interlock in (_INTERLOCK_CODES[kind], None)]


def _behind_a_past_full_stop(inquiry: Inquiry, state: State, trouble: Trouble) -> list[Trouble]:
    """What stood when a full stop began whose bit has dropped. Nothing later explains it."""
    # An alarm that was blocked since then did act at the time.
    alarms = [each for each in inquiry.alarms_of(state) if each.device.interlock != "AL"]
    fitting = _of_type(alarms, Kind.FULL_STOP)
    # One that is still active, and not blocked, would have kept the bit up.
    quiet = [each for each in fitting if Kind.ALARM not in each.troubles or each.flag("MAlBRSt")]
    return (
        _cleared(inquiry, state, quiet, trouble)
        or _earlier(inquiry, trouble, showing(superiors(inquiry, state), *_LASTING_STOPS))
        or _read_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
        or _tripped_from_below(inquiry, state, trouble)
    )


def _holding(
    inquiry: Inquiry, state: State, alarms: list[State], interlock: Trouble
) -> list[Trouble]:
    """The alarms that set an interlock off, and those that have joined them since."""
    active, began = showing(alarms, Kind.ALARM), inquiry.start_of(interlock)
    if not (active and began):
        return active or _cleared(inquiry, state, alarms, interlock)
    # One that had long stood without stopping the device does not act on it.
    recent = [each for each in active if (inquiry.start_of(each) or began) > began - LONGEST_DELAY]
    if _earlier(inquiry, interlock, recent):
        return recent
    if interlock.kind is Kind.FULL_STOP:
        quiet = [each for each in alarms if Kind.ALARM not in each.troubles]
        if cleared := _cleared(inquiry, state, quiet, interlock):
            return cleared + recent
    return active


def _cleared(
    inquiry: Inquiry, state: State, alarms: Iterable[State], latched: Trouble
) -> list[Trouble]:
    """A full stop outlasts its alarm."""
    began, found = inquiry.start_of(latched), []
    for alarm in inquiry.linked(
        state, (each.alias for each in alarms if not each.blindness), with_history=True
    ):
        slack = inquiry.slack(state, alarm)
        if began and (rose := was_raised(alarm.history("ISt"), began - _RESPONSE, began + slack)):
            found.append(Trouble(alarm.alias, Kind.ALARM))
            if Kind.ALARM not in alarm.troubles:
                sign = Sign(rose, "Alarm came, and has since cleared", "ISt")
                inquiry.signs.setdefault(found[-1], sign)
    return found


def _held_from_above(inquiry: Inquiry, state: State, trouble: Trouble) -> list[Trouble]:
    """Its master shows no interlock, but has just stopped for one further up."""
    began = inquiry.start_of(trouble)
    return [
        Trouble(each.alias, Kind.STOPPED)
        for each in superiors(inquiry, state)
        if _leads_to(held_since(inquiry, each), began, inquiry.slack(state, each))
    ]


def _tripped_from_below(inquiry: Inquiry, state: State, trouble: Trouble) -> list[Trouble]:
    """A unit that stops because one of its devices has just tripped."""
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
        if (start := inquiry.start_of(each)) != began and _leads_to(start, began, timedelta())
    ]


def _leads_to(
    cause: datetime | None,
    effect: datetime | None,
    slack: timedelta,
    within: timedelta = _RESPONSE,
) -> bool:
    return bool(cause and effect and effect - within <= cause <= effect + slack)


def _read_inputs(inquiry: Inquiry, state: State, trouble: Trouble) -> list[Trouble]:
    inputs = inquiry.linked(state, state.device.inputs, with_history=True)
    return triggers(
        inquiry, state, inputs, inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    )


def _alarm_status(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    alarms = inquiry.alarms_of(state)
    return _passed_on(
        showing(alarms, *_ACTIVE)
        or showing([state], *_INTERLOCK_CODES)
        or _cleared(inquiry, state, alarms, trouble)
        or showing(
            inquiry.below(state), Kind.ALARM_STATUS, Kind.POSITION_MISMATCH, *_INTERLOCK_CODES
        )
        or _dead_front_ends(inquiry, alarms, trouble)
        or _read_inputs(inquiry, state, trouble)
        or _held_from_above(inquiry, state, trouble)
    )


def _earlier(inquiry: Inquiry, effect: Trouble, candidates: Iterable[Trouble]) -> list[Trouble]:
    """What began after an effect did not cause it."""
    began, state = inquiry.start_of(effect), inquiry.states[effect.alias]
    return [
        each
        for each in candidates
        if not began
        or (inquiry.start_of(each) or began)
        <= began + inquiry.slack(state, inquiry.states[each.alias])
    ]


def _restart(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    """`EnRstartSt` fell when the full stop began, so it dates the stop after that has gone."""
    return _passed_on(
        _earlier(inquiry, trouble, showing([state], Kind.FULL_STOP))
        or _behind_a_past_full_stop(inquiry, state, trouble)
    )


def _sources(inquiry: Inquiry, state: State) -> list[State]:
    """Where a warning can have come up from. A signal inherits one only from other signals."""
    found = inquiry.below(state) + inquiry.linked(state, state.device.inputs)
    if state.family is Family.SENSOR:
        return [each for each in found if each.family is Family.SENSOR]
    return _signals(found) if state.family in SIGNAL_FAMILIES else found


def _io_error(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    sources = _sources(inquiry, state)
    return _passed_on(
        showing(sources, Kind.IO_ERROR)
        or _dead_front_ends(inquiry, sources, trouble)
        or _blind_controllers(inquiry, state)
    )


def _blind_controllers(inquiry: Inquiry, state: State) -> list[Trouble]:
    """A controller hands the error of its measurement down to the device that it drives."""
    if state.family is not Family.ACTUATOR:
        return []
    return [
        Trouble(each.alias, Kind.IO_ERROR)
        for each in superiors(inquiry, state)
        if each.family is Family.CONTROLLER
        and Kind.IO_ERROR in each.troubles
        and showing(_signals(_sources(inquiry, each)), Kind.IO_ERROR)
    ]


def _signals(states: Iterable[State]) -> list[State]:
    return [each for each in states if each.family in SIGNAL_FAMILIES]


def _simulated(inquiry: Inquiry, state: State, _trouble: Trouble) -> Explanation:
    sources = _sources(inquiry, state)
    signals = _signals([state, *sources])
    return _passed_on(showing(signals, Kind.FORCED) + showing(sources, Kind.SIMULATED))


def _blocked(inquiry: Inquiry, state: State, _trouble: Trouble) -> Explanation:
    is_summary = state.troubles[Kind.BLOCKED] == "AlBW"
    return _passed_on(showing(inquiry.below(state), Kind.BLOCKED) if is_summary else ())


def _position(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    signals = _signals(_sources(inquiry, state))
    return _passed_on(_earlier(inquiry, trouble, showing(signals, Kind.IO_ERROR, Kind.FORCED)))


def _stopped(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    is_seen_off = bool(state.is_off and not state.blindness)
    above = superiors(inquiry, state)
    inputs = inquiry.linked(state, state.device.inputs) if is_seen_off else []
    upstream = _own_reasons(inquiry, state, trouble) + [
        Trouble(each.alias, Kind.STOPPED)
        for each in above + inputs
        if may_be_stopped(each) or cannot_tell(each)
    ]
    if is_seen_off:
        upstream += showing(inputs, Kind.ALARM) + showing(_signals(inputs), Kind.IO_ERROR)
        upstream += _just_overridden(inquiry, trouble, above, inputs)
        upstream += _dead_front_ends(inquiry, above + inputs, trouble)
    return Explanation(tuple(dict.fromkeys(upstream)), Blame.NONE if is_seen_off else Blame.UNSEEN)


def _own_reasons(inquiry: Inquiry, state: State, stop: Trouble) -> list[Trouble]:
    ask_for_latch_history(inquiry, state)
    found = [Trouble(state.alias, hold.kind) for hold in state.holds]
    found += showing([state], Kind.POSITION_MISMATCH)
    if not state.blindness:
        found += _modes_behind(inquiry, state, stop, found) + unanswered_order(inquiry, state)
        found += dropped_out(inquiry, state, stop)
    gives_interlocks = any(state.flag(signal) is not None for signal in _INTERLOCK_SIGNALS)
    if not (gives_interlocks or state.is_frozen):
        acting = [each for each in inquiry.alarms_of(state) if each.device.interlock != "AL"]
        found += showing(acting, Kind.ALARM)
    return found


def _just_overridden(
    inquiry: Inquiry, stop: Trouble, above: list[State], inputs: list[State]
) -> list[Trouble]:
    """Somebody took over a master that does not say whether it runs, or forced an input."""
    began, state = inquiry.start_of(stop), inquiry.states[stop.alias]
    overrides = showing(filter(cannot_tell, above), *MODES) + showing(_signals(inputs), Kind.FORCED)
    return [
        each
        for each in overrides
        if _leads_to(
            inquiry.start_of(each),
            began,
            inquiry.slack(state, inquiry.states[each.alias]),
            within=LONGEST_DELAY,
        )
    ]


def _modes_behind(
    inquiry: Inquiry, state: State, stop: Trouble, holds: list[Trouble]
) -> list[Trouble]:
    """A mode is no reason for a stop that an interlock made, nor for one that its master made later."""
    if not state.is_off or _earlier(inquiry, stop, holds):
        return []
    above = [
        Trouble(each.alias, Kind.STOPPED)
        for each in superiors(inquiry, state)
        if each.is_off and may_be_stopped(each)
    ]
    starts = [start for each in _earlier(inquiry, stop, above) if (start := inquiry.start_of(each))]
    modes = showing([state], *MODES)
    return [
        each
        for each in modes
        if not any(
            (inquiry.start_of(each) or start) < start - LONGEST_DELAY
            and (inquiry.start_of(stop) or start) < start + LONGEST_DELAY
            for start in starts
        )
    ]


def _signal(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    began = inquiry.start_of(trouble) or inquiry.snapshot.now_of(state.alias)
    feeders, others = _reported_on(inquiry, state, began), []
    for source in inquiry.linked(state, state.device.inputs, with_history=True):
        latest = began + inquiry.slack(state, source)
        if (since := stopped_since(inquiry, source)) and since <= latest:
            feeders.append(Trouble(source.alias, Kind.STOPPED))
        elif source.family is Family.SENSOR and not source.blindness:
            moved = last_movement(source, latest)
            if moved and moved.is_first and moved.at > began - LONGEST_DELAY:
                others.append(as_trigger(inquiry, source, moved, began))
    return Explanation((*feeders, *others), Blame.UNLESS_STARVED if feeders else Blame.OWN)


def _reported_on(inquiry: Inquiry, state: State, moved: datetime) -> list[Trouble]:
    """A switch that moved in the same scan as its field object stopped is that object's feedback."""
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


def _program_status(inquiry: Inquiry, state: State, trouble: Trouble) -> Explanation:
    """A computed value is only a messenger, if something moved behind it."""
    return _passed_on(_read_inputs(inquiry, state, trouble))


_RULES: Mapping[Kind, Callable[[Inquiry, State, Trouble], Explanation]] = {
    **dict.fromkeys(_ACTIVE, _alarm),
    **dict.fromkeys(_INTERLOCK_CODES, _interlock),
    Kind.ALARM_STATUS: _alarm_status,
    Kind.WAITING_FOR_RESTART: _restart,
    Kind.IO_ERROR: _io_error,
    Kind.SIMULATED: _simulated,
    Kind.BLOCKED: _blocked,
    Kind.POSITION_MISMATCH: _position,
    Kind.STOPPED: _stopped,
    Kind.SIGNAL: _signal,
    Kind.PROGRAM_STATUS: _program_status,
}
