"""The commands `status`, `anomalies` and `handover`."""

import gc
from datetime import timedelta
from typing import Annotated

import typer

from unicos_assistant.cli.output import (
    JsonOption,
    PlantOption,
    ReportOption,
    check_report,
    plants_of,
    save_report,
    show,
)
from unicos_assistant.domain.errors import BadInputError


def status(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ALIAS]",
            help="A device, a front-end or a subsystem; with none, the whole plant.",
        ),
    ] = None,
    overrides: Annotated[
        bool,
        typer.Option(
            "--overrides", help="List all that is forced, manual, local, masked or blocked."
        ),
    ] = False,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a device's value and state, or every front-end and subsystem."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.services.assembly import build_services

    if words and overrides:
        raise BadInputError("Give either the name of a device or --overrides.")
    services = build_services(plants=plants_of(context, plant))
    names = [" ".join(words)] if words else []
    answer = answer_command(services, "overrides" if overrides else "status", names)
    raise typer.Exit(show(answer, as_json=as_json))


def anomalies(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ALIAS]...", help="Devices, subsystems or front-ends; by default, all."
        ),
    ] = None,
    last: Annotated[
        str, typer.Option(metavar="TIME", help="The window, such as 8h or 30min.")
    ] = "8h",
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find what is unusual in signals and alarms. The history before the window is the baseline."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.services.assembly import build_services

    window = _duration(last)
    gc.disable()  # The process ends soon, and a history is millions of objects.
    services = build_services(plants=plants_of(context, plant))
    answer = answer_command(services, "anomalies", names or (), last=window)
    raise typer.Exit(show(answer, as_json=as_json))


def handover(
    context: typer.Context,
    last: Annotated[str, typer.Option(metavar="TIME", help="By default, this shift.")] = "",
    report: ReportOption = None,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Sum up the shift: trips and their causes, standing alarms, overrides and entries."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.services.assembly import build_services

    check_report(report)
    window = _duration(last) if last else None
    services = build_services(plants=plants_of(context, plant))
    answer = answer_command(services, "handover", last=window)
    outcome = show(answer, as_json=as_json)
    save_report(report, answer)
    raise typer.Exit(outcome)


def _duration(text: str) -> timedelta:
    from unicos_assistant.engines.times.durations import parse_duration

    if not (length := parse_duration(text)):
        raise BadInputError(f"--last {text}: not a length of time; write it as 8h, 30min or 2d")
    return length
