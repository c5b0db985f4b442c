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

from unicos_assistant.adapters.config.scrubbing import scrubbed
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.audit import AuditFile, AuditFilter, Event
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import msg, sentences

_MAX_WAITING_EVENTS, _MAX_CHARACTERS = 10_000, 4_000
_LAST_WAIT_SECONDS = 1

EventFields = tuple[str, str, str, float]
"""The kind of an event, what was done, what came of it, and the seconds that it took."""


class Audit:
    """The audit log. Each method that records returns a warning if it could not write to the database.

    The events then wait in files beside it, and the next write or reading by any process adds them.
    """

    def __init__(self, path: Path, settings: Settings) -> None:
        self._file, self._settings = AuditFile(path), settings
        self._waiting: deque[Event] = deque(maxlen=_MAX_WAITING_EVENTS)
        self._lock = threading.Lock()

    def record_reply(self, reply: Reply, since: int = 0) -> str:
        """Records a reply, or with `since` what the model added after that many of its steps."""
        if since:
            added = " ".join([*reply.commentary.sentences, *reply.commentary.guesses])
            addition = ("addition", added, reply.commentary.note, 0.0)
            return self.record(reply.key, [*reply.steps[since:], addition])
        question = ("question", reply.question, "", 0.0)
        answer = ("answer", reply.conclusion, reply.route, reply.seconds)
        return self.record(reply.key, [question, *reply.steps, answer])

    def record_answer(self, question: str, answer: Answer) -> str:
        """Records an answer that came from a button or a tool, and not from free text."""
        entries: list[EventFields] = [
            ("question", question, "", 0),
            ("answer", answer.conclusion, "direct", 0),
        ]
        return self.record(secrets.token_hex(6), entries)

    def record(self, key: str, entries: Iterable[EventFields]) -> str:
        now, user = datetime.now().astimezone(), getpass.getuser()
        events = [
            Event(
                now,
                user,
                key,
                kind,
                self.scrubbed(what)[:_MAX_CHARACTERS],
                self.scrubbed(result)[:_MAX_CHARACTERS],
                round(seconds, 4),
            )
            for kind, what, result, seconds in entries
        ]
        with self._lock:
            self._waiting += events
            try:
                self._file.add(self._waiting, timedelta(self._settings.assistant.audit_days))
            except CouldNotLookError as error:
                warning = msg("The audit log could not be written: {reason}.", reason=error)
                return sentences(warning, self._set_aside())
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
        return msg("The events are kept, and will be written later.")

    def scrubbed(self, text: str) -> str:
        """Returns the text without passwords, tokens or characters that cannot be stored."""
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
