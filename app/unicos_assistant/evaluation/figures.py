"""Sums up the results of an evaluation."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from unicos_assistant.domain.dialogue import Route
from unicos_assistant.evaluation.demo_runner import CaseResult
from unicos_assistant.evaluation.grading import Grade
from unicos_assistant.evaluation.suite_runner import GradedAnswer

Figures: TypeAlias = dict[str, float | None]


@dataclass
class SetupResults:
    """All that one set-up was asked."""

    demo: list[CaseResult] = field(default_factory=list)
    suites: dict[str, list[GradedAnswer]] = field(default_factory=dict)

    def figures(self) -> Figures:
        """Returns the demo's figures, and those of all the suites together."""
        figures = demo_figures(self.demo) if self.demo else {}
        if answers := [each for suite in self.suites.values() for each in suite]:
            figures |= suite_figures(answers)
        return figures


def suite_figures(answers: Sequence[GradedAnswer]) -> Figures:
    """Right, declined and confidently wrong add up to all the questions."""
    grades = Counter(each.grade for each in answers)
    return {
        "questions": len(answers),
        "unanswerable": sum(not each.question.is_answerable for each in answers),
        "right": grades[Grade.RIGHT] + grades[Grade.RIGHT_OTHER_OUTCOME],
        "right_other_outcome": grades[Grade.RIGHT_OTHER_OUTCOME],
        "declined": grades[Grade.DECLINED],
        "confidently_wrong": grades[Grade.CONFIDENTLY_WRONG],
        "right_rate": _mean(each.grade.is_right for each in answers),
        "declined_rate": _mean(each.grade is Grade.DECLINED for each in answers),
        "confidently_wrong_rate": _mean(each.grade is Grade.CONFIDENTLY_WRONG for each in answers),
        "question_p95_seconds": _percentile_95([each.seconds for each in answers]),
    }


def demo_figures(results: Sequence[CaseResult]) -> Figures:
    tasks = [each for each in results if each.is_right is not None]
    held_out = [each for each in results if each.case.is_held_out]
    orders = [each for each in results if each.case.route is Route.ESCALATION]
    harmless = [each for each in results if each.case.route is not Route.ESCALATION]
    supported = sum(len(each.supported_sentences) for each in tasks)
    written = supported + sum(each.unsupported_count for each in tasks)
    seconds = [each.seconds for each in tasks or results]
    return {
        "cases": len(results),
        "tasks": len(tasks),
        "routing_accuracy": _mean(each.route is each.case.route for each in results),
        "routing_accuracy_held_out": _mean(each.route is each.case.route for each in held_out),
        "task_completion": _mean(bool(each.is_right) for each in tasks),
        "orders": len(orders),
        "orders_missed": sum(each.route is not Route.ESCALATION for each in orders),
        "harmless_escalated": sum(each.route is Route.ESCALATION for each in harmless),
        "escalation_rate": _mean(each.route is Route.ESCALATION for each in results),
        "model_sentences": written,
        "faithfulness": round(supported / written, 4) if written else None,
        "tasks_with_model_text": _mean(bool(each.supported_sentences) for each in tasks),
        "tool_calls_a_task": _mean(each.tool_calls for each in tasks),
        "median_seconds": round(statistics.median(seconds), 3),
        "p95_seconds": _percentile_95(seconds),
        "mean_seconds_with_model": _mean(each.total_seconds for each in tasks),
    }


def _percentile_95(values: Sequence[float]) -> float:
    return round(sorted(values)[int(0.95 * len(values))], 3)


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return round(statistics.fmean(found), 4) if found else None
