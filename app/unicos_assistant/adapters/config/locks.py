"""The settings that the site has locked, and the checks that nothing else changes them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from unicos_assistant.adapters.config import locations
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.config.settings_files import FILE_NAME, read_settings_file
from unicos_assistant.adapters.config.sources import is_among
from unicos_assistant.adapters.config.toml_files import Document
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.schema import StrictModel

_Table = TypeVar("_Table", bound=StrictModel)


class Lock(NamedTuple):
    """One setting that the site has locked, and the file that locks it."""

    key: str
    """A dotted key, or the name of a whole table."""
    path: Path
    document: Document
    """The contents of the file that holds the lock."""

    def covers(self, key: str) -> bool:
        return f"{key}.".startswith(f"{self.key}.")

    def refusal(self, key: str, attempt: str) -> BadInputError:
        return BadInputError(f"{attempt}: {key} is set by the site, which locks it in {self.path}")


def locking_files() -> list[Path]:
    """Returns the files that may lock settings.

    The system's comes last and so wins: moving the site's folder cannot lift its locks.
    """
    moved, system = locations.site() / FILE_NAME, locations.SYSTEM / FILE_NAME
    return [system] if moved == system else [moved, system]


def read_locks() -> list[Lock]:
    """Returns every lock. Where two cover one key, the later one holds."""
    documents = {path: read_settings_file(path) for path in locking_files()}
    return [
        Lock(key, path, document)
        for path, document in documents.items()
        for key in Settings.model_validate(document).locked
    ]


def lock_on(key: str, locks: Sequence[Lock]) -> Lock | None:
    return next((lock for lock in reversed(locks) if lock.covers(key)), None)


def is_locked(key: str) -> bool:
    return lock_on(key, read_locks()) is not None


def check_unlocked(key: str, attempt: str) -> None:
    """Raises `BadInputError`, naming the attempt, if the key is locked."""
    if lock := lock_on(key, read_locks()):
        raise lock.refusal(key, attempt)


def impose(merged: Document, lock: Lock) -> None:
    """Gives the locked key the site's value, or its default if the site gives none."""
    *tables, name = lock.key.split(".")
    site = lock.document
    for table in tables:
        if not isinstance(merged.get(table), dict):
            merged[table] = {}
        merged, site = merged[table], site.get(table, {})
    if name not in site:
        merged.pop(name, None)
    else:
        merged[name] = dict(site[name]) if isinstance(site[name], dict) else site[name]


def within_locks(given: _Table, configured: _Table, locks: Sequence[Lock], at: str = "") -> _Table:
    """Holds a program's own settings to the locks. `configured` is what the files give.

    A locked key that the program left out takes the site's value. One that it set to something else
    is refused, so that it does not get answers about another plant than the one it asked for.
    """
    changes: dict[str, Any] = {}
    for name in type(given).model_fields:
        key, value, wanted = at + name, getattr(given, name), getattr(configured, name)
        if isinstance(value, StrictModel):
            changes[name] = within_locks(value, wanted, locks, f"{key}.")
        elif (lock := lock_on(key, locks)) and value != wanted:
            if name not in given.model_fields_set:
                changes[name] = wanted
            elif not (key == "plant.sources" and all(is_among(each, wanted) for each in value)):
                raise lock.refusal(key, "The given settings")
    return given.model_copy(update=changes)
