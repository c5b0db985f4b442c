"""Gives the site's emergency number, whatever else is broken.

Nothing here needs the plant, the profile, an index, a model or a database.
"""

import queue
import threading
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import Language

_Result = TypeVar("_Result")

UNSET = "the site's emergency number"
"""Stands for the number at a site that has not set `escalation.emergency`."""
DEADLINE_SECONDS = 5.0
"""How long the number waits for the on-call list and the records, which may be on a dead share."""


def call_now(number: str, language: Language = "en") -> str:
    """Returns the sentence that leads every answer where life may be at risk."""
    is_known = number not in ("", UNSET)
    if language == "fr":
        whom = f"le {number}" if is_known else "les secours, au numéro d'urgence du site"
        return f"Une vie est peut-être en danger : appelez tout de suite {whom}."
    if is_known:
        return f"Life may be at risk: call {number} now."
    return f"Life may be at risk: call the emergency services now, on {UNSET}."


def reminder(number: str) -> str:
    """Returns a sentence for the places that must refuse before they have read any question."""
    return f"In an emergency, call {number or 'the emergency services'}."


def number_alone(number: str, problem: str = "") -> Proposed:
    """Returns the answer for when nothing else could be prepared. `problem` says why not."""
    advice = "Nothing has been sent."
    if problem:
        advice += f" No message could be drafted: {problem.rstrip('.')}."
    return Proposed(
        conclusion=call_now(number),
        severity=Severity.ALARM,
        origin=Origin("Settings", datetime.now().astimezone(), is_time_known=True),
        advice=advice,
        draft=None,
        emergency=number or UNSET,
    )


def without_fail(work: Callable[[], _Result], fallback: Callable[[str], _Result]) -> _Result:
    """Returns the result of `work`, or that of `fallback` if it fails or misses the deadline.

    `fallback` is given the reason. `work` runs on a daemon thread, because a read from a network
    share that has gone away cannot be interrupted.
    """
    finished: queue.SimpleQueue[Callable[[], _Result]] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            result = work()
            finished.put(lambda: result)
        except Exception as error:  # noqa: BLE001 - not even a bug of ours may withhold the number
            reason = reason_of(error)
            finished.put(lambda: fallback(reason))

    threading.Thread(target=attempt, name="emergency", daemon=True).start()
    try:
        outcome = finished.get(timeout=DEADLINE_SECONDS)
    except queue.Empty:
        return fallback(f"a file or server did not answer within {DEADLINE_SECONDS:g} s")
    return outcome()


def reason_of(error: Exception) -> str:
    """Words any failure for the operator, the unexpected ones too."""
    if isinstance(error, AssistantError):
        return str(error)
    return f"the assistant failed with {type(error).__name__}"
