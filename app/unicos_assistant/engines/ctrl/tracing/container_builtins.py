"""Handles the built-ins that work on lists, mappings and bits."""

from collections.abc import Mapping
from functools import partial

from unicos_assistant.engines.ctrl import stdlib
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing import containers, strings
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import leaves, lift
from unicos_assistant.engines.ctrl.tracing.machine import Machine
from unicos_assistant.engines.ctrl.tracing.names import find_cell, report_if_undeclared
from unicos_assistant.engines.ctrl.tracing.operators import bit_of, derived, with_bit
from unicos_assistant.engines.ctrl.tracing.symbols import (
    Known,
    ListValue,
    MappingValue,
    PartialString,
    Value,
)


def _on_container(function: stdlib.Builtin, machine: Machine, arguments: Arguments) -> Value:
    def apply(owner: Value, *others: Value) -> Value:
        is_text = isinstance(owner, Known | PartialString) and arguments.name[1:] in stdlib.METHODS
        if is_text and arguments.name.startswith("."):
            return strings.computed(arguments, stdlib.METHODS[arguments.name[1:]], owner, *others)
        try:
            return function(machine.conditions, owner, *others)  # type: ignore[no-any-return]
        except TypeError:  # The wrong number of arguments.
            return derived(str(arguments), owner, *others)

    return machine.conditions.apply(apply, arguments.value(0), *arguments.values[1:])


def _edit_container(function: stdlib.Builtin, machine: Machine, arguments: Arguments) -> Value:
    arguments.put(0, _on_container(function, machine, arguments))
    return Known(0)


def _take(machine: Machine, arguments: Arguments) -> Value:
    conditions, owner = machine.conditions, arguments.value(0)
    places = {".takeFirst": Known(0), ".takeAt": arguments.value(1)}
    place = places.get(arguments.name) or conditions.apply(
        partial(containers.last_place, conditions), owner
    )
    arguments.put(
        0, conditions.apply(partial(containers.EDITS[".removeAt"], conditions), owner, place)
    )
    return conditions.apply(partial(containers.QUERIES[".at"], conditions), owner, place)


def _append(machine: Machine, arguments: Arguments) -> Value:
    """Handles `dynAppend` and its variants. `dynAppend` itself empties a list that it appends."""
    conditions, more = machine.conditions, arguments.value(1)
    outer = arguments.type_at(0) if arguments.values else ""
    is_row = outer.startswith("dyn_dyn_") and not (
        len(arguments.values) > 1 and arguments.type_at(1).startswith("dyn_dyn_")
    )
    is_scalar = more.is_choice and not any(isinstance(each, ListValue) for each in leaves(more))
    add = partial(containers.appended, conditions, as_one=is_row or is_scalar)
    longer = (
        conditions.apply(lambda owner: add(owner, more), arguments.value(0))
        if is_scalar
        else conditions.apply(add, arguments.value(0), more)
    )
    arguments.put(0, longer)
    if (
        arguments.name == "dynAppend"
        and isinstance(more, ListValue)
        and isinstance(arguments.expressions[1], syntax.Name)
    ):
        cell = find_cell(machine, arguments.expressions[1].text)
        if cell and cell.frame:
            machine.write(cell, ListValue())
    return lift(containers.length_of, longer)


def _insert(machine: Machine, arguments: Arguments) -> Value:
    if len(arguments.values) == 3:
        machine.assign(
            syntax.Index(arguments.expressions[0], arguments.expressions[1]), arguments.value(2)
        )
    return Known(0)


def _assign_pointer(_machine: Machine, arguments: Arguments) -> Value:
    arguments.put(0, arguments.value(1))
    return Known(0)


def _get_bit(machine: Machine, arguments: Arguments) -> Value:
    report_if_undeclared(machine, arguments.value(0), arguments.value(1))
    return machine.conditions.apply(bit_of, arguments.value(0), arguments.value(1))


def _set_bit(machine: Machine, arguments: Arguments) -> Value:
    arguments.put(0, machine.conditions.apply(with_bit, *map(arguments.value, range(3))))
    return Known(0)


def _throw(machine: Machine, _arguments: Arguments) -> Value:
    machine.jump("throw")
    return Known(0)


HANDLERS: Mapping[str, Handler] = {
    **{name: partial(_on_container, function) for name, function in containers.QUERIES.items()},
    **{name: partial(_edit_container, function) for name, function in containers.EDITS.items()},
    **dict.fromkeys(stdlib.LIST_MAKERS, lambda _, arguments: ListValue(arguments.values)),
    **dict.fromkeys(("dynAppend", "dynAppendConst", ".append"), _append),
    "makeMapping": lambda _, arguments: MappingValue(
        {
            key.key: (key, value)
            for key, value in zip(arguments.values[::2], arguments.values[1::2], strict=False)
        }
    ),
    **dict.fromkeys((".takeAt", ".takeFirst", ".takeLast"), _take),
    "getBit": _get_bit,
    "setBit": _set_bit,
    ".insert": _insert,
    "assignPtr": _assign_pointer,
    "throw": _throw,
}
