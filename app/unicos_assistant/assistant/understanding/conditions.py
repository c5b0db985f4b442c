"""Reads the parts of a query that name no device: states, comparisons, times and the like."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from unicos_assistant.assistant.understanding import spans as tags
from unicos_assistant.assistant.understanding.quantities import read_quantity
from unicos_assistant.assistant.understanding.spans import Span
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.query import (
    Behaviour,
    Comparison,
    Link,
    Operator,
    OwnLevel,
    Query,
    Rank,
    State,
    StateTest,
)
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.search.words import folded
from unicos_assistant.engines.times.calendar import Calendar

_Choice = TypeVar("_Choice", bound=StrEnum)

_TESTS = tags.STATE_TAGS | tags.OPERATOR_TAGS
_OWN_LEVELS = {
    OwnLevel.SET_POINT: re.compile(r"set[ -]?points?|sp|targets?|consignes?"),
    OwnLevel.LIMITS: re.compile(r"limite?s?|range|plage"),
}
_OUTSIDE = re.compile(r"out|beyond|hors")
_TRAILING_NEGATIONS = frozenset({"pas", "plus"})


class ConditionReader:
    """Serves one question. Words that fit no part of the query end up in its `leftover`."""

    def __init__(self, spans: Sequence[Span], calendar: Callable[[], Calendar]) -> None:
        self._spans, self._calendar = list(spans), calendar
        self._leftover = [span.text for span in self._tagged(tags.EXTRA)]
        self._negated = self._negated_places()

    def filled(self, query: Query) -> Query:
        states, any_state = self._states()
        return replace(
            query,
            states=states,
            any_state=any_state,
            comparison=self._comparison(is_french=query.language == "fr"),
            rank=self._only(Rank),
            link=self._only(Link),
            behaviours=tuple(dict.fromkeys(self._all(Behaviour))),
            period=self._period(),
            leftover=tuple(self._leftover),
        )

    def _tagged(self, *wanted: str) -> list[Span]:
        return [span for span in self._spans if span.tag in wanted]

    def _all(self, choices: type[_Choice]) -> list[_Choice]:
        return [choices(span.tag) for span in self._tagged(*choices)]

    def _only(self, choices: type[_Choice]) -> _Choice | None:
        found = list(dict.fromkeys(self._all(choices)))
        self._leftover += [span.text for span in self._tagged(*found[1:])]
        return next(iter(found), None)

    def _negated_places(self) -> set[int]:
        """A negation governs the next test, but the French "pas" may follow its verb: "tourne pas"."""
        tests = [place for place, span in enumerate(self._spans) if span.tag in _TESTS]
        negated = set()
        for place, span in enumerate(self._spans):
            if span.tag != tags.NOT:
                continue
            before, after = [n for n in tests if n < place], [n for n in tests if n > place]
            trails = folded(span.text) in _TRAILING_NEGATIONS and place - 1 in before
            if after and not trails:
                negated.add(after[0])
            elif before:
                negated.add(before[-1])
            else:
                self._leftover.append(span.text)
        return negated

    def _states(self) -> tuple[tuple[StateTest, ...], bool]:
        found = [
            StateTest(State(span.tag), place in self._negated)
            for place, span in enumerate(self._spans)
            if span.tag in tags.STATE_TAGS
        ]
        tests = list(dict.fromkeys(found))
        any_state = bool(self._tagged(tags.OR)) and len(tests) > 1
        if any_state and tests[0].is_negated:  # "Not forced or in manual" is neither.
            return tuple(StateTest(each.state, is_negated=True) for each in tests), False
        # In "is the alarm on P1 active", the second word only confirms or denies the first.
        activities = [each for each in tests if each.state in (State.ACTIVE, State.INACTIVE)]
        others = [each for each in tests if each not in activities]
        if len(activities) == 1 and len(others) == 1 and not any_state:
            is_denied = (activities[0].state is State.INACTIVE) != activities[0].is_negated
            if others[0].state not in (State.UNACKNOWLEDGED, State.ACKNOWLEDGED):
                tests = [StateTest(others[0].state, others[0].is_negated != is_denied)]
        return tuple(tests), any_state

    def _comparison(self, *, is_french: bool) -> Comparison | None:
        operators = list(dict.fromkeys(self._all(Operator)))
        typed = self._tagged(tags.QUANTITY)
        quantities = [
            quantity
            for span in typed
            for words in re.split(r" (?:and|et|to|à) ", span.text)
            if (quantity := read_quantity(words, is_french=is_french))
        ]
        if not (operators or typed):
            return None
        is_negated = any(self._spans[place].tag in tags.OPERATOR_TAGS for place in self._negated)
        if own := _with_own_level(operators, typed):
            return replace(own, is_negated=is_negated != self._says_outside())
        if len(operators) > 1 and Operator.EQUAL in operators:
            # In "at over 3 bar" the first word compares nothing.
            operators.remove(Operator.EQUAL)
        if operators == [Operator.BETWEEN] and not typed:  # "The gap between A and B"
            return None
        if operators == [Operator.ABOVE, Operator.BELOW] and not self._tagged(tags.OR):
            operators = [Operator.BETWEEN]
        operator = next(iter(operators), Operator.EQUAL)
        needed = (2,) if operator is Operator.BETWEEN else (0, 1)
        if len(operators) > 1 or len(quantities) < len(typed) or len(quantities) not in needed:
            self._leftover += [span.text for span in self._tagged(*Operator, tags.QUANTITY)]
            return None
        # In "between 2 and 4 bar" both are in bar.
        quantities = [each._replace(unit=each.unit or quantities[-1].unit) for each in quantities]
        return Comparison(
            operator, tuple(quantities), is_negated=is_negated != self._says_outside()
        )

    def _says_outside(self) -> bool:
        """Whether the word that is tagged `between` is its opposite, as in "out of range"."""
        return any(_OUTSIDE.search(folded(each.text)) for each in self._tagged(Operator.BETWEEN))

    def _period(self) -> Period | None:
        if not (words := " ".join(span.text for span in self._tagged(tags.TIME))):
            return None
        with suppress(BadInputError):
            return self._calendar().period_named(words)
        self._leftover.append(words)
        return None


def _with_own_level(operators: Sequence[Operator], typed: Sequence[Span]) -> Comparison | None:
    """Reads "above its set point" and "within its limits"."""
    words = " ".join(folded(each.text) for each in typed)
    level = next((each for each, named in _OWN_LEVELS.items() if named.fullmatch(words)), None)
    if level and list(operators) in ([Operator.ABOVE], [Operator.BELOW]):
        return Comparison(operators[0], own_level=level)
    if level is OwnLevel.SET_POINT and list(operators) in ([], [Operator.BETWEEN]):
        return Comparison(Operator.EQUAL, own_level=level)  # "How far is it from its set point?"
    if level is OwnLevel.LIMITS and list(operators) == [Operator.BETWEEN]:
        return Comparison(Operator.BETWEEN, own_level=level)
    return None
