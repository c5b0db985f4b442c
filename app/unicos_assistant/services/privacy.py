"""Closes a user's existing records to other users.

New records are private from the start. This covers those that were made with wider modes, such as
by an earlier release or by restoring a backup.
"""

import stat
from contextlib import suppress
from pathlib import Path

from unicos_assistant.adapters.config.locations import is_inside, is_personal, models_folder, site
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.private_files import restrict, restrict_contents

# The assistant's own files and folders. Anything else that a user keeps beside them is left alone.
_RECORDS = (
    "audit.*",
    "outbox.*",
    "conversations.*",
    "code.sqlite*",
    "settings.toml",
    "profile.toml*",
    "logbook",
    "library",
    "guide",
    "manual",
    "demo",
)


def protect_records(settings: Settings, folders: list[Path]) -> None:
    """Makes the records in these folders private, and never raises.

    Whatever the settings share with other consoles stays readable by them.
    """
    named = (settings.knowledge.index, settings.code_index, settings.logbook.folder)
    shared = [site(), models_folder(), *filter(None, named)]
    for folder in dict.fromkeys(folders):
        with suppress(OSError, RuntimeError):
            _protect(folder, shared)
    for secret in (
        settings.plant.token_file,
        settings.model.token_file,
        settings.mattermost.token_file,
        settings.mattermost.webhook_file,
        settings.logbook.password_file,
    ):
        if secret and is_personal(secret):
            restrict(secret)


def _protect(folder: Path, shared: list[Path]) -> None:
    def holds_shared(path: Path) -> bool:
        return any(is_inside(each, path) for each in shared)

    # A sticky folder, such as /tmp, is there for everybody.
    is_common = folder.stat().st_mode & stat.S_ISVTX or is_inside(Path.home(), folder)
    if not (is_common or holds_shared(folder)):
        restrict(folder)
    is_site_folder = is_inside(folder, site()) and is_inside(site(), folder)
    for entry in folder.iterdir():
        if entry.is_symlink() or not any(map(entry.match, _RECORDS)):
            continue
        if holds_shared(entry) or (is_site_folder and entry.suffix == ".toml"):
            continue
        if restrict(entry) and entry.is_dir():
            restrict_contents(entry)
