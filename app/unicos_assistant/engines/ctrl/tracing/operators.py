"""Applies CTRL's operators to plain values, following the single bits of a status word."""

import re
from collections.abc import Iterable
from dataclasses import replace

from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.engines.ctrl import stdlib, values
from unicos_assistant.engines.ctrl.tracing import bit_lanes
from unicos_assistant.engines.ctrl.tracing.conditions import Conditions
from unicos_assistant.engines.ctrl.tracing.diagrams import negate
from unicos_assistant.engines.ctrl.tracing.machine import Instance, Routine
from unicos_assistant.engines.ctrl.tracing.symbols import (
    FALSE,
    TRUE,
    Known,
    PartialString,
    Shape,
    Unknown,
    Value,
    code_text,
    sources_of,
)

DEFAULT_ATTRIBUTE = ":_online.._value"
_OPPOSITES = {"==": "!=", "<": ">=", ">": "<="}
_NEGATIONS = {opposite: symbol for symbol, opposite in _OPPOSITES.items()}
_MAX_PARTS = 40
_FIRST_HOLE = 0xE000
"""Private-use characters from this one on stand for the unknown parts of a string."""


def derived(text: str, *arguments: Value, type_name: str = "") -> Unknown:
    """Returns the unknown result of a pure function. The same arguments give the same key."""
    unknowns = [each for each in arguments if isinstance(each, Unknown)]
    return Unknown(
        text,
        sources_of(arguments),
        hash((text, *(each.key for each in arguments))),
        type_name,
        is_anonymous=True,
        is_incidental=any(each.is_incidental for each in unknowns),
    )


def is_string(value: Value) -> bool:
    return (
        isinstance(value, PartialString)
        or (isinstance(value, Known) and isinstance(value.value, str))
        or (isinstance(value, Unknown) and value.type == "string")
    )


def _as_string(value: Value) -> Value:
    """Turns a shape into its name. `shape.name` stays a shape until it is used as text."""
    return Known(value.spelling) if isinstance(value, Shape) and "{" not in value.name else value


