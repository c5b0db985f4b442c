"""The `evaluate` command."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unicos_assistant.cli.output import JsonOption, check_is_new, complain, printable
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.evaluation.setups import Setup

if TYPE_CHECKING:
    from unicos_assistant.evaluation.report import Evaluation
    from unicos_assistant.evaluation.suites import Suite

_EXIT_BELOW_THRESHOLD = 1
_THRESHOLD_FIGURES = ("routing_accuracy", "task_completion", "right_rate")


def evaluate(
    setups: Annotated[
        list[Setup] | None, typer.Option("--setup", help="By default, exact: no model.")
    ] = None,
    folders: Annotated[
        list[Path] | None,
        typer.Option(
            "--suite",
            metavar="FOLDER",
            help="Ask only this folder's questions.jsonl, about its plant.json.",
        ),
    ] = None,
    subset: Annotated[
        int, typer.Option(min=0, help="Only this many questions of each set, evenly spread.")
    ] = 0,
    route: Annotated[
        Route | None, typer.Option(help="Only the demo's cases of this route.")
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(min=0, help="The least routing accuracy, task completion and right rate."),
    ] = 0.95,
    max_wrong: Annotated[
        float, typer.Option(min=0, max=1, help="The highest rate of confidently wrong answers.")
    ] = 1,
    with_misses: Annotated[
        bool, typer.Option("--misses", help="List each question that was not answered rightly.")
    ] = False,
    reports: Annotated[
        list[Path] | None, typer.Option("--report", metavar="FILE", help=".json or .html")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score the assistant on questions with known answers. It exits with 1 below the threshold."""
    from unicos_assistant.cli.progress import watched
    from unicos_assistant.evaluation import report
    from unicos_assistant.evaluation.runner import Evaluator

    setups, reports = setups or [Setup.EXACT], reports or []
    for path in reports:
        check_is_new(path)
        if path.suffix.lower() not in (".json", ".html"):
            raise BadInputError(f"{path}: a report's name ends in .json or .html")
    suites = _suites(folders or [], route, setups)
    with watched() as watcher:
        evaluator = Evaluator(setups, subset, watcher)
        if not folders:
            evaluator.run_demo(route)
        for suite in suites:
            evaluator.run_suite(suite)
    evaluation = evaluator.results
    for path in reports:
        _save_report(path, evaluation)
    if as_json:
        typer.echo(json.dumps(report.summary(evaluation, with_misses=with_misses)))
    else:
        typer.echo(printable("\n".join(report.as_lines(evaluation, with_misses=with_misses))))
    if shortfall := next(_shortfalls(evaluation, threshold, max_wrong), None):
        complain(shortfall)
        raise typer.Exit(_EXIT_BELOW_THRESHOLD)


def _suites(folders: Sequence[Path], route: Route | None, setups: Sequence[Setup]) -> list["Suite"]:
    """Reads the suites before anything is asked, so that a mistake in one shows at once."""
    from unicos_assistant.evaluation.suites import built_in_folders, load_suite

    if folders and route:
        raise BadInputError("--route chooses among the demo's cases, so it cannot go with --suite.")
    if folders and Setup.PAPER in setups:
        raise BadInputError("The paper set-up gives only text, so it cannot go with --suite.")
    if route:
        return []
    suites = [load_suite(each) for each in folders or built_in_folders()]
    names = [each.name for each in suites]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise BadInputError(f"Two suites are called {repeated}. Evaluate them one at a time.")
    return suites


def _save_report(path: Path, evaluation: "Evaluation") -> None:
    from unicos_assistant.adapters.config.saving import write_atomically
    from unicos_assistant.evaluation import report

    if path.suffix.lower() == ".html":
        text = report.as_page(evaluation)
    else:
        text = json.dumps(report.as_document(evaluation), indent=1)
    write_atomically(path, text.encode())


def _shortfalls(evaluation: "Evaluation", threshold: float, max_wrong: float) -> Iterator[str]:
    """Describes each figure that misses its limit. The paper's set-up is there only for comparison."""
    for setup, results in evaluation.items():
        if setup is Setup.PAPER:
            continue
        figures = results.figures()
        for name in _THRESHOLD_FIGURES:
            if (value := figures.get(name)) is not None and value < threshold:
                yield f"{setup}: {name} is {value}, below {threshold}"
        if (wrong := figures.get("confidently_wrong_rate")) and wrong > max_wrong:
            yield f"{setup}: confidently_wrong_rate is {wrong}, above {max_wrong}"
