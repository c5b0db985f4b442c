"""Stores the audit log in SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from unicos_assistant.adapters.storage.audit_spool import Row, Spool
from unicos_assistant.adapters.storage.database import opened
from unicos_assistant.adapters.storage.retention import expire

FORMAT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY, at REAL, user TEXT, question TEXT, kind TEXT, what TEXT, result TEXT,
    seconds REAL);
CREATE INDEX IF NOT EXISTS events_by_time ON events (at);"""
_INSERT = "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
_FIND = """SELECT 1 FROM events WHERE at = ? AND user = ? AND question = ? AND kind = ? AND what = ?
    AND result = ? AND seconds = ?"""
_PAGE = 2_000


class Event(NamedTuple):
    """One line of the audit log."""

    at: datetime
    user: str
    question: str
    """The key that the events of one question share."""
    kind: str
    what: str
    result: str = ""
    seconds: float = 0

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"at": self.at.astimezone().isoformat(timespec="seconds")}


class AuditFilter(NamedTuple):
    """Chooses events. An empty field lets all through."""

    since: datetime | None = None
    until: datetime | None = None
    user: str = ""
    kind: str = ""
    text: str = ""
    """Words to find in an event, or a question's key."""


class AuditFile:
    """The audit database, with a spool for the events that cannot be written to it at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._spool = Spool(path.with_suffix(".waiting"))
        self._expired_on: date | None = None

    def add(self, events: Sequence[Event], keep: timedelta) -> None:
        """Writes the spooled events and then these, and once a day deletes those older than `keep`.

        It waits only a moment for a lock, since an answer waits for it.
        """
        now = datetime.now(UTC)
        with self._caught_up(wait_seconds=0.15) as database:
            database.executemany(_INSERT, map(_row, events))
            if self._expired_on != now.date():
                expire(database, "events", now, keep)
        self._expired_on = now.date()

    def set_aside(self, events: Sequence[Event]) -> None:
        """Saves events for whichever process can next write the database. Raises `OSError`."""
        self._spool.put([_row(event) for event in events])

    def catch_up(self, wait_seconds: float) -> None:
        """Moves spooled events into the database. Raises `CouldNotLookError` if it cannot."""
        if self._spool.batches():
            with self._caught_up(wait_seconds):
                pass

    @contextmanager
    def _caught_up(self, wait_seconds: float) -> Iterator[sqlite3.Connection]:
        with opened(self.path, _SCHEMA, FORMAT, wait_seconds) as database:
            database.execute("BEGIN IMMEDIATE")
            batches = self._spool.batches()
            for rows in batches.values():
                # Another process may have written this batch, and not yet removed its file.
                if not database.execute(_FIND, rows[0]).fetchone():
                    database.executemany(_INSERT, rows)
            yield database
        for path in batches:
            self._spool.remove(path)

    def events(self, query: AuditFilter) -> Iterator[Event]:
        """Yields events newest first. It reads a page at a time, so that a slow reader holds no lock."""
        since, until = (each and each.timestamp() for each in (query.since, query.until))
        fields = query._asdict() | {"since": since, "until": until, "below": 2**62, "page": _PAGE}
        while self.path.exists():
            with opened(self.path, _SCHEMA, FORMAT, wait_seconds=2) as database:
                rows = database.execute(
                    """SELECT * FROM events WHERE id < :below AND at >= coalesce(:since, at)
                    AND at <= coalesce(:until, at) AND :user IN ('', user) AND :kind IN ('', kind)
                    AND instr(lower(question || ' ' || what || ' ' || result), lower(:text))
                    ORDER BY id DESC LIMIT :page""",
                    fields,
                ).fetchall()
            yield from (Event(datetime.fromtimestamp(at, UTC), *rest) for _, at, *rest in rows)
            if len(rows) < _PAGE:
                return
            fields["below"] = rows[-1][0]


def _row(event: Event) -> Row:
    return (event.at.timestamp(), *event[1:])
