"""Fits a reason, such as an error's, into a sentence while keeping it translatable."""

from unicos_assistant.domain.text import Message, transformed


def without_full_stop(reason: str | Exception) -> Message:
    """Prepares a reason for the middle of a sentence."""
    text = reason if isinstance(reason, str) else str(reason)
    return transformed(text, lambda each: each.rstrip("."))


def as_sentence(reason: str | Exception) -> Message:
    """Ends a reason with exactly one full stop."""
    return transformed(without_full_stop(reason), lambda each: f"{each}.")
