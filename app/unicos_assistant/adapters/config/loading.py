"""Reads and changes the settings: defaults, then the site's file, then the user's, then the environment."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import reduce
from pathlib import Path

import tomlkit
from pydantic import ValidationError
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from unicos_assistant.adapters.config.credentials import with_scopes
from unicos_assistant.adapters.config.locations import is_personal
from unicos_assistant.adapters.config.locks import Lock, check_unlocked, impose, lock_on, read_locks
from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.config.settings_files import (
    VARIABLE_PREFIX,
    read_settings_file,
    settings_files,
)
from unicos_assistant.adapters.config.toml_files import FORMAT, complaint, overlaid
from unicos_assistant.adapters.tables.files import read_text
from unicos_assistant.domain.errors import BadInputError


class _Environment(BaseSettings, Settings):
    """Only tells pydantic-settings which variables to look for."""

    model_config = SettingsConfigDict(
        env_prefix=VARIABLE_PREFIX, env_nested_delimiter="__", env_ignore_empty=True
    )


def load_settings() -> Settings:
    """Returns the settings from all their layers, or raises `BadInputError` naming the mistake."""
    return with_changes({})


def with_changes(changes: Mapping[str, str]) -> Settings:
    """Returns the settings as they would be if the user's file had these values, by their dotted keys."""
    (site, user), locks = settings_files(), read_locks()
    edited = _edited(user, changes).unwrap() if changes else None
    layers = [read_settings_file(site), read_settings_file(user, edited)]
    try:
        layers.append(EnvSettingsSource(_Environment)())
        merged = reduce(overlaid, deepcopy(layers))
        for lock in locks:
            impose(merged, lock)
        settings = Settings.model_validate(merged)
    except SettingsError as error:
        raise BadInputError(
            f"{VARIABLE_PREFIX}*: {error}; name one key, as in {VARIABLE_PREFIX}PANEL__THEME"
        ) from error
    except ValidationError as error:
        # Each file was valid by itself, so the mistake is in the environment.
        first = error.errors()[0]
        variable = VARIABLE_PREFIX + "__".join(map(str, first["loc"])).upper()
        raise BadInputError(f"{variable}: {complaint(first, Settings)}") from error
    if not lock_on("profile", locks):
        profiles = tuple(Path(layer["profile"]) for layer in layers if layer.get("profile"))
        settings = settings.with_lower_profiles(profiles[:-1])
    return with_scopes(settings, layers, locks)


def load_site_settings(locks: Sequence[Lock]) -> Settings:
    """Returns the site's settings alone, without the user's file or the environment."""
    site = read_settings_file(settings_files()[0])
    merged = deepcopy(site)
    for lock in locks:
        impose(merged, lock)
    return with_scopes(Settings.model_validate(merged), [site], locks)


def store(changes: Mapping[str, str | bool]) -> None:
    """Writes choices into the user's file, keeping their comments and layout."""
    for key in changes:
        check_unlocked(key, "Not changed")
    path = settings_files()[1].resolve()
    content = tomlkit.dumps(_edited(path, changes)).encode()
    write_atomically(path, content, private=is_personal(settings_files()[1].parent))


def _edited(path: Path, changes: Mapping[str, str | bool]) -> tomlkit.TOMLDocument:
    text = f"format = {FORMAT}\n"
    if path.exists():
        read_settings_file(path)  # A file with a mistake in it is left for its owner to mend.
        text = read_text(path)
    document = tomlkit.parse(text)
    for key, value in changes.items():
        table, name = key.split(".")
        document.setdefault(table, {})[name] = value
        # An empty path would be the folder itself.
        if value == "" and getattr(getattr(Settings(), table), name) is None:
            del document.setdefault(table, {})[name]
    return document
