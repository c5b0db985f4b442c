"""Finds which of the devices that an alarm reads made it trip."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from unicos_assistant.domain.diagnosis import Kind
from unicos_assistant.domain.plant import SIGNAL_FAMILIES, Family
from unicos_assistant.domain.text import (
    msg,
    msg_context,
)
from unicos_assistant.engines.diagnosis.histories import Movement, creep, disagreement, movement
from unicos_assistant.engines.diagnosis.inquiry import Evidence, Inquiry, Trouble
from unicos_assistant.engines.diagnosis.phrases import value_words
from unicos_assistant.engines.diagnosis.run_state import cannot_tell, stopped_since
from unicos_assistant.engines.diagnosis.state import DeviceState

VALUE = "PosSt"
LONGEST_DELAY = timedelta(minutes=10)
"""How long an alarm may wait after its input has moved."""
_SAME_MOMENT = timedelta(seconds=2)
_MAX_CREEP_TIME = timedelta(hours=1)
_MAX_SAMPLE_DELAY = timedelta(seconds=30)
"""An analog value is polled, and can be stamped later than the alarm that it raised."""
_OWN_FAULTS = (Kind.IO_ERROR, Kind.FORCED, Kind.SIMULATED)
_PASSED_ON = (
    Kind.ALARM,
    Kind.WARNING,
    Kind.FULL_STOP,
    Kind.TEMPORARY_STOP,
    Kind.POSITION_MISMATCH,
    Kind.IO_ERROR,
)


def triggers(
    inquiry: Inquiry, reader: DeviceState, inputs: Sequence[DeviceState], at: datetime
) -> list[Trouble]:
    """Returns the troubles of the inputs that set off their reader at a given moment.

    A fault of an input counts first, then the input that moved last, then the only input that can
    be it.
    """
    usable = [each for each in inputs if not each.unusable_reason]
    evident = [
        trouble for each in inputs for trouble in _evident_troubles(inquiry, reader, each, at)
    ]
    # A fault that had long been there without tripping the alarm is no reason for it now.
    if recent := [
        trouble for trouble in evident if (inquiry.start_of(trouble) or at) > at - LONGEST_DELAY
    ]:
        return recent
    if moved := _moved_last(inquiry, reader, usable, at):
        return moved
    if evident:
        return evident
    if frozen := [each for each in inputs if each.is_frozen]:
        return [Trouble(each.device.front_end, Kind.FRONT_END) for each in frozen]
    if stopped := _stopped_unseen(inquiry, reader, inputs, at):
        return stopped
    is_all_read = len(usable) == len({*reader.device.inputs, *(each.alias for each in inputs)})
    if is_all_read and reader.family is Family.ALARM:
        return _by_elimination(inquiry, reader, usable, at)
    return []


def _stopped_unseen(
    inquiry: Inquiry, reader: DeviceState, inputs: Sequence[DeviceState], at: datetime
) -> list[Trouble]:
    """Returns the stops of inputs that do not report their state, and whose master or interlock does."""
    return [
        Trouble(each.alias, Kind.STOPPED)
        for each in filter(cannot_tell, inputs)
        if (since := stopped_since(inquiry, each)) and since <= at + inquiry.slack(reader, each)
    ]


def _by_elimination(
    inquiry: Inquiry, reader: DeviceState, inputs: Sequence[DeviceState], at: datetime
) -> list[Trouble]:
    """Blames the only input that there is, the only one that moved at all, or the only sensor."""
    signals = [each for each in inputs if each.family in SIGNAL_FAMILIES]
    if len(signals) == len(inputs) == 1:
        moved = last_movement(signals[0], at + inquiry.slack(reader, signals[0]))
        return [as_trigger(inquiry, signals[0], moved, at)]
    until = at + _MAX_SAMPLE_DELAY
    if not all((past := each.history(VALUE)) and past[0][0] <= until for each in signals):
        return []
    moving = [(each, moved) for each in signals if (moved := _slight_movement(each, at))]
    if len(moving) == 1:
        return [as_trigger(inquiry, *moving[0], at)]
    live = [each for each in inputs if each.family is not Family.PROGRAM]
    if not moving and len(live) == 1 and live[0].family is Family.SENSOR:
        return [as_trigger(inquiry, live[0], None, at)]
    return []


def _slight_movement(state: DeviceState, at: datetime) -> Movement | None:
    """Returns any move of a signal in the hour before a moment, however slow."""
    until = at + _MAX_SAMPLE_DELAY
    moves = [last_movement(state, until)]
    if _is_analog(state):
        moves.append(creep(state.history(VALUE), until))
    return next((each for each in moves if each and each.at > at - _MAX_CREEP_TIME), None)


def _is_analog(state: DeviceState) -> bool:
    return "analog" in state.device.type.casefold() or any(
        isinstance(value, float) for _, value in state.history(VALUE)
    )


def last_movement(state: DeviceState, until: datetime) -> Movement | None:
    """Returns the last move of a device's value up to a moment."""
    history, is_analog = state.history(VALUE), _is_analog(state)
    if len(history) == 1 and not is_analog and history[0][0] <= until:
        # Elements change only on events, so a lone value's time is that of its last change.
        return Movement(history[0][0], None, history[0][1], is_first=False)
    return movement(history, until, is_analog=is_analog)


