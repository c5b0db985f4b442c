"""Traces the writes to shapes' properties, and the reads of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.scopes import ScriptThread
from unicos_assistant.engines.ctrl.shape_calls import (
    COMMON_PROPERTIES,
    is_overwritten_by_next_write,
    write_groups,
)
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import alternatives, leaves, lift
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Machine, PropertyWrite, Routine
from unicos_assistant.engines.ctrl.tracing.names import UNDECLARED
from unicos_assistant.engines.ctrl.tracing.operators import is_string
from unicos_assistant.engines.ctrl.tracing.symbols import (
    NO_SOURCES,
    NOTHING,
    TRUE,
    Known,
    ListValue,
    Shape,
    Unknown,
    Value,
    return_code,
    sources_of,
)

_MAX_REPLACEABLE = 8
_ANY_COLUMN = "*"


def named_shape(machine: Machine, name: Value) -> Shape:
    """Returns the shape that a value names."""
    if isinstance(name, Shape):
        return name
    if isinstance(name, Known):
        return Shape(machine.frame.thread.shape_name(name.spelling))
    is_plain = isinstance(name, Unknown) and name.type == UNDECLARED
    return Shape(
        machine.frame.thread.shape_name(str(name) if is_plain else name.spelling),
        name.sources,
        0 if is_plain else name.key,
    )


def as_shape(machine: Machine, value: Value) -> Shape | None:
    """Returns a value as a shape if it can be one, and None otherwise."""
    is_shape = isinstance(value, Shape) or (
        isinstance(value, Unknown) and value.type in ("shape", UNDECLARED)
    )
    return named_shape(machine, value) if is_shape else None


def is_unknown_object(machine: Machine, owner: Value, method: str) -> bool:
    """Returns whether a method is called on an undeclared name that is no shape of the panel.

    Such a name is more likely an object whose code is not indexed.
    """
    open_panel = machine.frame.thread.open_panel
    if (
        not (isinstance(owner, Unknown) and owner.type == UNDECLARED and open_panel.source.panel)
        or method in COMMON_PROPERTIES
    ):
        return False
    return not any(
        owner.text in each.children
        or (each.source.panel and owner.text in each.source.panel.shapes)
        for each in open_panel.lineage()
    )


def owner_of(machine: Machine, member: syntax.Member) -> Value:
    """Evaluates what a member belongs to. In `Reference.Shape.property`, two names make one shape."""
    if isinstance(member.owner, syntax.Member):
        outer = owner_of(machine, member.owner)
        if not outer.is_choice and (shape := as_shape(machine, outer)):
            return replace(
                shape, name=f"{shape.name}.{member.owner.name}".removeprefix("self."), key=0
            )
    return machine.evaluate(member.owner)


def _cell(machine: Machine, shape: Shape, name: str, column: str) -> Cell:
    """Returns a property's cell, which holds only its sources: the operator may change its value."""
    key = shape.key, name, column
    if key not in machine.globals:
        machine.globals[key] = Cell("", "", NOTHING)
    return machine.globals[key]


def _column(name: str, arguments: Sequence[Value]) -> str:
    """Returns the column of a table's cell if it is given by name, or else the empty string."""
    is_named = name.endswith("RC") and len(arguments) > 1 and isinstance(arguments[1], Known)
    return arguments[1].spelling if is_named and is_string(arguments[1]) else ""


def read_property(
    machine: Machine, shape: Shape, name: str, arguments: Sequence[Value] = ()
) -> Value:
    """Returns a property's value: what was written, or what the panel or the operator put there."""
    if name == "name":
        return shape
    column = _column(name, arguments)
    cells = [
        _cell(machine, shape, name, each) for each in ((column, "") if column else (_ANY_COLUMN,))
    ]
    sources = sources_of(map(machine.read, cells))
    key = hash((shape.key, name, machine.runs, sources, *(each.key for each in arguments)))
    return Unknown(f"{shape}.{name}", sources, key, is_anonymous=True)


