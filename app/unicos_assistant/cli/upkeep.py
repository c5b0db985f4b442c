"""The commands `doctor` and `replay`."""

from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import JsonOption, PlantOption, complain, plants_of, show


def doctor(
    context: typer.Context,
    headless: Annotated[
        bool, typer.Option("--headless", help="Leave out the display's checks.")
    ] = False,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the installation, and list every address that it may contact. It exits with 3 on a failure."""
    from unicos_assistant.desktop.platform.checks import desktop_checks
    from unicos_assistant.services.doctor.checkup import checkup

    display_checks = (lambda _: ()) if headless else desktop_checks
    found = checkup(plants_of(context, plant), display_checks)
    raise typer.Exit(show(found, as_json=as_json))


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: JsonOption = False
) -> None:
    """Answer a saved incident's question again, from its recording."""
    from unicos_assistant.assistant.replay import replayed
    from unicos_assistant.services.assembly import build_services

    recording, answer = replayed(build_services(), file)
    if recording.said:
        complain(f"It was answered: {recording.said}")
    raise typer.Exit(show(answer, as_json=as_json))
