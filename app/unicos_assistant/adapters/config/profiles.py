"""Loads the profile from its layers, and writes accepted changes into one of them."""

import tomllib
from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from unicos_assistant.adapters.config.locations import RESOURCES, home, site
from unicos_assistant.adapters.config.locks import check_unlocked, lock_on, read_locks
from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.config.settings_files import (
    PROFILE_NAME,
    read_settings_file,
    settings_files,
)
from unicos_assistant.adapters.config.toml_files import (
    FORMAT,
    Document,
    overlaid,
    read_toml,
    validated,
)
from unicos_assistant.adapters.tables.files import read_text
from unicos_assistant.domain.profile import Change, Profile

BUILT_IN_PROFILE = RESOURCES / PROFILE_NAME


class ProfileLayer(NamedTuple):
    """A profile file, which need not exist yet, and the files that lie under it."""

    path: Path
    lower: tuple[Path, ...]

    def load(self) -> Profile:
        """Returns the profile as it is with this layer on top."""
        if self.path.exists():
            return load_profile(*self.lower, self.path)
        return load_profile(*self.lower)


def load_profile(*paths: Path) -> Profile:
    """Returns the built-in profile, with the entries of each file on top of those before it."""
    document = _merged(paths)
    return validated(Profile, document, paths[-1] if paths else BUILT_IN_PROFILE)


def site_layer() -> ProfileLayer:
    """Returns the site's profile file."""
    lock = lock_on("profile", read_locks())
    document = lock.document if lock else read_settings_file(settings_files()[0])
    return ProfileLayer(document.get("profile") or site() / PROFILE_NAME, ())


def user_layer(settings: Settings) -> ProfileLayer:
    """Returns the user's own file. It raises `BadInputError` if a lock would keep that from being read."""
    check_unlocked("profile", "A user's profile cannot be written (--site writes the site's)")
    if settings.profile and settings.profile != site_layer().path:
        return ProfileLayer(settings.profile, settings.profiles[:-1])
    path = home() / PROFILE_NAME
    return ProfileLayer(path, tuple(each for each in settings.profiles if each != path))


def amend_profile(layer: ProfileLayer, changes: Iterable[Change]) -> Path:
    """Writes the changes into the file, keeping its comments, and its old text in a .bak file."""
    path = layer.path.resolve()
    text = read_text(path) if path.exists() else f"format = {FORMAT}\n"
    document, lower = tomlkit.parse(text), _merged(layer.lower)
    for change in changes:
        _apply(change, document, lower)
    amended = tomlkit.dumps(document)
    own = {key: value for key, value in tomllib.loads(amended).items() if key != "format"}
    validated(Profile, _laid_over(lower, own, read_toml(BUILT_IN_PROFILE)), path)
    if path.exists():
        write_atomically(path.with_name(path.name + ".bak"), text.encode())
    write_atomically(path, amended.encode())
    return path


def _merged(paths: Sequence[Path]) -> Document:
    """Checks each lower layer by itself, so that a mistake names the file that holds it."""
    document = built_in = read_toml(BUILT_IN_PROFILE)
    for level, path in enumerate(paths):
        if level:
            validated(Profile, document, paths[level - 1])
        document = _laid_over(document, read_toml(path), built_in)
    return document


def _laid_over(lower: Document, changes: Document, built_in: Document) -> Document:
    return overlaid(lower, _without_repeated_removals(changes, lower, built_in))


def _without_repeated_removals(
    changes: Mapping[str, Any], lower: Mapping[str, Any], built_in: Mapping[str, Any]
) -> Document:
    """Drops a second removal, since the site and a user may both remove a built-in entry with `false`."""
    kept = {}
    for key, value in changes.items():
        original = built_in.get(key)
        if not isinstance(original, dict):
            kept[key] = value
        elif isinstance(value, dict) and isinstance(lower.get(key), dict):
            kept[key] = _without_repeated_removals(value, lower[key], original)
        elif value is not False or key in lower:
            kept[key] = value
    return kept


def _apply(change: Change, table: MutableMapping[str, Any], lower: dict[str, Any]) -> None:
    *outer, last = change.key
    for key in outer:
        if not table.get(key):
            table[key] = {}
        table, lower = table[key], lower.get(key, {})
    if change.new is None and last not in lower:
        table.pop(last, None)
    else:
        table[last] = False if change.new is None else change.new
