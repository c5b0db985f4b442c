"""Phrases that several modules of the diagnosis share."""

from collections.abc import Iterable
from datetime import timedelta

from unicos_assistant.domain.plant import Value
from unicos_assistant.domain.text import Message, joined, msg, msg_context, transformed
from unicos_assistant.domain.wording import duration

WHOLE_PLANT = msg("the plant")
"""Stands in place of a device's name among the things that could not be read."""
STATUS_NOT_KNOWN = msg("its status is not known")
MAY_BE_HELD = msg("may be held by a full stop that is not acknowledged")


def no_fresh_data(front_end: str) -> Message:
    return msg("no fresh data from {front_end}", front_end=front_end)


def outdated_recording(age: timedelta) -> Message:
    return msg("its recording is {age} old", age=duration(age.total_seconds()))


def value_words(value: Value, unit: str) -> str:
    """Writes a reading with its unit, or a flag as true or false."""
    if isinstance(value, bool):
        return msg_context("reading", "true") if value else msg_context("reading", "false")
    return f"{value:g} {unit}".strip()


def clauses(parts: Iterable[str]) -> Message:
    """Joins with semicolons the parts that are not empty."""
    return joined(msg_context("between clauses", "; "), parts)


def as_sentence(phrase: str) -> Message:
    """Ends a phrase, such as the text of an error, with one full stop."""
    return transformed(phrase, lambda text: f"{text.removesuffix('.')}.")


def labelled_sentence(label: str, text: str) -> Message:
    """Gives a headline such as "P_101: off, auto."."""
    return msg("{label}: {text}.", label=label, text=text)
