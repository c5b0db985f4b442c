"""Implements ordered decision diagrams, which hold each value of a variable under its condition.

That keeps the trace exact where a plain "depends on" set would not be: a value that every branch
overwrites is gone, and each letter of a priority chain keeps just the bits that lead to it.

A condition is a diagram whose leaves are TRUE and FALSE. A plain value is one with no decision.
"""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.tracing.symbols import (
    FALSE,
    LEAF_ORDER,
    TRUE,
    Decision,
    Predicate,
    Sources,
    Value,
)

_MAX_COMBINED_NODES = 400
# Python gives -1 the hash of -2.
_overflows = itertools.count(2)


def node(test: Predicate, yes: Value, no: Value) -> Value:
    """Returns a decision between two values, or the value itself if they are the same."""
    return yes if yes.key == no.key else Decision(test, yes, no)


def _first_test(values: Sequence[Value]) -> Predicate | None:
    first = None
    for each in values:
        if type(each) is Decision and (first is None or each.order < first.order):
            first = each.test
    return first


def _sides(value: Value, test: Predicate) -> tuple[Value, Value]:
    return (
        (value.yes, value.no) if type(value) is Decision and value.test is test else (value, value)
    )


class _TooLargeError(Exception):
    """Combining diagrams would take more than `_MAX_COMBINED_NODES` nodes."""


class WorkMeter(threading.local):
    """Counts work in units that are the same on every machine, so that limits are repeatable."""

    work = 0


meter = WorkMeter()


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    """Returns a value that is `then` where the condition holds, and `otherwise` elsewhere."""
    if type(condition) is not Decision:
        return then if condition.key == TRUE.key else otherwise
    memo: dict[tuple[int, int, int], Value] = {}
    try:
        return _choose(condition, then, otherwise, memo)
    except _TooLargeError:
        return node(_overflow_test(condition.sources), then, otherwise)
    finally:
        meter.work += len(memo)


def _overflow_test(sources: Sources) -> Predicate:
    """Returns a test to stand in for a diagram that has grown too large.

    Some diagrams grow exponentially. The new test is ordered before all others, and keeps their
    sources.
    """
    text = depending_on(sources)
    return Predicate(-next(_overflows), text, text, sources, not sources)


def _choose(  # noqa: C901
    condition: Value, then: Value, otherwise: Value, memo: dict[tuple[int, int, int], Value]
) -> Value:
    """Does the work of `choose`. A trace spends most of its time here, so it calls no helpers."""
    if type(condition) is not Decision:
        return then if condition.key == TRUE.key else otherwise
    if then.key == otherwise.key:
        return then
    if then is TRUE and otherwise is FALSE:
        return condition
    key = condition.key, then.key, otherwise.key
    if key in memo:
        return memo[key]
    if len(memo) > _MAX_COMBINED_NODES:
        raise _TooLargeError
    first = condition
    if type(then) is Decision and then.order < first.order:
        first = then
    if type(otherwise) is Decision and otherwise.order < first.order:
        first = otherwise
    if_yes, if_no = (
        (condition.yes, condition.no) if first.order == condition.order else (condition, condition)
    )
    then_yes = then_no = then
    if type(then) is Decision and then.order == first.order:
        then_yes, then_no = then.yes, then.no
    else_yes = else_no = otherwise
    if type(otherwise) is Decision and otherwise.order == first.order:
        else_yes, else_no = otherwise.yes, otherwise.no
    yes, no = _choose(if_yes, then_yes, else_yes, memo), _choose(if_no, then_no, else_no, memo)
    if yes is first.yes and no is first.no:
        result: Value = first
    else:
        result = yes if yes.key == no.key else Decision(first.test, yes, no)
    memo[key] = result
    return result


@lru_cache(maxsize=4096)
def depending_on(sources: Sources) -> str:
    """Words a test of which only the sources are known."""
    names = sorted({each.dpe for each in sources})[:3]
    return msg("depending on {elements}", elements=", ".join(names))


def conjunction(one: Value, other: Value) -> Value:
    return one if other.key in (TRUE.key, one.key) else choose(one, other, FALSE)


def disjunction(one: Value, other: Value) -> Value:
    return one if other.key in (FALSE.key, one.key) else choose(one, TRUE, other)


def negate(condition: Value) -> Value:
    if type(condition) is not Decision:
        return FALSE if condition.key == TRUE.key else TRUE
    if condition.opposite is None:
        meter.work += 1
        condition.opposite = Decision(condition.test, negate(condition.yes), negate(condition.no))
    return condition.opposite


def is_never(condition: Value) -> bool:
    return condition.key == FALSE.key


