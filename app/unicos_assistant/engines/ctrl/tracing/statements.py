"""Traces statements, going through every branch that can run under its own condition."""

from functools import partial

from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    choose,
    conjunction,
    disjunction,
    is_never,
    leaves,
    meter,
    negate,
)
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Machine
from unicos_assistant.engines.ctrl.tracing.names import find_cell
from unicos_assistant.engines.ctrl.tracing.operators import binary_operation
from unicos_assistant.engines.ctrl.tracing.symbols import FALSE, Known, Unknown, Value

_MAX_UNROLLED = 1_000
_MAX_IDLE_WORK = 8_000
_MAX_SUMMARY_ITERATIONS = 6


def execute(machine: Machine, statement: syntax.Statement) -> None:
    """Traces one statement under the current condition."""
    frame = machine.frame
    machine.take_step()
    match statement:
        case syntax.Evaluate():
            frame.line = statement.line
            machine.perform(statement.expression)
        case syntax.Declare():
            for variable in statement.variables:
                _declare(machine, variable)
        case syntax.Block():
            frame.scopes.append({})
            _run_all(machine, statement.statements)
            frame.scopes.pop()
        case syntax.If():
            _if(machine, statement)
        case syntax.Loop():
            _loop(machine, statement)
        case syntax.Switch():
            _switch(machine, statement)
        case syntax.Jump():
            _jump(machine, statement)
        case syntax.Try():
            _try(machine, statement)


def _run_all(machine: Machine, statements: list[syntax.Statement]) -> None:
    for statement in statements:
        if is_never(machine.frame.live):
            return
        execute(machine, statement)


def _declare(machine: Machine, variable: syntax.Variable) -> None:
    frame = machine.frame
    frame.line = variable.line
    value = machine.coerce(
        machine.evaluate(variable.initial) if variable.initial else None,
        variable.type,
        variable.name,
    )
    cell = Cell(
        variable.name,
        variable.type,
        value,
        frame,
        frame.live,
        variable.initial is None,
        value.sources,
    )
    if variable.is_static:
        cell = machine.globals.setdefault(
            (frame.file, variable.line, variable.name), Cell(variable.name, variable.type, value)
        )
    frame.scopes[-1][variable.name] = cell


def _rejoin(machine: Machine, *ends: Value) -> None:
    """Continues under the condition that any of the given paths was taken."""
    live: Value = FALSE
    for end in ends:
        live = machine.conditions.bounded(disjunction(live, end))
    machine.frame.live = live


def _if(machine: Machine, statement: syntax.If) -> None:
    frame, ends = machine.frame, []
    frame.line, start, has_left = statement.line, frame.live, False
    branches: list[tuple[syntax.Expression, syntax.Statement]] = [
        *statement.branches,
        (syntax.Literal(True), statement.otherwise or syntax.Block([])),
    ]
    for test, body in branches:
        truth, waiting = machine.conditions.truth(machine.evaluate(test)), frame.live
        machine.narrow(truth)
        entered = frame.live
        _run_all(machine, [syntax.Block([body])] if isinstance(body, syntax.Declare) else [body])
        has_left = has_left or frame.live.key != entered.key
        ends.append(frame.live)
        frame.live = waiting
        machine.narrow(negate(truth))
        if is_never(frame.live):
            break
    # Where no branch leaves early, nothing of their conditions may linger, even past the size limit.
    _rejoin(machine, *(ends if has_left else [start]))


def _loop(machine: Machine, loop: syntax.Loop) -> None:
    frame = machine.frame
    frame.scopes.append({})
    if loop.start:
        execute(machine, loop.start)
    start, exits_before = frame.live, frame.exit_count
    outer = {word: frame.jumps.pop(word, FALSE) for word in ("break", "continue")}
    ends = _unroll(machine, loop)
    if not is_never(frame.live):
        ends += _summarise_loop(machine, loop)
    is_endless = isinstance(loop.test, syntax.Literal) and is_never(frame.jumps.get("break", FALSE))
    broken = frame.jumps.get("break", FALSE)
    _rejoin(
        machine, *([*ends, broken] if frame.exit_count != exits_before or is_endless else [start])
    )
    frame.jumps |= outer
    frame.scopes.pop()


def _run_iteration(machine: Machine, loop: syntax.Loop) -> None:
    _run_all(machine, [loop.body])
    _rejoin(machine, machine.frame.live, machine.frame.jumps.pop("continue", FALSE))
    for step in loop.steps if not is_never(machine.frame.live) else ():
        machine.perform(step)


