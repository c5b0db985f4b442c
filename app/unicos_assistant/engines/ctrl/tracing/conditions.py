"""Makes the tests of one trace, and keeps its decision diagrams to a bounded size."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    choose,
    depending_on,
    ignoring_tests,
    leaves,
    lift,
    meter,
    negate,
    nodes,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    FALSE,
    NO_SOURCES,
    TRUE,
    Decision,
    Known,
    ListValue,
    MappingValue,
    PartialString,
    Predicate,
    Sources,
    Unknown,
    Value,
    as_conditions,
    code_text,
    fresh_key,
    sources_of,
)
from unicos_assistant.engines.ctrl.values import is_true

_MAX_NODES = 100
_MAX_PLAIN_NODES = 16
_MAX_LEAVES = 32
_MAX_COMBINATIONS = 400


class Conditions:
    """Creates the predicates of one trace, and limits the size of the diagrams built on them."""

    def __init__(self) -> None:
        self._tests: dict[int, Value] = {}
        self._small: set[int] = set()
        self._order = itertools.count()

    def test(
        self,
        text: str,
        opposite: str,
        sources: Sources,
        key: int | None = None,
        *,
        is_incidental: bool = False,
    ) -> Value:
        """Returns the condition that a predicate holds. Two with the same key have the same
        outcome.
        """
        if key in self._tests:
            return self._tests[key]
        made = Decision(
            Predicate(
                next(self._order),
                text,
                opposite,
                as_conditions(sources),
                is_incidental and not sources,
            ),
            TRUE,
            FALSE,
        )
        if key is not None:
            self._tests[key] = made
        return made

    def unknown_test(self, sources: Sources = NO_SOURCES) -> Value:
        """Returns a new condition whose outcome is not known, though its sources may be."""
        text = depending_on(sources)
        return self.test(text, text, sources, is_incidental=True)

    def truth(self, value: Value) -> Value:
        """Returns the condition under which a value counts as true."""
        return self.bounded(lift(self._truth, self.bounded(value)))

    def _truth(self, value: Value) -> Value:
        if isinstance(value, Known):
            return TRUE if is_true(value.value) else FALSE
        if isinstance(value, Unknown):
            is_compound = re.search(r" (?!bit \d+$|\d+$)", value.text)
            operand = code_text("(", value, ")") if is_compound else value.text
            opposite = msg_context("condition", "not {operand}", operand=operand)
            return value.truth or self.test(
                value.text, opposite, value.sources, value.key, is_incidental=value.is_incidental
            )
        return self.unknown_test(value.sources) if isinstance(value, PartialString) else TRUE

    def one_of(self, options: Sequence[Value], decided_by: Sources = NO_SOURCES) -> Value:
        """Returns a value that is any of the options, without saying when it is which."""
        every = [each for option in options for each in nodes(option)]
        distinct = list({each.key: each for each in every if not each.is_choice}.values())
        decided_by = decided_by | _test_sources(every)
        if len(distinct) > _MAX_LEAVES:
            return self._summarise_values(distinct, decided_by)
        tests = [self.unknown_test(decided_by) for _ in distinct[1:]]
        result = distinct[-1]
        for test, option in zip(reversed(tests), reversed(distinct[:-1]), strict=True):
            result = choose(test, option, result)
        return result

    def bounded(self, value: Value) -> Value:
        """Simplifies a diagram that is past the size limit.

        It keeps the possible values and the DPEs that decide between them, and forgets how they
        decide.
        """
        if value.size <= _MAX_PLAIN_NODES // 2 or type(value) is not Decision:
            return value
        if value.key in self._small:
            return value
        meter.work += min(value.size, _MAX_NODES) // 4
        if _is_small(value):
            self._small.add(value.key)
            return value
        return self._without_plain_tests(value) or self.one_of([value])

    def _without_plain_tests(self, value: Decision) -> Value | None:
        """Shrinks a condition by merging all the tests that involve no DPE into one.

        What DPEs decide is kept exactly. Returns None for a value that is not a condition, or that
        cannot be shrunk in this way.
        """
        if {each.key for each in leaves(value)} != {TRUE.key, FALSE.key}:
            return None
        perhaps = ignoring_tests(value, lambda test: not test.sources)
        surely = negate(ignoring_tests(negate(value), lambda test: not test.sources))
        result = choose(self.unknown_test(), perhaps, surely)
        is_small = len(nodes(result, _MAX_NODES)) <= _MAX_NODES
        return result if is_small and result.sources == value.sources else None

    def widen(self, value: Value) -> Value:
        """Generalises a variable's value between two callbacks.

        Any earlier reading of a DPE is as good as the last. Such a reading can be any number, so it
        also stands for the numbers that the variable held before it.
        """
        options = leaves(value)
        readings = {
            (each.text, each.sources): each
            for each in options
            if isinstance(each, Unknown) and each.sources
        }
        if not readings or len(options) == 1:
            return value
        others = [
            each
            for each in options
            if not (isinstance(each, Unknown) and (each.sources or each.is_unset))
            and not (
                isinstance(each, Known) and (not each.value or not isinstance(each.value, str))
            )
        ]
        decided_by = _test_sources(nodes(value))
        if others or len(readings) > 1:
            return self.one_of(
                [
                    *(replace(each, key=fresh_key(), truth=None) for each in readings.values()),
                    *others,
                ],
                decided_by,
            )
        (only,) = readings.values()
        lanes = tuple(lane._replace(sources=lane.sources | decided_by) for lane in only.lanes)
        return replace(
            only, key=fresh_key(), truth=None, sources=only.sources | decided_by, lanes=lanes
        )

    def apply(self, function: Callable[..., Value], *values: Value) -> Value:
        """Applies a function as `lift` does, but first simplifies values with too many
        combinations.
        """
        choices = [each for each in values if each.is_choice]
        if math.prod(min(each.size, _MAX_NODES) for each in choices) > _MAX_COMBINATIONS:
            largest = max(choices, key=lambda each: len(leaves(each)))
            values = tuple(
                self.one_of([each]) if each is largest else self._without_choices(each)
                for each in values
            )
        return self.bounded(lift(function, *values))

    def _without_choices(self, value: Value) -> Value:
        return (
            self._summarise_values(leaves(value), as_conditions(value.sources))
            if value.is_choice
            else value
        )

    def _summarise_values(self, options: Sequence[Value], decided_by: Sources) -> Value:
        """Replaces too many possible values with one that has all their sources."""
        summary = Unknown(
            msg("one of several values"),
            sources_of(options) | as_conditions(decided_by),
            is_anonymous=True,
        )
        if lists := [each for each in options if isinstance(each, ListValue)]:
            # Lists that grew under many conditions: the longest still has each name in its place.
            return ListValue(max(lists, key=lambda each: len(each.items)).items, summary)
        if tables := [each for each in options if isinstance(each, MappingValue)]:
            return MappingValue(
                {key: entry for table in tables for key, entry in table.entries.items()}
                | {summary.key: (summary, summary)}
            )
        return summary


def _test_sources(every: Sequence[Value]) -> Sources:
    return NO_SOURCES.union(*{each.test.sources for each in every if isinstance(each, Decision)})


def _is_small(value: Decision) -> bool:
    """Returns whether a diagram is within the size limit.

    Where no DPE is involved there is little to lose, so the limit is far lower.
    """
    limit = _MAX_NODES if value.sources else _MAX_PLAIN_NODES
    every = nodes(value, limit)
    tests = [each.test for each in every if type(each) is Decision]
    if len(every) <= limit and sum(not test.sources for test in tests) <= _MAX_PLAIN_NODES:
        return True
    is_chain = len(every) > 2 * len(tests)
    return is_chain and value.size <= _MAX_LEAVES
