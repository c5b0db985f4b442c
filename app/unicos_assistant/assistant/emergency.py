"""Builds the reply to a question that reports danger, without the router, a worker or a model."""

import secrets
from dataclasses import replace

from unicos_assistant.domain.dialogue import Confidence, Flag, Focus, Language, Reply, Route, Step
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.passwords import without_passwords
from unicos_assistant.engines.language.plain import language_of
from unicos_assistant.engines.search.questions import MOST_CHARACTERS
from unicos_assistant.services.assembly import fallback_services
from unicos_assistant.services.messages.emergency import call_now

_MOST_NAMED = 3


def worded_in(language: Language, call: Proposed) -> Proposed:
    """Returns a call with its conclusion in the language asked."""
    if language != "fr":
        return call
    named = call.contacts[: 1 if call.is_settled else _MOST_NAMED]
    whom = " ou ".join(f"{each.name} : {each.phone}" for each in named)
    if not named:
        whom = "l'expert ; la liste de piquet ne donne personne"
    elif not call.is_settled:
        whom += " ; la liste de piquet ne permet pas d'en être sûr"
    if call.emergency:
        return replace(call, conclusion=f"{call_now(call.emergency, 'fr')} Appelez ensuite {whom}.")
    return replace(call, conclusion=f"Appelez {whom}. Rien n'a été envoyé.")


def emergency_reply(question: str, proposed: Proposed, focus: Focus) -> Reply:
    """Wraps a call that leads with the emergency number. `focus` is what the question is about."""
    proposed = worded_in(focus.language, proposed)
    reason = "The words may report danger to people, so nothing else in the question was answered."
    return Reply(
        conclusion=proposed.conclusion,
        severity=proposed.severity,
        origin=proposed.origin,
        question=question,
        key=secrets.token_hex(6),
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


def unrecorded_reply(question: str, proposed: Proposed, language: Language = "en") -> Reply:
    """Like `emergency_reply`, but it reads no file. `language` serves if the question's is unclear."""
    text = without_passwords(question[: 2 * MOST_CHARACTERS])[:MOST_CHARACTERS]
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
