"""Runs a widget's scripts on given DPE values, and records what they draw."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

from unicos_assistant.domain.code import CodeLocation, Definition
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.evaluator.base import (
    ArgumentReference,
    ByReference,
    CallFrame,
    CannotRunError,
    ShapeName,
)
from unicos_assistant.engines.ctrl.evaluator.expressions import dollar
from unicos_assistant.engines.ctrl.evaluator.interpreter import Interpreter
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.panel import INITIALIZE, ScriptText
from unicos_assistant.engines.ctrl.language.parser import parse_script
from unicos_assistant.engines.ctrl.library import Library
from unicos_assistant.engines.ctrl.scopes import OpenPanel, ScriptThread
from unicos_assistant.engines.ctrl.shape_calls import write_groups
from unicos_assistant.engines.ctrl.subjects import Subject
from unicos_assistant.engines.ctrl.values import CtrlError, as_text, default_of, element_type

_MAX_STEPS = 100_000
_DEVICE_PARAMETER = re.compile(r"(?i)ident|alias|device|dp|name")
_DP_NAME_PARTS = ("SYS", "DP", "SYS_DP", "DP_EL", "SYS_DP_EL")


class Datapoints(Protocol):
    """Supplies the datapoint names and values of the device that a widget shows."""

    alias: str
    device_type: str

    def name_of(self, alias: str) -> str: ...

    def value_of(self, dpe: str) -> Any: ...


class DrawnValue(NamedTuple):
    """Holds the value written to a property, and the line that wrote it."""

    value: str
    place: CodeLocation


@dataclass
class Drawing:
    """Holds what a run drew, and the problems that stopped any of its scripts."""

    properties: dict[tuple[str, str], DrawnValue] = field(default_factory=dict)
    """The last write to each shape and property."""
    problems: list[str] = field(default_factory=list)


def animate(library: Library, subject: Subject, datapoints: Datapoints) -> Drawing:
    """Runs a subject's scripts, calls each connected callback once, and returns what they drew."""
    return _Animation(library, subject, datapoints).run()


