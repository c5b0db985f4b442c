"""Opens one of the user's SQLite files.

They keep the rollback journal: a home folder may be on NFS, where the write-ahead log corrupts them.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from unicos_assistant.adapters.private_files import make_private_file
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import msg


@contextmanager
def opened(
    path: Path, schema: str, version: int, wait_seconds: float = 10
) -> Iterator[sqlite3.Connection]:
    """Opens one transaction. Only its owner can read the file, and SQLite's journal takes its mode."""
    try:
        make_private_file(path)
        with closing(sqlite3.connect(path, timeout=wait_seconds)) as connection:
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise CouldNotLookError(
                    msg(
                        "{path}: a later release made this file; this one reads format {format}",
                        path=path,
                        format=version,
                    )
                )
            if not found:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;"
                )
            with connection:
                yield connection
    except (sqlite3.Error, OSError) as error:
        is_damaged = getattr(error, "sqlite_errorcode", 0) in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
        )
        if is_damaged:
            raise CouldNotLookError(
                msg("{path}: it is damaged; move it away, and a new one will be made", path=path)
            ) from error
        reason = getattr(error, "strerror", None) or error
        raise CouldNotLookError(f"{path}: {reason}") from error