def _unroll(machine: Machine, loop: syntax.Loop) -> list[Value]:
    """Runs iterations while the loop's test is known, and returns the conditions that ended it."""
    frame, ends = machine.frame, list[Value]()
    if not loop.tests_first:
        _run_iteration(machine, loop)
    if isinstance(loop.test, syntax.Literal) and loop.test.value:
        return ends
    start, found = meter.work, (machine.source_gains, machine.effects)
    for _ in range(_MAX_UNROLLED):
        frame.line = loop.line
        test = machine.evaluate(loop.test)
        if is_never(frame.live) or not all(isinstance(each, Known) for each in leaves(test)):
            break
        truth = machine.conditions.truth(test)
        ends.append(conjunction(frame.live, negate(truth)))
        machine.narrow(truth)
        if is_never(frame.live):
            break
        _run_iteration(machine, loop)
        if found != (machine.source_gains, machine.effects):
            start, found = meter.work, (machine.source_gains, machine.effects)
        elif meter.work - start > _MAX_IDLE_WORK:
            break
    return ends


def _summarise_loop(machine: Machine, loop: syntax.Loop) -> list[Value]:
    """Stands in for any number of further iterations, and returns the conditions that end them.

    The body runs until no variable gains a new source.
    """
    frame, ends = machine.frame, []
    machine.replaceable.clear()
    for count in range(_MAX_SUMMARY_ITERATIONS):
        for cell in _counters(machine, loop):
            machine.write(
                cell,
                Unknown(cell.name, machine.read(cell).sources, type=cell.type, is_incidental=True),
            )
        frame.line, source_gains = loop.line, machine.source_gains
        truth = machine.conditions.truth(machine.evaluate(loop.test))
        ends.append(conjunction(frame.live, negate(truth)))
        machine.narrow(truth)
        _run_iteration(machine, loop)
        machine.replaceable.clear()
        if is_never(frame.live) or (machine.source_gains == source_gains and (count or loop.steps)):
            break
    is_endless = isinstance(loop.test, syntax.Literal)
    return ends if is_endless else [*ends, frame.live]


def _counters(machine: Machine, loop: syntax.Loop) -> list[Cell]:
    """Returns the variables that a loop steps on each iteration."""
    statements = loop.body.statements if isinstance(loop.body, syntax.Block) else [loop.body]
    steps = [
        *loop.steps,
        *(each.expression for each in statements if isinstance(each, syntax.Evaluate)),
    ]
    names = [
        each.target.text
        for each in steps
        if isinstance(each, syntax.Assign)
        and isinstance(each.target, syntax.Name)
        and (each in loop.steps or (each.operator and isinstance(each.value, syntax.Literal)))
    ]
    return [cell for name in names if (cell := find_cell(machine, name)) and cell.type != "string"]


def _switch(machine: Machine, switch: syntax.Switch) -> None:
    frame, conditions = machine.frame, machine.conditions
    frame.line, start, exits_before = switch.line, frame.live, frame.exit_count
    subject, unmatched, entries = machine.evaluate(switch.subject), start, []
    for label, _ in switch.cases:
        matches = _matches(machine, subject, label) if label else FALSE
        entries.append(conjunction(unmatched, matches))
        unmatched = conditions.bounded(conjunction(unmatched, negate(matches)))
    outer, continued = frame.jumps.pop("break", FALSE), frame.jumps.get("continue")
    frame.live = FALSE
    frame.scopes.append({})
    for (label, body), entry in zip(switch.cases, entries, strict=True):
        _rejoin(machine, frame.live, entry if label else unmatched)
        _run_all(machine, body)
    frame.scopes.pop()
    has_default = any(label is None for label, _ in switch.cases)
    ends = [frame.live, frame.jumps.get("break", FALSE), FALSE if has_default else unmatched]
    has_left = frame.exit_count != exits_before or frame.jumps.get("continue") is not continued
    _rejoin(machine, *(ends if has_left else [start]))
    frame.jumps["break"] = outer


def _matches(machine: Machine, subject: Value, label: syntax.Expression) -> Value:
    conditions = machine.conditions
    is_equal = partial(binary_operation, conditions, "==")
    return conditions.truth(conditions.apply(is_equal, subject, machine.evaluate(label)))


def _jump(machine: Machine, jump: syntax.Jump) -> None:
    frame = machine.frame
    frame.line = jump.line
    if jump.value:
        value = machine.coerce(
            machine.evaluate(jump.value), frame.routine.function.returns if frame.routine else ""
        )
        frame.result = (
            machine.conditions.bounded(choose(frame.live, value, frame.result))
            if frame.result
            else value
        )
    machine.jump(jump.word)


def _try(machine: Machine, statement: syntax.Try) -> None:
    frame = machine.frame
    start, outer = frame.live, frame.jumps.pop("throw", FALSE)
    execute(machine, statement.body)
    if statement.handler:
        finished, thrown = frame.live, frame.jumps.pop("throw", FALSE)
        # A built-in can throw too.
        _rejoin(machine, thrown, conjunction(start, machine.conditions.unknown_test()))
        _run_all(machine, [statement.handler])
        _rejoin(machine, finished, frame.live)
    if statement.cleanup:
        finished, frame.live = frame.live, start
        execute(machine, statement.cleanup)
        machine.narrow(finished)
    frame.jumps["throw"] = disjunction(outer, frame.jumps.get("throw", FALSE))
