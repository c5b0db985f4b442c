"""Reads a collection's passages."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.domain.times import Period

_PASSAGE = "text, heading, section, page, line, at, author, entry, parent, is_scanned"
_AMONG = "IN (SELECT value FROM json_each(?))"
_MAX_THREAD_ENTRIES = 200


class StoredSource(NamedTuple):
    """What the index records about one file or Olog entry."""

    id: int
    stamp: str
    problem: str
    sections: int


class StoredPassage(NamedTuple):
    """A passage as the index holds it, with its source and its search terms."""

    id: int
    location: str
    modified: datetime | None
    terms: list[str]
    is_english: bool
    passage: Passage


@dataclass(frozen=True)
class PassageFilter:
    """Chooses passages. A field that is None restricts nothing."""

    period: Period | None = None
    authors: Sequence[str] | None = None
    sources: Sequence[int] | None = None
    terms: Sequence[str] = field(default_factory=tuple)
    """A passage must have all of these terms."""
    method: str = ""


class PassageIndex:
    """Queries one version of an index. Where `among` is given, only those ids are considered."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def sources(self) -> dict[str, StoredSource]:
        rows = self._connection.execute(
            "SELECT location, id, stamp, problem, sections FROM sources"
        )
        return {os.fsdecode(location): StoredSource(*rest) for location, *rest in rows}

    def totals(self) -> tuple[int, float]:
        """Returns the number of passages, and their mean number of terms."""
        count, length = self._connection.execute("SELECT * FROM totals").fetchone()
        return count, length or 1.0

    def holders(self, terms: Iterable[str]) -> dict[str, int]:
        """Counts the passages that have each term. A term that none has is left out."""
        query = f"SELECT term, count FROM holders WHERE term {_AMONG}"
        return dict(self._connection.execute(query, (json.dumps(list(terms)),)))

    def authors(self) -> list[str]:
        return self._column("SELECT DISTINCT author FROM passages WHERE author != ''")

    def latest(self, before: datetime) -> datetime | None:
        query = "SELECT max(at) FROM passages WHERE at IS NOT NULL AND at <= ?"
        return _time(self._column(query, before.timestamp())[0])

    def matching(self, wanted: PassageFilter) -> list[int] | None:
        """Returns the ids that pass a filter, or None if it restricts nothing."""
        tests: dict[str, tuple[object, ...]] = {}
        if period := wanted.period:
            limits = zip(period, (-1e18, 1e18), strict=True)
            tests["at >= ? AND at < ?"] = tuple(
                each.timestamp() if each else far for each, far in limits
            )
        if wanted.authors is not None:
            tests[f"author != '' AND author {_AMONG}"] = (json.dumps(wanted.authors),)
        if wanted.sources is not None:
            tests[f"source {_AMONG}"] = (json.dumps(wanted.sources),)
        if wanted.terms:
            test = "id IN (SELECT rowid FROM keywords WHERE keywords MATCH ?)"
            tests[test] = (_quoted(wanted.terms, "AND"),)
        if method := wanted.method.lower():
            test = "(lower(heading) = ? OR substr(lower(heading), ?) = ?)"
            tests[test] = (method, -len(method) - 2, f"::{method}")
        if not tests:
            return None
        values = (value for each in tests.values() for value in each)
        return self._column(f"SELECT id FROM passages WHERE {' AND '.join(tests)}", *values)

    def best_matches(
        self, terms: Sequence[str], count: int, among: Sequence[int] | None
    ) -> list[int]:
        """Returns the best passages by BM25 among those that have any of the terms."""
        if not terms:
            return []
        only, values = "", [_quoted(terms, "OR")]
        if among is not None:
            # The plus keeps SQLite from running the match once for each id.
            only = f"AND +rowid {_AMONG}"
            values.append(json.dumps(among))
        return self._column(
            f"SELECT rowid FROM keywords WHERE keywords MATCH ? {only} ORDER BY rank LIMIT ?",
            *values,
            count,
        )

    def having_any(self, terms: Sequence[str], among: Sequence[int] | None) -> list[int]:
        query = "SELECT rowid FROM keywords WHERE keywords MATCH ?"
        found = self._column(query, _quoted(terms, "OR")) if terms else []
        return found if among is None else sorted(set(found).intersection(among))

    def newest(self, among: Sequence[int], count: int) -> list[int]:
        query = f"SELECT id FROM passages WHERE id {_AMONG} ORDER BY at DESC, id LIMIT ?"
        return self._column(query, json.dumps(among), count)

    def stored(self, ids: Iterable[int]) -> list[StoredPassage]:
        rows = self._connection.execute(
            f"""SELECT passages.id, location, modified, terms, is_english, {_PASSAGE} FROM passages
            JOIN sources ON sources.id = source WHERE passages.id {_AMONG} ORDER BY location, 1""",
            (json.dumps(list(ids)),),
        )
        return [
            StoredPassage(
                number, os.fsdecode(place), _time(changed), terms.split(), english, _passage(rest)
            )
            for number, place, changed, terms, english, *rest in rows
        ]

    def vectors(self, embedder: str, ids: Iterable[int]) -> Mapping[int, NDArray[np.float16]]:
        rows = self._connection.execute(
            f"""SELECT id, vector FROM passages CROSS JOIN vectors USING (digest)
            WHERE id {_AMONG} AND embedder = ?""",
            (json.dumps(list(ids)), embedder),
        )
        return {number: np.frombuffer(vector, "<f2") for number, vector in rows}

    def around(self, location: str, section: int, reach: int) -> list[Passage]:
        """Returns the passages of a source that lie within `reach` sections of one."""
        rows = self._connection.execute(
            f"""SELECT {_PASSAGE} FROM passages WHERE section BETWEEN ? AND ? AND
            source = (SELECT id FROM sources WHERE location = ?) ORDER BY id""",
            (section - reach, section + reach, os.fsencode(location)),
        )
        return list(map(_passage, rows))

    def thread(self, passage: Passage) -> list[Passage]:
        """Returns every entry that replies link to this one, in whichever file each lies."""
        rows = self._connection.execute(
            f"""WITH RECURSIVE family (key) AS (
                SELECT ?1 WHERE ?1 != '' UNION SELECT ?2 WHERE ?2 != ''
                UNION SELECT parent FROM passages, family WHERE entry = key AND entry != '' AND parent != ''
                UNION SELECT entry FROM passages, family WHERE parent = key AND parent != '' AND entry != ''
                LIMIT {_MAX_THREAD_ENTRIES})
            SELECT {_PASSAGE} FROM passages WHERE id IN (
                SELECT id FROM passages, family WHERE entry = key AND entry != ''
                UNION SELECT id FROM passages, family WHERE parent = key AND parent != '')
            ORDER BY at, id LIMIT {_MAX_THREAD_ENTRIES}""",
            (passage.entry, passage.parent),
        )
        found = list(map(_passage, rows))
        # An export that starts its numbers again on each run has equal ids and no replies.
        return found if any(each.parent for each in found) else []

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._connection.execute(query, values)]


@contextmanager
def open_passages(path: Path) -> Iterator[PassageIndex]:
    """Opens a published version. It never changes, so no lock is taken."""
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        yield PassageIndex(connection)


def _quoted(terms: Sequence[str], operator: str) -> str:
    return f" {operator} ".join('"{}"'.format(term.replace('"', '""')) for term in terms)


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _passage(row: Sequence[Any]) -> Passage:
    text, heading, section, page, line, at, author, entry, parent, is_scanned = row
    return Passage(
        text, heading, section, page, line, _time(at), author, entry, parent, bool(is_scanned)
    )
