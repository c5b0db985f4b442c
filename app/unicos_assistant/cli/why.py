"""The `why` command."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import (
    JsonOption,
    PlantOption,
    ReportOption,
    check_is_new,
    check_report,
    plants_of,
    save_report,
    show,
)
from unicos_assistant.domain.errors import BadInputError


def why(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="ALIAS", help="A device, however it is typed.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Find what tripped first in the whole plant.")
    ] = False,
    plant: PlantOption = None,
    links: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Further links between devices.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the incident, to replay with --plant.")
    ] = None,
    report: ReportOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the causes of a device's state, or of a flood of alarms."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.domain.diagnosis import Diagnosis
    from unicos_assistant.services.assembly import build_services

    if bool(words) == everything:
        raise BadInputError("Give either the name of a device or --all.")
    check_is_new(save)
    check_report(report)
    gc.disable()  # The process ends soon, and a large plant is millions of objects.
    services = build_services(plants=plants_of(context, plant), links=links)
    if words:
        answer = answer_command(services, "why", [" ".join(words)])
    else:
        answer = answer_command(services, "first_out")
    outcome = show(answer, as_json=as_json)
    if save and isinstance(answer, Diagnosis) and answer.snapshot:
        services.incidents.save(save, answer)
    save_report(report, answer)
    raise typer.Exit(outcome)
