"""Handles the built-ins that only compute. Some also work on a name with unknown parts."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from unicos_assistant.engines.ctrl import stdlib
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.machine import Machine
from unicos_assistant.engines.ctrl.tracing.operators import (
    DEFAULT_ATTRIBUTE,
    StringTemplate,
    concatenate,
    derived,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    Known,
    ListValue,
    MappingValue,
    PartialString,
    Unknown,
    Value,
    code_list,
    code_text,
    return_code,
    sources_of,
)
from unicos_assistant.engines.ctrl.values import CtrlError

_SEARCHES = frozenset({"strpos", "patternMatch", "dynPatternMatch", ".contains", ".endsWith"})
_REPLACING = frozenset({"strreplace", ".replace"})
_ON_NAMES = _SEARCHES | _REPLACING | {"strsplit", ".split"}
_PLACEHOLDER = re.compile(r"(%[-+ 0#.\d]*l*[a-zA-Z%])")


def _as_python(value: Value, template: StringTemplate | None) -> Any:
    if isinstance(value, Known):
        return value.value
    if isinstance(value, ListValue) and value.rest is None:
        return [_as_python(each, template) for each in value.items]
    if template and not value.is_choice and not isinstance(value, ListValue | MappingValue):
        return template.encode(value)
    raise CtrlError


def _as_value(result: Any, template: StringTemplate) -> Value:
    if isinstance(result, list):
        return ListValue(_as_value(each, template) for each in result)
    return template.decode(result) if isinstance(result, str) else Known(result)


def _is_dpe_name(value: Value) -> bool:
    if isinstance(value, ListValue):
        return any(map(_is_dpe_name, value.items))
    return isinstance(value, PartialString) and any(
        "." in part.spelling for part in value.parts if isinstance(part, Known)
    )


def _with_default_attribute(arguments: Arguments, value: Value) -> Value:
    """Returns a connected name in full, as WinCC OA hands it to a callback."""
    if isinstance(value, ListValue):
        return ListValue(
            (_with_default_attribute(arguments, each) for each in value.items), value.rest
        )
    is_short = value.key in arguments.machine.connected_names and ":_" not in value.spelling
    return concatenate([value, Known(DEFAULT_ATTRIBUTE)]) if is_short else value


def computed(arguments: Arguments, builtin: stdlib.Builtin, *values: Value) -> Value:
    """Returns a built-in's result or, if it edits its first argument, that argument's new value."""
    template, name = StringTemplate(), arguments.name
    has_holes = name == "strjoin" or (name in _ON_NAMES and any(map(_is_dpe_name, values[:2])))

    def run(given: Iterable[Value]) -> Any:
        plain = (_as_python(each, template if has_holes else None) for each in given)
        return stdlib.apply(builtin, *plain)

    with suppress(CtrlError):
        result = run(values)
        if _found_nothing(name, result):
            in_full = run(_with_default_attribute(arguments, each) for each in values)
            result = result if _found_nothing(name, in_full) else in_full
        return _as_value(result[0] if isinstance(result, tuple) else result, template)
    text = code_text(name.lstrip("."), "(", code_list(", ", values), ")")
    return derived(text, *values, type_name="dyn_string" if "split" in name else "")


def _found_nothing(name: str, result: Any) -> bool:
    if name in _REPLACING:
        return not result[1]
    return name in _SEARCHES and (result is False or result in (-1, []))


def _pure(builtin: stdlib.Builtin, machine: Machine, arguments: Arguments) -> Value:
    return machine.conditions.apply(partial(computed, arguments, builtin), *arguments.values)


def _replace(machine: Machine, arguments: Arguments) -> Value:
    edited = _pure(stdlib.EDITING["strreplace"], machine, arguments)
    arguments.put(0, edited)
    if arguments.name == ".replace":
        return edited
    return Unknown(str(arguments), sources_of(arguments.values), is_anonymous=True)


def _substring(machine: Machine, arguments: Arguments) -> Value:
    """Handles `substr`.

    An unknown part has no length, so a name is cut only where a search for a separator led.
    """

    def cut(*values: Value) -> Value:
        match values:
            case PartialString() as name, Known(value=0), Known(value=int(end)) if end > 0:
                template = StringTemplate()
                text = template.encode(_with_default_attribute(arguments, name))
                if text[end : end + 1] in (".", ":"):
                    return template.decode(text[:end])
        return computed(arguments, stdlib.PURE["substr"], *values)

    return machine.conditions.apply(cut, *arguments.values)


def _formatted(pattern: Value, *values: Value) -> Value:
    if not isinstance(pattern, Known):
        return derived(
            code_text("sprintf(", code_list(", ", (pattern, *values)), ")"),
            pattern,
            *values,
            type_name="string",
        )
    parts: list[Value] = []
    waiting = list(values)
    for place, piece in enumerate(_PLACEHOLDER.split(pattern.spelling)):
        if place % 2 and piece != "%%" and waiting:
            parts.append(_format_value(piece, waiting.pop(0)))
        else:
            parts.append(Known(piece.replace("%%", "%")))
    # A placeholder that is not understood must not lose its value.
    return concatenate([*parts, *(each for each in waiting if each.sources)])


def _format_value(placeholder: str, value: Value) -> Value:
    if isinstance(value, Known):
        with suppress(CtrlError):
            return Known(stdlib.apply(stdlib.EDITING["sprintf"], "", placeholder, value.value)[0])
    if placeholder in ("%s", "%d") and isinstance(value, PartialString | Unknown):
        return value
    return derived(code_text(f'sprintf("{placeholder}", ', value, ")"), value, type_name="string")


def _format(machine: Machine, arguments: Arguments) -> Value:
    arguments.put(
        0, machine.conditions.apply(_formatted, arguments.value(1), *arguments.values[2:])
    )
    return return_code()


HANDLERS: Mapping[str, Handler] = {
    **{name: partial(_pure, builtin) for name, builtin in stdlib.PURE.items()},
    **{"." + name: partial(_pure, builtin) for name, builtin in stdlib.METHODS.items()},
    **dict.fromkeys(_REPLACING, _replace),
    "substr": _substring,
    "sprintf": _format,
}