def write_property(machine: Machine, shape: Shape, name: str, values: Sequence[Value]) -> None:
    """Records a write to a property under the current condition."""
    value, condition = values[0] if len(values) == 1 else ListValue(values), machine.condition()
    write = PropertyWrite(
        shape.name, name, value, condition, shape.sources, machine.place, machine.frame.chain
    )
    machine.writes.append(write)
    machine.note_progress()
    replaces = len(values) == 1 and is_overwritten_by_next_write(name)
    if replaces:
        earlier = machine.replaceable.setdefault((shape.key, name), [])
        for each in earlier[-_MAX_REPLACEABLE:]:
            each.replaced_when.append(condition)
        earlier.append(write)
    for column in (_column(name, values), _ANY_COLUMN):
        cell = _cell(machine, shape, name, column)
        kept = NO_SOURCES if replaces and condition.key == TRUE.key else cell.value.sources
        sources = kept | value.sources | condition.sources
        if sources != cell.value.sources:
            machine.put(cell, Unknown(name, sources))
    _call_setter(machine, shape, name, values)


def _call_setter(machine: Machine, shape: Shape, name: str, values: Sequence[Value]) -> None:
    """Calls the setter of a reference's property, such as `setLevel` for `#property level`."""
    open_panel = machine.open_panels.get(shape.name)
    setter = open_panel and open_panel.scope_lib.functions.get("set" + name[:1].upper() + name[1:])
    if open_panel and setter and name in open_panel.scope_lib.properties:
        machine.invoke(
            Routine(setter, open_panel.file, thread=ScriptThread(open_panel, open_panel.scope_lib)),
            [*values],
        )


def _texts(values: Sequence[Value]) -> list[str | None]:
    firsts = [leaves(each)[0] for each in values]
    return [
        each.spelling if isinstance(each, Known) and is_string(each) else None for each in firsts
    ]


def _set(machine: Machine, arguments: Arguments) -> Value:
    values = arguments.values
    groups = list(write_groups(_texts(values), repeats_shape=arguments.name == "setMultiValue"))
    for shape, name, written in reversed(groups):  # WinCC OA applies the last first.
        _set_one(machine, values[shape], values[name], [values[place] for place in written])
    return return_code()


def _set_one(machine: Machine, shapes: Value, names: Value, values: Sequence[Value]) -> None:
    for shape, if_shape in alternatives(shapes, TRUE):
        if shapes.is_choice and isinstance(shape, Unknown) and shape.is_unset:
            continue
        targets = shape.everything if isinstance(shape, ListValue) else [shape]
        for name, when in alternatives(names, if_shape):
            with machine.under(when) as is_possible:
                for each in targets if is_possible else ():
                    write_property(machine, named_shape(machine, each), name.spelling, values)


def _get_shape(machine: Machine, arguments: Arguments) -> Value:
    """Handles `getShape([reference,] name)` and `getShape(module, panel, name)`."""
    outer = as_shape(machine, arguments.value(0)) if len(arguments.values) == 2 else None

    def shape(name: Value) -> Shape:
        if outer and isinstance(name, Known):
            return Shape(f"{outer}.{name.spelling}".removeprefix("self.").rstrip(".") or "self")
        return named_shape(machine, name)

    return lift(shape, arguments.value(len(arguments.values) - 1))


def _get(machine: Machine, arguments: Arguments) -> Value:
    values = arguments.values
    for shape, name, read in write_groups(
        _texts(values), repeats_shape=arguments.name == "getMultiValue"
    ):
        cell = [values[place] for place in read[:-1]]
        value = machine.conditions.apply(
            lambda owner, key, cell=cell: read_property(
                machine, named_shape(machine, owner), key.spelling, cell
            ),
            values[shape],
            values[name],
        )
        for place in read if values[name].spelling in ("position", "size") else read[-1:]:
            arguments.put(place, value)
    return return_code()


def _pause(machine: Machine, _arguments: Arguments) -> Value:
    """Handles `delay`. What was written before it is seen, even if it is overwritten afterwards."""
    machine.replaceable.clear()
    return Known(0)


HANDLERS: Mapping[str, Handler] = {
    "setValue": _set,
    "setMultiValue": _set,
    "getValue": _get,
    "getMultiValue": _get,
    "getShape": _get_shape,
    "delay": _pause,
}
