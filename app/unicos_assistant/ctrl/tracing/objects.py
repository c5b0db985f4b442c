"""Classes: making objects, finding their members, and their events."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from unicos_assistant.ctrl.language.syntax import Class, Function
from unicos_assistant.ctrl.tracing.machine import Cell, Frame, Instance, Machine, Routine
from unicos_assistant.ctrl.tracing.symbols import Known, Unknown, Value

_MAX_BASES = 30
_MAX_CONSTRUCTION_DEPTH = 24


def lineage_of(machine: Machine, name: str) -> list[tuple[Class, Path]]:
    """Empty if no such class is known."""
    lineage: list[tuple[Class, Path]] = []
    file = None
    while name and len(lineage) < _MAX_BASES:
        found = machine.look_up(name, file)
        if not (found and isinstance(found.declaration, Class)):
            if lineage:
                machine.record_gap(name, "this base class is not in the indexed code")
            break
        lineage.append((found.declaration, found.file))
        name, file = found.declaration.base, found.file
    return lineage


def construct(machine: Machine, name: str, arguments: list[Value | Cell] | None) -> Value:
    """With no arguments given, each is unknown and keeps its parameter's name."""
    lineage = lineage_of(machine, name)
    if not lineage or len(machine.frames) > _MAX_CONSTRUCTION_DEPTH:
        return Unknown(f"a {name}", type=name, is_anonymous=True)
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
    """The first from this level up; it runs its own base's in turn."""
    for declared, file in instance.lineage[level:]:
        if constructor := declared.members.functions.get(declared.name):
            machine.invoke(
                Routine(constructor, file, declared, instance),
                unknown_arguments(machine, constructor) if arguments is None else arguments,
            )
            return


def unknown_arguments(machine: Machine, function: Function) -> list[Value | Cell]:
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
    for declared, file in lineage:
        if (function := declared.members.functions.get(name)) and function.body:
            yield Routine(function, file, declared, receiver)


def has_event(lineage: list[tuple[Class, Path]], name: str) -> bool:
    return any(name in declared.members.events for declared, _ in lineage)
