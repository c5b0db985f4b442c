"""Resolves the names of variables, functions and `$` parameters at the current point of a trace."""

from pathlib import Path

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language.syntax import Class, Function, Variable
from unicos_assistant.engines.ctrl.scopes import Resolution, ScriptThread
from unicos_assistant.engines.ctrl.tracing.diagrams import choose
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Frame, Instance, Machine, Routine
from unicos_assistant.engines.ctrl.tracing.objects import lineage_of, methods
from unicos_assistant.engines.ctrl.tracing.symbols import Known, Unknown, Value
from unicos_assistant.engines.ctrl.values import element_type

UNDECLARED = "undeclared"
"""The type of a name that nothing declares, which is how code refers to a shape."""


def enclosing_classes(machine: Machine, name: str) -> tuple[list[tuple[Class, Path]], str]:
    """Returns the classes in which to look for a name, and the name without its class."""
    owner, _, member = name.rpartition("::")
    routine = machine.frame.routine
    if owner:
        return lineage_of(machine, owner), member
    if routine and routine.owner:
        if routine.receiver:
            return routine.receiver.lineage, member
        return lineage_of(machine, routine.owner.name), member
    return [], member


def find_cell(machine: Machine, name: str) -> Cell | None:
    """Returns the local, field, static or global variable of a name."""
    frame = machine.frame
    for scope in reversed(frame.scopes):
        if name in scope:
            return scope[name]
    lineage, member = enclosing_classes(machine, name)
    receiver = frame.routine and frame.routine.receiver
    if receiver and lineage and member in receiver.fields:
        return receiver.fields[member]
    if static := _static(machine, lineage, member):
        return static
    found = machine.look_up(name)
    if found:
        return _global(machine, found)
    added = machine.globals.get((UNDECLARED, name))
    return added if added and added.type != UNDECLARED else None


def undeclared(machine: Machine, name: str) -> Cell:
    """Returns the cell of a name that nothing declares.

    It counts as a shape's name until `addGlobal` or an assignment shows it to be a variable.
    """
    key = UNDECLARED, name
    if key not in machine.globals:
        value = Unknown(name, key=hash(key), type=UNDECLARED, is_bare=not name.isupper())
        machine.globals[key] = Cell(name, UNDECLARED, value)
    return machine.globals[key]


def add_global(machine: Machine, name: str, type_name: str = "") -> Cell:
    """Turns an undeclared name into a global variable."""
    cell = undeclared(machine, name)
    if cell.type == UNDECLARED:
        cell.type, cell.value = type_name, Unknown(name, type=type_name, is_unset=True)
    return cell


def field_of(machine: Machine, instance: Instance, name: str) -> Cell | None:
    return instance.fields.get(name) or _static(machine, instance.lineage, name)


def _static(machine: Machine, lineage: list[tuple[Class, Path]], name: str) -> Cell | None:
    for declared, file in lineage:
        if name in declared.members.variables:
            return _global(
                machine, Resolution(declared.members.variables[name][0], file, declared), declared
            )
    return None


def _global(machine: Machine, found: Resolution, owner: Class | None = None) -> Cell | None:
    variable = found.declaration
    if not isinstance(variable, Variable):
        return None
    key = found.namespace, variable.name
    if key not in machine.globals:
        cell = machine.globals[key] = Cell(
            variable.name, variable.type, Unknown(variable.name, type=variable.type, is_unset=True)
        )
        inside = (
            Routine(Function("", "", [], None, owner.span), found.file, owner) if owner else None
        )
        # It was set when its script was loaded, whatever the conditions are now.
        waiting = machine.frames
        machine.frames = [Frame(machine.frame.thread, found.file, (), inside, line=variable.line)]
        try:
            cell.value = _initial_value(
                machine, variable, cell.value, is_shared=isinstance(found.namespace, Path | Class)
            )
        finally:
            machine.frames = waiting
        cell.seen_sources = cell.value.sources
    return machine.globals[key]


def _initial_value(machine: Machine, variable: Variable, unset: Value, *, is_shared: bool) -> Value:
    """Returns the value with which a global starts.

    Code that is not traced may have changed it, so a flag's first value decides nothing.
    """
    if variable.initial is None:
        is_container = element_type(variable.type) or variable.type == "mapping"
        starts_empty = not is_shared if is_container else variable.type[:1].isupper()
        return machine.coerce(None, variable.type) if starts_empty else unset
    value = machine.coerce(machine.evaluate(variable.initial), variable.type, variable.name)
    is_flag = isinstance(value, Known) and (variable.type == "bool" or not value.value)
    return (
        choose(machine.conditions.unknown_test(), value, unset)
        if is_flag and not variable.is_const
        else value
    )


def find_routine(machine: Machine, name: str, file: Path | None = None) -> Routine | None:
    """Returns the method or function of a name."""
    lineage, member = enclosing_classes(machine, name)
    receiver = machine.frame.routine.receiver if machine.frame.routine else None
    if method := next(methods(lineage, member, receiver), None):
        return method
    found = machine.look_up(name, file)
    return (
        Routine(found.declaration, found.file)
        if found and isinstance(found.declaration, Function)
        else None
    )


def dollar(machine: Machine, name: str) -> Value:
    """Returns the value of a `$` parameter, which is unknown if no panel gives it."""
    frame, open_panel = machine.frame, machine.frame.thread.open_panel
    if name in frame.dollars:
        return frame.dollars[name]
    if name in open_panel.dollars and open_panel.parent:
        with machine.inside(
            Frame(ScriptThread(open_panel.parent), open_panel.parent.file, frame.chain)
        ):
            return machine.evaluate(open_panel.dollars[name])
    if machine.device_type and "type" in name.lower() and "widget" not in name.lower():
        return Known(machine.device_type)
    return Unknown(name, key=hash((name, open_panel)), type="string", is_bare=True)


def report_if_undeclared(machine: Machine, word: Value, selector: Value) -> None:
    """Records a gap if the constant that selects a bit or an item is not declared.

    The whole word then stands in for the part that the constant picks.
    """
    if word.sources and isinstance(selector, Unknown) and selector.type == UNDECLARED:
        machine.record_gap(selector, msg("this constant is not in the indexed code"))
