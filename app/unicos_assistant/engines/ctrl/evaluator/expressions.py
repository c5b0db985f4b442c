"""Evaluates expressions."""

from functools import partial
from typing import Any

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl import stdlib, values
from unicos_assistant.engines.ctrl.evaluator.base import (
    ArgumentReference,
    ByReference,
    CallFrame,
    Evaluator,
    ShapeName,
    Slot,
)
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.scopes import ScriptThread
from unicos_assistant.engines.ctrl.values import CtrlError, is_true

_MAX_LIST_GROWTH = 100_000


def evaluate(evaluator: Evaluator, expression: syntax.Expression) -> Any:  # noqa: C901 - one case for each kind of node
    match expression:
        case syntax.Name():
            return _name(evaluator, expression.text)
        case syntax.Literal():
            return expression.value
        case syntax.Call():
            return call(evaluator, expression, is_statement=False)
        case syntax.Index():
            return _item(evaluate(evaluator, expression.owner), _key(evaluator, expression))
        case syntax.Operation():
            return _operation(evaluator, expression)
        case syntax.Assign():
            return _assignment(evaluator, expression)
        case syntax.Unary():
            return values.unary_operation(
                expression.operator, evaluate(evaluator, expression.operand)
            )
        case syntax.Conditional():
            return evaluate(
                evaluator,
                expression.then
                if is_true(evaluate(evaluator, expression.test))
                else expression.otherwise,
            )
        case syntax.Cast():
            return evaluator.coerce(evaluate(evaluator, expression.operand), expression.type)
        case syntax.Dollar():
            return dollar(evaluator, expression.text)
        case syntax.Member():
            return _builtin(evaluator, "readProperty")(
                _shape(evaluator, expression.owner), expression.name
            )
        case syntax.New():
            raise evaluator.cannot_run(msg("classes cannot be run"))


def _name(evaluator: Evaluator, name: str) -> Any:
    if slot := evaluator.find_slot(name):
        return slot.value
    if name in evaluator.builtins:
        return evaluator.builtins[name]
    if evaluator.look_up(name):
        return name
    panel = evaluator.frame.thread.open_panel.source.panel
    if name.isupper() and not (panel and name in panel.shapes):
        raise evaluator.cannot_run(msg("the value of {name} is not known", name=name))
    return ShapeName(evaluator.frame.thread.shape_name("" if name == "this" else name))


def dollar(evaluator: Evaluator, name: str) -> Any:
    """Returns the value of a `$` parameter."""
    frame, open_panel = evaluator.frame, evaluator.frame.thread.open_panel
    if name in frame.dollars:
        return frame.dollars[name]
    if name in open_panel.dollars and open_panel.parent:
        return evaluator.run_in_frame(
            CallFrame(ScriptThread(open_panel.parent), open_panel.parent.file),
            partial(evaluate, evaluator, open_panel.dollars[name]),
        )
    return _builtin(evaluator, "missingDollar")(name)


def _builtin(evaluator: Evaluator, name: str) -> Any:
    if name not in evaluator.builtins:
        raise evaluator.cannot_run(msg("{name} cannot be run here", name=name))
    return evaluator.builtins[name]


def _shape(evaluator: Evaluator, expression: syntax.Expression) -> ShapeName:
    if isinstance(expression, syntax.Member):
        return ShapeName(f"{_shape(evaluator, expression.owner)}.{expression.name}")
    shape = evaluate(evaluator, expression)
    if not isinstance(shape, ShapeName):
        raise evaluator.cannot_run(msg("classes cannot be run"))
    return shape


def _operation(evaluator: Evaluator, operation: syntax.Operation) -> Any:
    result = evaluate(evaluator, operation.first)
    for symbol, operand in operation.rest:
        if symbol not in ("&&", "||"):
            result = values.binary_operation(symbol, result, evaluate(evaluator, operand))
            evaluator.spend(values.copy_cost(result))
        elif (result := is_true(result)) is (symbol == "&&"):
            result = is_true(evaluate(evaluator, operand))
    return result