def restrict(
    value: Value, condition: Value, memo: dict[tuple[int, int], Value] | None = None
) -> Value:
    """Returns a value without the branches that a condition rules out."""
    if type(value) is not Decision or type(condition) is not Decision:
        return value
    memo = {} if memo is None else memo
    key = value.key, condition.key
    if key not in memo:
        meter.work += 1
        if condition.test.order < value.test.order:
            memo[key] = restrict(value, disjunction(condition.yes, condition.no), memo)
        else:
            if_yes, if_no = _sides(condition, value.test)
            if is_never(if_no) or is_never(if_yes):
                memo[key] = (
                    restrict(value.yes, if_yes, memo)
                    if is_never(if_no)
                    else restrict(value.no, if_no, memo)
                )
            else:
                memo[key] = node(
                    value.test, restrict(value.yes, if_yes, memo), restrict(value.no, if_no, memo)
                )
    return memo[key]


def lift(function: Callable[..., Value], *values: Value) -> Value:
    """Applies a function of plain values to every combination that can occur."""
    if not _first_test(values):
        return function(*values)
    memo: dict[tuple[int, ...], Value] = {}
    combined: dict[tuple[int, int, int], Value] = {}

    def walk(arguments: Sequence[Value]) -> Value:
        key = tuple([each.key for each in arguments])
        if key not in memo:
            if test := _first_test(arguments):
                yes, no = zip(*[_sides(each, test) for each in arguments], strict=True)
                memo[key] = _branched(test, walk(yes), walk(no), combined)
            else:
                memo[key] = function(*arguments)
        return memo[key]

    choices = [each for each in values if each.is_choice]
    if len(choices) == 1:
        place = values.index(choices[0])
        return _mapped(
            lambda leaf: function(*values[:place], leaf, *values[place + 1 :]), choices[0]
        )
    result = walk(values)
    meter.work += 2 * len(memo) + len(combined)
    return result


def _mapped(function: Callable[[Value], Value], value: Value) -> Value:
    """Applies a function to each leaf, and shares the parts of the diagram that do not change."""
    memo: dict[int, Value] = {}
    combined: dict[tuple[int, int, int], Value] = {}

    def walk(each: Value) -> Value:
        if each.key in memo:
            return memo[each.key]
        if type(each) is Decision:
            yes, no = walk(each.yes), walk(each.no)
            is_same = yes is each.yes and no is each.no
            result = each if is_same else _branched(each.test, yes, no, combined)
        else:
            result = function(each)
        memo[each.key] = result
        return result

    result = walk(value)
    meter.work += len(memo) + len(combined)
    return result


def _branched(
    test: Predicate, yes: Value, no: Value, memo: dict[tuple[int, int, int], Value]
) -> Value:
    if test.order < yes.order and test.order < no.order:
        return node(test, yes, no)
    try:
        return _choose(Decision(test, TRUE, FALSE), yes, no, memo)
    except _TooLargeError:
        return node(_overflow_test(test.sources), yes, no)


def nodes(value: Value, limit: int = LEAF_ORDER) -> list[Value]:
    """Returns each node once, leaves included. It stops as soon as it has more than `limit`."""
    found: dict[int, Value] = {}
    waiting = [value]
    while waiting and len(found) <= limit:
        each = waiting.pop()
        while each.key not in found:
            found[each.key] = each
            if type(each) is Decision:
                waiting.append(each.no)
                each = each.yes
    return list(found.values())


def leaves(value: Value) -> list[Value]:
    """Returns the distinct plain values that a value can have."""
    return [each for each in nodes(value) if not each.is_choice] if value.is_choice else [value]


def alternatives(value: Value, condition: Value) -> Iterator[tuple[Value, Value]]:
    """Yields each plain value that a value can have under a condition, and when it has it."""
    for leaf in leaves(restrict(value, condition)):
        when = conjunction(condition, lift(partial(_is_leaf, leaf), value))
        if not is_never(when):
            yield leaf, when


def _is_leaf(leaf: Value, value: Value) -> Value:
    return TRUE if value.key == leaf.key else FALSE


def ignoring_tests(condition: Value, is_ignored: Callable[[Predicate], bool]) -> Value:
    """Returns a condition that holds wherever some outcome of the ignored tests would make it."""
    memo: dict[int, Value] = {}

    def walk(each: Value) -> Value:
        if isinstance(each, Decision) and each.key not in memo:
            yes, no = walk(each.yes), walk(each.no)
            memo[each.key] = (
                disjunction(yes, no) if is_ignored(each.test) else node(each.test, yes, no)
            )
        return memo.get(each.key, each)

    return walk(condition)
