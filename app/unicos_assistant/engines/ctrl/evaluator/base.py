"""Runs CTRL on plain values, for a limited number of steps. It does not run classes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl import values
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.library import Library, UnresolvedError
from unicos_assistant.engines.ctrl.scopes import Resolution, ScriptThread, look_up
from unicos_assistant.engines.ctrl.stdlib import Builtin, apply
from unicos_assistant.engines.ctrl.values import CtrlError

_MAX_CALL_DEPTH = 40


class CannotRunError(AssistantError):
    """The evaluator reached one of its own limits. CTRL's `catch` does not handle this."""


@dataclass(slots=True)
class Slot:
    """Holds a variable's type and its current value."""

    type: str
    value: Any


@dataclass(frozen=True)
class ArgumentReference:
    """Gives a built-in access to an argument that it may read or write."""

    get: Callable[[], Any]
    set: Callable[[Any], None]


@dataclass(frozen=True)
class ByReference:
    """Marks a built-in that takes each of its arguments as an `ArgumentReference`."""

    function: Builtin


@dataclass(frozen=True)
class ShapeName:
    """Represents a value of CTRL's `shape` type."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(slots=True)
class CallFrame:
    """Holds the local variables and the current line of one call."""

    thread: ScriptThread
    file: Path
    line: int = 0
    scopes: list[dict[str, Slot]] = field(default_factory=lambda: [{}])
    dollars: Mapping[str, str] = field(default_factory=dict)


class Evaluator(ABC):
    """Manages variables, calls and limits. `Interpreter` adds statements and expressions."""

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
    def place(self) -> CodeLocation:
        return CodeLocation(self.frame.file, self.frame.line)

    def cannot_run(self, reason: str) -> CannotRunError:
        """Returns an error that gives the reason after the current file and line."""
        return CannotRunError(msg("{place}: {reason}", place=self.place, reason=reason))

    def spend(self, steps: int = 1) -> None:
        """Uses up steps, and raises `CannotRunError` once none are left."""
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self.cannot_run(msg("it runs too long"))

    def look_up(self, name: str) -> Resolution | None:
        key = name, self.frame.thread, self.frame.file
        if key not in self._found:
            try:
                self._found[key] = look_up(self.library, *key)
            except UnresolvedError as error:
                raise self.cannot_run(msg("{place}: {reason}", place=name, reason=error)) from error
        return self._found[key]

    def find_slot(self, name: str) -> Slot | None:
        """Returns the local or global variable of a name. A global is initialised on first use."""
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
        """Converts a value for a variable of the given type. Copying it costs steps."""
        self.spend(values.copy_cost(value))
        return (
            ShapeName(self.frame.thread.shape_name(value))
            if type_name == "shape" and isinstance(value, str)
            else values.converted(value, type_name)
        )

    def run_in_frame(self, frame: CallFrame, work: Callable[[], Any]) -> Any:
        """Runs `work` with a frame pushed on the call stack."""
        if len(self.frames) > _MAX_CALL_DEPTH:
            raise self.cannot_run(
                msg("calls are nested more than {limit} deep", limit=_MAX_CALL_DEPTH)
            )
        self.frames.append(frame)
        try:
            return apply(work)
        except RecursionError as error:
            raise self.cannot_run(msg("it is nested too deeply")) from error
        finally:
            self.frames.pop()

    def call(self, name: str, *arguments: Any) -> Any:
        """Calls a function of the indexed code by its name."""
        found = self.look_up(name)
        if not (found and isinstance(found.declaration, syntax.Function)):
            raise self.cannot_run(msg("{name} is not in the indexed code", name=name))
        return self.invoke(found.declaration, found.file, arguments)

    def invoke(self, function: syntax.Function, file: Path, arguments: Sequence[Any]) -> Any:
        """Runs a function. An argument that is a `Slot` is shared with the caller."""

        def run() -> Any:
            for place, parameter in enumerate(function.parameters):
                if place >= len(arguments) and parameter.initial is None:
                    raise CtrlError(
                        msg(
                            "{function} needs {parameter}",
                            function=function.name,
                            parameter=parameter.name,
                        )
                    )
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
