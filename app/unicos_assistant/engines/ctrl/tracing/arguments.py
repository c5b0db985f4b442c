"""Gives the handlers of built-ins access to the arguments of a call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing.machine import Machine
from unicos_assistant.engines.ctrl.tracing.names import find_cell
from unicos_assistant.engines.ctrl.tracing.symbols import NOTHING, Value, code_list, code_text


@dataclass
class Arguments:
    """Holds a call's name, and each argument as written and as evaluated."""

    machine: Machine
    name: str
    """A method's name starts with a dot, and its receiver is the first argument."""
    expressions: Sequence[syntax.Expression]
    values: list[Value]

    def value(self, place: int) -> Value:
        """Returns the argument at a position, or `NOTHING` if there is none."""
        return self.values[place] if 0 <= place < len(self.values) else NOTHING

    def put(self, place: int, value: Value) -> None:
        """Assigns to the argument at a position, as a built-in does to return a value through it."""
        if place < len(self.expressions):
            self.machine.assign(self.expressions[place], value)

    def type_at(self, place: int) -> str:
        """Returns the declared type of the variable or list item that is passed at a position."""
        expression, depth = self.expressions[place], 0
        while isinstance(expression, syntax.Index):
            expression, depth = expression.owner, depth + 1
        cell = (
            find_cell(self.machine, expression.text)
            if isinstance(expression, syntax.Name)
            else None
        )
        return cell.type.removeprefix("dyn_" * depth) if cell else ""

    def __str__(self) -> str:
        return code_text(self.name.lstrip("."), "(", code_list(", ", self.values), ")")


Handler: TypeAlias = Callable[[Machine, Arguments], Value]
