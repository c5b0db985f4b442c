"""Represents CTRL's values as Python values, with CTRL's conversions and operators."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.text import msg

INTEGERS = frozenset({"int", "uint", "long", "ulong"})
FLOATS = frozenset({"float", "double"})
WORDS = frozenset({"bit32", "bit64"})
MAX_LENGTH = 4_000_000
_NUMBER = re.compile(r"\s*([-+]?\d{1,30}(?:\.\d*)?(?:[eE][-+]?\d{1,2})?)")


class CtrlError(AssistantError):
    """A script failed at run time, in a way that CTRL's `catch` can handle."""


class Bits(int):
    """Holds a bit32 or a bit64. Indexing it gives one bit."""


class Time(float):
    """Holds a time, as seconds since 1970."""


def element_type(name: str) -> str | None:
    """Returns the type of a list type's items, or None if the type is not a list."""
    if name.startswith("dyn_"):
        return name.removeprefix("dyn_")
    if name.startswith("vector<"):
        return name.removeprefix("vector<")[:-1]
    return None


def default_of(name: str) -> Any:
    """Returns the value with which a variable of this type starts."""
    if element_type(name):
        return []
    if name == "mapping":
        return {}
    if name == "blob":
        return b""
    if name in ("string", "langString"):
        return ""
    return converted(0, name) if name in _CONVERSIONS else None


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Bits):
        return f"{value:032b}"
    if isinstance(value, list):
        return " | ".join(map(as_text, value))
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def as_number(value: Any) -> int | float:
    if isinstance(value, str):
        match = _NUMBER.match(value)
        if not match:
            return int(value.lower() == "true")
        return int(match[1]) if match[1].lstrip("+-").isdigit() else float(match[1])
    if isinstance(value, list | dict | bytes):
        raise CtrlError(msg("a {type} is not a number", type=type(value).__name__))
    return value or 0


def as_integer(value: Any) -> int:
    number = as_number(value)
    return int(number) if math.isfinite(number) else 0


def is_true(value: Any) -> bool:
    return value.lower() not in ("", "0", "false") if isinstance(value, str) else bool(value)


_CONVERSIONS: Mapping[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("int", "long"), as_integer),
    **dict.fromkeys(
        ("uint", "ulong"),
        lambda value: as_integer(value) % 2**32 if as_integer(value) < 0 else as_integer(value),
    ),
    **dict.fromkeys(WORDS, lambda value: Bits(as_integer(value) % 2**64)),
    **dict.fromkeys(FLOATS, lambda value: float(as_number(value))),
    **dict.fromkeys(("string", "langString"), as_text),
    "bool": is_true,
    "time": lambda value: Time(as_number(value)),
}


def converted(value: Any, name: str) -> Any:
    """Converts a value to the named type. It copies lists and mappings, as CTRL does."""
    if name in _CONVERSIONS:
        return _CONVERSIONS[name](value)
    if element := element_type(name):
        return [
            converted(each, element) for each in (value if isinstance(value, list) else [value])
        ]
    if name == "mapping" and not isinstance(value, dict):
        raise CtrlError(msg("not a mapping"))
    if isinstance(value, dict):
        return {key: converted(each, "") for key, each in value.items()}
    return [converted(each, "") for each in value] if isinstance(value, list) else value


_COMPARISONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_BITWISE: Mapping[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: (left << right % 64) % 2**64,
    ">>": lambda left, right: left >> right % 64,
}
_ARITHMETIC: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}


def binary_operation(symbol: str, left: Any, right: Any) -> Any:
    """Applies any binary operator but `&&` and `||`. Integer arithmetic wraps at 64 bits."""
    if symbol in _COMPARISONS:
        is_alike = type(left) is type(right) and (isinstance(left, str) or symbol in ("==", "!="))
        return _COMPARISONS[symbol](*((left, right) if is_alike else _comparable(left, right)))
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return check_length(as_text(left) + as_text(right))
    if symbol in _BITWISE:
        bits = _BITWISE[symbol](as_integer(left), as_integer(right))
        if isinstance(left, Bits):
            return Bits(bits)
        return bool(bits) if isinstance(left, bool) and isinstance(right, bool) else bits
    one, other = as_number(left), as_number(right)
    if symbol in "/%" and (not other or not math.isfinite(one)):
        raise CtrlError(msg("division by zero"))
    result = _ARITHMETIC[symbol](one, other)
    if isinstance(one, int) and isinstance(other, int):
        return (int(result) + 2**63) % 2**64 - 2**63
    return Time(result) if isinstance(left, Time) else result


def _comparable(left: Any, right: Any) -> tuple[Any, Any]:
    if isinstance(left, str) and not isinstance(right, int | float):
        return left, as_text(right)
    if isinstance(right, str) and not isinstance(left, int | float):
        return as_text(left), right
    return as_number(left), as_number(right)


def unary_operation(symbol: str, value: Any) -> Any:
    if symbol == "~":
        return Bits(~value % 2**32) if isinstance(value, Bits) else ~as_integer(value)
    if symbol == "!":
        return not is_true(value)
    return -as_number(value) if symbol == "-" else value


def copy_cost(value: Any) -> int:
    """Estimates how many of the evaluator's steps it costs to copy a value."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return len(value) // 4 + sum(
            copy_cost(each) + 1 for each in items if isinstance(each, list | dict)
        )
    return len(value) // 1_000 if isinstance(value, str) else 0


def check_length(value: Any) -> Any:
    """Returns a string or a list unchanged, and raises `CtrlError` if it is too long."""
    if len(value) > MAX_LENGTH:
        raise CtrlError(msg("a string or list longer than {limit:,}", limit=MAX_LENGTH))
    return value