def as_trigger(
    inquiry: Inquiry, state: DeviceState, moved: Movement | None, at: datetime
) -> Trouble:
    """Makes a trouble of a signal's move, and records what shows it."""
    trouble = Trouble(
        state.alias, Kind.SIGNAL if state.family is Family.SENSOR else Kind.PROGRAM_STATUS
    )
    history, unit = state.history(VALUE), state.device.unit
    if moved and moved.before is not None:
        what = msg(
            "Went from {before} to {after}",
            before=value_words(moved.before, unit),
            after=value_words(moved.after, unit),
        )
    elif history:
        what = msg_context("trigger", "Reads {value}", value=value_words(history[-1][1], unit))
    else:
        what = msg("Is what the alarm reads")
    is_timely = moved and moved.at > at - LONGEST_DELAY
    inquiry.evidence.setdefault(
        trouble, Evidence(moved.at if moved and is_timely else at, what, VALUE)
    )
    return trouble


def _evident_troubles(
    inquiry: Inquiry, reader: DeviceState, source: DeviceState, at: datetime
) -> list[Trouble]:
    """Returns the faults and stops that an input shows itself, and that began early enough."""
    if source.is_frozen:
        found = [Trouble(source.device.front_end, Kind.FRONT_END)]
    elif source.family in SIGNAL_FAMILIES:
        found = [Trouble(source.alias, kind) for kind in _OWN_FAULTS if kind in source.troubles][:1]
        found = found or mismatch(inquiry, source, at)
    else:
        found = [Trouble(source.alias, kind) for kind in _PASSED_ON if kind in source.troubles]
        if source.is_off and source.family is not Family.ALARM and not source.unusable_reason:
            found.append(Trouble(source.alias, Kind.STOPPED))
    latest = at + inquiry.slack(reader, source)
    return [trouble for trouble in found if (inquiry.start_of(trouble) or at) <= latest]


def _commands_of(inquiry: Inquiry, state: DeviceState) -> list[DeviceState]:
    if state.family is not Family.SENSOR or state.unusable_reason or not is_digital(state):
        return []
    inputs = inquiry.linked(state, state.device.inputs, with_history=True)
    return [
        each
        for each in inputs
        if each.family is Family.COMMAND and not each.unusable_reason and is_digital(each)
    ]


def is_digital(state: DeviceState) -> bool:
    history = state.history(VALUE)
    return bool(history) and all(
        value in (0, 1) and not isinstance(value, float) for _, value in history
    )


def mismatch(inquiry: Inquiry, feedback: DeviceState, at: datetime) -> list[Trouble]:
    """Finds a feedback that differs from its command. With several commands, it must differ from all."""
    commands, now = _commands_of(inquiry, feedback), inquiry.snapshot.now_of(feedback.alias)
    starts = [
        start
        for each in commands
        if (start := disagreement(feedback.history(VALUE), each.history(VALUE), at, now))
    ]
    if not commands or len(starts) < len(commands):
        return []
    trouble = Trouble(feedback.alias, Kind.FEEDBACK_MISMATCH)
    what = msg("Did not follow its command {command}", command=commands[0].alias)
    inquiry.evidence.setdefault(trouble, Evidence(max(starts), what, VALUE))
    return [trouble]


def _moved_last(
    inquiry: Inquiry, reader: DeviceState, inputs: Sequence[DeviceState], at: datetime
) -> list[Trouble]:
    """Returns the likeliest inputs among those that moved shortly before the alarm."""
    moves = [
        (each, moved)
        for each in inputs
        if each.family in SIGNAL_FAMILIES
        and (moved := last_movement(each, at + inquiry.slack(reader, each)))
        and moved.at > at - LONGEST_DELAY
    ]
    # On one clock, a move after the alarm counts only for want of one before it.
    timely = [
        (each, moved)
        for each, moved in moves
        if moved.at <= at or each.device.front_end != reader.device.front_end
    ]
    moves = timely if any(each.family is Family.SENSOR for each, _ in timely) else moves
    if not moves:
        return []

    def likelihood(move: tuple[DeviceState, Movement]) -> tuple[bool, bool]:
        """Ranks field signals before the program's, and a first change before one of many."""
        return move[0].family is Family.SENSOR, move[1].is_first

    top = max(map(likelihood, moves))
    best = [move for move in moves if likelihood(move) == top]
    latest = min(max(moved.at for _, moved in best), at)
    return [
        as_trigger(inquiry, each, moved, at)
        for each, moved in best
        if moved.at >= latest - _SAME_MOMENT
    ]
