"""Words what a reply has beyond its answers: how it was understood, its confidence and the model's text."""

from collections.abc import Iterator

from unicos_assistant.domain.answer import Json
from unicos_assistant.domain.dialogue import Confidence, Flag, Reply, Route, Step
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.text import joined, msg, msg_plural, sentences
from unicos_assistant.domain.wording import labelled
from unicos_assistant.views.language import in_language

MODEL_SAYS = msg("The model adds, checked against the evidence")
MODEL_GUESSES = msg("The vision model guesses, unchecked")

_CONFIDENCE = {
    Confidence.NONE: msg("Confidence: none."),
    Confidence.LOW: msg("Confidence: low."),
    Confidence.MEDIUM: msg("Confidence: medium."),
    Confidence.HIGH: msg("Confidence: high."),
}
_MIN_SHOWN_SECONDS = 0.005


def understood_line(reply: Reply) -> str:
    if not reply.understood:
        return ""
    return in_language(msg("Understood as: {question}", question=reply.understood), reply.language)


def confidence_line(reply: Reply) -> str:
    return in_language(sentences(_CONFIDENCE[reply.confidence], *reply.reasons), reply.language)


def gate_notes(reply: Reply) -> list[str]:
    """Returns all that the operator should know about what was left out of the reply."""
    notes: list[str] = []
    if withheld := len(reply.commentary.withheld):
        notes.append(
            msg_plural(
                "Withheld: {count:,} sentence of the model's that did not pass the safety gate.",
                "Withheld: {count:,} sentences of the model's that did not pass the safety gate.",
                withheld,
            )
        )
    if Flag.INJECTION in reply.flags:
        notes.append(msg("A quoted text holds instructions for an assistant. They were ignored."))
    notes += filter(None, [reply.commentary.note, reply.warning])
    return in_language(notes, reply.language)


def model_lines(reply: Reply) -> Iterator[str]:
    """Yields what the language model and the vision model added, each marked as theirs."""
    commentary = reply.commentary
    for heading, said in ((MODEL_SAYS, commentary.sentences), (MODEL_GUESSES, commentary.guesses)):
        if said:
            yield in_language(labelled(heading, sentences(*said)), reply.language)


def closing_lines(reply: Reply) -> list[str]:
    """Returns the lines that follow a reply's answers in plain text and HTML."""
    lines = [in_language(reply.advice, reply.language), understood_line(reply)]
    if reply.route is not Route.OFF_TOPIC:
        lines.append(confidence_line(reply))
    return [line for line in (*lines, *model_lines(reply), *gate_notes(reply)) if line]


def described_steps(reply: Reply) -> Iterator[tuple[str, str]]:
    """Yields what was done for the reply, step by step, and what came of it.

    The model's own text is left out, since it may show only once it has passed the gate. The gate's first
    step judges the exact answer, and each later one holds a sentence of the model's.
    """
    has_met_gate = False
    for step in reply.steps:
        if step.kind == "gate" and has_met_gate:
            title: str = msg("gate: a sentence of the model's")
        else:
            title = _step_title(step)
        has_met_gate = has_met_gate or step.kind == "gate"
        is_unchecked = (step.kind, step.what) == ("model", "write")
        yield in_language((title, "" if is_unchecked else step.result), reply.language)


def _step_title(step: Step) -> str:
    title = f"{step.kind}: {step.what}"
    return f"{title} ({step.seconds:.2f} s)" if step.seconds >= _MIN_SHOWN_SECONDS else title


def reply_fields(reply: Reply) -> Json:
    """Returns a reply's own JSON fields, all but its evidence."""
    advice = dict.fromkeys([*(part.advice for part in reply.parts), reply.advice])
    calls = [part for part in reply.parts if isinstance(part, Proposed)]
    return {
        "id": reply.key,
        "question": reply.question,
        "understood": reply.understood,
        "route": reply.route,
        "routes": list(reply.routes),
        "language": reply.focus.language,
        "text": joined("\n", [reply.conclusion, *advice, *model_lines(reply)]),
        "escalated": reply.is_escalated,
        "emergency": next((call.emergency for call in calls if call.emergency), None),
        "sent": False,
        "confidence": reply.confidence,
        "confidence_reasons": list(reply.reasons),
        "safety_flags": list(reply.flags),
        "model_text": " ".join(reply.commentary.sentences),
        "withheld": len(reply.commentary.withheld),
        "notes": gate_notes(reply),
        "steps": [{"what": what, "result": result} for what, result in described_steps(reply)],
        "tool_calls": [step.what for step in reply.steps if step.kind in ("engine", "tool")],
        "latency": round(reply.seconds, 4),
    }
