"""Tells which files have changed, without reading them."""

import os
import stat
from collections.abc import Callable
from pathlib import Path


def stamps_under(root: Path, is_wanted: Callable[[str], bool]) -> dict[Path, str]:
    """Stamps each file whose name is wanted, and each folder or link that cannot be followed."""
    found = {}

    def unlisted(error: OSError) -> None:
        found[Path(error.filename)] = "unlisted"

    paths, seen = [root] if root.is_file() else [], set()
    tree = os.walk(root, onerror=unlisted, followlinks=True) if root.is_dir() else ()
    for folder, folders, names in tree:
        is_new = (real := os.path.realpath(folder)) not in seen
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        paths += (Path(folder, name) for name in sorted(names) if is_new and is_wanted(name))
    for path in paths:
        try:
            status = path.stat()
        except OSError as error:
            unlisted(error)
            continue
        if stat.S_ISREG(status.st_mode):
            found[path] = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
    return found
