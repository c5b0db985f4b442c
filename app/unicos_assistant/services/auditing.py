"""Keeps the audit log, without ever holding up an answer."""

import getpass
import secrets
import statistics
import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.audit import AuditFile, AuditFilter, Event
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.services.messages.backends import scrubbed

_MOST_WAITING, _LONGEST = 10_000, 4_000
_LAST_WAIT_SECONDS = 1

Entry = tuple[str, str, str, float]
"""An event's kind, what, result and seconds."""


class Audit:
    """Each method that records returns the reason if it could not write to the database.

    The events then wait in files beside it, and the next write or reading by any process adds them.
    """

    def __init__(self, path: Path, settings: Settings) -> None:
        self._file, self._settings = AuditFile(path), settings
        self._waiting: deque[Event] = deque(maxlen=_MOST_WAITING)
        self._lock = threading.Lock()

    def record_reply(self, reply: Reply, since: int = 0) -> str:
        """`since` is how many of its steps are recorded already."""
        added = " ".join([*reply.commentary.sentences, *reply.commentary.guesses])
        last = (
            ("addition", added, reply.commentary.note, 0.0)
            if since
            else ("answer", reply.conclusion, reply.route, reply.seconds)
        )
        first: list[Entry] = [] if since else [("question", reply.question, "", 0)]
        return self.record(reply.key, [*first, *reply.steps[since:], last])

    def record_answer(self, question: str, answer: Answer) -> str:
        """One that came from a button or a tool, not from free text."""
        entries: list[Entry] = [
            ("question", question, "", 0),
            ("answer", answer.conclusion, "direct", 0),
        ]
        return self.record(secrets.token_hex(6), entries)

    def record(self, key: str, entries: Iterable[Entry]) -> str:
        now, user = datetime.now().astimezone(), getpass.getuser()
        events = [
            Event(
                now,
                user,
                key,
                kind,
                self.scrubbed(what)[:_LONGEST],
                self.scrubbed(result)[:_LONGEST],
                round(seconds, 4),
            )
            for kind, what, result, seconds in entries
        ]
        with self._lock:
            self._waiting += events
            try:
                self._file.add(self._waiting, timedelta(self._settings.assistant.audit_days))
            except CouldNotLookError as error:
                return f"The audit log could not be written: {error}.{self._set_aside()}"
            self._waiting.clear()
        return ""

    def flush(self) -> None:
        """Tries once more before the program ends, in case the lock was held only for a moment."""
        if self._waiting:
            self.record("", [])
        with suppress(CouldNotLookError):
            self._file.catch_up(_LAST_WAIT_SECONDS)

    def _set_aside(self) -> str:
        """Moves the waiting events to disk. If even that fails, they stay in memory."""
        try:
            if self._waiting:
                self._file.set_aside(self._waiting)
        except OSError:
            return ""
        self._waiting.clear()
        return " The events are kept, and will be written later."

    def scrubbed(self, text: str) -> str:
        plain = text.encode(errors="replace").decode()
        return scrubbed(plain, self._settings)

    def events(self, query: AuditFilter = AuditFilter()) -> Iterator[Event]:  # noqa: B008 - it is immutable
        with suppress(CouldNotLookError):
            self._file.catch_up(_LAST_WAIT_SECONDS)
        return self._file.events(query)

    def statistics(self, query: AuditFilter = AuditFilter()) -> dict[str, Any]:  # noqa: B008
        answers = [
            (each.result, each.seconds) for each in self.events(query._replace(kind="answer"))
        ]
        routes = Counter(route for route, _ in answers)
        seconds = [each for _, each in answers if each]
        return {
            "questions": len(answers),
            "routes": dict(routes),
            "escalation_rate": routes[Route.ESCALATION] / len(answers) if answers else 0,
            "median_seconds": statistics.median(seconds) if seconds else None,
        }
