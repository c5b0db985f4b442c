"""Deletes old rows without trusting the clock.

A console's clock can be months out, for a moment or for a week. So a row's age is also measured
from the table itself, by adding up the steps between the times of successive rows. A step counts for
three days at most, forwards or backwards, and the latest long step forwards counts for nothing,
since it may be the clock's mistake. A row is deleted only when it is too old by both measures.
"""

# ruff: noqa: S608 - the table's name comes from the code, and every value is bound.

import sqlite3
from datetime import datetime, timedelta

_MAX_STEP = timedelta(days=3)
"""A console that is used only on weekdays still ages its rows at the true rate."""


def expire(database: sqlite3.Connection, table: str, now: datetime, keep: timedelta) -> None:
    """Deletes rows older than `keep`. The table needs an increasing `id`, and `at` in epoch seconds."""
    cutoff = (now - keep).timestamp()
    if not database.execute(f"SELECT 1 FROM {table} WHERE at < ? LIMIT 1", [cutoff]).fetchone():
        return
    longest = min(_MAX_STEP, keep).total_seconds()
    age, later, has_jumped = 0.0, now.timestamp(), False
    rows = database.execute(f"SELECT id, at FROM {table} ORDER BY id DESC")
    for number, at in rows:
        step, later = later - at, at
        if step > longest and not has_jumped:
            has_jumped = True
        else:
            age += max(-longest, min(step, longest))
        if age > keep.total_seconds():
            rows.close()
            database.execute("PRAGMA secure_delete = ON")
            database.execute(f"DELETE FROM {table} WHERE id <= ? AND at < ?", [number, cutoff])
            return
