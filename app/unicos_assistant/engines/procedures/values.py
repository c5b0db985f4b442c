"""The values that a move writes. The dry run and the run both take them from here."""

import math
from decimal import Decimal

from unicos_assistant.domain.capacity import Capacity, Storage, as_single, exact
from unicos_assistant.domain.machine import Channel
from unicos_assistant.domain.procedures import Cycle, Move, Ramp, Scan, Set
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.procedures.checks import extremes

_DIGITS = 12
_SCAN_ROUNDING = 0.001
"""A point of a scan may be rounded to a 32-bit float by at most this share of the scan's step."""


def on_the_way(start: float, end: float, share: float, capacity: Capacity) -> float:
    """Gives a value that the set point can hold, this share of the way from the start to the end.

    It is never beyond either of them, because they may be the limits. A whole number is rounded
    towards the start, so that rounding does not make a ramp faster than it should be.
    """
    if share >= 1:
        return end
    if capacity.is_whole:
        return start + math.trunc(round((end - start) * share, 9))
    value = _between(start, end, share)
    return as_single(value) if capacity.storage is Storage.SINGLE else value


def scan_points(scan: Scan, capacity: Capacity) -> list[float]:
    """Gives the points of a scan. They are not rounded to whole numbers: such a scan is refused."""
    last = scan.points - 1
    step = abs(scan.to - scan.start) / last
    inner = [_between(scan.start, scan.to, number / last) for number in range(1, last)]
    if capacity.storage is Storage.SINGLE:
        inner = [
            as_single(each) if abs(as_single(each) - each) <= step * _SCAN_ROUNDING else each
            for each in inner
        ]
    return [scan.start, *inner, scan.to]


def inexactness(step: Move, channel: Channel, capacity: Capacity) -> str:
    """Says why the channel would not hold what the step asks for. It is empty if it would."""
    if capacity.storage is Storage.STATE and isinstance(step, Ramp | Cycle):
        return msg(
            "{name} has states and no magnitude, so it can be set but not ramped or cycled.",
            name=channel.name,
        )
    for value in extremes(step, channel):
        if reason := capacity.refusal(channel.name, value):
            return reason
    for value in scan_points(step, capacity) if isinstance(step, Scan) else ():
        if reason := capacity.refusal(channel.name, value):
            return msg(
                "{reason} That is a point of the scan: choose another number of points.",
                reason=reason,
            )
    return ""


def how_written(step: Move, capacity: Capacity) -> str:
    """Gives a note for the dry run where the set point's type shapes what will be written."""
    if isinstance(step, Set) and (state := capacity.state_name(step.to)):
        return msg("{value} is “{state}”", value=exact(step.to), state=state)
    if capacity.storage is Storage.INTEGER:
        return msg("it moves in whole numbers")
    return ""


def _between(start: float, end: float, share: float) -> float:
    """Interpolates without the noise of binary fractions, which would make 0.3 of 0.30000000000000004."""
    last_digit = _DIGITS - Decimal(max(abs(start), abs(end))).adjusted()
    value = round(start + (end - start) * share, last_digit)
    return min(max(value, min(start, end)), max(start, end))
