"""The arguments of a call to a built-in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from unicos_assistant.ctrl.language import syntax
from unicos_assistant.ctrl.tracing.machine import Machine
from unicos_assistant.ctrl.tracing.names import find_cell
from unicos_assistant.ctrl.tracing.symbols import NOTHING, Value


@dataclass
class Arguments:
    machine: Machine
    name: str
    """A method's starts with a dot, and its receiver is the first argument."""
    expressions: Sequence[syntax.Expression]
    values: list[Value]

    def value(self, place: int) -> Value:
        return self.values[place] if 0 <= place < len(self.values) else NOTHING

    def put(self, place: int, value: Value) -> None:
        if place < len(self.expressions):
            self.machine.assign(self.expressions[place], value)

    def type_at(self, place: int) -> str:
        """Of the variable or list item that stands there."""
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
        return f"{self.name.lstrip('.')}({', '.join(map(str, self.values))})"


Handler: TypeAlias = Callable[[Machine, Arguments], Value]
