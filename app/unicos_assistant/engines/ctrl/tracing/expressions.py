"""Evaluates expressions, and assigns to variables, items, fields and properties."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl import values
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing import calls, containers, objects, operators, shapes
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    alternatives,
    choose,
    conjunction,
    disjunction,
    leaves,
    lift,
    negate,
    restrict,
)
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Instance, Machine
from unicos_assistant.engines.ctrl.tracing.names import (
    add_global,
    dollar,
    field_of,
    find_cell,
    find_routine,
    report_if_undeclared,
    undeclared,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    NOTHING,
    TRUE,
    Known,
    ListValue,
    MappingValue,
    Shape,
    Unknown,
    Value,
    code_list,
    code_text,
)

_LOOSE_TYPES = ("", "anytype", "mixed", "void", "auto")


def evaluate(machine: Machine, expression: syntax.Expression) -> Value:  # noqa: C901 - one case for each kind of node
    """Returns the symbolic value of an expression, and traces its side effects."""
    conditions = machine.conditions
    match expression:
        case syntax.Literal():
            return Known(expression.value, machine.place)
        case syntax.Name():
            return _name(machine, expression.text)
        case syntax.Call():
            return calls.call(machine, expression, is_statement=False)
        case syntax.Operation():
            return (
                _logical(machine, expression)
                if expression.rest and expression.rest[0][0] in ("&&", "||")
                else _operation(machine, expression)
            )
        case syntax.Index():
            owner, key = evaluate(machine, expression.owner), _position(machine, expression)
            report_if_undeclared(machine, owner, key)
            item = conditions.apply(partial(containers.item_of, conditions), owner, key)
            return restrict(item, machine.condition()) if item.is_choice else item
        case syntax.Assign():
            return _assignment(machine, expression)
        case syntax.Unary():
            return conditions.apply(
                partial(operators.unary_operation, conditions, expression.operator),
                evaluate(machine, expression.operand),
            )
        case syntax.Dollar():
            return dollar(machine, expression.text)
        case syntax.Member():
            return conditions.apply(
                partial(_member, machine, expression.name), shapes.owner_of(machine, expression)
            )
        case syntax.Cast():
            return coerce(machine, evaluate(machine, expression.operand), expression.type)
        case syntax.Conditional():
            truth = conditions.truth(evaluate(machine, expression.test))
            then = _evaluate_if(machine, truth, expression.then)
            otherwise = _evaluate_if(machine, negate(truth), expression.otherwise)
            return restrict(conditions.bounded(choose(truth, then, otherwise)), machine.frame.live)
        case syntax.New():
            return calls.new_object(machine, expression)


def _evaluate_if(machine: Machine, condition: Value, expression: syntax.Expression) -> Value:
    with machine.under(condition) as is_possible:
        return evaluate(machine, expression) if is_possible else NOTHING


def _name(machine: Machine, name: str) -> Value:
    if cell := find_cell(machine, name):
        return machine.read(cell)
    frame = machine.frame
    if name == "this":
        return (frame.routine and frame.routine.receiver) or Shape(frame.thread.shape_name(""))
    if name == "self":
        return Shape(frame.thread.open_panel.name)
    return find_routine(machine, name) or machine.read(undeclared(machine, name))


def _operation(machine: Machine, operation: syntax.Operation) -> Value:
    result = evaluate(machine, operation.first)
    for symbol, operand in operation.rest:
        right = evaluate(machine, operand)
        if symbol in ("&", ">>"):
            report_if_undeclared(machine, result, right)
        result = machine.conditions.apply(
            partial(operators.binary_operation, machine.conditions, symbol), result, right
        )
    return result


def _logical(machine: Machine, operation: syntax.Operation) -> Value:
    symbol, conditions = operation.rest[0][0], machine.conditions
    operands = [evaluate(machine, operation.first)]
    truth = conditions.truth(operands[0])
    for _, operand in operation.rest:
        operands.append(_evaluate_if(machine, truth if symbol == "&&" else negate(truth), operand))
        truth = conditions.bounded(
            (conjunction if symbol == "&&" else disjunction)(truth, conditions.truth(operands[-1]))
        )
    if not truth.is_choice or all(
        isinstance(leaf, Known) for each in operands for leaf in leaves(each)
    ):
        return truth
    return replace(
        operators.derived(code_list(f" {symbol} ", operands), *operands, type_name="bool"),
        truth=truth,
    )


def _position(machine: Machine, index: syntax.Index) -> Value:
    """Evaluates an index. A vector counts from 0, so its index is shifted to count from 1."""
    key, cell = evaluate(machine, index.key), _cell_of(machine, index.owner)
    if cell and cell.type.startswith("vector<"):
        return lift(
            lambda place: operators.binary_operation(machine.conditions, "+", place, Known(1)), key
        )
    return key


def _cell_of(machine: Machine, expression: syntax.Expression) -> Cell | None:
    if isinstance(expression, syntax.Name):
        return find_cell(machine, expression.text)
    if isinstance(expression, syntax.Member) and isinstance(
        expression.owner, syntax.Name | syntax.Member
    ):
        owner = evaluate(machine, expression.owner)
        return field_of(machine, owner, expression.name) if isinstance(owner, Instance) else None
    return None


def _member(machine: Machine, name: str, owner: Value) -> Value:
    if isinstance(owner, Instance):
        cell = field_of(machine, owner, name)
        return (
            machine.read(cell)
            if cell
            else next(objects.methods(owner.lineage, name, owner), None) or Unknown(name)
        )
    if shape := shapes.as_shape(machine, owner):
        return shapes.read_property(machine, shape, name)
    return replace(operators.derived(code_text(owner, ".", name), owner), is_anonymous=False)


def _assignment(machine: Machine, assignment: syntax.Assign) -> Value:
    conditions = machine.conditions
    new = old = evaluate(machine, assignment.value)
    if assignment.operator:
        old = evaluate(machine, assignment.target)
        new = conditions.apply(
            partial(operators.binary_operation, conditions, assignment.operator), old, new
        )
    machine.frame.line = assignment.line
    assign(machine, assignment.target, new)
    return old if assignment.gives_old_value else new


def assign(machine: Machine, target: syntax.Expression, value: Value) -> None:
    """Assigns to a variable, an item, a field or a property, under the current condition."""
    if isinstance(target, syntax.Name) and (cell := find_cell(machine, target.text)):
        machine.write(cell, value)
    elif isinstance(target, syntax.Name):
        machine.write(add_global(machine, target.text), value)
    elif isinstance(target, syntax.Index):
        _assign_item(machine, target, value)
    elif isinstance(target, syntax.Call) and isinstance(target.callee, syntax.Member):
        # `box.state(0) = value` is `box.state(0, value)`.
        _assign_member(
            machine, target.callee, [*(evaluate(machine, each) for each in target.arguments), value]
        )
    elif isinstance(target, syntax.Member):
        _assign_member(machine, target, [value])


def _assign_member(machine: Machine, target: syntax.Member, written: list[Value]) -> None:
    for owner, when in alternatives(shapes.owner_of(machine, target), TRUE):
        with machine.under(when):
            if isinstance(owner, Instance) and (cell := field_of(machine, owner, target.name)):
                machine.write(cell, written[-1])
            elif shape := shapes.as_shape(machine, owner):
                shapes.write_property(machine, shape, target.name, written)
            elif written[-1].sources and not isinstance(owner, Known):
                machine.record_gap(
                    f"{owner}.{target.name}", msg("it is not known what this belongs to")
                )


def _assign_item(machine: Machine, target: syntax.Index, value: Value) -> None:
    """Assigns to an item, so that only the item becomes a decision and not the whole list."""
    conditions, keys = machine.conditions, []
    owner: syntax.Expression = target
    while isinstance(owner, syntax.Index):
        keys.append(_position(machine, owner))
        owner = owner.owner
    cell = _cell_of(machine, owner)
    guard = machine.guard_of(cell) if cell else TRUE
    element = (cell.type if cell else "").removeprefix("dyn_" * len(keys))
    value = coerce(machine, value, element) if cell and element != cell.type else value
    change: Callable[[Value], Value] = lambda old: conditions.bounded(choose(guard, value, old))  # noqa: E731
    for key in keys:
        change = partial(_changed_item, machine, key, change)
    if cell:
        machine.put(cell, change(cell.value))
    else:
        assign(machine, owner, change(evaluate(machine, owner)))


def _changed_item(
    machine: Machine, key: Value, change: Callable[[Value], Value], owner: Value
) -> Value:
    conditions = machine.conditions
    return conditions.apply(
        lambda plain, place: containers.with_item(conditions, plain, place, change), owner, key
    )


def coerce(machine: Machine, value: Value | None, type_name: str, name: str = "") -> Value:
    """Converts a value for a variable of this type and name. None gives the type's default."""
    if value is not None:
        return lift(partial(_coerce_leaf, machine, type_name, name), value)
    if type_name[:1].isupper() and objects.lineage_of(machine, type_name):
        return objects.construct(machine, type_name, [])
    default = values.default_of(type_name)
    if isinstance(default, list):
        return ListValue()
    if isinstance(default, dict):
        return MappingValue({})
    return Known(None if isinstance(default, bytes) else default)


