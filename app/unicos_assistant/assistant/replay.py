"""Asks a saved incident's question again, with today's rules and the plant as it was."""

from dataclasses import replace
from pathlib import Path

from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.registry import intent_that_gave
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.query import Query
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.incidents import Recording

_DEFAULT_INTENT = "why"
"""An answer that can be asked for neither by its words nor by its kind is replayed as a diagnosis."""


def replayed(services: Services, path: Path) -> tuple[Recording, Answer]:
    """Returns a saved incident, and what its question is answered today."""
    recording = services.incidents.open(path)
    as_recorded = services.on(recording.diagnoser)
    conversation = Conversation(focus=recording.focus)
    if recording.picture is not None and recording.kind == Decoding.kind:
        origin = Origin(str(path), recording.taken_at, is_time_known=True)
        capture = Capture(recording.picture, origin, recording.region)
        conversation.notice(as_recorded.decoder.decode(capture), Route.DECODE)
    if recording.question:
        reply = Assistant(as_recorded).answer(recording.question, conversation)
        if answer := _counterpart(recording, reply.parts):
            return recording, answer
    query = Query.about(intent_that_gave(recording.kind) or _DEFAULT_INTENT, recording.subject)
    return recording, dispatch.answer(as_recorded, replace(query, capture=conversation.decoding))


def _counterpart(recording: Recording, parts: tuple[Answer, ...]) -> Answer | None:
    """Picks the part of a reply that stands where the saved answer stood.

    A diagnosis is saved with only the devices that it read, so its words may no longer find their device.
    It is then asked for by its subject, which None stands for here.
    """
    same_kind = [each for each in parts if each.kind == recording.kind]
    for part in same_kind:
        if (getattr(part, "subject", None) or "") == recording.subject:
            return part
    if recording.kind == Diagnosis.kind:
        return None
    return (same_kind or parts)[0]
