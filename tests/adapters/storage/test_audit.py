"""The audit log loses no event to a lock or to a wrong clock."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.outside import run
from unicos_assistant import api
from unicos_assistant.adapters.storage import audit as audit_file
from unicos_assistant.adapters.storage.retention import expire
from unicos_assistant.services import auditing

START = datetime(2026, 3, 2, 8, tzinfo=UTC)


@pytest.fixture
def record_on(monkeypatch):
    """Records one event as a new process would, with the clock on the given day."""

    def record(day):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return START + timedelta(day)

        for module in (auditing, audit_file):
            monkeypatch.setattr(module, "datetime", Clock)
        assert api.build_services().audit.record("key", [("question", str(day), "", 0)]) == ""

    return record


def kept():
    return [each.what for each in api.build_services().audit.events()][::-1]


@pytest.mark.parametrize("lock", ["EXCLUSIVE", "IMMEDIATE"])
def test_a_command_that_ends_under_a_lock_loses_no_event(home, lock):
    api.build_services().audit.record("first", [("question", "before", "", 0)])
    with closing(sqlite3.connect(home / "audit.sqlite")) as other:
        other.execute(f"BEGIN {lock}")
        done = run("ask", "what is a PCO", "--no-model")
    assert (done.returncode, "will be written later" in done.stdout) == (0, True)
    listed = run("audit", "--kind", "question", "--json").stdout.splitlines()
    assert [json.loads(line)["what"] for line in listed] == ["before", "what is a PCO"]
    assert list((home / "audit.waiting").iterdir()) == []


def test_events_outlive_a_damaged_database_and_are_added_once(home, tmp_path):
    (home / "audit.sqlite").write_bytes(b"garbage" * 99)
    twice = [("tool", "status", "", 0)] * 2
    assert "damaged" in api.build_services().audit.record("key", twice)
    (home / "audit.sqlite").unlink()
    shutil.copytree(home / "audit.waiting", tmp_path / "copy")
    assert kept() == ["status", "status"]
    # As after a kill between the commit and the removal of the file.
    shutil.copytree(tmp_path / "copy", home / "audit.waiting", dirs_exist_ok=True)
    assert kept() == ["status", "status"]


def test_the_first_format_of_waiting_events_is_read(home):
    sample = Path(__file__).parents[2] / "formats" / "audit-waiting-1"
    shutil.copytree(sample, home / "audit.waiting")
    assert kept() == ["why is CV120 closed"]


@pytest.mark.parametrize(
    "days",
    [
        [0, 1, 101],
        [0, 1, 101, 101.1, 102, 103, 5],
        [0, 1, -100, -99.9, 2],
        [0, 3650, 1, 3650, 2],
        [*range(0, 89, 2), 189],
    ],
)
def test_a_wrong_clock_deletes_nothing(record_on, days):
    for day in days:
        record_on(day)
    assert kept() == [str(day) for day in days]


def test_a_console_used_on_weekdays_keeps_ninety_days(record_on):
    days = [day for day in range(103) if day % 7 < 5]
    for day in days:
        record_on(day)
    assert kept() == [str(day) for day in days if day >= days[-1] - 90]


@given(st.lists(st.floats(0, 3), min_size=10, max_size=60), st.sampled_from([100, -100, 3650]))
def test_no_row_goes_before_its_time_while_the_clock_is_wrong(steps, error):
    """The clock is right, then wrong for a while, and then perhaps right again."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE rows (id INTEGER PRIMARY KEY, at REAL)")
        day, true_days = 0, []
        for number, step in enumerate(steps, 1):
            day += step
            is_wrong = len(steps) // 2 < number < 40
            now = START + timedelta(day + (error if is_wrong else 0))
            database.execute("INSERT INTO rows VALUES (?, ?)", (number, now.timestamp()))
            true_days.append(day)
            expire(database, "rows", now, timedelta(10))
            left = {number for (number,) in database.execute("SELECT id FROM rows")}
            assert {n for n, each in enumerate(true_days, 1) if day - each < 9.99} <= left
