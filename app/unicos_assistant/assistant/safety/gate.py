"""The safety gate. No answer, and no word of a model's, reaches the operator without passing it."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace

from unicos_assistant.assistant.request import Request
from unicos_assistant.assistant.safety.confidence import confidence_in
from unicos_assistant.assistant.safety.faithfulness import Evidence
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Confidence, Flag, Focus, Reply, Route, Step, Withheld
from unicos_assistant.domain.knowledge import Retrieval
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.severity import worst
from unicos_assistant.engines.language import guardrails
from unicos_assistant.engines.language.plain import language_of
from unicos_assistant.engines.language.routing import Routing
from unicos_assistant.engines.search.words import words
from unicos_assistant.views.as_text import as_text

_MOST_CHARACTERS = 6_000
_LIST_MARK = re.compile(r"^(?:\d{1,2}[.)]|[-*]) +")


def gated(
    request: Request,
    question: str,
    routing: Routing,
    parts: Sequence[Answer],
    steps: Sequence[Step],
    focus: Focus,
    least: Confidence,
) -> Reply:
    confidence, reasons = confidence_in(parts, routing.share)
    is_low = confidence.rank < least.rank and request.route not in (
        Route.ESCALATION,
        Route.OFF_TOPIC,
    )
    has_instructions = any(
        guardrails.without_instructions(each) != each for each in map(_facts, parts)
    )
    flags = (*routing.flags, *[Flag.INJECTION] * has_instructions, *[Flag.LOW_CONFIDENCE] * is_low)
    return Reply(
        conclusion=" ".join(
            f"{part.conclusion} {getattr(part, 'gist', '')}".strip() for part in parts
        ),
        severity=worst(part.severity for part in parts),
        origin=parts[0].origin,
        advice=is_low
        * request.worded(
            "Do not rely on this alone: ask a colleague or the expert.",
            "Ne vous fiez pas à cette seule réponse : demandez à un collègue ou à l'expert.",
        ),
        could_not_look=parts[0].could_not_look,
        question=question,
        key=secrets.token_hex(6),
        routes=tuple(task.route for task in routing.tasks),
        parts=tuple(parts),
        focus=focus,
        confidence=confidence,
        reasons=reasons,
        flags=flags,
        steps=(*steps, Step("gate", f"confidence {confidence}", " ".join([*reasons, *flags]))),
    )


def evidence_of(answer: Answer) -> str:
    """What a model may read of an answer, and may be held to."""
    return guardrails.without_instructions(_facts(answer))


def _facts(answer: Answer) -> str:
    """A search repeats its query and a draft its request, which would make any words evidence."""
    if isinstance(answer, Retrieval):
        answer = replace(answer, conclusion="" if answer.hits else "Nothing was found.", advice="")
    if isinstance(answer, Proposed):
        answer = replace(answer, draft=None)
    return as_text(answer)[:_MOST_CHARACTERS]


def with_sentence(reply: Reply, sentence: str) -> Reply:
    """The reply, with one more sentence of the model's either shown or withheld."""
    commentary, sentence = reply.commentary, _LIST_MARK.sub("", sentence)
    said = [reply.question, reply.conclusion, *commentary.sentences]
    said += (each.text for each in commentary.withheld)
    if len(words(sentence)) < 2 or any(
        " ".join(words(sentence)) in " ".join(words(each)) for each in said
    ):
        return reply
    evidence = Evidence(map(evidence_of, (*reply.parts, *reply.looked_up)))
    reason = (
        guardrails.objection(sentence)
        or "it is unfinished" * (sentence[-1] not in '.!"”»)')
        or "it is in the wrong language"
        * (language_of(sentence, reply.focus.language) != reply.focus.language)
        or evidence.objection(sentence)
    )
    steps = (*reply.steps, Step("gate", sentence, f"withheld: {reason}" if reason else "supported"))
    if not reason:
        return replace(
            reply,
            steps=steps,
            commentary=replace(commentary, sentences=(*commentary.sentences, sentence)),
        )
    withheld = (*commentary.withheld, Withheld(sentence, reason))
    flags = tuple(dict.fromkeys([*reply.flags, Flag.WITHHELD]))
    return replace(
        reply, steps=steps, flags=flags, commentary=replace(commentary, withheld=withheld)
    )
