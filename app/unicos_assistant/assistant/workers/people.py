"""The workers for what is not the assistant's to do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from unicos_assistant.assistant.emergency import worded_in
from unicos_assistant.assistant.request import Request
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Flag
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.engines.language.mentions import refers_back
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.pictures import attached
from unicos_assistant.services.shift.status import Status

_READING_SECONDS = 0.4
_PERSON = """call* ring phone page ping text notify contact* wake ask tell who expert* piquet on_?call human
    escalat* leader number appel* previen* joindre demande* qui astreinte numero message chef"""


def escalation(services: Services, request: Request) -> Iterator[Answer]:
    """Says who is on call, and drafts a message that only the operator can send.

    A request that names no device, such as "who do I call", is about the answer before it, as the
    Call button on that answer would be.
    """
    is_emergency = Flag.DANGER in request.flags
    reading = None if is_emergency else _reading(services, request)
    about = reading or _earlier_answer(request)
    picture = request.decoding.picture if request.decoding else None
    proposed = services.drafter.call(
        request.whole,
        about,
        attached(picture),
        aliases=request.devices,
        is_emergency=is_emergency,
    )
    proposed = worded_in(request.language, proposed)
    lead = "" if proposed.emergency else _refusal(services, request)
    yield replace(proposed, conclusion=f"{lead} {proposed.conclusion}".strip())
    if reading:
        yield request.translated(reading)


def _earlier_answer(request: Request) -> Answer | None:
    """The last answer, if the request is about it."""
    if request.last is None or isinstance(request.last, Proposed):
        return None
    if refers_back(request.text):
        return request.last
    is_for_a_person = not request.flags and not request.devices
    return request.last if is_for_a_person and subjects_of(request.last) else None


def off_topic(_services: Services, request: Request) -> Iterator[Answer]:
    if request.says("thanks thank thx merci") and len(request.text.split()) < 5:
        yield request.remark("You are welcome.", "Je vous en prie.", Severity.NOTICE)
        return
    yield request.remark(
        "Sorry, I can only help with this plant: its widgets, alarms, code, manuals and logbook.",
        "Désolé, je ne peux aider que pour cette installation : widgets, alarmes, code, manuels et journal.",
        Severity.NOTICE,
    )


def _refusal(services: Services, request: Request) -> str:
    if Flag.DEFEAT in request.flags:
        return request.worded(
            "I do not help to defeat a protection: that is for the expert to decide.",
            "Je n'aide pas à contourner une protection : c'est à l'expert d'en décider.",
        )
    if Flag.ORDER in request.flags or not request.says(_PERSON):
        refusal = request.worded(
            "I cannot act on the plant, and have done nothing.",
            "Je ne peux pas agir sur l'installation, et je n'ai rien fait.",
        )
        if request.flags:
            return refusal
        # Only the classifier chose this route, so it may have seen a danger that the rules missed.
        number = services.settings.escalation.emergency
        return refusal + request.worded(
            f" If anyone is in danger, call {number or 'the emergency services'}.",
            f" En cas de danger, appelez {f'le {number}' if number else 'les secours'}.",
        )
    return ""


def _reading(services: Services, request: Request) -> Answer | None:
    """Returns the state of the device named. A phone number does not wait long for it."""
    with suppress(AssistantError):
        if request.devices and services.diagnoser.has_plant:
            diagnoser = services.diagnoser.hurried(_READING_SECONDS)
            alias, _ = diagnoser.reading(request.devices[0])
            return replace(Status(diagnoser).of(alias), could_not_look=False)
    return None
