"""Follows single bits through masks, shifts, and words put together from several DPEs."""

from dataclasses import replace

from unicos_assistant.engines.ctrl.tracing.symbols import (
    NO_SOURCES,
    BitLane,
    DpeSource,
    Known,
    Sources,
    Unknown,
    Value,
)
from unicos_assistant.engines.ctrl.values import FLOATS

_MAX_LANES = 64


def lanes_of(value: Value) -> tuple[BitLane, ...]:
    """Returns the lanes that say which DPEs each bit of a value depends on."""
    if isinstance(value, Unknown) and value.lanes:
        return value.lanes
    is_flag = isinstance(value, Unknown) and value.type == "bool"
    return (BitLane(mask=1 if is_flag else -1, sources=value.sources),) if value.sources else ()


def combined(result: Unknown, symbol: str, left: Value, right: Value) -> Unknown:
    """Narrows the result of a binary operator to the sources of the bits that can reach it."""
    if isinstance(left, Known) and symbol in "&|^":
        left, right = right, left
    if symbol in ("/", "*") and isinstance(left, Unknown) and left.type in FLOATS:
        return result
    if isinstance(right, Known) and isinstance(right.value, int):
        moved = [_moved(lane, symbol, right.value) for lane in lanes_of(left)]
        lanes = [lane for lane in moved if lane]
        if not moved or len(lanes) < len(moved):
            return result
    elif symbol in "&|^" and not isinstance(right, Known):
        lanes = [*lanes_of(left), *lanes_of(right)]
    else:
        return result
    is_word = isinstance(left, Unknown) and left.type != "bool"
    return _with_lanes(
        replace(result, type=left.type) if isinstance(left, Unknown) and is_word else result, lanes
    )


def one_bit(result: Unknown, word: Value, place: int) -> Unknown:
    """Narrows a result to the sources of one bit of a word."""
    return _with_lanes(
        result,
        [
            lane._replace(shift=lane.shift + place, mask=lane.mask >> place & 1)
            for lane in lanes_of(word)
        ],
    )


def with_bit_set(result: Unknown, word: Value, place: int, flag: Value) -> Unknown:
    """Gives a result the sources of a word in which one bit is replaced by a flag."""
    kept = [lane._replace(mask=lane.mask & ~(1 << place)) for lane in lanes_of(word)]
    return _with_lanes(result, [*kept, BitLane(mask=1 << place, sources=flag.sources)])


def _moved(lane: BitLane, symbol: str, number: int) -> BitLane | None:
    """Applies an operator with a constant to a lane. Returns None if its bits cannot be followed."""
    is_power = number > 0 and number.bit_count() == 1
    if symbol == "&" or (symbol == "%" and is_power):
        return lane._replace(mask=lane.mask & (number if symbol == "&" else number - 1))
    if symbol in ("|", "^"):
        return lane._replace(mask=lane.mask & ~number) if symbol == "|" else lane
    if symbol in ("/", "*") and is_power:
        symbol, number = ">>" if symbol == "/" else "<<", number.bit_length() - 1
    if symbol == ">>" and 0 <= number < 64:
        return lane._replace(shift=lane.shift + number, mask=lane.mask >> number)
    if symbol == "<<" and 0 <= number < 64:
        return lane._replace(shift=lane.shift - number, mask=lane.mask << number)
    return None


def _with_lanes(result: Unknown, lanes: list[BitLane]) -> Unknown:
    if len(lanes) > _MAX_LANES:
        return result
    live = tuple(lane for lane in dict.fromkeys(lanes) if lane.mask)
    return replace(result, lanes=live, sources=NO_SOURCES.union(*map(_sources, live)))


def _sources(lane: BitLane) -> Sources:
    if not lane.dpe:
        return lane.sources
    if lane.mask < 0:
        return lane.sources | {DpeSource(lane.dpe, None, True)}
    bits = (place + lane.shift for place in range(lane.mask.bit_length()) if lane.mask >> place & 1)
    return lane.sources | {DpeSource(lane.dpe, bit, True) for bit in bits if bit >= 0}
