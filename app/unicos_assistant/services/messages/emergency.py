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
from unicos_assistant.domain.punctuation import without_full_stop
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import Message, msg, sentences

_Result = TypeVar("_Result")

UNSET = msg("the site's emergency number")
"""Stands for the number at a site that has not set `escalation.emergency`."""
DEADLINE_SECONDS = 5.0
"""How long the number waits for the on-call list and the records, which may be on a dead share."""


def call_now(number: str) -> Message:
    """Returns the sentence that leads every answer where life may be at risk."""
    if number in ("", UNSET):
        return msg(
            "Life may be at risk: call the emergency services now, on the site's emergency number."
        )
    return msg("Life may be at risk: call {number} now.", number=number)


def reminder(number: str) -> Message:
    """Returns a sentence for the places that must refuse before they have read any question."""
    if number:
        return msg("In an emergency, call {number}.", number=number)
    return msg("In an emergency, call the emergency services.")


def number_alone(number: str, problem: str = "") -> Proposed:
    """Returns the answer for when nothing else could be prepared. `problem` says why not."""
    advice = msg("Nothing has been sent.")
    if problem:
        advice = sentences(
            advice, msg("No message could be drafted: {reason}.", reason=without_full_stop(problem))
        )
    return Proposed(
        conclusion=call_now(number),
        severity=Severity.ALARM,
        origin=Origin(msg("Settings"), datetime.now().astimezone(), is_time_known=True),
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
        return fallback(
            msg("a file or server did not answer within {seconds:g} s", seconds=DEADLINE_SECONDS)
        )
    return outcome()


def reason_of(error: Exception) -> str:
    """Words any failure for the operator, the unexpected ones too."""
    if isinstance(error, AssistantError):
        return str(error)
    return msg("the assistant failed with {error}", error=type(error).__name__)
