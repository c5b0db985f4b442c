"""Traces calls that are made through a name or a pointer, at once or later."""

from collections.abc import Iterator, Mapping
from functools import partial

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing import invocation
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import alternatives, choose, leaves, lift
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Instance, Machine, Routine
from unicos_assistant.engines.ctrl.tracing.names import UNDECLARED, find_cell, find_routine
from unicos_assistant.engines.ctrl.tracing.objects import methods
from unicos_assistant.engines.ctrl.tracing.symbols import TRUE, Known, Unknown, Value, return_code

AT_RUN_TIME = msg("this name is known only at run time")
NOT_INDEXED = msg("no such function is in the indexed code")


def routines(
    machine: Machine, callee: Value, receiver: Value | None = None
) -> Iterator[tuple[Routine, Value]]:
    """Yields each function that a value can name, and when. A name of no function is a gap."""
    owners: list[tuple[Instance | None, Value]] = [
        (each, when)
        for each, when in alternatives(receiver or TRUE, TRUE)
        if isinstance(each, Instance)
    ]
    for owner, if_owner in owners or [(None, TRUE)]:
        for each, when in alternatives(callee, if_owner):
            if routine := _routine(machine, each, owner):
                yield routine, when


def _routine(machine: Machine, callee: Value, owner: Instance | None) -> Routine | None:
    if isinstance(callee, Routine):
        name = callee.function.name
    elif isinstance(callee, Known):
        name = callee.spelling
    elif isinstance(callee, Unknown) and callee.type == UNDECLARED:
        name = callee.text
    else:
        machine.record_gap(callee.spelling, AT_RUN_TIME)
        return None
    if owner and (method := next(methods(owner.lineage, name.rpartition("::")[2], owner), None)):
        return method
    if isinstance(callee, Routine):
        return callee
    routine = find_routine(
        machine, name, machine.frame.thread.callback_file(name, machine.frame.file)
    )
    if name and not routine:
        machine.record_gap(name, NOT_INDEXED)
    return routine


def is_object(value: Value) -> bool:
    return any(isinstance(each, Instance) for each in leaves(value))


def passed_arguments(arguments: Arguments, routine: Routine, first: int) -> list[Value | Cell]:
    """Returns the arguments from `first` on. One that is taken by reference is given as its cell."""
    machine, frame = arguments.machine, arguments.machine.frame
    found: list[Value | Cell] = list(arguments.values[first:])
    pairs = zip(routine.function.parameters, arguments.expressions[first:], strict=False)
    for place, (parameter, expression) in enumerate(pairs):
        if parameter.is_reference and not parameter.is_const:
            own = isinstance(expression, syntax.Name) and find_cell(machine, expression.text)
            value = arguments.values[first + place]
            found[place] = own or Cell(parameter.name, parameter.type, value, frame, frame.live)
    return found


def invoke_with(
    arguments: Arguments, routine: Routine, first: int, *, is_statement: bool = False
) -> Value:
    """Calls a function with the arguments from `first` on, and writes back those it changed."""
    machine, given = arguments.machine, passed_arguments(arguments, routine, first)
    result = (invocation.perform if is_statement else invocation.invoke)(machine, routine, given)
    for place, each in enumerate(given, first):
        # An item or a field went in as a copy, and goes back the same way.
        if (
            isinstance(each, Cell)
            and not isinstance(arguments.expressions[place], syntax.Name)
            and each.value is not arguments.values[place]
        ):
            arguments.put(place, machine.read(each))
    return result


def call_each(
    arguments: Arguments, callee: Value, first: int, receiver: Value | None = None
) -> Value:
    """Calls each function that `callee` can name under its own condition, and merges the results."""
    machine, result = arguments.machine, None
    for routine, when in routines(machine, callee, receiver):
        with machine.under(when) as is_possible:
            if is_possible:
                value = invoke_with(arguments, routine, first)
                result = (
                    machine.conditions.bounded(choose(when, value, result)) if result else value
                )
    return result or Unknown(str(arguments), is_anonymous=True)


def _by_name(_machine: Machine, arguments: Arguments) -> Value:
    name_at = 1 if is_object(arguments.value(0)) else 0
    return call_each(arguments, arguments.value(name_at), name_at + 1, arguments.value(0))


def _start_thread(machine: Machine, arguments: Arguments) -> Value:
    first = 2 if is_object(arguments.value(0)) else 1
    for routine, when in routines(machine, arguments.value(first - 1), arguments.value(0)):
        with machine.under(when):
            machine.schedule(
                (routine.function, *map(str, arguments.values)),
                partial(machine.invoke, routine, [*arguments.values[first:]]),
            )
    return Unknown("thread", is_incidental=True)


def _is_defined(machine: Machine, arguments: Arguments) -> Value:
    def test(name: Value) -> Value:
        return (
            TRUE
            if isinstance(name, Known) and find_routine(machine, name.spelling)
            else Unknown(str(arguments), is_incidental=True)
        )

    return lift(test, arguments.value(0))


def _call_later(machine: Machine, arguments: Arguments) -> Value:
    """Schedules a timer's or a system event's callback, whose arguments come from no named DPE."""
    first = int(is_object(arguments.value(0)))
    for routine, when in routines(machine, arguments.value(first), arguments.value(0)):
        with machine.under(when):
            machine.schedule(routine.function, partial(machine.invoke, routine, []))
    return return_code()


HANDLERS: Mapping[str, Handler] = {
    **dict.fromkeys(("timedFunc", "sysConnect"), _call_later),
    "callFunction": _by_name,
    "startThread": _start_thread,
    "isFunctionDefined": _is_defined,
}
