"""Turns the tagged words of one question into the parts of a `Query`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from unicos_assistant.assistant.understanding import spans as tags
from unicos_assistant.assistant.understanding.parser import NO_TAG
from unicos_assistant.assistant.understanding.quantities import read_quantity
from unicos_assistant.assistant.understanding.spans import Span
from unicos_assistant.assistant.understanding.subjects import SubjectFinder
from unicos_assistant.domain.errors import BadInputError, UnclearNameError
from unicos_assistant.domain.query import (
    Behaviour,
    Comparison,
    Link,
    Operator,
    Query,
    Rank,
    Selection,
    State,
    StateTest,
)
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.search.words import folded
from unicos_assistant.engines.times.calendar import Calendar

_Choice = TypeVar("_Choice", bound=StrEnum)

_CONJUNCTION = re.compile(
    r"[,&+/]|\b(?:and|or|vs|versus|with|against|than|from|to|et|ou|avec|que?|a|minus|moins|between|entre)\b"
)
_LIST_SEPARATOR = re.compile(r"[,&+]|\b(?:and|or|vs|versus|et|ou)\b")
_TESTS = tags.STATE_TAGS | tags.OPERATOR_TAGS
_TRAILING_NEGATIONS = frozenset({"pas", "plus"})


class QueryBuilder:
    """Serves one question. Words that fit no part of the query end up in its `leftover`."""

    def __init__(
        self, spans: Sequence[Span], finder: SubjectFinder, calendar: Callable[[], Calendar]
    ) -> None:
        self._spans, self._finder, self._calendar = list(spans), finder, calendar
        self._leftover = [span.text for span in self._tagged(tags.EXTRA)]
        self._negated = self._negated_places()

    def conditions(self, query: Query) -> Query:
        """Fills in every part that names no device."""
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

    def devices(self, query: Query, *, is_group: bool, noun: str = "") -> Query:
        """Fills in the parts that name devices. Raises `UnclearNameError` if one fits nothing."""
        phrases, scopes = self._phrases(tags.SUBJECT, tags.EARLIER), self._tagged(tags.SCOPE)
        if noun:
            phrases = [
                [Span(tags.SUBJECT, (), noun), *each]
                if not any(span.names or span.tag == tags.EARLIER for span in each)
                else each
                for each in phrases
            ]
        if not phrases and query.rank and (quantity := self._implied_quantity()):
            phrases = [[Span(tags.SUBJECT, (), quantity)]]
        scopes = [each for each in scopes if each.names or not self._means_everything(each)]
        scope = query.scope
        if scopes and not (scope := self._finder.scope(scopes)):
            if (
                phrases
            ):  # No area is called so, and "in the tank" only describes the subject further.
                phrases = [[*phrase, *scopes] for phrase in phrases]
            else:
                scope = self._finder.described_area(" ".join(each.text for each in scopes))
        subjects = self._selections(phrases, scope, is_group=is_group)
        comparison = query.comparison
        if comparison and not comparison.quantities and subjects:
            comparison = replace(comparison, reference=subjects.pop())
        excluded = self._selections(self._phrases(tags.EXCEPT), None, is_group=True)
        causes = self._selections(self._phrases(tags.CAUSE), None, is_group=False)
        return replace(
            query,
            subjects=tuple(subjects),
            scope=scope,
            comparison=comparison,
            excluded=tuple(alias for each in excluded for alias in self._finder.with_members(each)),
            cause=next(iter(causes), None),
        )

    @property
    def has_operator(self) -> bool:
        return bool(self._tagged(*Operator))

    @property
    def subject_words(self) -> str:
        """The description in a fragment such as "and the second one?", or nothing if it has a name."""
        spans = self._tagged(tags.SUBJECT, tags.SCOPE, tags.QUANTITY)
        return "" if any(each.names for each in spans) else " ".join(each.text for each in spans)

    def _means_everything(self, span: Span) -> bool:
        return self._finder.search.means_everything(span.text)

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
        if (
            len(operators) > 1 and Operator.EQUAL in operators
        ):  # "À plus de 3 bar", "at over 3 bar".
            operators.remove(Operator.EQUAL)
        if operators == [Operator.ABOVE, Operator.BELOW] and not self._tagged(tags.OR):
            operators = [Operator.BETWEEN]
        operator = next(iter(operators), Operator.EQUAL)
        needed = (2,) if operator is Operator.BETWEEN else (0, 1)
        if len(operators) > 1 or len(quantities) < len(typed) or len(quantities) not in needed:
            self._leftover += [span.text for span in self._tagged(*Operator, tags.QUANTITY)]
            return None
        # In "between 2 and 4 bar" both are in bar.
        quantities = [each._replace(unit=each.unit or quantities[-1].unit) for each in quantities]
        is_negated = any(self._spans[place].tag in tags.OPERATOR_TAGS for place in self._negated)
        return Comparison(operator, tuple(quantities), is_negated=is_negated)

    def _period(self) -> Period | None:
        if not (words := " ".join(span.text for span in self._tagged(tags.TIME))):
            return None
        with suppress(BadInputError):
            return self._calendar().period_named(words)
        self._leftover.append(words)
        return None

    def _phrases(self, *wanted: str) -> list[list[Span]]:
        """Spans make one phrase unless a conjunction or a comparison parts them: "how HOT is THE OIL"."""
        phrases: list[list[Span]] = []
        is_parted = True
        for span in self._spans:
            if span.tag in wanted:
                for place, part in enumerate(span.split(_LIST_SEPARATOR)):
                    if is_parted or place:
                        phrases.append([])
                    phrases[-1].append(part)
                is_parted = False
            elif span.tag in tags.OPERATOR_TAGS | {tags.OR}:
                is_parted = True
            elif span.tag == NO_TAG and _CONJUNCTION.search(folded(span.text)):
                is_parted = is_parted or self._is_complete(phrases[-1]) or "," not in span.text
        return phrases

    def _is_complete(self, phrase: Sequence[Span]) -> bool:
        return any(span.names or self._finder.has_noun(span.description) for span in phrase)

    def _selections(
        self, phrases: Sequence[Sequence[Span]], scope: Selection | None, *, is_group: bool
    ) -> list[Selection]:
        # A pronoun beside a name or description only repeats it: "P1, is it running?".
        has_own = any(span.tag != tags.EARLIER for phrase in phrases for span in phrase)
        descriptions = [self._description(phrase) for phrase in phrases]
        shared_noun = next(filter(None, map(self._finder.noun_of, descriptions)), "")
        selections = []
        for phrase, description in zip(phrases, descriptions, strict=True):
            names = [name for span in phrase for name in span.names]
            pronouns = [span.text for span in phrase if span.tag == tags.EARLIER]
            if pronouns and not (names or description):
                if not has_own or self._tagged(*Operator):
                    selections.append(self._finder.earlier(pronouns[0]))
            elif found := self._selection(
                description, names, bool(pronouns), shared_noun, scope, is_group
            ):
                selections.append(found)
        return list(dict.fromkeys(selections))

    def _selection(
        self,
        description: str,
        names: Sequence[str],
        has_pronoun: bool,
        shared_noun: str,
        scope: Selection | None,
        is_group: bool,
    ) -> Selection | None:
        finder = self._finder
        if (
            has_pronoun and not names
        ):  # "Its temperature" belongs to the last device, if there is one.
            with suppress(UnclearNameError):
                return finder.subject(description, finder.earlier("").aliases, is_group=is_group)
        if shared_noun and description and not names and not finder.has_noun(description):
            # "The inlet and the outlet pressure" are two pressures.
            with suppress(UnclearNameError):
                return finder.subject(
                    f"{shared_noun} of {description}", (), within=scope, is_group=is_group
                )
        return finder.subject(description, names, within=scope, is_group=is_group)

    def _implied_quantity(self) -> str:
        """Returns what a comparison speaks of if its words tell, as "hotter than" and "the fullest" do."""
        words = " ".join(
            span.text for span in self._tagged(*Rank, *Operator, State.HIGH, State.LOW)
        )
        return self._finder.implied_quantity(words)

    def _description(self, phrase: Sequence[Span]) -> str:
        """The part that names a quantity goes first, since it says what the device is."""
        parts = [span.description for span in phrase if span.tag != tags.EARLIER]
        if len(parts) > 1 or any(span.names for span in phrase):  # "How HOT is THE OIL"
            parts = [
                (len(part.split()) == 1 and self._finder.implied_quantity(part)) or part
                for part in parts
            ]
        implied = self._implied_quantity()
        if implied and not any(map(self._finder.has_quantity, parts)):
            parts.append(implied)
        parts.sort(
            key=lambda part: (not self._finder.has_quantity(part), not self._finder.has_noun(part))
        )
        return " / ".join(filter(None, parts))
