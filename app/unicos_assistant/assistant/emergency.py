"""Builds the reply to a question that reports danger, without the plant, a capability or a language model."""

import secrets
from contextlib import suppress

from unicos_assistant.assistant.safety.gate import in_language
from unicos_assistant.domain.dialogue import Confidence, Flag, Focus, Reply, Route, Step
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.passwords import without_passwords
from unicos_assistant.domain.text import Language, msg
from unicos_assistant.engines.language.plain import language_of
from unicos_assistant.engines.search.questions import MAX_QUESTION_CHARACTERS
from unicos_assistant.services.assembly import fallback_services


def emergency_reply(question: str, proposed: Proposed, focus: Focus) -> Reply:
    """Wraps a call that leads with the emergency number. `focus` is what the question is about."""
    reason = msg(
        "The words may report danger to people, so nothing else in the question was answered."
    )
    reply = Reply(
        conclusion=proposed.conclusion,
        severity=proposed.severity,
        origin=proposed.origin,
        question=question,
        key=secrets.token_hex(6),
        understood=msg("Danger to people"),
        routes=(Route.ESCALATION,),
        parts=(proposed,),
        focus=focus,
        confidence=Confidence.HIGH,
        reasons=(reason,),
        flags=(Flag.DANGER,),
        steps=(
            Step("route", Route.ESCALATION, Flag.DANGER),
            Step("engine", Route.ESCALATION, proposed.conclusion),
        ),
    )
    with suppress(Exception):  # Not even a damaged catalogue may withhold the number.
        return in_language(reply, focus.language)
    return reply


def unrecorded_reply(question: str, proposed: Proposed, language: Language = "en") -> Reply:
    """Like `emergency_reply`, but it reads no file. `language` serves if the question's is unclear."""
    text = without_passwords(question[: 2 * MAX_QUESTION_CHARACTERS])[:MAX_QUESTION_CHARACTERS]
    text = text.encode(errors="replace").decode()
    focus = Focus(Route.ESCALATION, (), text, language_of(text, language))
    return emergency_reply(text, proposed, focus)


def fallback_reply(question: str, problem: str = "") -> Reply:
    """Gives the emergency number and who is on call, for when `build_services` has raised.

    Both are found even in a settings file that does not load. `problem` says what went wrong, and
    is repeated in the advice. It never raises.
    """
    return unrecorded_reply(
        question, fallback_services().drafter.number_and_contacts(question, problem)
    )
