"""Constructs the objects of CTRL classes, and finds their methods and events."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.engines.ctrl.language.syntax import Class, Function
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Frame, Instance, Machine, Routine
from unicos_assistant.engines.ctrl.tracing.symbols import Known, Unknown, Value

_MAX_BASES = 30
_MAX_CONSTRUCTION_DEPTH = 24


def lineage_of(machine: Machine, name: str) -> list[tuple[Class, Path]]:
    """Returns a class and its base classes, or an empty list if no such class is known."""
    lineage: list[tuple[Class, Path]] = []
    file = None
    while name and len(lineage) < _MAX_BASES:
        found = machine.look_up(name, file)
        if not (found and isinstance(found.declaration, Class)):
            if lineage:
                machine.record_gap(name, msg("this base class is not in the indexed code"))
            break
        lineage.append((found.declaration, found.file))
        name, file = found.declaration.base, found.file
    return lineage


def construct(machine: Machine, name: str, arguments: list[Value | Cell] | None) -> Value:
    """Makes an object. If `arguments` is None, each is an unknown named after its parameter."""
    lineage = lineage_of(machine, name)
    if not lineage or len(machine.frames) > _MAX_CONSTRUCTION_DEPTH:
        return Unknown(
            msg_context("traced value", "a {class_name}", class_name=name),
            type=name,
            is_anonymous=True,
        )
    instance = Instance(lineage)
    for declared, file in reversed(lineage):
        with machine.inside(
            Frame(machine.frame.thread, file, machine.frame.chain, line=declared.span.first_line)
        ):
            for variable, _ in declared.members.variables.values():
                if not variable.is_static:
                    initial = machine.evaluate(variable.initial) if variable.initial else None
                    value = machine.coerce(initial, variable.type, variable.name)
                    instance.fields[variable.name] = Cell(
                        variable.name, variable.type, value, declared_under=machine.condition()
                    )
    run_constructor(machine, instance, 0, arguments)
    return instance


def run_constructor(
    machine: Machine, instance: Instance, level: int, arguments: list[Value | Cell] | None
) -> None:
    """Runs the first constructor at or above a level of the lineage. That one runs its base's."""
    for declared, file in instance.lineage[level:]:
        if constructor := declared.members.functions.get(declared.name):
            machine.invoke(
                Routine(constructor, file, declared, instance),
                unknown_arguments(machine, constructor) if arguments is None else arguments,
            )
            return


def unknown_arguments(machine: Machine, function: Function) -> list[Value | Cell]:
    """Makes up arguments for a function whose caller is not traced."""
    arguments: list[Value | Cell] = []
    for each in function.parameters:
        class_name = each.type.removeprefix("shared_ptr<").removesuffix(">")
        if (
            each.type == "string"
            and machine.device_type
            and "type" in each.name.lower()
            and "widget" not in each.name.lower()
        ):
            arguments.append(Known(machine.device_type))
        elif class_name[:1].isupper() and lineage_of(machine, class_name):
            arguments.append(construct(machine, class_name, None))
        else:
            arguments.append(Unknown(each.name, type=each.type))
    return arguments


def copied(instance: Instance) -> Instance:
    return Instance(
        instance.lineage, {name: replace(cell) for name, cell in instance.fields.items()}
    )


def methods(
    lineage: list[tuple[Class, Path]], name: str, receiver: Instance | None
) -> Iterator[Routine]:
    """Yields each implementation of a method, starting with the most derived class."""
    for declared, file in lineage:
        if (function := declared.members.functions.get(name)) and function.body:
            yield Routine(function, file, declared, receiver)


def has_event(lineage: list[tuple[Class, Path]], name: str) -> bool:
    return any(name in declared.members.events for declared, _ in lineage)
