"""The `simulate` command."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import check_is_new


def simulate(
    devices: Annotated[
        int | None,
        typer.Option(
            min=20, max=200_000, help="Generate a plant of this size instead of the demo's."
        ),
    ] = None,
    faults: Annotated[
        int, typer.Option(min=0, max=1_000, help="How many to plant in a generated plant.")
    ] = 2,
    seed: int = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a plant file instead of serving.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65_535, help="On loopback; 0 is any free one.")
    ] = 8471,
) -> None:
    """Serve a simulated plant as the add-on would, or write it to a file."""
    from unicos_assistant.adapters.config.saving import write_atomically
    from unicos_assistant.adapters.config.secrets import ADDON_TOKEN
    from unicos_assistant.adapters.plant.plant_format import plant_document, to_json
    from unicos_assistant.domain.plant import Snapshot
    from unicos_assistant.simulator.generator import generate
    from unicos_assistant.simulator.real_time_plant import RealTimePlant
    from unicos_assistant.simulator.server import PlantServer

    check_is_new(out)
    plant: Callable[[], Snapshot]
    if devices:
        incident = generate(devices, faults, seed, now=datetime.now(UTC).replace(microsecond=0))
        for name, fault in incident.planted.items():
            typer.echo(f"Planted on {name}: {fault}")
        plant = lambda: incident.snapshot  # noqa: E731
    else:
        plant = RealTimePlant().snapshot
    if out:
        write_atomically(out, to_json(plant_document(plant())))
        return
    with (
        PlantServer(plant, port, os.environ.get(ADDON_TOKEN, "")) as server,
        suppress(KeyboardInterrupt),
    ):
        typer.echo(f"SIMULATION at {server.url}. Ctrl+C stops it.")
        threading.Event().wait()