def _key(evaluator: Evaluator, index: syntax.Index) -> Any:
    """Evaluates an index. A vector counts from 0, so its index is shifted to count from 1."""
    slot = evaluator.find_slot(index.owner.text) if isinstance(index.owner, syntax.Name) else None
    key = evaluate(evaluator, index.key)
    if isinstance(key, list | dict):
        raise CtrlError(msg("a list or mapping is no index"))
    return values.as_integer(key) + 1 if slot and slot.type.startswith("vector<") else key


def _item(owner: Any, key: Any) -> Any:
    if isinstance(owner, dict):
        if key not in owner:
            raise CtrlError(msg("no key {key}", key=repr(key)))
        return owner[key]
    place = values.as_integer(key)
    if isinstance(owner, int):
        return bool(owner >> place % 64 & 1)
    if isinstance(owner, list):
        place -= 1  # Lists count from 1, and strings from 0.
    if not (isinstance(owner, list | str) and 0 <= place < len(owner)):
        raise CtrlError(msg("index out of range"))
    return owner[place]


def _assignment(evaluator: Evaluator, assignment: syntax.Assign) -> Any:
    new = old = evaluate(evaluator, assignment.value)
    if assignment.operator:
        old = evaluate(evaluator, assignment.target)
        new = values.binary_operation(assignment.operator, old, new)
    evaluator.frame.line = assignment.line
    assign(evaluator, assignment.target, new)
    return old if assignment.gives_old_value else new


def assign(evaluator: Evaluator, target: syntax.Expression, value: Any) -> None:
    """Assigns to a variable, to an item of one, or to a shape's property."""
    if isinstance(target, syntax.Member):
        _builtin(evaluator, "writeProperty")(_shape(evaluator, target.owner), target.name, [value])
        return
    if isinstance(target, syntax.Call) and isinstance(target.callee, syntax.Member):
        written = [*(evaluate(evaluator, each) for each in target.arguments), value]
        _builtin(evaluator, "writeProperty")(
            _shape(evaluator, target.callee.owner), target.callee.name, written
        )
        return
    keys = []
    while isinstance(target, syntax.Index):
        keys.append(_key(evaluator, target))
        target = target.owner
    slot = evaluator.find_slot(target.text) if isinstance(target, syntax.Name) else None
    if slot is None:
        raise CtrlError(msg("that cannot be assigned to"))
    type_name = slot.type
    for _ in keys:
        type_name = values.element_type(type_name) or ""
    slot.value = _with_item(evaluator, slot.value, keys, evaluator.coerce(value, type_name))


def _with_item(evaluator: Evaluator, owner: Any, keys: list[Any], value: Any) -> Any:
    """Sets a nested item, changing lists and mappings in place. The last key is the outermost."""
    if not keys:
        return value
    *inner, key = keys
    if isinstance(owner, values.Bits):
        return stdlib.EDITING["setBit"](owner, key, value)[0]
    if isinstance(owner, dict):
        owner[key] = _with_item(evaluator, owner.get(key), inner, value)
        return owner
    items, place = owner if isinstance(owner, list) else [], values.as_integer(key)
    if not 0 < place <= len(items) + _MAX_LIST_GROWTH:
        raise CtrlError(msg("index out of range"))
    evaluator.spend(max(place - len(items), 0))
    items += [None] * (place - len(items))
    items[place - 1] = _with_item(evaluator, items[place - 1], inner, value)
    return items


def call(evaluator: Evaluator, node: syntax.Call, *, is_statement: bool) -> Any:
    """Runs a call. As a statement, `shape.property(value)` writes; in an expression, it reads."""
    if isinstance(node.callee, syntax.Member):
        return _method(evaluator, node, node.callee, is_statement=is_statement)
    if not isinstance(node.callee, syntax.Name):
        raise CtrlError(msg("that cannot be called"))
    return call_by_name(evaluator, node.callee.text, node.arguments, node.line)


