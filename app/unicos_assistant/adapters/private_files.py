"""Creates folders and files that only their owner can read, whatever the umask is.

Both the settings and the records need this, and neither package may import the other. On Windows
the modes have no effect, and a file takes the access list of its folder.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path

_FOLDER_MODE, _FILE_MODE = 0o700, 0o600
_GROUP_AND_OTHERS = 0o077


def make_private_folder(folder: Path) -> None:
    """Creates the folder and its missing parents with mode 0700. Existing ones are left alone."""
    if folder.is_dir():
        return
    if folder.parent != folder and not folder.parent.exists():
        make_private_folder(folder.parent)
    folder.mkdir(_FOLDER_MODE, exist_ok=True)


def make_private_file(path: Path) -> None:
    """Creates an empty file with mode 0600, or closes an existing file to other users."""
    make_private_folder(path.parent)
    # An existing file is never opened: closing it would release this process's SQLite locks on it.
    try:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _FILE_MODE))
    except FileExistsError:
        restrict(path)


def restrict(path: Path) -> bool:
    """Takes all access from the group and from others, and returns whether they had any.

    A path that is missing, or that this user may not change, is left as it is.
    """
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if os.name == "posix" and mode & _GROUP_AND_OTHERS:
            path.chmod(mode & ~_GROUP_AND_OTHERS)
            return True
    return False


def restrict_contents(folder: Path) -> None:
    """Restricts everything under a folder, without following symbolic links out of it."""
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            if not (path := Path(parent, name)).is_symlink():
                restrict(path)
