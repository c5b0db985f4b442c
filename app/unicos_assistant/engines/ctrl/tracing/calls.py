"""Decides whether a call goes to a function, a built-in, a method, an event or a shape."""

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.scopes import ScriptThread
from unicos_assistant.engines.ctrl.tracing import (
    container_builtins,
    datapoints,
    events,
    indirect_calls,
    objects,
    scripts,
    shapes,
    strings,
    vendor,
)
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments
from unicos_assistant.engines.ctrl.tracing.diagrams import alternatives, choose
from unicos_assistant.engines.ctrl.tracing.machine import Instance, Machine, Routine
from unicos_assistant.engines.ctrl.tracing.names import enclosing_classes, find_cell, find_routine
from unicos_assistant.engines.ctrl.tracing.symbols import (
    NO_SOURCES,
    NOTHING,
    TRUE,
    Known,
    ListValue,
    Shape,
    Unknown,
    Value,
    sources_of,
)
from unicos_assistant.engines.ctrl.values import element_type

_HANDLERS = {
    **datapoints.HANDLERS,
    **indirect_calls.HANDLERS,
    **events.HANDLERS,
    **scripts.HANDLERS,
    **shapes.HANDLERS,
    **strings.HANDLERS,
    **vendor.HANDLERS,
    **container_builtins.HANDLERS,
}
_NO_PROPERTIES = frozenset({"parentPanel", "rootPanel"})


def call(machine: Machine, node: syntax.Call, *, is_statement: bool) -> Value:
    """Traces a call, and returns its result."""
    callee = node.callee
    if isinstance(callee, syntax.Member):
        owner = shapes.owner_of(machine, callee)
        values = [owner, *map(machine.evaluate, node.arguments)]
        machine.frame.line = node.line
        return _method(
            Arguments(machine, "." + callee.name, [callee.owner, *node.arguments], values),
            is_statement=is_statement,
        )
    name = callee.text if isinstance(callee, syntax.Name) else ""
    arguments = Arguments(
        machine, name, node.arguments, list(map(machine.evaluate, node.arguments))
    )
    machine.frame.line = node.line
    if not name or ((cell := find_cell(machine, name)) and cell.type == "function_ptr"):
        return indirect_calls.call_each(arguments, machine.evaluate(callee), 0)
    return _function(arguments, is_statement=is_statement)


def _function(arguments: Arguments, *, is_statement: bool) -> Value:
    machine, name, frame = arguments.machine, arguments.name, arguments.machine.frame
    routine = find_routine(machine, name)
    is_constructor = routine and routine.owner and routine.owner.name == name
    if (
        routine
        and not is_constructor
        and (routine.owner or name not in _HANDLERS or routine.file == frame.file)
    ):
        return indirect_calls.invoke_with(arguments, routine, 0, is_statement=is_statement)
    if name == "invokeMethod":
        return _invoke_method(arguments)
    if name in _HANDLERS:
        return _HANDLERS[name](machine, arguments)
    lineage, member = enclosing_classes(machine, name)
    if objects.has_event(lineage, member) and frame.routine and frame.routine.receiver:
        return events.fire(machine, frame.routine.receiver.key, member, arguments.values)
    if name in frame.thread.open_panel.scope_lib.events:
        return events.fire(machine, frame.thread.open_panel.name, name, arguments.values)
    if objects.lineage_of(machine, name):
        return objects.construct(machine, name, [*arguments.values])
    if vendor.is_vendor_function(name):
        return vendor.call(machine, arguments)
    return _unresolved(arguments, name, indirect_calls.NOT_INDEXED)


def _invoke_method(arguments: Arguments) -> Value:
    """Handles `invokeMethod`, which calls a function of an object or a panel and writes no
    property.
    """
    machine, owner, method = arguments.machine, arguments.value(0), arguments.value(1)
    target = (
        owner
        if isinstance(owner, Instance) or owner.is_choice
        else shapes.named_shape(machine, owner)
    )
    if not (
        isinstance(method, Known)
        and (isinstance(target, Instance) or str(target) in machine.open_panels)
    ):
        return _unresolved(
            arguments, f"{target}.{method.spelling}", msg("it is not known what this belongs to")
        )
    expressions = [arguments.expressions[0], *arguments.expressions[2:]]
    values = [target, *arguments.values[2:]]
    return _method(
        Arguments(machine, "." + method.spelling, expressions, values), is_statement=False
    )


