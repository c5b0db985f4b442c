"""Tells indexed files that were deleted from those that are only out of reach."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_KEPT = "what was read of it before is kept"
GONE = f"not there now; {_KEPT}"
EMPTY = f"empty now, like a share that is not mounted; {_KEPT}"


def out_of_reach(root: Path, files: Iterable[Path]) -> dict[Path, str]:
    """Returns the folders and files whose indexed contents must be kept, each with the reason.

    `files` are those indexed under `root` that now seem missing or changed. A share that is not
    mounted leaves an empty folder, so an empty root is never believed. Nor is an empty subfolder,
    unless it lost just one file, which is how deleting the last file looks.
    """
    problem_of, found = cache(_folder_problem), {}
    lost: defaultdict[Path, list[Path]] = defaultdict(list)
    for file in files:
        if file != root and not os.path.lexists(root):
            return {root: GONE}
        folders = [each for each in reversed(file.parents) if each.is_relative_to(root)]
        if blocked := next(filter(problem_of, folders), None):
            lost[blocked].append(file)
        elif file == root and not os.path.lexists(file):
            if not os.path.lexists(file.parent) or problem_of(file.parent):
                found[file] = GONE
        elif problem := _file_problem(file):
            found[file] = problem
    for folder, contents in lost.items():
        if folder == root or problem_of(folder) != EMPTY or len(contents) > 1:
            found[folder] = problem_of(folder)
    return found


def is_kept(file: Path, unreachable: dict[Path, str]) -> bool:
    """Whether a file is, or lies under, one of the places that `out_of_reach` returned."""
    return file in unreachable or any(folder in unreachable for folder in file.parents)


def _folder_problem(folder: Path) -> str:
    try:
        with os.scandir(folder):
            pass
    except (FileNotFoundError, NotADirectoryError):
        return GONE if os.path.islink(folder) else ""  # noqa: PTH114 - this one never raises
    except OSError as error:
        return f"{error.strerror}; {_KEPT}"
    return "" if _holds_a_file(folder) else EMPTY


def _holds_a_file(folder: Path) -> bool:
    """Whether a folder holds a file that is not hidden. A mount point often has a `.keep`."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        has_link = any(Path(parent, name).is_symlink() for name in folders)
        if has_link or any(not name.startswith(".") for name in names):
            return True
    return False


def _file_problem(file: Path) -> str:
    try:
        if file.is_file():
            file.open("rb").close()
        elif file.is_symlink() and not file.exists():
            return GONE
    except FileNotFoundError:
        return ""
    except OSError as error:
        return f"{error.strerror}; {_KEPT}"
    return ""
