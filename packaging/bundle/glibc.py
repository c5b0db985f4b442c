"""Finds the newest glibc that the bundle's programs and libraries need."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

OLDEST_TARGET = (2, 34)
"""The glibc of RHEL 9, which is the oldest system that the bundle supports."""
_VERSION = re.compile(rb"(?<=\0)GLIBC_(\d+)\.(\d+)(?:\.\d+)?\0")


def newest_needed(folder: Path) -> tuple[tuple[int, int], str]:
    """Returns the newest glibc version that any binary needs, and the name of one that needs it."""
    return max(
        ((int(major), int(minor)), name)
        for name, content in _binaries(folder)
        for major, minor in _VERSION.findall(content)
    )


def _binaries(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in folder.rglob("*"):
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                yield from (
                    (f"{path.name}/{name}", wheel.read(name))
                    for name in wheel.namelist()
                    if ".so" in name
                )
        elif path.is_file() and (".so" in path.name or path.parent.name == "bin"):
            yield path.name, path.read_bytes()
