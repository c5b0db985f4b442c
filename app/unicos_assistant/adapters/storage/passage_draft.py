"""Writes a collection's passages, their terms and their vectors."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.adapters.storage.passages import PassageIndex
from unicos_assistant.domain.knowledge import FileContent

_SCHEMA = """
BEGIN;
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY, location BLOB UNIQUE, stamp TEXT, problem TEXT, modified REAL,
    sections INTEGER);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, source INTEGER, section INTEGER, page INTEGER, line INTEGER, at REAL,
    author TEXT, entry TEXT, parent TEXT, is_scanned INTEGER, is_english INTEGER, digest BLOB,
    length INTEGER, heading TEXT, text TEXT, terms TEXT, gist TEXT);
CREATE INDEX IF NOT EXISTS by_source ON passages (source, section);
CREATE INDEX IF NOT EXISTS by_time ON passages (at, author) WHERE at IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_author ON passages (author) WHERE author != '';
CREATE INDEX IF NOT EXISTS by_entry ON passages (entry) WHERE entry != '';
CREATE INDEX IF NOT EXISTS by_parent ON passages (parent) WHERE parent != '';
CREATE INDEX IF NOT EXISTS by_digest ON passages (digest, is_english);
CREATE TABLE IF NOT EXISTS vectors (
    embedder TEXT, digest BLOB, vector BLOB, UNIQUE (embedder, digest));
CREATE TABLE IF NOT EXISTS holders (term TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS totals (passages INTEGER, mean_length REAL);
CREATE VIRTUAL TABLE IF NOT EXISTS keywords USING fts5 (
    terms, content = passages, content_rowid = id, tokenize = ascii);
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON passages BEGIN
    INSERT INTO keywords (rowid, terms) VALUES (new.id, new.terms); END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON passages BEGIN
    INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', old.id, old.terms); END;
COMMIT;
"""


class SearchKeys(NamedTuple):
    """The terms and the text by which one passage is found."""

    terms: Sequence[str]
    gist: str
    """What is embedded, if that is not the heading and the text."""
    is_english: bool


class DraftIndex(PassageIndex):
    """The version of an index that is being written.

    A vector is kept under the digest of its text, so a file that changes costs only its new passages.
    """

    def forget(self, location: str) -> None:
        where, key = "FROM sources WHERE location = ?", (os.fsencode(location),)
        self._connection.execute(f"DELETE FROM passages WHERE source IN (SELECT id {where})", key)
        self._connection.execute(f"DELETE {where}", key)

    def store(
        self, location: str, stamp: str, content: FileContent, keys: Sequence[SearchKeys]
    ) -> None:
        self.forget(location)
        source = self._connection.execute(
            "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?)",
            (
                os.fsencode(location),
                stamp,
                content.problem.encode(errors="replace").decode(),
                content.modified and content.modified.timestamp(),
                len({each.section for each in content.passages}),
            ),
        ).lastrowid
        self._connection.executemany(
            f"INSERT INTO passages VALUES (NULL{', ?' * 16})",
            (
                (
                    *(source, each.section, each.page, each.line, each.at and each.at.timestamp()),
                    *(each.author, each.entry, each.parent, each.is_scanned, key.is_english),
                    _digest(key.gist or f"{each.heading}\n{each.text}"),
                    *(len(key.terms), each.heading, each.text, " ".join(key.terms), key.gist),
                )
                for each, key in zip(content.passages, keys, strict=True)
            ),
        )

    def unembedded(self, embedder: str, *, is_english: bool) -> list[int]:
        """Returns one passage's id for each text that the embedder has no vector for yet."""
        rows = self._connection.execute(
            """SELECT min(id) FROM passages WHERE is_english = ? AND digest NOT IN
            (SELECT digest FROM vectors WHERE embedder = ?) GROUP BY digest ORDER BY 1""",
            (is_english, embedder),
        )
        return [number for (number,) in rows]

    def gist(self, number: int) -> str:
        """Returns the text to embed for a passage."""
        gist, heading, text = self._connection.execute(
            "SELECT gist, heading, text FROM passages WHERE id = ?", (number,)
        ).fetchone()
        return str(gist or f"{heading}\n{text}".strip())

    def keep_vectors(self, embedder: str, ids: Sequence[int], vectors: NDArray[np.float32]) -> None:
        self._connection.executemany(
            "INSERT OR REPLACE INTO vectors SELECT ?, digest, ? FROM passages WHERE id = ?",
            (
                (embedder, vector.astype("<f2").tobytes(), number)
                for number, vector in zip(ids, vectors, strict=True)
            ),
        )

    def all_vectors(self, embedder: str) -> tuple[list[int], NDArray[np.float16]]:
        ids, packed = [], bytearray()
        for number, vector in self._connection.execute(
            "SELECT id, vector FROM vectors JOIN passages USING (digest) WHERE embedder = ?",
            (embedder,),
        ):
            ids.append(number)
            packed += vector
        return ids, np.frombuffer(packed, "<f2").reshape(len(ids), -1 if ids else 0)

    def finish(self, embedders: Sequence[str]) -> None:
        """Drops unused vectors and counts the terms.

        With no embedder at hand, the vectors stay, since they will serve when it is back.
        """
        if embedders:
            self._connection.execute(
                f"DELETE FROM vectors WHERE embedder NOT IN ({', '.join('?' * len(embedders))})",
                embedders,
            )
        self._connection.executescript(
            """BEGIN;
            DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages);
            CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, keywords, row);
            DELETE FROM holders;
            INSERT INTO holders SELECT term, doc FROM vocabulary;
            DELETE FROM totals;
            INSERT INTO totals SELECT count(*), avg(length) FROM passages;
            COMMIT;"""
        )

    def commit(self) -> None:
        self._connection.commit()


@contextmanager
def open_draft(path: Path) -> Iterator[DraftIndex]:
    """Opens or creates a draft. What is not committed is not kept."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA cache_size = -32000")
        connection.executescript(_SCHEMA)
        yield DraftIndex(connection)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=12).digest()