class _Animation:
    def __init__(self, library: Library, subject: Subject, datapoints: Datapoints) -> None:
        self._subject, self._datapoints, self._drawing = subject, datapoints, Drawing()
        start = subject.start
        self._open_panel = start if isinstance(start, OpenPanel) else OpenPanel(start.file)
        self._evaluator = Interpreter(
            library, ScriptThread(self._open_panel), self._builtins(), _MAX_STEPS
        )
        self._pending: list[tuple[CallFrame, Callable[[], object]]] = []

    def run(self) -> Drawing:
        start = self._subject.start
        if isinstance(start, OpenPanel):
            self._start_panel(start)
        else:
            self._start_function(start)
        # The list grows during the loop, as scripts connect their callbacks.
        for frame, work in self._pending:
            try:
                self._evaluator.run_in_frame(frame, work)
            except (CtrlError, CannotRunError) as error:
                self._drawing.problems.append(str(error))
        return self._drawing

    def _start_panel(self, panel: OpenPanel) -> None:
        for thread in panel.threads():
            if (entry := thread.entry) and _runs_at_opening(thread.script_text):
                arguments = [default_of(each.type) for each in entry.parameters]
                work = partial(self._evaluator.invoke, entry, panel.file, arguments)
                self._pending.append((CallFrame(thread, panel.file), work))

    def _start_function(self, definition: Definition) -> None:
        evaluator = self._evaluator
        if function := evaluator.library.parsed(definition).functions.get(definition.name):
            arguments = [
                self._guess_parameter(each.name) if each.type == "string" else default_of(each.type)
                for each in function.parameters
            ]
            work = partial(evaluator.invoke, function, definition.file, arguments)
            self._pending.append((evaluator.frame, work))

    def _guess_parameter(self, name: str) -> str:
        """Guesses, from its name, the value of a parameter that no panel fills in."""
        if "type" in name.lower():
            return self._datapoints.device_type
        return self._datapoints.alias if _DEVICE_PARAMETER.search(name) else ""

    def _builtins(self) -> dict[str, Any]:
        return {
            **{f"DPSUB_{part}": part for part in _DP_NAME_PARTS},
            **dict.fromkeys(
                ("DebugN", "DebugTN", "DebugFN", "DebugFTN", "delay", "dpDisconnect"), lambda *_: 0
            ),
            **dict.fromkeys(("dpExists", "shapeExists"), bool),
            "DPCONFIG_NONE": 0,
            "getLastError": list,
            "dpSubStr": _part_of_name,
            "dpAliasToName": self._datapoints.name_of,
            "dpTypeName": lambda _name: self._datapoints.device_type,
            "dpGet": ByReference(self._get),
            "dpConnect": partial(self._connect, 0),
            "dpConnectUserData": partial(self._connect, 1),
            "startThread": lambda name, *arguments: self._schedule(
                lambda: self._evaluator.call(name, *arguments)
            ),
            "isFunctionDefined": lambda name: bool(self._evaluator.look_up(name)),
            "evalScript": ByReference(self._eval_script),
            "execScript": self._exec_script,
            "missingDollar": self._guess_parameter,
            "isDollarDefined": lambda name: (
                name in self._open_panel.dollars or bool(self._guess_parameter(name))
            ),
            "getDollarValue": lambda name: dollar(self._evaluator, name),
            "getShape": self._shape,
            "setValue": partial(self._set, repeats_shape=False),
            "setMultiValue": partial(self._set, repeats_shape=True),
            "getValue": ByReference(self._get_value),
            "writeProperty": self._write,
            "readProperty": self._read,
        }

    def _schedule(self, work: Callable[[], object], callback: object = "") -> int:
        frame = self._evaluator.frame
        file = frame.thread.callback_file(str(callback), frame.file)
        self._pending.append((CallFrame(frame.thread, file, frame.line), work))
        return 0

    def _value(self, name: Any) -> Any:
        return (
            [self._value(each) for each in name]
            if isinstance(name, list)
            else self._datapoints.value_of(as_text(name))
        )

    def _get(self, *arguments: ArgumentReference) -> int:
        for name, into in zip(arguments[::2], arguments[1::2], strict=False):
            into.set(self._value(name.get()))
        return 0

    def _connect(self, user_count: int, callback: str, *rest: Any) -> int:
        user_data = rest[:user_count]
        given = [each for each in rest[user_count:] if not isinstance(each, bool)]
        names = [each for name in given for each in (name if isinstance(name, list) else [name])]

        def deliver() -> None:
            found = self._evaluator.look_up(callback)
            parameters = (
                found.declaration.parameters[user_count:]
                if found and isinstance(found.declaration, syntax.Function)
                else []
            )
            takes_lists = parameters and element_type(parameters[0].type)
            pairs = (
                [names, self._value(names)]
                if takes_lists
                else [each for name in names for each in (name, self._value(name))]
            )
            self._evaluator.call(callback, *user_data, *pairs)

        return self._schedule(deliver, callback)

    def _eval_script(self, result: ArgumentReference, *rest: ArgumentReference) -> int:
        result.set(self._script(*(each.get() for each in rest)))
        return 0

    def _exec_script(self, *arguments: Any) -> int:
        self._script(*arguments)
        return 0

    def _script(self, text: str, dollars: list[str] | None = None, *arguments: Any) -> Any:
        frame = self._evaluator.frame
        self._evaluator.spend(len(text) // 10)
        script = parse_script(text, frame.line)
        if "main" not in script.functions:
            raise CtrlError(msg("a script with no main"))
        given = {name: value for name, _, value in (each.partition(":") for each in dollars or ())}
        inner = CallFrame(
            ScriptThread(frame.thread.open_panel, script, frame.thread.script_text),
            frame.file,
            dollars={**frame.dollars, **given},
        )
        return self._evaluator.run_in_frame(
            inner, partial(self._evaluator.invoke, script.functions["main"], frame.file, arguments)
        )

    def _shape(self, name: Any) -> ShapeName:
        return (
            name
            if isinstance(name, ShapeName)
            else ShapeName(self._evaluator.frame.thread.shape_name(as_text(name)))
        )

    def _set(self, *arguments: Any, repeats_shape: bool) -> int:
        texts = [each if isinstance(each, str) else None for each in arguments]
        for shape, name, written in reversed(
            list(write_groups(texts, repeats_shape=repeats_shape))
        ):
            self._write(
                self._shape(arguments[shape]),
                arguments[name],
                [arguments[place] for place in written],
            )
        return 0

    def _get_value(
        self, shape: ArgumentReference, name: ArgumentReference, into: ArgumentReference
    ) -> int:
        into.set(self._read(self._shape(shape.get()), name.get()))
        return 0

    def _write(self, shape: ShapeName, name: str, written: list[Any]) -> None:
        self._drawing.properties[shape.name, name] = DrawnValue(
            ", ".join(map(as_text, written)), self._evaluator.place
        )

    def _read(self, shape: ShapeName, name: str) -> Any:
        if name == "name":
            return shape.name.rpartition(".")[2]
        drawn = self._drawing.properties.get((shape.name, name))
        if drawn:
            return drawn.value
        return True if name in ("enabled", "visible") else ""


def _runs_at_opening(script: ScriptText) -> bool:
    # A text panel does not say which of a shape's scripts is Initialize. It is one that connects.
    is_numbered = script.event.startswith("script")
    return script.event in (INITIALIZE, "") or (is_numbered and "Connect" in script.text)


def _part_of_name(name: str, part: str) -> str:
    """Implements `dpSubStr`."""
    system, address = re.findall(r"^(?:([^:.]*:)(?!_\w+\.\.))?([^:]*)", name)[0]
    result: str = system if "SYS" in part else ""
    if "DP" in part:
        result += address if "EL" in part else address.partition(".")[0]
    return result