def call_by_name(
    evaluator: Evaluator, name: str, expressions: list[syntax.Expression], line: int
) -> Any:
    """Calls the code's own function of this name, or else the built-in."""
    evaluator.frame.line = line
    if name == "callFunction" and expressions:
        return call_by_name(
            evaluator, values.as_text(evaluate(evaluator, expressions[0])), expressions[1:], line
        )
    found = evaluator.look_up(name)
    if found and isinstance(found.declaration, syntax.Function):
        return _function(evaluator, found, found.declaration, expressions)
    if name in stdlib.EDITING:
        return _edit(
            evaluator, stdlib.EDITING[name], expressions, empties_second=name == "dynAppend"
        )
    builtin = stdlib.PURE.get(name) or _builtin(evaluator, name)
    if isinstance(builtin, ByReference):
        return builtin.function(
            *(
                ArgumentReference(
                    partial(evaluate, evaluator, each), partial(assign, evaluator, each)
                )
                for each in expressions
            )
        )
    arguments = [evaluate(evaluator, each) for each in expressions]
    evaluator.frame.line = line
    if name != "dynlen":
        evaluator.spend(sum(len(each) // 64 for each in arguments if isinstance(each, list | str)))
    return stdlib.apply(builtin, *arguments)


def _function(
    evaluator: Evaluator,
    found: Any,
    function: syntax.Function,
    expressions: list[syntax.Expression],
) -> Any:
    arguments: list[Any] = []
    copies: list[tuple[syntax.Expression, Slot]] = []
    for parameter, expression in zip(function.parameters, expressions, strict=False):
        is_shared = parameter.is_reference and not parameter.is_const
        own = (
            evaluator.find_slot(expression.text)
            if is_shared and isinstance(expression, syntax.Name)
            else None
        )
        arguments.append(own or evaluate(evaluator, expression))
        if is_shared and isinstance(expression, syntax.Index):
            arguments[-1] = Slot(parameter.type, arguments[-1])
            copies.append((expression, arguments[-1]))
    result = evaluator.invoke(function, found.file, arguments)
    for expression, slot in copies:
        assign(evaluator, expression, slot.value)
    return result


def _edit(
    evaluator: Evaluator,
    builtin: stdlib.Builtin,
    expressions: list[syntax.Expression],
    *,
    empties_second: bool = False,
) -> Any:
    arguments = [evaluate(evaluator, each) for each in expressions]
    evaluator.spend(sum(map(values.copy_cost, arguments[1:])))
    changed, result = stdlib.apply(builtin, *arguments)
    if changed is not arguments[0]:
        assign(evaluator, expressions[0], changed)
    if (
        empties_second
        and isinstance(arguments[1], list)
        and isinstance(expressions[1], syntax.Name)
    ):
        assign(evaluator, expressions[1], [])
    return result


def _method(
    evaluator: Evaluator, node: syntax.Call, callee: syntax.Member, *, is_statement: bool
) -> Any:
    owner = (
        _shape(evaluator, callee.owner)
        if isinstance(callee.owner, syntax.Member)
        else evaluate(evaluator, callee.owner)
    )
    if callee.name in stdlib.EDITING_METHODS and not isinstance(owner, ShapeName):
        return _edit(
            evaluator, stdlib.EDITING_METHODS[callee.name], [callee.owner, *node.arguments]
        )
    arguments = [evaluate(evaluator, each) for each in node.arguments]
    evaluator.frame.line = node.line
    if isinstance(owner, ShapeName):
        return (
            _builtin(evaluator, "writeProperty")(owner, callee.name, arguments)
            if is_statement
            else _builtin(evaluator, "readProperty")(owner, callee.name)
        )
    if callee.name not in stdlib.METHODS:
        raise evaluator.cannot_run(msg("the method {name} cannot be run", name=callee.name))
    return stdlib.apply(stdlib.METHODS[callee.name], owner, *arguments)
