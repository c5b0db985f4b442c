"""Runs CTRL on plain values, for a limited number of steps. It does not run classes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unicos_assistant.ctrl import values
from unicos_assistant.ctrl.language import syntax
from unicos_assistant.ctrl.library import Library, UnresolvedError
from unicos_assistant.ctrl.scopes import Resolution, ScriptThread, look_up
from unicos_assistant.ctrl.stdlib import Builtin, apply
from unicos_assistant.ctrl.values import CtrlError
from unicos_assistant.domain.code import Place

_MAX_CALL_DEPTH = 40


class CannotRunError(Exception):
    """A limit of the evaluator, not an error of the script: `catch` does not take it."""


@dataclass(slots=True)
class Slot:
    """A variable."""

    type: str
    value: Any


@dataclass(frozen=True)
class ArgumentReference:
    """An argument that a built-in may read or write."""

    get: Callable[[], Any]
    set: Callable[[Any], None]


@dataclass(frozen=True)
class ByReference:
    """Marks a built-in that takes each of its arguments as a `Reference`."""

    function: Builtin


@dataclass(frozen=True)
class ShapeName:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(slots=True)
class CallFrame:
    thread: ScriptThread
    file: Path
    line: int = 0
    scopes: list[dict[str, Slot]] = field(default_factory=lambda: [{}])
    dollars: Mapping[str, str] = field(default_factory=dict)


class Evaluator(ABC):
    """Variables, calls and limits. `Interpreter` adds statements and expressions."""

    def __init__(
        self, library: Library, thread: ScriptThread, builtins: Mapping[str, Any], steps: int
    ) -> None:
        """`builtins` holds functions and constants. It may be filled in later."""
        self.library, self.builtins, self.steps_left = library, builtins, steps
        self.frames = [CallFrame(thread, thread.open_panel.file)]
        self.last_exception = ""
        self._globals: dict[Hashable, Slot] = {}
        self._found: dict[tuple[str, ScriptThread, Path], Resolution | None] = {}

    @abstractmethod
    def evaluate(self, expression: syntax.Expression) -> Any: ...

    @abstractmethod
    def run_body(self, body: syntax.Block) -> Any: ...

    @property
    def frame(self) -> CallFrame:
        return self.frames[-1]

    @property
    def place(self) -> Place:
        return Place(self.frame.file, self.frame.line)

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise CannotRunError(f"{self.place}: it runs too long")

    def look_up(self, name: str) -> Resolution | None:
        key = name, self.frame.thread, self.frame.file
        if key not in self._found:
            try:
                self._found[key] = look_up(self.library, *key)
            except UnresolvedError as error:
                raise CannotRunError(f"{self.place}: {name}: {error}") from error
        return self._found[key]

    def find_slot(self, name: str) -> Slot | None:
        for scope in reversed(self.frames[-1].scopes):
            if name in scope:
                return scope[name]
        found = self.look_up(name)
        if not (found and isinstance(variable := found.declaration, syntax.Variable)):
            return None
        if (found.namespace, name) not in self._globals:
            slot = self._globals[found.namespace, name] = Slot(
                variable.type, values.default_of(variable.type)
            )
            slot.value = self.run_in_frame(
                CallFrame(self.frame.thread, found.file, variable.line),
                lambda: self.declare(variable).value,
            )
        return self._globals[found.namespace, name]

    def declare(self, variable: syntax.Variable) -> Slot:
        value = (
            self.coerce(self.evaluate(variable.initial), variable.type)
            if variable.initial
            else values.default_of(variable.type)
        )
        return Slot(variable.type, value)

    def coerce(self, value: Any, type_name: str) -> Any:
        """As a variable of that type holds it. Copying is work too."""
        self.spend(values.copy_cost(value))
        return (
            ShapeName(self.frame.thread.shape_name(value))
            if type_name == "shape" and isinstance(value, str)
            else values.converted(value, type_name)
        )

    def run_in_frame(self, frame: CallFrame, work: Callable[[], Any]) -> Any:
        if len(self.frames) > _MAX_CALL_DEPTH:
            raise CannotRunError(f"{self.place}: calls are nested more than {_MAX_CALL_DEPTH} deep")
        self.frames.append(frame)
        try:
            return apply(work)
        except RecursionError as error:
            raise CannotRunError(f"{self.place}: it is nested too deeply") from error
        finally:
            self.frames.pop()

    def call(self, name: str, *arguments: Any) -> Any:
        found = self.look_up(name)
        if not (found and isinstance(found.declaration, syntax.Function)):
            raise CannotRunError(f"{self.place}: {name} is not in the indexed code")
        return self.invoke(found.declaration, found.file, arguments)

    def invoke(self, function: syntax.Function, file: Path, arguments: Sequence[Any]) -> Any:
        """An argument that is a `Box` is shared with the caller."""

        def run() -> Any:
            for place, parameter in enumerate(function.parameters):
                if place >= len(arguments) and parameter.initial is None:
                    raise CtrlError(f"{function.name} needs {parameter.name}")
                given = arguments[place] if place < len(arguments) else self.declare(parameter)
                self.frame.scopes[0][parameter.name] = (
                    given
                    if isinstance(given, Slot)
                    else Slot(parameter.type, self.coerce(given, parameter.type))
                )
            result = self.run_body(function.body or syntax.Block([]))
            return None if result is None else self.coerce(result, function.returns)

        return self.run_in_frame(
            CallFrame(
                self.frame.thread, file, function.span.first_line, dollars=self.frame.dollars
            ),
            run,
        )
