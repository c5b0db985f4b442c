"""Words the warning that a trace is incomplete."""

from collections.abc import Sized

from unicos_assistant.domain.text import msg_plural


def gaps_notice(gaps: Sized) -> str:
    """Says in how many places a trace had to stop. The text is empty if it stopped nowhere."""
    if not len(gaps):
        return ""
    return msg_plural(
        "The trace stopped in {count:,} place, so there may be more.",
        "The trace stopped in {count:,} places, so there may be more.",
        len(gaps),
    )
