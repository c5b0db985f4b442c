"""Stores the messages that the operator has confirmed, and what became of each."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from unicos_assistant.adapters.storage.database import opened
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.messages import (
    Attachment,
    Delivery,
    DeliveryResult,
    Draft,
    ExpertReply,
    OutboxMessage,
    Purpose,
)
from unicos_assistant.domain.text import msg

FORMAT = 1
_WAIT_SECONDS = 10
_MAX_DELAY_SECONDS = 600
"""No message is put off for longer than this."""
_NOT_TRIED = msg("Not tried yet.")
_INTERRUPTED = msg(
    "Sending began and has not been confirmed. Check whether it arrived before you send it again."
)
_REQUEUED = msg("To be sent again.")
_WITHDRAWN = msg("Withdrawn by the operator.")
_DETAILS: dict[str, str] = {
    each: each for each in (_NOT_TRIED, _INTERRUPTED, _REQUEUED, _WITHDRAWN)
}
"""Details are stored in English. This gives the outbox's own back as messages, which can be translated."""
_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    number INTEGER PRIMARY KEY, key TEXT UNIQUE, purpose TEXT, subject TEXT, text TEXT, author TEXT,
    recipient TEXT, confirmed REAL, due REAL, state TEXT, detail TEXT, reference TEXT);
CREATE TABLE IF NOT EXISTS attachments (message INTEGER, name TEXT, content BLOB);
CREATE TABLE IF NOT EXISTS replies (
    message INTEGER, reference TEXT, author TEXT, text TEXT, at REAL, UNIQUE (message, reference));
CREATE INDEX IF NOT EXISTS by_message ON attachments (message);
"""


class Outbox:
    """The queue of outgoing messages. Several threads and processes may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, draft: Draft) -> int:
        """Queues a draft, and returns its number. Adding the same draft again changes nothing."""
        with self._opened() as database:
            added = database.execute(
                "INSERT OR IGNORE INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, '')",
                (
                    *(draft.key, draft.purpose, draft.subject, draft.text, draft.author, draft.to),
                    *(time.time(), Delivery.QUEUED, _NOT_TRIED),
                ),
            ).rowcount
            (number,) = database.execute(
                "SELECT number FROM messages WHERE key = ?", (draft.key,)
            ).fetchone()
            files = [(number, *each) for each in draft.attachments if added]
            database.executemany("INSERT INTO attachments VALUES (?, ?, ?)", files)
            return int(number)

    def due(self) -> list[int]:
        """Returns the queued messages whose wait is over.

        A message that is due too far ahead was queued under a wrong clock, and counts as due.
        """
        now = time.time()
        with self._opened() as database:
            rows = database.execute(
                "SELECT number FROM messages WHERE state = ? AND due NOT BETWEEN ? AND ? ORDER BY number",
                (Delivery.QUEUED, now, now + _MAX_DELAY_SECONDS),
            )
            return [number for (number,) in rows]

    def claim(self, number: int) -> OutboxMessage | None:
        """Returns the whole message to the one caller that may send it, and None to any other.

        It is marked unconfirmed before anything leaves, so a kill at any later moment needs no repair.
        """
        with self._opened() as database:
            if not self._move(
                database, number, [Delivery.QUEUED], Delivery.UNCONFIRMED, _INTERRUPTED
            ):
                return None
            (message,) = self._select(database, "number = ?", number)
            files = database.execute(
                "SELECT name, content FROM attachments WHERE message = ?", (number,)
            )
            return replace(
                message,
                draft=replace(message.draft, attachments=tuple(map(Attachment._make, files))),
            )

    def settle(self, number: int, outcome: DeliveryResult) -> None:
        with self._opened() as database:
            database.execute(
                "UPDATE messages SET state = ?, detail = ?, reference = ?, due = ? WHERE number = ?",
                (*outcome[:3], time.time() + outcome.wait_seconds, number),
            )

    def requeue(self, number: int) -> bool:
        """Queues a message again, and returns whether it was still unsent."""
        with self._opened() as database:
            unsent = [Delivery.QUEUED, Delivery.FAILED, Delivery.UNCONFIRMED]
            is_moved = self._move(database, number, unsent, Delivery.QUEUED, _REQUEUED)
            if is_moved:
                database.execute(
                    "UPDATE messages SET due = 0, confirmed = ? WHERE number = ?",
                    (time.time(), number),
                )
            return is_moved

    def withdraw(self, number: int) -> bool:
        """Takes a message out of the queue, and returns whether it was still in it."""
        with self._opened() as database:
            return self._move(database, number, [Delivery.QUEUED], Delivery.FAILED, _WITHDRAWN)

    def add_replies(self, number: int, replies: Iterable[ExpertReply]) -> None:
        with self._opened() as database:
            database.executemany(
                "INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)",
                ((number, *each[:3], each.at.timestamp()) for each in replies),
            )

    def message(self, number: int) -> OutboxMessage:
        with self._opened() as database:
            found = self._select(database, "number = ?", min(number, 2**62))
        if not found:
            raise BadInputError(f"{number}: no such message in the outbox")
        return found[0]

    def since(
        self, start: datetime | None, wait_seconds: float = _WAIT_SECONDS
    ) -> list[OutboxMessage]:
        """Returns the messages confirmed since `start`, newest first."""
        if not self.path.exists():
            return []
        with self._opened(wait_seconds) as database:
            return self._select(database, "confirmed >= ?", start.timestamp() if start else 0)

    @staticmethod
    def _move(
        database: sqlite3.Connection, number: int, old: list[Delivery], new: Delivery, detail: str
    ) -> bool:
        """Changes a message's state if it is one of `old`, and returns whether it did."""
        query = "UPDATE messages SET state = ?, detail = ? WHERE number = ? AND instr(?, state)"
        return bool(database.execute(query, (new, detail, number, " ".join(old))).rowcount)

    @staticmethod
    def _select(database: sqlite3.Connection, condition: str, value: float) -> list[OutboxMessage]:
        messages = []
        query = f"SELECT * FROM messages WHERE {condition} ORDER BY number DESC"
        for row in database.execute(query, (value,)).fetchall():
            number, key, purpose, subject, text, author, to = row[:7]
            confirmed, _, state, detail, reference = row[7:]
            names = database.execute(
                "SELECT name, x'' FROM attachments WHERE message = ?", (number,)
            )
            draft = Draft(
                Purpose(purpose),
                subject,
                text,
                author,
                to,
                tuple(map(Attachment._make, names)),
                key,
            )
            rows = database.execute(
                "SELECT * FROM replies WHERE message = ? ORDER BY at", (number,)
            )
            replies = tuple(ExpertReply(own, by, said, _time(at)) for _, own, by, said, at in rows)
            messages.append(
                OutboxMessage(
                    number,
                    draft,
                    _time(confirmed),
                    Delivery(state),
                    _DETAILS.get(detail, detail),
                    reference,
                    replies,
                )
            )
        return messages

    @contextmanager
    def _opened(self, wait_seconds: float = _WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        with opened(self.path, _SCHEMA, FORMAT, wait_seconds) as database:
            yield database


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
