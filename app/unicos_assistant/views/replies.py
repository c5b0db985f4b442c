"""A reply to free text, as words and as JSON."""

from collections.abc import Iterator
from typing import Any

from unicos_assistant.domain.dialogue import Flag, Reply, Step
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.wording import counted

MODEL_SAYS = "The model adds, checked against the evidence"
MODEL_GUESSES = "The vision model guesses, unchecked"


def confidence_words(reply: Reply) -> str:
    return sentences(f"Confidence: {reply.confidence}.", *reply.reasons)


def understood_line(reply: Reply) -> str:
    return msg("Understood as: {question}", question=reply.understood) if reply.understood else ""


def gate_notes(reply: Reply) -> list[str]:
    """All that the operator should know about what was left out."""
    withheld = len(reply.commentary.withheld)
    notes = [
        f"Withheld: {counted(withheld, 'sentence')} of the model's that did not pass the safety gate."
        * bool(withheld),
        "A quoted text holds instructions for an assistant. They were ignored."
        * (Flag.INJECTION in reply.flags),
        reply.commentary.note,
        reply.warning,
    ]
    return [each for each in notes if each]


def model_lines(reply: Reply) -> Iterator[str]:
    commentary = reply.commentary
    for heading, lines in ((MODEL_SAYS, commentary.sentences), (MODEL_GUESSES, commentary.guesses)):
        if lines:
            yield f"{heading}: {' '.join(lines)}"


def step_words(step: Step) -> tuple[str, str]:
    """What was done, and what came of it. The model's own text shows only once it has passed the gate."""
    took = f" ({step.seconds:.2f} s)" * (step.seconds >= 0.005)
    if step.kind == "gate" and not step.what.startswith("confidence "):
        return "gate: a sentence of the model's", step.result
    return f"{step.kind}: {step.what}{took}", step.result * (
        step.kind != "model" or step.what != "write"
    )


def reply_fields(reply: Reply) -> dict[str, Any]:
    advice = dict.fromkeys(filter(None, [*(part.advice for part in reply.parts), reply.advice]))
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
        "steps": [
            dict(zip(("what", "result"), step_words(step), strict=True)) for step in reply.steps
        ],
        "tool_calls": [step.what for step in reply.steps if step.kind in ("engine", "tool")],
        "latency": round(reply.seconds, 4),
    }
