"""Runs a function's body on its arguments, within the limits on depth and work."""

from unicos_assistant.domain.code import CallStep, CodeLocation
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing import objects
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    conjunction,
    ignoring_tests,
    is_never,
    meter,
    negate,
)
from unicos_assistant.engines.ctrl.tracing.machine import (
    MAX_IDLE_LIBRARY_WORK,
    Cell,
    Frame,
    IdleLibraryCallError,
    Instance,
    Machine,
    Routine,
)
from unicos_assistant.engines.ctrl.tracing.symbols import FALSE, NOTHING, Known, Unknown, Value

TOO_LONG = msg("it is too long to follow to its end")
_IDLE = msg("it drew nothing the first times, and was not followed again")
_MAX_CALL_DEPTH = 32
_MAX_RECURSIONS = 3
_MIN_IDLE_WORK = 600
_MAX_IDLE_RUNS = 2


def perform(machine: Machine, routine: Routine, arguments: list[Value | Cell]) -> Value:
    """Traces a call whose result is not used, unless the function has proved to have no effect.

    Logging is most of the work in a framework's code, and this is how it is skipped.
    """
    function = routine.function
    key = function, any(_value_of(each).sources for each in arguments)
    if machine.idle_runs[key] >= _MAX_IDLE_RUNS:
        machine.record_gap(routine, _IDLE)
        return NOTHING
    start, effects = meter.work, machine.effects
    before = [_value_of(each).key for each in arguments]
    result = invoke(machine, routine, arguments)
    if machine.effects != effects or before != [_value_of(each).key for each in arguments]:
        machine.idle_runs[key] -= _MAX_IDLE_RUNS
    elif meter.work - start > _MIN_IDLE_WORK and not routine.receiver:
        machine.idle_runs[key] += 1
    return result


def _value_of(argument: Value | Cell) -> Value:
    return argument.value if isinstance(argument, Cell) else argument


def invoke(machine: Machine, routine: Routine, arguments: list[Value | Cell]) -> Value:
    """Traces a call and returns its result. Past a limit, it records a gap and returns an unknown."""
    function = routine.function
    repeats = sum(
        each.routine is not None and each.routine.function is function for each in machine.frames
    )
    if function in machine.too_long:
        reason = TOO_LONG
    elif repeats >= _MAX_RECURSIONS or len(machine.frames) > _MAX_CALL_DEPTH:
        too_deep = msg("calls are nested more than {limit} deep", limit=_MAX_CALL_DEPTH)
        reason = msg("it calls itself") if repeats else too_deep
    elif result := _run_within_work_limit(machine, routine, arguments):
        return result
    else:
        reason = TOO_LONG
    machine.record_gap(routine, reason)
    for each in arguments:
        if isinstance(each, Cell) and each.is_untouched:
            machine.write(each, Unknown(each.name, type=each.type, is_incidental=True))
    return Unknown(str(routine), is_anonymous=True)


def _run_within_work_limit(
    machine: Machine, routine: Routine, arguments: list[Value | Cell]
) -> Value | None:
    """Runs a function, or returns None if it had to be abandoned.

    A library function that works long and touches no shape is abandoned, so that its caller can go
    on.
    """
    caller, depth = machine.frame, len(machine.frames)
    if (
        caller.routine is None
        or routine.file == caller.file
        or routine.receiver
        or machine.library_call_limit
    ):
        return _run(machine, routine, arguments)
    machine.library_call_limit = meter.work + MAX_IDLE_LIBRARY_WORK
    try:
        return _run(machine, routine, arguments)
    except IdleLibraryCallError:
        del machine.frames[depth:]
        machine.too_long.add(routine.function)
        return None
    finally:
        machine.library_call_limit = 0


def _run(machine: Machine, routine: Routine, arguments: list[Value | Cell]) -> Value:
    function, caller = routine.function, machine.frame
    machine.called.add(function)
    line = function.span.first_line
    chain = (*caller.chain, CallStep(str(routine), CodeLocation(routine.file, line)))
    thread = routine.thread or caller.thread
    frame = Frame(
        thread, routine.file, chain, routine, line=line, scopes=[{}], dollars=caller.dollars
    )
    with machine.inside(frame):
        _bind(machine, function, arguments)
        if routine.owner and routine.receiver and routine.owner.name == function.name:
            level = [declared for declared, _ in routine.receiver.lineage].index(routine.owner) + 1
            base_arguments: list[Value | Cell] = [*map(machine.evaluate, function.base_arguments)]
            objects.run_constructor(machine, routine.receiver, level, base_arguments)
        machine.execute(function.body or syntax.Block([]))
    _propagate_throws(machine, frame.jumps.get("throw", FALSE))
    return frame.result or Known(0)


def _bind(machine: Machine, function: syntax.Function, arguments: list[Value | Cell]) -> None:
    frame = machine.frame
    for place, parameter in enumerate(function.parameters):
        if place < len(arguments):
            given = arguments[place]
        elif parameter.initial:
            given = machine.evaluate(parameter.initial)
        else:
            given = Unknown(parameter.name)
        if not isinstance(given, Cell):
            is_shared = parameter.is_reference and isinstance(given, Instance)
            value = given if is_shared else machine.coerce(given, parameter.type, parameter.name)
            given = Cell(parameter.name, parameter.type, value, frame, seen_sources=value.sources)
        frame.scopes[0][parameter.name] = given


def _propagate_throws(machine: Machine, thrown: Value) -> None:
    """Makes the rest of the caller conditional on the function not having thrown.

    A throw that no DPE decides is an error path, and is left out of the caller's conditions.
    """
    if is_never(thrown):
        return
    frame = machine.frame
    survives = conjunction(
        frame.live, ignoring_tests(negate(thrown), lambda test: not test.sources)
    )
    if survives.key != frame.live.key:
        machine.narrow(negate(survives))
        machine.jump("throw")
        machine.effects += 1
        frame.live = machine.conditions.bounded(survives)
