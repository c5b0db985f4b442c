"""Opens the plant that the settings name."""

from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from unicos_assistant.adapters.config.credentials import addon_token
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.files import RecordedPlant
from unicos_assistant.adapters.plant.reader import PlantReader
from unicos_assistant.adapters.plant.systems import MultiSystemReader
from unicos_assistant.domain.addresses import check_may_carry_credential, endpoint_of
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.services.plants import Plant


class UnusablePlant:
    """Stands for a plant that could not be opened. Each reading raises the reason."""

    source: str = msg("the plant")
    is_live = True
    gives_everything = False

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def _fail(self, *_arguments: object, **_options: object) -> NoReturn:
        raise BadInputError(self._reason)

    health = catalogue = read = survey = _fail


def open_plant(settings: PlantSettings) -> Plant | None:
    """Opens the plant, or returns None if none is set. It reads the token and the links, and no server."""
    reader = open_reader(settings)
    return Plant(reader, settings.links) if reader else None


def open_reader(settings: PlantSettings) -> PlantReader | None:
    """Returns one reader for all of the settings' sources, or None if there are none."""
    readers = [_reader(source, settings) for source in dict.fromkeys(settings.sources)]
    return MultiSystemReader(readers) if len(readers) > 1 else next(iter(readers), None)


def _reader(source: str, settings: PlantSettings) -> PlantReader:
    if "://" not in source:
        return RecordedPlant(Path(source).expanduser())
    if endpoint_of(source) is None:
        raise BadInputError(f"{source}: not an http:// or https:// address")
    if urlsplit(source).password:
        check_may_carry_credential(source, "the password in this address")
    # requests takes a tenth of a second to import, and a file does not need it.
    from unicos_assistant.adapters.plant.addon import LivePlant  # noqa: PLC0415
    from unicos_assistant.adapters.plant.addon_client import AddonClient  # noqa: PLC0415

    return LivePlant(
        source,
        AddonClient(source, addon_token(settings, source), settings.certificate),
    )
