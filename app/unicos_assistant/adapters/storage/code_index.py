"""Stores the index of CTRL code. It can always be made again from the code."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from unicos_assistant.adapters.private_files import make_private_file
from unicos_assistant.domain.code import Definition
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS roots (rank INTEGER PRIMARY KEY, path BLOB);
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, kind TEXT, problem TEXT, uses TEXT);
CREATE TABLE IF NOT EXISTS definitions (
    id INTEGER PRIMARY KEY, file INTEGER REFERENCES files ON DELETE CASCADE, kind TEXT, name TEXT,
    first_line INTEGER, last_line INTEGER, source TEXT, comment TEXT, owner TEXT, shape TEXT,
    event TEXT, mentions TEXT);
CREATE TABLE IF NOT EXISTS words (
    word TEXT, file INTEGER REFERENCES files ON DELETE CASCADE, PRIMARY KEY (word, file)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_name ON definitions (name COLLATE NOCASE);
CREATE INDEX IF NOT EXISTS by_file ON definitions (file);
CREATE INDEX IF NOT EXISTS words_by_file ON words (file);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_SELECT = """SELECT path, definitions.kind, name, first_line, last_line, source, comment,
    owner, shape, event, mentions FROM definitions JOIN files ON files.id = file WHERE """


@dataclass(frozen=True, slots=True)
class IndexedFile:
    """What the index records about one file."""

    path: Path
    stamp: str
    """Changes whenever the file does."""
    kind: str
    """`script`, `panel`, or empty for what is no code or could not be read."""
    problem: str = ""
    uses: tuple[str, ...] = ()


class CodeIndex:
    """Reads and writes the roots, files, definitions and words of the index."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def roots(self) -> list[Path]:
        return [
            Path(os.fsdecode(path))
            for (path,) in self._connection.execute("SELECT path FROM roots ORDER BY rank")
        ]

    def set_roots(self, roots: Sequence[Path]) -> None:
        self._connection.execute("DELETE FROM roots")
        self._connection.executemany(
            "INSERT INTO roots VALUES (?, ?)", enumerate(map(os.fsencode, roots))
        )

    def files_under(self, root: Path) -> dict[Path, IndexedFile]:
        prefix = os.fsencode(root).rstrip(os.sep.encode()) + os.sep.encode()
        rows = self._connection.execute(
            "SELECT path, stamp, kind, problem, uses FROM files WHERE path = ? OR (path > ? AND path < ?)",
            (os.fsencode(root), prefix, prefix[:-1] + bytes([prefix[-1] + 1])),
        )
        files = (
            IndexedFile(Path(os.fsdecode(path)), stamp, kind, problem, tuple(json.loads(uses)))
            for path, stamp, kind, problem, uses in rows
        )
        return {each.path: each for each in files}

    def forget(self, path: Path) -> None:
        self._connection.execute("DELETE FROM files WHERE path = ?", (os.fsencode(path),))

    def store(
        self, file: IndexedFile, definitions: Sequence[Definition], words: Iterable[str]
    ) -> None:
        """Replaces a file's record. It can be found by `words`, and by what its definitions mention."""
        self.forget(file.path)
        number = self._connection.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)",
            (os.fsencode(file.path), file.stamp, file.kind, file.problem, json.dumps(file.uses)),
        ).lastrowid
        self._connection.executemany(
            "INSERT INTO definitions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    number,
                    each.kind,
                    each.name,
                    each.first_line,
                    each.last_line,
                    each.source,
                    each.comment,
                    each.owner,
                    each.shape,
                    each.event,
                    " ".join(each.mentions),
                )
                for each in definitions
            ),
        )
        everything = set(words).union(*(each.mentions for each in definitions))
        self._connection.executemany(
            "INSERT INTO words VALUES (?, ?)", ((word, number) for word in everything)
        )

    def commit(self) -> None:
        self._connection.commit()

    def named(self, name: str) -> list[Definition]:
        """Returns the definitions of a name, ignoring case."""
        return self._definitions("name = ? COLLATE NOCASE", _storable(name))

    def starting_with(self, prefix: str) -> list[Definition]:
        return self._definitions(
            "name > ?1 COLLATE NOCASE AND name < ?1 || '~' COLLATE NOCASE", _storable(prefix)
        )

    def in_file(self, path: Path) -> list[Definition]:
        return self._definitions("path = ?", os.fsencode(path))

    def files_with(self, word: str) -> list[Path]:
        rows = self._connection.execute(
            "SELECT path FROM words JOIN files ON files.id = file WHERE word = ? ORDER BY path",
            (_storable(word),),
        )
        return [Path(os.fsdecode(path)) for (path,) in rows]

    def words_starting_with(self, prefix: str) -> list[str]:
        rows = self._connection.execute(
            "SELECT DISTINCT word FROM words WHERE word > ?1 AND word < ?1 || x'ff'", (prefix,)
        )
        return [word for (word,) in rows]

    def _definitions(self, condition: str, value: str | bytes) -> list[Definition]:
        rows = self._connection.execute(
            _SELECT + condition + " ORDER BY path, first_line", (value,)
        )
        found = []
        for path, *fields, mentions in rows:
            fields.append(frozenset(mentions.split()))
            found.append(Definition(Path(os.fsdecode(path)), *fields))
        return found


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


@contextmanager
def open_code_index(path: Path | None, *, is_private: bool = False) -> Iterator[CodeIndex]:
    """Opens the index, or with no path one in memory. What is not committed is not kept."""
    try:
        if path and is_private:
            make_private_file(path)
        elif path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path or ":memory:", timeout=30)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise BadInputError(
                    msg(
                        "{path}: a later release made this index; this one reads format {format}",
                        path=path,
                        format=FORMAT,
                    )
                )
            if not version:
                connection.executescript(_SCHEMA)
            connection.execute("PRAGMA foreign_keys = ON")
            yield CodeIndex(connection)
    except sqlite3.Error as error:
        raise BadInputError(
            msg(
                "{path}: {error}. If it is damaged, remove it and index the code again",
                path=path,
                error=error,
            )
        ) from error
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}") from error