def _unresolved(arguments: Arguments, name: str, reason: str) -> Value:
    arguments.machine.record_gap(name, reason)
    return vendor.opaque(arguments, NO_SOURCES, NO_SOURCES)


def _method(arguments: Arguments, *, is_statement: bool) -> Value:
    machine, owners = arguments.machine, list(alternatives(arguments.values[0], TRUE))
    if arguments.name in _HANDLERS and not any(
        isinstance(each, Instance) or shapes.as_shape(machine, each) for each, _ in owners
    ):
        return _HANDLERS[arguments.name](machine, arguments)
    # A pointer that is null here would stop the script, so only the other owners count.
    real = [
        (each, when)
        for each, when in owners
        if not (isinstance(each, Known) or (isinstance(each, Unknown) and each.is_unset))
    ]
    result: Value | None = None
    for owner, when in real or owners:
        with machine.under(when) as is_possible:
            if is_possible:
                value = _method_of(arguments, owner, is_statement=is_statement)
                result = (
                    machine.conditions.bounded(choose(when, value, result)) if result else value
                )
    return result or NOTHING


def _method_of(arguments: Arguments, owner: Value, *, is_statement: bool) -> Value:
    machine, name, values = arguments.machine, arguments.name[1:], arguments.values[1:]
    if isinstance(owner, Instance):
        if method := next(objects.methods(owner.lineage, name, owner), None):
            return indirect_calls.invoke_with(arguments, method, 1)
        if objects.has_event(owner.lineage, name):
            return events.fire(machine, owner.key, name, values)
        return _unresolved(
            arguments,
            f"{owner.lineage[0][0].name}::{name}",
            msg("no such method is in the indexed code"),
        )
    if shapes.is_unknown_object(machine, owner, name):
        _unresolved(
            arguments, f"{owner}.{name}", msg("this is neither a variable nor a shape of the panel")
        )
        return Unknown(f"{owner}.{name}", is_anonymous=True, is_unset=True)
    if shape := shapes.as_shape(machine, owner):
        return _on_shape(arguments, shape, is_statement=is_statement)
    if isinstance(owner, Unknown) and (
        owner.type.startswith("shared_ptr")
        or owner.type[:1].isupper()
        or (is_statement and sources_of(values))
    ):
        return _unresolved(
            arguments, f"{owner}.{name}", msg("it is not known what this belongs to")
        )
    return vendor.call(machine, arguments)


def _on_shape(arguments: Arguments, shape: Shape, *, is_statement: bool) -> Value:
    machine, name, values = arguments.machine, arguments.name[1:], arguments.values[1:]
    if open_panel := machine.open_panels.get(shape.name):
        if function := open_panel.scope_lib.functions.get(name):
            return indirect_calls.invoke_with(
                arguments,
                Routine(
                    function, open_panel.file, thread=ScriptThread(open_panel, open_panel.scope_lib)
                ),
                1,
            )
        if name in _NO_PROPERTIES and open_panel.parent:
            return Shape(open_panel.parent.name)
    if name in _NO_PROPERTIES:
        return Unknown(name, type="shape")
    if not is_statement:
        return shapes.read_property(machine, shape, name, values)
    shapes.write_property(machine, shape, name, values)
    return NOTHING


def new_object(machine: Machine, new: syntax.New) -> Value:
    """Traces a `new` expression."""
    values = list(map(machine.evaluate, new.arguments))
    machine.frame.line = new.line
    if element_type(new.type):
        return ListValue(values)
    if not new.type[:1].isupper() and not objects.lineage_of(machine, new.type):
        return machine.coerce(next(iter(values), None), new.type)
    if not objects.lineage_of(machine, new.type):
        machine.record_gap(new.type, msg("no such class is in the indexed code"))
    return objects.construct(machine, new.type, [*values])
