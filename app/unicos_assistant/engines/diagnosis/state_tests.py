"""Tells whether a device or a front-end is in a state, from the one judgement of its health."""

from collections.abc import Iterable
from enum import Enum, auto

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import RUNNING_FAMILIES, Family, FrontEnd
from unicos_assistant.domain.query import State, StateTest
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state import DeviceState
from unicos_assistant.engines.diagnosis.symptoms import OVERRIDES


class Truth(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()
    """The device could not be read."""
    NOT_REPORTED = auto()
    """The device was read, and has no signal that would tell."""

    @classmethod
    def of(cls, value: bool | None, otherwise: "Truth | None" = None) -> "Truth":
        if value is None:
            return otherwise or cls.NOT_REPORTED
        return cls.YES if value else cls.NO

    def __invert__(self) -> "Truth":
        return {Truth.YES: Truth.NO, Truth.NO: Truth.YES}.get(self, self)


_TRIPS = frozenset({Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.WAITING_FOR_RESTART})
_ALARMS = frozenset({Kind.ALARM, Kind.ALARM_STATUS})
_POSITION_ERRORS = frozenset({Kind.POSITION_MISMATCH, Kind.FEEDBACK_MISMATCH})
KINDS_OF_STATE: dict[State, frozenset[Kind]] = {
    State.ALARM: _ALARMS,
    State.WARNING: _POSITION_ERRORS | {Kind.WARNING, Kind.IO_ERROR},
    State.TRIPPED: _TRIPS,
    State.INTERLOCKED: _TRIPS | {Kind.START_INTERLOCK},
    State.FULL_STOP: frozenset({Kind.FULL_STOP}),
    State.TEMPORARY_STOP: frozenset({Kind.TEMPORARY_STOP}),
    State.START_INTERLOCK: frozenset({Kind.START_INTERLOCK}),
    State.MANUAL: frozenset({Kind.MANUAL}),
    State.FORCED: frozenset({Kind.FORCED}),
    State.LOCAL: frozenset({Kind.LOCAL}),
    State.SIMULATED: frozenset({Kind.SIMULATED}),
    State.MASKED: frozenset({Kind.MASKED, Kind.BLOCKED}),
    State.OVERRIDDEN: frozenset(OVERRIDES),
    State.IO_ERROR: frozenset({Kind.IO_ERROR}),
    State.POSITION_ERROR: _POSITION_ERRORS,
}
"""The states that are one of a device's own conditions."""
TROUBLE_STATES = frozenset({*KINDS_OF_STATE, State.FAULTY, State.ACTIVE})
"""A quiet device is in none of these."""

_OPPOSITES = {
    State.OFF: State.ON,
    State.CLOSED: State.OPEN,
    State.INACTIVE: State.ACTIVE,
    State.ACKNOWLEDGED: State.UNACKNOWLEDGED,
    State.STALE: State.FRESH,
    State.FAULTY: State.OK,
}
_MODE_SIGNALS = ("AuMoSt", "MMoSt", "FoMoSt", "LDSt", "SoftLDSt")
_DIRECTION_SIGNALS = {State.HIGH: ("HHAlSt", "HWSt"), State.LOW: ("LLAlSt", "LWSt")}
_CLOSED_PERCENT = 1


def every(truths: Iterable[Truth]) -> Truth:
    """Combines truths with "and". One that is false decides, however much else is unknown."""
    found = set(truths)
    order = (Truth.NO, Truth.UNKNOWN, Truth.NOT_REPORTED)
    return next((each for each in order if each in found), Truth.YES)


def some(truths: Iterable[Truth]) -> Truth:
    """Combines truths with "or"."""
    return ~every(~each for each in truths)


def passes(judge: Judge, name: str, test: StateTest) -> Truth:
    snapshot = judge.inquiry.snapshot
    if name in snapshot.front_ends and name not in snapshot.devices:
        truth = _of_front_end(judge, snapshot.front_ends[name], test.state)
    else:
        truth = _of_device(judge, name, test.state)
    return ~truth if test.is_negated else truth


def _of_front_end(judge: Judge, front_end: FrontEnd, state: State) -> Truth:
    """Its link answers for being up or down, and its devices for anything else."""
    if front_end.status is None or judge.inquiry.snapshot.outdated_by(front_end.name):
        return Truth.UNKNOWN
    if state in (State.OK, State.FRESH, State.ON, State.ACTIVE):
        return Truth.of(front_end.status == 0)
    if state in (State.FAULTY, State.STALE, State.OFF, State.INACTIVE, State.TRIPPED):
        return Truth.of(front_end.status != 0)
    if state not in TROUBLE_STATES:
        return Truth.NOT_REPORTED
    if front_end.status:
        return Truth.UNKNOWN
    served = judge.inquiry.snapshot.devices_of(front_end.name)
    truths = (_of_device(judge, alias, state) for alias in served)
    return some(each for each in truths if each is not Truth.NOT_REPORTED)


def _of_device(judge: Judge, alias: str, state: State) -> Truth:
    if state in _OPPOSITES:
        return ~_of_device(judge, alias, _OPPOSITES[state])
    device = judge.inquiry.state(alias)
    is_outdated = judge.inquiry.snapshot.outdated_by(alias) is not None
    if state is State.FRESH:
        return Truth.UNKNOWN if device is None else _is_fresh(device, is_outdated=is_outdated)
    if device is None or device.unusable_reason or is_outdated:
        return Truth.UNKNOWN
    truth = _of_readable(judge, device, state)
    # Doubtful data can show that something is wrong, and nothing else.
    shows_trouble = truth is (Truth.NO if state is State.OK else Truth.YES)
    if device.doubt and not (shows_trouble and (state in TROUBLE_STATES or state is State.OK)):
        return Truth.UNKNOWN
    return truth


def _is_fresh(device: DeviceState, *, is_outdated: bool) -> Truth:
    if device.unusable_reason or is_outdated:
        return Truth.NO
    return Truth.UNKNOWN if device.doubt else Truth.YES


def _of_readable(judge: Judge, device: DeviceState, state: State) -> Truth:
    match state:
        case State.ON | State.OPEN | State.ACTIVE:
            return _is_on(judge, device)
        case State.OK:
            return Truth.of(judge.health(device.alias).is_ok, Truth.UNKNOWN)
        case State.UNACKNOWLEDGED:
            return Truth.of(device.flag("AlUnAck"))
        case State.HIGH | State.LOW:
            return _is_beyond(judge, device, state)
        case State.AUTO | State.MANUAL | State.LOCAL if not _reports_mode(device):
            return Truth.NOT_REPORTED
        case State.AUTO:
            modes = KINDS_OF_STATE[State.OVERRIDDEN] & {Kind.MANUAL, Kind.FORCED, Kind.LOCAL}
            return Truth.of(
                device.flag("AuMoSt") is not False and not _shows(judge, device.alias, modes)
            )
    return _has_condition(judge, device, state)


def _has_condition(judge: Judge, device: DeviceState, state: State) -> Truth:
    alias, kinds = device.alias, KINDS_OF_STATE[state]
    if _shows(judge, alias, kinds):
        return Truth.YES
    if state in (State.TRIPPED, State.INTERLOCKED, State.FULL_STOP) and judge.may_be_held(alias):
        return Truth.UNKNOWN
    if state not in (State.ALARM, State.WARNING):
        return Truth.NO
    # An alarm counts for the sensor that it watches, for what it protects, and for the units above.
    health = judge.health(alias)
    below = judge.beneath(alias) if device.family is Family.UNIT else ()
    if any(each.kind in kinds for each in health.conditions) or any(
        _shows(judge, each, kinds) for each in below
    ):
        return Truth.YES
    is_complete = health.is_complete if device.family is Family.UNIT else not health.unread
    return Truth.NO if is_complete else Truth.UNKNOWN


def _is_on(judge: Judge, device: DeviceState) -> Truth:
    if device.family is Family.ALARM:
        return Truth.of(_shows(judge, device.alias, {Kind.ALARM, Kind.WARNING}))
    if device.is_off is not None:
        return Truth.of(not device.is_off)
    health = judge.health(device.alias)
    if health.doubtful_value is not None:
        return Truth.UNKNOWN
    if isinstance(health.value, bool):
        return Truth.of(health.value)
    is_position = device.family is Family.ACTUATOR and device.device.unit == "%"
    if is_position and health.value is not None:
        return Truth.of(health.value > _CLOSED_PERCENT)
    return Truth.NOT_REPORTED


def _is_beyond(judge: Judge, device: DeviceState, direction: State) -> Truth:
    """Whether a reading is too high or too low, by its limits or by the levels of its alarms."""
    health = judge.health(device.alias)
    if health.doubtful_value is not None:
        return Truth.UNKNOWN
    if health.value is None or isinstance(health.value, bool) or device.family in RUNNING_FAMILIES:
        return Truth.NOT_REPORTED
    watchers = filter(
        None, map(judge.inquiry.state, [device.alias, *judge.alarms_of(device.alias)])
    )
    flags = [each.flag(signal) for each in watchers for signal in _DIRECTION_SIGNALS[direction]]
    low, high = device.device.limits
    if direction is State.HIGH and high is not None:
        flags.append(health.value > high)
    if direction is State.LOW and low is not None:
        flags.append(health.value < low)
    known = [each for each in flags if each is not None]
    return Truth.of(any(known) if known else None)


def _shows(judge: Judge, alias: str, kinds: Iterable[Kind]) -> bool:
    return any(each.kind in kinds for each in judge.conditions(alias))


def _reports_mode(device: DeviceState) -> bool:
    return any(device.flag(signal) is not None for signal in _MODE_SIGNALS)
