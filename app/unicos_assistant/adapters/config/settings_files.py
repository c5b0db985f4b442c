"""Reads one settings file, and makes the paths in it absolute."""

import os
from pathlib import Path

from unicos_assistant.adapters.config import locations
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.config.toml_files import Document, read_toml, validated
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.schema import StrictModel

FILE_NAME = "settings.toml"
PROFILE_NAME = "profile.toml"
VARIABLE_PREFIX = "UNICOS_ASSISTANT_"


def settings_files() -> tuple[Path, Path]:
    """Returns the paths of the site's file and of the user's."""
    return locations.site() / FILE_NAME, locations.home() / FILE_NAME


def read_settings_file(path: Path, document: Document | None = None) -> Document:
    """Checks one folder's settings, or `document` as if it were that file's contents.

    A profile.toml in the same folder is used without being named.
    """
    if document is None:
        document = read_toml(path) if _exists(path) else {}
    document.pop("format", None)
    if os.path.lexists(path.with_name(PROFILE_NAME)):
        document.setdefault("profile", PROFILE_NAME)
    settings = validated(Settings, document, path)
    _anchor_paths(document, settings, path.parent)
    plant = document.get("plant", {})
    if "sources" in plant:
        plant["sources"] = [
            each if "://" in each else str(path.parent / Path(each).expanduser())
            for each in settings.plant.sources
        ]
    return document


def _exists(path: Path) -> bool:
    """Tells whether a file exists. A folder that cannot be entered is an error, since it may hide locks."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    return True


def _anchor_paths(document: Document, table: StrictModel, folder: Path) -> None:
    """Makes each relative path start from the file that gives it, and not from the working directory."""
    for key in document:
        value = getattr(table, key)
        if isinstance(value, Path):
            document[key] = folder / value.expanduser()
        elif isinstance(value, StrictModel):
            _anchor_paths(document[key], value, folder)
