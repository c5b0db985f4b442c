"""Traces scripts that are built from strings, panels that code opens, and their `$` parameters."""

import re
from collections.abc import Mapping

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.panel import PanelReference
from unicos_assistant.engines.ctrl.language.parser import parse_script
from unicos_assistant.engines.ctrl.scopes import ScriptThread
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import alternatives, lift
from unicos_assistant.engines.ctrl.tracing.machine import Frame, Machine, Routine
from unicos_assistant.engines.ctrl.tracing.names import dollar
from unicos_assistant.engines.ctrl.tracing.operators import StringTemplate, derived
from unicos_assistant.engines.ctrl.tracing.symbols import (
    TRUE,
    Known,
    ListValue,
    PartialString,
    Shape,
    Unknown,
    Value,
    return_code,
)
from unicos_assistant.engines.ctrl.values import FLOATS, INTEGERS

_NUMBERS = INTEGERS | FLOATS | {"bool"}


def _script(machine: Machine, arguments: Arguments) -> Value:
    first = int(arguments.name == "evalScript")
    dollars = _dollars(arguments.value(first + 1))
    for text, when in alternatives(arguments.value(first), TRUE):
        with machine.under(when):
            result = _run_script(arguments, text, dollars, first + 2)
            if first:
                arguments.put(0, result or Unknown("result", is_anonymous=True))
    return return_code()


def _dollars(listed: Value) -> dict[str, Value]:
    template = StringTemplate()
    pairs = [
        template.encode(each).partition(":")
        for each in (listed.items if isinstance(listed, ListValue) else ())
    ]
    return {name: template.decode(value) for name, _, value in pairs if name.startswith("$")}


def _run_script(
    arguments: Arguments, text: Value, dollars: dict[str, Value], first: int
) -> Value | None:
    machine, frame = arguments.machine, arguments.machine.frame
    source = _with_holes_as_dollars(text, dollars)
    script = _parsed(source, frame.line)
    if "main" not in script.functions:
        reason = next(iter(script.problems), msg("this script is known only at run time"))
        machine.record_gap(text.spelling[:120], reason)
        return None
    thread = ScriptThread(frame.thread.open_panel, script, frame.thread.script_text)
    inner = Frame(
        thread, frame.file, frame.chain, line=frame.line, dollars={**frame.dollars, **dollars}
    )
    given = [] if arguments.name == "startScript" else arguments.values[first:]
    with machine.inside(inner):
        return machine.invoke(Routine(script.functions["main"], frame.file), [*given])


def _parsed(source: str, line: int) -> syntax.Script:
    """Parses a script as one line where that is safe, so that its writes point at the call."""
    return parse_script(source if "//" in source else source.replace("\n", " "), line)


def _with_holes_as_dollars(text: Value, dollars: dict[str, Value]) -> str:
    """Returns a script's text with a new `$` parameter for each unknown part.

    An unknown part is harmless inside a string, or as a number. Anywhere else it could be any code,
    and the result is empty.
    """
    source = ""
    for part in text.parts if isinstance(text, PartialString) else (text,):
        name = f"$part{len(dollars)}"
        if isinstance(part, Known):
            source += part.spelling
        elif source.replace('\\"', "").count('"') % 2:
            dollars[name], source = part, f'{source}" + {name} + "'
        elif (
            isinstance(part, Unknown) and part.type in _NUMBERS and re.search(r"[(,=]\s*$", source)
        ):
            dollars[name], source = part, f"{source}{name} "
        else:
            return ""
    return source


def _add_symbol(machine: Machine, arguments: Arguments) -> Value:
    """Handles `addSymbol(module, panel, file, name, ..., dollars, ...)`.

    One shape may stand in place of the first two arguments.
    """
    first = 1 if isinstance(arguments.value(0), Shape) else 2
    listed = next(
        (each for each in arguments.values[first + 2 :] if isinstance(each, ListValue)), ListValue()
    )
    for file, _ in alternatives(arguments.value(first), TRUE):
        if isinstance(file, Known):
            dollars = {name: value.spelling for name, value in _dollars(listed).items()}
            name = arguments.value(first + 1).spelling
            reference = PanelReference(name, file.spelling, dollars, machine.frame.line)
            machine.open(machine.frame.thread.open_panel, reference)
            machine.note_progress()
        else:
            machine.record_gap(file.spelling, msg("this panel is known only at run time"))
    return return_code()


def _is_dollar_defined(machine: Machine, arguments: Arguments) -> Value:
    open_panel, name = machine.frame.thread.open_panel, arguments.value(0)
    if isinstance(name, Known) and open_panel.parent:
        return Known(name.spelling in open_panel.dollars or name.spelling in machine.frame.dollars)
    return derived(str(arguments), name, type_name="bool")


HANDLERS: Mapping[str, Handler] = {
    **dict.fromkeys(("evalScript", "execScript", "startScript"), _script),
    "addSymbol": _add_symbol,
    "isDollarDefined": _is_dollar_defined,
    "getDollarValue": lambda machine, arguments: lift(
        lambda name: dollar(machine, name.spelling), arguments.value(0)
    ),
}
