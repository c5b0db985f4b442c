"""Tests a reading against a quantity, another reading, or its own set point or limits."""

import math
from collections.abc import Sequence
from dataclasses import replace

from unicos_assistant.capabilities.state.references import set_point_of
from unicos_assistant.capabilities.state.values import family_of, is_unread, reading_of
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import (
    Comparison,
    Operator,
    OwnLevel,
    Quantity,
)
from unicos_assistant.domain.query_wording import quantity_words
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.units import converted
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state_tests import (
    Truth,
)

_EQUAL_WITHIN = 0.01


def with_reference_read(judge: Judge, comparison: Comparison) -> Comparison:
    """Replaces the other device of a comparison by its reading, or by nothing if that is not known."""
    if comparison.own_level and comparison.operator is Operator.EQUAL:
        raise UnclearQuestionError(
            msg("I cannot tell how near is near enough. Ask how far it is from its set point.")
        )
    if comparison.reference is None:
        if not (comparison.quantities or comparison.own_level):
            raise UnclearQuestionError(msg("I do not see what it is to be compared with."))
        return comparison
    if len(comparison.reference.aliases) != 1:
        raise UnclearQuestionError(msg("I can compare with only one device at a time."))
    reading = reading_of(judge, comparison.reference.aliases[0])
    return replace(comparison, quantities=(reading,) if reading else ())


def comparable(
    judge: Judge, aliases: Sequence[str], comparison: Comparison, *, is_named: bool
) -> list[str]:
    """Keeps the devices whose unit the quantity can be converted to."""
    if not comparison.quantities:
        return list(aliases)
    quantity, devices = comparison.quantities[0], judge.inquiry.snapshot.devices
    units = {alias: devices[alias].unit for alias in aliases if alias in devices}
    if not quantity.unit and (not is_named or len(set(units.values()) - {""}) > 1):
        raise UnclearQuestionError(
            msg(
                "These readings have different units: give one after {value}.",
                value=quantity_words(quantity),
            )
        )
    fitting = {unit for unit in set(units.values()) if converted(*quantity, unit) is not None}
    if units and not fitting:
        raise UnclearQuestionError(
            msg(
                "{value} cannot be compared with {names}, whose unit is {units}.",
                value=quantity_words(quantity),
                names=listed(list(units), 3),
                units=listed(
                    [unit or msg("not given") for unit in dict.fromkeys(units.values())], 3
                ),
            )
        )
    return [alias for alias in aliases if alias not in units or units[alias] in fitting]


def compared(judge: Judge, alias: str, comparison: Comparison) -> Truth:
    if comparison.own_level and not is_unread(judge, alias):
        if not (levels := _own_levels(judge, alias, comparison)):
            return Truth.NOT_REPORTED
        comparison = replace(comparison, quantities=levels)
    if not comparison.quantities or is_unread(judge, alias):
        return Truth.UNKNOWN
    if comparison.reference and alias in comparison.reference.aliases:
        return Truth.NOT_REPORTED
    if (reading := reading_of(judge, alias)) is None:
        return Truth.NOT_REPORTED
    limits = [converted(*each, reading.unit) for each in comparison.quantities]
    known = sorted(each for each in limits if each is not None)
    if len(known) < len(limits):
        return Truth.NOT_REPORTED
    value, low, high = reading.value, known[0], known[-1]
    outcomes = {
        Operator.ABOVE: value > low,
        Operator.BELOW: value < low,
        Operator.AT_LEAST: value >= low,
        Operator.AT_MOST: value <= low,
        Operator.EQUAL: math.isclose(value, low, rel_tol=_EQUAL_WITHIN, abs_tol=1e-12),
        Operator.BETWEEN: low <= value <= high,
    }
    return Truth.of(outcomes[comparison.operator] != comparison.is_negated)


def _own_levels(judge: Judge, alias: str, comparison: Comparison) -> tuple[Quantity, ...]:
    """Returns the set point or the limits that a comparison needs, if the plant gives them."""
    if comparison.own_level is OwnLevel.SET_POINT:
        # A control valve has its controller's set point, but its opening is not what is regulated.
        found = set_point_of(judge, alias)
        return (found[1],) if found and family_of(judge, alias) is not Family.ACTUATOR else ()
    device = judge.inquiry.snapshot.devices[alias]
    low, high = device.limits
    if comparison.operator is Operator.BETWEEN and (low, high) != (None, None):
        limits = [-math.inf if low is None else low, math.inf if high is None else high]
        return tuple(Quantity(each, device.unit) for each in limits)
    limit = high if comparison.operator is Operator.ABOVE else low
    return () if limit is None else (Quantity(limit, device.unit),)
