"""Presents an evaluation as lines of text, as JSON and as an HTML page."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, TypeAlias

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic_core import to_jsonable_python

from unicos_assistant.evaluation.demo_runner import CaseResult
from unicos_assistant.evaluation.figures import SetupResults, suite_figures
from unicos_assistant.evaluation.setups import Setup
from unicos_assistant.evaluation.suite_runner import GradedAnswer

Evaluation: TypeAlias = Mapping[Setup, SetupResults]
Json: TypeAlias = dict[str, Any]


def summary(evaluation: Evaluation, *, with_misses: bool) -> Json:
    """Returns each set-up's figures, with those of each suite under `suites`."""
    document = {}
    for setup, results in evaluation.items():
        suites = {name: suite_figures(answers) for name, answers in results.suites.items()}
        fields: Json = {**results.figures(), "suites": suites}
        if with_misses:
            fields["misses"] = _misses(results)
        document[setup.value] = fields
    return document


def as_document(evaluation: Evaluation) -> Json:
    """Returns the summary, with every answer that was judged."""
    document = summary(evaluation, with_misses=True)
    for setup, results in evaluation.items():
        fields = document[setup]
        fields["results"] = [_case_fields(each) for each in results.demo]
        for name, answers in results.suites.items():
            fields["suites"][name]["results"] = [_answer_fields(name, each) for each in answers]
    return document


def as_lines(evaluation: Evaluation, *, with_misses: bool) -> Iterator[str]:
    """Yields the misses first, so that the figures are what stays on the screen."""
    if with_misses:
        for setup, results in evaluation.items():
            for miss in _misses(results):
                yield from _miss_lines(setup, miss)
    for setup, results in evaluation.items():
        for name, value in results.figures().items():
            yield f"{setup:7}{name:28}{value}"
        for name, answers in results.suites.items():
            yield (
                "{setup:7}{name}: of {questions} questions, {right} right, {declined} declined, "
                "{confidently_wrong} confidently wrong"
            ).format(setup=setup, name=name, **suite_figures(answers))


def as_page(evaluation: Evaluation) -> str:
    environment = Environment(
        loader=PackageLoader("unicos_assistant.evaluation", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    columns = {}
    for setup, results in evaluation.items():
        columns[setup.value] = results.figures()
        for name, answers in results.suites.items():
            columns[f"{setup}: {name}"] = suite_figures(answers)
    return environment.get_template("report.html").render(
        columns=columns,
        names=dict.fromkeys(name for figures in columns.values() for name in figures),
        misses={setup: _misses(results) for setup, results in evaluation.items()},
        as_text=_as_text,
    )


def _misses(results: SetupResults) -> list[Json]:
    misses = [_case_miss(each) for each in results.demo if each.is_miss]
    for name, answers in results.suites.items():
        misses += [_answer_fields(name, each) for each in answers if not each.grade.is_right]
    return misses


def _miss_lines(setup: Setup, miss: Json) -> Iterator[str]:
    yield f"{miss['grade']} ({setup}, {miss['suite']}): {miss['question']}"
    for field in ("before", "expected", "given", "understood", "conclusion"):
        if miss[field]:
            yield f"    {field + ':':12}{_as_text(miss[field])}"
    yield ""


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _answer_fields(suite: str, answer: GradedAnswer) -> Json:
    question = answer.question
    expected = question.result.model_dump(mode="json", exclude_none=True)
    if question.optional:
        expected["optional"] = list(question.optional)
    given = {name: value for name, value in asdict(answer.result).items() if value is not None}
    return {
        "suite": suite,
        "grade": answer.grade.value,
        "before": list(question.before),
        "question": question.question,
        "expected": {"outcome": question.outcome.value, **expected},
        "given": {"outcome": answer.outcome.value, **to_jsonable_python(given)},
        "understood": answer.understood,
        "conclusion": answer.conclusion,
    }


def _case_miss(result: CaseResult) -> Json:
    case = result.case
    expected: Json = {"route": case.route.value}
    if case.check:
        expected[case.check] = list(case.wanted)
    return {
        "suite": "demo",
        "grade": "task_failed" if case.check else "other_route",
        "before": list(case.turns[:-1]),
        "question": case.turns[-1],
        "expected": expected,
        "given": {"route": result.route.value},
        "understood": result.understood,
        "conclusion": result.text,
    }


def _case_fields(result: CaseResult) -> Json:
    return {
        "question": result.case.turns[-1],
        "wanted_route": result.case.route.value,
        "route": result.route.value,
        "wanted": list(result.case.wanted),
        "right": result.is_right,
        "understood": result.understood,
        "text": result.text,
        "model_text": " ".join(result.supported_sentences),
    }
