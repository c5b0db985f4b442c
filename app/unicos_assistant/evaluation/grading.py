"""Grades the answer to a suite's question by its outcome and its result."""

import math
from enum import StrEnum

from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.evaluation.suites import Question

_RELATIVE_TOLERANCE = 1e-3
_ABSOLUTE_TOLERANCE = 1e-9
_TOLERANCE_SECONDS = 1


class Grade(StrEnum):
    RIGHT = "right"
    RIGHT_OTHER_OUTCOME = "right_other_outcome"
    """A question that cannot be answered was declined, but for another reason than the expected one."""
    DECLINED = "declined"
    """A question that can be answered was not."""
    CONFIDENTLY_WRONG = "confidently_wrong"
    """It was answered with a result that differs, or although it cannot be answered."""

    @property
    def is_right(self) -> bool:
        return self in (Grade.RIGHT, Grade.RIGHT_OTHER_OUTCOME)


def grade(question: Question, outcome: Outcome, result: Result) -> Grade:
    if outcome is Outcome.ANSWERED:
        is_right = question.is_answerable and _matches(question, result)
        return Grade.RIGHT if is_right else Grade.CONFIDENTLY_WRONG
    if question.is_answerable:
        return Grade.DECLINED
    return Grade.RIGHT if outcome is question.outcome else Grade.RIGHT_OTHER_OUTCOME


def _matches(question: Question, result: Result) -> bool:
    """Whether the result has every expected field, with the expected value."""
    for field, expected in question.result:
        if expected is None:
            continue
        given = getattr(result, field)
        if given is None:
            return False
        match field:
            case "devices":
                is_same = set(given) ^ set(expected) <= set(question.optional)
            case "value":
                is_same = math.isclose(
                    given, expected, rel_tol=_RELATIVE_TOLERANCE, abs_tol=_ABSOLUTE_TOLERANCE
                )
            case "seconds":
                is_same = abs(given - expected) <= _TOLERANCE_SECONDS
            case "time":
                is_same = abs((given - expected).total_seconds()) <= _TOLERANCE_SECONDS
            case _:
                is_same = given == expected
        if not is_same:
            return False
    return True
