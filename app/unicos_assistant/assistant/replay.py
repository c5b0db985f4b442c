"""Asks a saved incident's question again, with today's rules and the plant as it was."""

from collections.abc import Callable
from pathlib import Path

from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.incidents import Recording


def replayed(services: Services, path: Path) -> tuple[Recording, Answer]:
    recording = services.incidents.open(path)
    then, subject = services.on(recording.diagnoser), recording.subject
    conversation = Conversation(focus=recording.focus)
    if recording.picture is not None and recording.kind == "Decoding":
        seen = then.decoder.decode(
            Capture(
                recording.picture, Origin(str(path), recording.taken_at, True), recording.region
            )
        )
        conversation.notice(seen, Route.DECODE)
    if recording.question and recording.kind != "Diagnosis":
        return recording, Assistant(then).answer(recording.question, conversation).parts[0]
    answers: dict[str, Callable[[], Answer | None]] = {
        "Decoding": lambda: conversation.decoding,
        "Trace": lambda: then.tracer.trace(subject, opens_files=False),
        "Anomalies": lambda: then.anomalies.find([subject] * bool(subject)),
        "Report": lambda: then.status.of(subject) if subject else then.status.overview(),
    }
    answer: Answer | None = answers.get(recording.kind, lambda: None)()
    return recording, answer or (
        then.diagnoser.why(subject) if subject else then.diagnoser.why_all()
    )
