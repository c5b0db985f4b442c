"""The `evaluate` command."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import JsonOption, check_is_new, complain
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.errors import BadInputError

_BELOW_THRESHOLD = 1


class Setup(StrEnum):
    EXACT = "exact"
    MODEL = "model"
    PAPER = "paper"


def evaluate(
    setups: Annotated[
        list[Setup] | None, typer.Option("--setup", help="By default, exact: no model.")
    ] = None,
    subset: Annotated[int, typer.Option(min=0, help="Only this many cases, evenly spread.")] = 0,
    route: Annotated[Route | None, typer.Option(help="Only this route's cases.")] = None,
    threshold: Annotated[
        float, typer.Option(min=0, help="The least routing accuracy and task completion.")
    ] = 0.95,
    reports: Annotated[
        list[Path] | None, typer.Option("--report", metavar="FILE", help=".json or .html")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score the assistant on the simulated plant. It exits with 1 below the threshold."""
    from unicos_assistant.adapters.config.saving import write_atomically
    from unicos_assistant.cli.progress import watched
    from unicos_assistant.domain.knowledge import Progress
    from unicos_assistant.evaluation import reporting, running

    for path in reports or ():
        check_is_new(path)
        if path.suffix.lower() not in (".json", ".html"):
            raise BadInputError(f"{path}: a report's name ends in .json or .html")
    runs: dict[str, list[running.Result]] = {}
    with running.bench() as bench, watched() as watcher:
        cases = [each for each in (*bench.tasks, *bench.routing) if route in (None, each.route)]
        count = min(subset or len(cases), len(cases))
        for setup in dict.fromkeys(setups or [Setup.EXACT]):
            runs[setup] = []
            for place in range(count):
                watcher.report(Progress(setup, place, count))
                runs[setup].append(bench.run(setup, cases[place * len(cases) // count]))
    for path in reports or ():
        is_page = path.suffix.lower() == ".html"
        text = (
            reporting.as_page(runs)
            if is_page
            else json.dumps(reporting.as_document(runs), indent=1)
        )
        write_atomically(path, text.encode())
    figures = {setup: reporting.figures(results) for setup, results in runs.items()}
    lines = (
        f"{setup:7}{name:28}{value}"
        for setup, own in figures.items()
        for name, value in own.items()
    )
    typer.echo(json.dumps(figures) if as_json else "\n".join(lines))
    for judged, own in figures.items():
        for name in ("routing_accuracy", "task_completion"):
            if judged != Setup.PAPER and (value := own[name]) is not None and value < threshold:
                complain(f"{judged}: {name} is {value}, below {threshold}")
                raise typer.Exit(_BELOW_THRESHOLD)