def concatenate(pieces: Iterable[Value]) -> Value:
    """Joins values into one string, merging the known parts that are adjacent."""
    parts: list[Value] = []
    for piece in pieces:
        for part in piece.parts if isinstance(piece, PartialString) else (_as_string(piece),):
            if not isinstance(part, Known):
                parts.append(part)
            elif parts and isinstance(parts[-1], Known):
                parts[-1] = Known((parts[-1].spelling + part.spelling)[: values.MAX_LENGTH // 100])
            elif part.spelling:
                parts.append(Known(part.spelling))
    if len(parts) > _MAX_PARTS:
        return derived(msg("a long text"), *parts, type_name="string")
    if not parts:
        return Known("")
    return parts[0] if len(parts) == 1 and is_string(parts[0]) else PartialString(parts)


class StringTemplate:
    """Lets the ordinary string functions work on strings with unknown parts."""

    def __init__(self) -> None:
        self._holes: list[Value] = []

    def encode(self, value: Value) -> str:
        """Returns a value as a string in which one character stands for each unknown part."""
        if isinstance(value, Known):
            return value.spelling
        if isinstance(value, PartialString):
            return "".join(map(self.encode, value.parts))
        if value.key not in (keys := [each.key for each in self._holes]):
            self._holes.append(value)
            keys.append(value.key)
        return chr(_FIRST_HOLE + keys.index(value.key))

    def decode(self, text: str) -> Value:
        """Puts the unknown parts back into a string that came from `encode`."""
        holes = dict(enumerate(self._holes, _FIRST_HOLE))
        return concatenate(
            holes.get(ord(part[0]), Known(part))
            for part in re.split("([\ue000-\uf8ff])", text)
            if part
        )


def _cannot_be_equal(left: Value, right: Value) -> bool:
    """Returns whether the known starts or ends of two strings show that they differ."""
    template = StringTemplate()
    one, other = template.encode(left), template.encode(right)
    for ends in ((one, other), (one[::-1], other[::-1])):
        differing = next((pair for pair in zip(*ends, strict=False) if pair[0] != pair[1]), None)
        if differing is None:
            return any(
                ord(each) < _FIRST_HOLE for each in max(ends, key=len)[min(map(len, ends)) :]
            )
        if max(map(ord, differing)) < _FIRST_HOLE:
            return True
    return False


def binary_operation(conditions: Conditions, symbol: str, left: Value, right: Value) -> Value:
    if isinstance(left, Known) != isinstance(right, Known) and any(map(is_string, (left, right))):
        left, right = _as_string(left), _as_string(right)
    if symbol in ("==", "!=") and is_string(left) and is_string(right):
        left, right = _without_default(left), _without_default(right)
    if isinstance(left, Known) and isinstance(right, Known):
        try:
            return (
                concatenate([left, right])
                if symbol == "+" and (is_string(left) or is_string(right))
                else Known(values.binary_operation(symbol, left.value, right.value))
            )
        except values.CtrlError:
            return derived(msg_context("traced value", "an error"))
    if symbol == "+" and (is_string(left) or is_string(right)):
        return concatenate([left, right])
    result = derived(_infix(left, symbol, right), left, right)
    if symbol in _OPPOSITES or symbol in _NEGATIONS:
        is_negated = symbol in _NEGATIONS
        truth = _comparison(conditions, _NEGATIONS.get(symbol, symbol), left, right, result)
        truth = negate(truth) if is_negated else truth
        return replace(result, truth=truth, type="bool") if truth.is_choice else truth
    return bit_lanes.combined(result, symbol, left, right)


def _without_default(name: Value) -> Value:
    """Removes the default attribute from a DPE's name, so that names can be compared.

    A callback gets its names in full, however they were connected.
    """
    if not name.spelling.endswith(DEFAULT_ATTRIBUTE):
        return name
    template = StringTemplate()
    return template.decode(template.encode(name).removesuffix(DEFAULT_ATTRIBUTE))


def _operand(value: Value) -> str:
    text = str(value)
    return code_text("(", text, ")") if re.search(r" [-+*/%&|^<>=!]+ ", text) else text


def _infix(left: Value, symbol: str, right: Value) -> str:
    return code_text(_operand(left), f" {symbol} ", _operand(right))


def _comparison(
    conditions: Conditions, symbol: str, left: Value, right: Value, whole: Unknown
) -> Value:
    if symbol == "==":
        if left.key == right.key:
            return TRUE
        if any(isinstance(each, Instance | Routine | Shape) for each in (left, right)) and not any(
            isinstance(each, Unknown) for each in (left, right)
        ):
            return FALSE
        if is_string(left) and is_string(right) and _cannot_be_equal(left, right):
            return FALSE
        if (
            isinstance(left, Unknown)
            and left.type == "bool"
            and isinstance(right, Known)
            and right.value in (0, 1)
        ):
            return conditions.truth(left) if right.value else negate(conditions.truth(left))
    text, opposite = (_infix(left, each, right) for each in (symbol, _OPPOSITES[symbol]))
    is_incidental = whole.is_incidental or right.key == Known("").key
    return conditions.test(
        text,
        opposite,
        whole.sources,
        hash((symbol, left.key, right.key)),
        is_incidental=is_incidental,
    )


def bit_of(word: Value, position: Value) -> Value:
    """Returns one bit of a word."""
    if isinstance(word, Known) and isinstance(position, Known):
        return Known(
            bool(values.as_integer(word.value) >> values.as_integer(position.value) % 64 & 1)
        )
    result = derived(code_text(_operand(word), " bit ", position), word, position, type_name="bool")
    return (
        bit_lanes.one_bit(result, word, values.as_integer(position.value) % 64)
        if isinstance(position, Known)
        else result
    )


def with_bit(word: Value, position: Value, flag: Value) -> Value:
    """Returns a word with one bit replaced by a flag."""
    if isinstance(word, Known) and isinstance(position, Known) and isinstance(flag, Known):
        return Known(stdlib.EDITING["setBit"](word.value, position.value, flag.value)[0])
    result = derived(msg("a word of flags"), word, position, flag, type_name="bit32")
    return (
        bit_lanes.with_bit_set(result, word, values.as_integer(position.value) % 64, flag)
        if isinstance(position, Known)
        else result
    )


def unary_operation(conditions: Conditions, symbol: str, value: Value) -> Value:
    if isinstance(value, Known):
        return Known(values.unary_operation(symbol, value.value))
    result = derived(symbol + _operand(value), value)
    if symbol == "!":
        return replace(result, truth=negate(conditions.truth(value)), type="bool")
    if symbol == "~" and isinstance(value, Unknown):
        lanes = () if value.type == "bool" else bit_lanes.lanes_of(value)
        return replace(result, lanes=lanes, type=value.type.replace("bool", ""))
    return result
