from datetime import UTC, datetime

import pytest

from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.evaluation.grading import Grade, grade
from unicos_assistant.evaluation.suites import Question

NOON = datetime(2026, 3, 3, 12, tzinfo=UTC)


def question(outcome="answered", optional=(), **result):
    return Question(question="?", outcome=outcome, result=result, optional=optional)


@pytest.mark.parametrize(
    ("asked", "given", "is_right"),
    [
        (question(yes=False), Result(yes=False, value=3), True),
        (question(yes=False), Result(yes=True), False),
        (question(yes=False), Result(), False),
        (question(value=4.2), Result(value=4.2000001, unit="bar"), True),
        (question(value=4.2), Result(value=4.3), False),
        (question(value=2e-7), Result(value=3e-7), False),
        (question(value=4.2, unit="bar"), Result(value=4.2, unit="mbar"), False),
        (question(count=0), Result(count=0), True),
        (question(count=0), Result(count=1), False),
        (question(devices=[]), Result(devices=()), True),
        (question(devices=[]), Result(), False),
        (question(devices=["A", "B"]), Result(devices=("B", "A")), True),
        (question(devices=["A", "B"]), Result(devices=("A",)), False),
        (question(devices=["A"]), Result(devices=("A", "C")), False),
        (question(devices=["A"], optional=["C"]), Result(devices=("A", "C")), True),
        (question(devices=["A", "C"], optional=["C"]), Result(devices=("A",)), True),
        (question(devices=["A"], optional=["C"]), Result(devices=("C",)), False),
        (question(yes=True, devices=["A"]), Result(yes=True, devices=("B",)), False),
        (question(seconds=60), Result(seconds=60.4), True),
        (question(seconds=60), Result(seconds=70), False),
        (question(time="2026-03-03T13:00:00+01:00"), Result(time=NOON), True),
        (question(time="2026-03-03T12:00:00+01:00"), Result(time=NOON), False),
    ],
)
def test_an_answer_is_right_only_with_every_expected_field(asked, given, is_right):
    expected = Grade.RIGHT if is_right else Grade.CONFIDENTLY_WRONG
    assert grade(asked, Outcome.ANSWERED, given) is expected


@pytest.mark.parametrize(
    ("expected", "given", "wanted"),
    [
        ("answered", Outcome.UNCLEAR, Grade.DECLINED),
        ("answered", Outcome.UNKNOWN, Grade.DECLINED),
        ("unsupported", Outcome.UNSUPPORTED, Grade.RIGHT),
        ("unsupported", Outcome.UNCLEAR, Grade.RIGHT_OTHER_OUTCOME),
        ("unknown", Outcome.ANSWERED, Grade.CONFIDENTLY_WRONG),
    ],
)
def test_outcomes_are_graded(expected, given, wanted):
    assert grade(question(expected), given, Result()) is wanted
