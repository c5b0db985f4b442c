"""Opens a reader for the plant sources that the settings name."""

from pathlib import Path
from urllib.parse import urlsplit

from unicos_assistant.config.secrets import ADDON_TOKEN, read_token
from unicos_assistant.config.settings import PlantSettings
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.plant.files import RecordedPlant
from unicos_assistant.plant.reader import PlantReader
from unicos_assistant.plant.systems import Systems


def open_reader(settings: PlantSettings) -> PlantReader | None:
    readers = [_reader(source, settings) for source in dict.fromkeys(settings.sources)]
    return Systems(readers) if len(readers) > 1 else next(iter(readers), None)


def _reader(source: str, settings: PlantSettings) -> PlantReader:
    if "://" not in source:
        return RecordedPlant(Path(source).expanduser())
    try:
        parts = urlsplit(source)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise BadInputError(f"{source}: not an http:// or https:// address")
    # requests takes a tenth of a second to import, and a file does not need it.
    from unicos_assistant.plant.addon import LivePlant  # noqa: PLC0415
    from unicos_assistant.plant.transport import Transport  # noqa: PLC0415

    return LivePlant(
        source,
        Transport(source, read_token(ADDON_TOKEN, settings.token_file), settings.certificate),
    )