def _coerce_leaf(machine: Machine, type_name: str, name: str, value: Value) -> Value:
    element = values.element_type(type_name)
    if type_name == "shape" and operators.is_string(value):
        return shapes.named_shape(machine, value)
    if isinstance(value, Unknown):
        return _coerce_unknown(value, type_name, name)
    if isinstance(value, Instance):
        return objects.copied(value) if type_name[:1].isupper() else value
    if element in values.WORDS and isinstance(value, ListValue):
        return ListValue((coerce(machine, each, element) for each in value.items), value.rest)
    if element and not isinstance(value, ListValue):
        return ListValue() if value.key == NOTHING.key else ListValue([value])
    if isinstance(value, Known) and type_name not in _LOOSE_TYPES and type_name != "mapping":
        converted = values.converted(value.value, type_name)
        return value if converted is value.value else Known(converted, value.origin)
    return value


def _coerce_unknown(value: Unknown, type_name: str, name: str) -> Unknown:
    if name and value.sources and not value.variable:
        value = replace(value, variable=name)
    elif name and value.is_anonymous and not value.sources:
        value = replace(value, text=name, is_anonymous=False)
    keeps_type = type_name in (*_LOOSE_TYPES, value.type) or (
        value.type == "bool" and type_name in values.INTEGERS
    )
    if keeps_type:
        return value
    # Turned into a flag or a text, its bits are no longer where they were.
    return replace(
        value, type=type_name, lanes=() if type_name in ("bool", "string") else value.lanes
    )
