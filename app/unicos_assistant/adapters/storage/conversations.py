"""Stores conversations: the questions and conclusions, with no pictures."""

import json
import sqlite3
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from unicos_assistant.adapters.storage.database import opened
from unicos_assistant.adapters.storage.retention import expire
from unicos_assistant.domain.dialogue import Focus, Route, Turn

FORMAT = 1
_MAX_TURNS = 200
_SCHEMA = """CREATE TABLE IF NOT EXISTS turns (
    id INTEGER PRIMARY KEY, name TEXT, at REAL, question TEXT, conclusion TEXT, focus TEXT);"""


class Conversations:
    """Keeps the latest turns of each named conversation, for a limited time."""

    def __init__(self, path: Path, kept_for: timedelta = timedelta(days=90)) -> None:
        self._path, self._kept_for = path, kept_for

    def add(self, name: str, turn: Turn) -> None:
        row = (
            name,
            turn.at.timestamp(),
            turn.question,
            turn.conclusion,
            json.dumps(asdict(turn.focus)),
        )
        with self._opened() as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?)", row)
            database.execute(
                "DELETE FROM turns WHERE id IN (SELECT id FROM turns WHERE name = ? ORDER BY id DESC "
                "LIMIT -1 OFFSET ?)",
                (name, _MAX_TURNS),
            )
            expire(database, "turns", turn.at, self._kept_for)

    def turns(self, name: str) -> list[Turn]:
        if not self._path.exists():
            return []
        with self._opened() as database:
            rows = database.execute(
                "SELECT at, question, conclusion, focus FROM turns WHERE name = ? ORDER BY id",
                [name],
            ).fetchall()
        return [
            Turn(datetime.fromtimestamp(at, UTC), question, conclusion, _focus(focus))
            for at, question, conclusion, focus in rows
        ]

    def forget(self, name: str) -> None:
        if self._path.exists():
            with self._opened() as database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("DELETE FROM turns WHERE name = ?", [name])

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return opened(self._path, _SCHEMA, FORMAT, wait_seconds=0.1)


def _focus(text: str) -> Focus:
    fields = json.loads(text)
    return Focus(
        fields["route"] and Route(fields["route"]),
        tuple(fields["devices"]),
        fields["question"],
        fields["language"],
    )
