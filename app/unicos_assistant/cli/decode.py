"""The `decode` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import Exit, JsonOption, PlantOption, complain, plants_of, show
from unicos_assistant.domain.errors import BadInputError


def decode(
    context: typer.Context,
    images: Annotated[
        list[Path], typer.Argument(metavar="IMAGE...", help="Screenshots of UNICOS panels.")
    ],
    as_json: JsonOption = False,
    plant: PlantOption = None,
    names: Annotated[bool, typer.Option(help="Read the aliases too, which takes longer.")] = True,
) -> None:
    """Read every widget in each picture, and say what it means. With a plant, compare the two."""
    from unicos_assistant.services.assembly import build_services
    from unicos_assistant.services.decoding import Capture
    from unicos_assistant.services.screen_comparison import compare_with_plant

    services = build_services(plants=plants_of(context, plant))
    read = services.decoder.decode if names else services.decoder.glance
    outcomes = set()
    for path in images:
        try:
            decoding = compare_with_plant(services.diagnoser, read(Capture.of_file(path)))
            outcomes.add(show(decoding, as_json=as_json))
        except BadInputError as error:
            complain(error)
            outcomes.add(Exit.BAD_INPUT)
            if as_json and len(images) > 1:
                # Programs pair each picture with a line of output, so a refused one has its line too.
                typer.echo(json.dumps({"source": str(path), "error": str(error), "widgets": []}))
    raise typer.Exit(Exit.BAD_INPUT if Exit.BAD_INPUT in outcomes else max(outcomes))
