"""Reads the values that WinCC OA writes as strings in JSON: bit patterns, texts, times and lists."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from unicos_assistant.domain.plant import Value

_BIT_STRING = re.compile(r"[01]{16}|[01]{32}|[01]{64}")
_STATUS_LEAF = re.compile(r".*(?:St|W)|AlUnAck|StsReg\d+")
_VALUE: TypeAdapter[Value] = TypeAdapter(Value)


def with_bit_strings_read(elements: Mapping[str, Any]) -> dict[str, Any]:
    """Replaces each bit pattern, such as a string of 32 digits that ends in 101, by its number, 5.

    Anything that is not a list of [time, value] pairs is left for the plant format to refuse.
    """
    return {
        leaf: [_with_bit_string_read(sample) for sample in history]
        if isinstance(history, list) and any(map(_holds_bit_string, history))
        else history
        for leaf, history in elements.items()
    }


def numeric_elements(elements: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the elements of a live device, with only booleans, numbers and None as values.

    A leaf whose present value is a text, a time or a list says nothing of the device's state, and is
    left out. If it is named like a status, it is kept with None, so that the device counts as not
    fully read and is never called healthy.
    """
    kept = {}
    for leaf, history in with_bit_strings_read(elements).items():
        if not (isinstance(history, list) and history and all(map(_is_pair, history))):
            kept[leaf] = history
        elif _is_value(history[-1][1]) or _STATUS_LEAF.fullmatch(leaf):
            kept[leaf] = [[at, value if _is_value(value) else None] for at, value in history]
    return kept


def _is_pair(sample: object) -> bool:
    return isinstance(sample, list) and len(sample) == 2


def _holds_bit_string(sample: object) -> bool:
    return _with_bit_string_read(sample) is not sample


def _with_bit_string_read(sample: object) -> object:
    match sample:
        case [at, str(text)] if _BIT_STRING.fullmatch(text):
            return [at, int(text, 2)]
    return sample


def _is_value(value: object) -> bool:
    if value is None or isinstance(value, int):
        return True
    try:
        _VALUE.validate_python(value)
    except ValidationError:
        return False
    return True
