"""Implements the CTRL built-ins that touch nothing outside their arguments."""

import fnmatch
import math
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.values import (
    CtrlError,
    as_integer,
    as_number,
    as_text,
    binary_operation,
    check_length,
    converted,
    is_true,
)

Builtin: TypeAlias = Callable[..., Any]
LIST_MAKERS = {
    f"makeDyn{name}": f"dyn_{name.lower()}"
    for name in (
        "String",
        "Int",
        "UInt",
        "Long",
        "ULong",
        "Float",
        "Bool",
        "Char",
        "Bit32",
        "Time",
        "Anytype",
        "Mixed",
        "Mapping",
        "Shape",
    )
} | {"makeVector": "dyn_mixed"}
_PLACEHOLDER = re.compile(r"%([-+ 0#]*\d{0,3}(?:\.\d{1,2})?)l*([diufegxXos%])")


_PLACEHOLDER_TYPES: Mapping[str, Builtin] = {
    "s": as_text,
    "f": as_number,
    "e": as_number,
    "g": as_number,
}


def _split(text: Any, separators: Any) -> list[str]:
    """Splits at each of the separator characters, and drops a final empty part."""
    parts = (
        re.split(f"[{re.escape(as_text(separators))}]", as_text(text))
        if separators
        else [as_text(text)]
    )
    return parts if parts[-1] else parts[:-1]


def _position(items: list[Any], wanted: Any) -> int:
    return next(
        (place for place, each in enumerate(items, 1) if binary_operation("==", each, wanted)), 0
    )


def _mapping(*pairs: Any) -> dict[Any, Any]:
    return {key: converted(value, "") for key, value in zip(pairs[::2], pairs[1::2], strict=False)}


def _substring(text: Any, start: Any, length: Any = -1) -> str:
    rest = as_text(text)[max(as_integer(start), 0) :]
    return rest if as_integer(length) < 0 else rest[: as_integer(length)]


def _formatted(pattern: Any, *values: Any) -> str:
    waiting = list(values)

    def fill(match: re.Match[str]) -> str:
        if match[2] == "%" or not waiting:
            return match[2]
        convert = _PLACEHOLDER_TYPES.get(match[2], as_integer)
        return str(f"%{match[1]}{match[2]}" % convert(waiting.pop(0)))

    return str(check_length(_PLACEHOLDER.sub(fill, as_text(pattern))))


def _list_of(name: str, *items: Any) -> Any:
    return converted(list(items), name)


PURE: Mapping[str, Builtin] = {
    **{name: partial(_list_of, made) for name, made in LIST_MAKERS.items()},
    "makeMapping": _mapping,
    "dynlen": lambda items: len(items) if isinstance(items, list) else -1,
    "dynContains": _position,
    "mappinglen": len,
    "mappingKeys": list,
    "mappingHasKey": lambda table, key: key in table,
    "mappingGetKey": lambda table, place: list(table)[place - 1],
    "mappingGetValue": lambda table, place: list(table.values())[place - 1],
    "getBit": lambda word, bit: (
        as_integer(word) >> as_integer(bit) & 1 if 0 <= as_integer(bit) < 64 else -1
    ),
    "strlen": lambda text: len(as_text(text)),
    "strpos": lambda text, part, start=0: as_text(text).find(as_text(part), start),
    "substr": _substring,
    "strsplit": _split,
    "strjoin": lambda items, separator: check_length(as_text(separator).join(map(as_text, items))),
    "strtolower": lambda text: as_text(text).lower(),
    "strtoupper": lambda text: as_text(text).upper(),
    "strltrim": lambda text, characters=None: as_text(text).lstrip(characters),
    "strrtrim": lambda text, characters=None: as_text(text).rstrip(characters),
    "patternMatch": lambda pattern, text: fnmatch.fnmatchcase(as_text(text), as_text(pattern)),
    "dynPatternMatch": lambda pattern, items: [
        each for each in items if fnmatch.fnmatchcase(as_text(each), as_text(pattern))
    ],
    "abs": lambda number: abs(as_number(number)),
    "fabs": lambda number: float(abs(as_number(number))),
    "floor": lambda number: float(math.floor(as_number(number))),
    "ceil": lambda number: float(math.ceil(as_number(number))),
    "pow": lambda base, exponent: math.pow(as_number(base), as_number(exponent)),
}


def _append(items: list[Any], more: Any) -> tuple[list[Any], int]:
    is_row = (
        isinstance(more, list)
        and bool(items)
        and isinstance(items[0], list)
        and not (more and isinstance(more[0], list))
    )
    items.extend(converted(more if isinstance(more, list) and not is_row else [more], ""))
    return check_length(items), len(items)


def _replace(text: Any, old: Any, new: Any) -> tuple[str, int]:
    count = as_text(text).count(as_text(old)) if old else 0
    check_length(range(count * len(as_text(new))))
    return as_text(text).replace(as_text(old), as_text(new), count), count


def _set_bit(word: Any, bit: Any, is_set: Any) -> tuple[Any, int]:
    mask = 1 << as_integer(bit) % 64
    return binary_operation("|", word, mask) if is_true(is_set) else binary_operation(
        "&", word, ~mask
    ), 0


EDITING: Mapping[str, Builtin] = {
    "dynAppend": _append,
    "dynAppendConst": _append,
    "dynClear": lambda _items: ([], 0),
    "dynRemove": lambda items, place: (items[: place - 1] + items[place:], 0),
    "dynInsertAt": lambda items, item, place: (
        [*items[: place - 1], item, *items[place - 1 :]],
        len(items) + 1,
    ),
    "mappingClear": lambda _table: ({}, 0),
    "mappingRemove": lambda table, key: (
        {name: value for name, value in table.items() if name != key},
        0,
    ),
    "strreplace": _replace,
    "sprintf": lambda _old, *rest: (_formatted(*rest), 0),
    "setBit": _set_bit,
}
"""The built-ins that change their first argument. Each returns its new value, then the result."""


def _value(table: dict[Any, Any], key: Any, *fallback: Any) -> Any:
    if key not in table and not fallback:
        raise CtrlError(msg("no key {key}", key=repr(key)))
    return table.get(key, *fallback)


METHODS: Mapping[str, Builtin] = {
    "at": lambda items, place: items[place],
    "count": len,
    "length": len,
    "isEmpty": lambda items: not items,
    "first": lambda items: items[0],
    "last": lambda items: items[-1],
    "contains": lambda items, item: item in items,
    "indexOf": lambda items, item: items.index(item) if item in items else -1,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "split": str.split,
    "toLower": str.lower,
    "toUpper": str.upper,
    "keys": list,
    "value": _value,
}
EDITING_METHODS: Mapping[str, Builtin] = {
    "append": _append,
    "prepend": lambda items, item: ([item, *items], 0),
    "insert": lambda table, key, value: (table | {key: converted(value, "")}, 0),
    "clear": lambda items: (type(items)(), 0),
    "replace": _replace,
}


def apply(builtin: Builtin, *arguments: Any) -> Any:
    """Calls a built-in, and reports unsuitable arguments as an error of the script."""
    try:
        return builtin(*arguments)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise CtrlError(
            msg("a value of the wrong type, or the wrong number of arguments")
        ) from error
