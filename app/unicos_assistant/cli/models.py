"""The `models` commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from unicos_assistant.cli.output import JsonOption
from unicos_assistant.domain.errors import BadInputError

if TYPE_CHECKING:
    from unicos_assistant.services.models import Models, ModelState

models = typer.Typer(help="See, get and check the trained models.")
_Names: TypeAlias = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")]


@models.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """List the manifest's models, and whether each is here."""
    store = _store()
    _show(map(store.state, store.listed), as_json=as_json)


@models.command()
def fetch(names: _Names = None, as_json: JsonOption = False) -> None:
    """Download models from huggingface.co; by default, the embedders in the settings."""
    from unicos_assistant.adapters.config.loading import load_settings

    store = _store()
    chosen = names or [each for each in load_settings().knowledge.embedders if each in store.listed]
    _show(map(store.fetch, chosen), as_json=as_json)


@models.command("import")
def import_models(
    folder: Annotated[Path, typer.Argument(help="One model's files, or another machine's models.")],
    names: _Names = None,
    as_json: JsonOption = False,
) -> None:
    """Install models from a folder, with no network."""
    _show(_store().import_from(folder, names or ()), as_json=as_json)


@models.command()
def verify(names: _Names = None, as_json: JsonOption = False) -> None:
    """Check the models against the manifest's checksums."""
    store = _store()
    states = [store.state(name, verifies=True) for name in names or store.listed]
    _show(states, as_json=as_json)
    for each in states:
        if each.state == "damaged" or (each.state == "absent" and names):
            raise BadInputError(f"{each.name}: {each.detail or 'absent'}; fetch or import it again")


def _store() -> "Models":
    from unicos_assistant.adapters.config.locations import models_folder
    from unicos_assistant.services.models import Models

    return Models(models_folder())


def _show(states: Iterable["ModelState"], *, as_json: bool) -> None:
    for each in states:
        model = each.model
        fields = {"name": each.name, "state": each.state, "detail": each.detail}
        size = f", {model.megabytes:,} MB" if model.megabytes else ""
        note = f": {each.detail}" if each.detail else ""
        typer.echo(
            json.dumps(fields | model.model_dump(include={"purpose", "source", "licence", "files"}))
            if as_json
            else f"{each.name:14}{each.state:12}{model.purpose} ({model.licence}{size}){note}"
        )
