"""The safety gate. No answer, and no word of a model's, reaches the operator without passing it."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TypeVar

from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.assistant.safety.confidence import confidence_in
from unicos_assistant.assistant.safety.faithfulness import Evidence
from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Choices
from unicos_assistant.domain.dialogue import Confidence, Flag, Focus, Reply, Route, Step, Withheld
from unicos_assistant.domain.knowledge import Retrieval
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.severity import worst
from unicos_assistant.domain.text import Language, joined, msg, sentences, translated
from unicos_assistant.engines.language import guardrails
from unicos_assistant.engines.language.plain import language_of
from unicos_assistant.engines.search.words import words
from unicos_assistant.views.as_text import as_text

_Answer = TypeVar("_Answer", bound=Answer)

_MAX_CHARACTERS = 6_000
_LIST_MARK = re.compile(r"^(?:\d{1,2}[.)]|[-*]) +")


def gated(
    question: str,
    interpretations: Sequence[Interpretation],
    parts: Sequence[Answer],
    steps: Sequence[Step],
    focus: Focus,
    minimum: Confidence,
) -> Reply:
    """Joins the answers into one reply in the language asked, with its confidence and its flags."""
    confidence, reasons = confidence_in(parts, interpretations)
    flags = [
        each.intent.flag for each in interpretations if each.intent.flag and not each.alternatives
    ]
    if any(each.alternatives for each in interpretations):
        flags.append(Flag.UNCLEAR_WORDING)
    if any(guardrails.without_instructions(each) != each for each in map(_facts, parts)):
        flags.append(Flag.INJECTION)
    routes = tuple(each.intent.route for each in interpretations)
    # One part that was not answered keeps the whole from passing for answered.
    outcome = next(
        (each.outcome for each in parts if each.outcome is not Outcome.ANSWERED), Outcome.ANSWERED
    )
    advice = ""
    is_declined = outcome in (Outcome.UNCLEAR, Outcome.UNSUPPORTED)
    if confidence.rank < minimum.rank and routes[0] not in (Route.ESCALATION, Route.OFF_TOPIC):
        flags.append(Flag.LOW_CONFIDENCE)
        if not is_declined:
            advice = msg("Do not rely on this alone: ask a colleague or the expert.")
    reply = Reply(
        conclusion=sentences(
            *(sentences(part.conclusion, getattr(part, "gist", "")) for part in parts)
        ),
        severity=worst(part.severity for part in parts),
        origin=parts[0].origin,
        advice=advice,
        could_not_look=parts[0].could_not_look,
        outcome=outcome,
        result=_merged([part.result for part in parts]),
        question=question,
        key=secrets.token_hex(6),
        understood=joined(" | ", (each.restated for each in interpretations)),
        queries=tuple(each.bare_query for each in interpretations if not each.alternatives),
        unclear_queries=tuple(each.bare_query for each in interpretations if each.alternatives),
        routes=routes,
        parts=tuple(parts),
        focus=focus,
        confidence=confidence,
        reasons=reasons,
        flags=tuple(dict.fromkeys(flags)),
        steps=(*steps, Step("gate", f"confidence {confidence}", " ".join([*reasons, *flags]))),
    )
    return in_language(reply, focus.language)


def in_language(reply: Reply, language: Language) -> Reply:
    """Translates what programs read of a reply. The views translate the rest as they show it."""
    if language == "en":
        return reply
    words = catalogue(language)

    def worded(answer: _Answer) -> _Answer:
        conclusion, advice = translated((answer.conclusion, answer.advice), words)
        return replace(answer, conclusion=conclusion, advice=advice, language=language)

    understood, reasons = translated((reply.understood, reply.reasons), words)
    return replace(
        worded(reply), parts=tuple(map(worded, reply.parts)), understood=understood, reasons=reasons
    )


def _merged(results: Sequence[Result]) -> Result:
    """Takes each field from the first answer that has it. The devices of several answers are joined."""
    values = {
        field.name: next(
            (value for each in results if (value := getattr(each, field.name)) is not None), None
        )
        for field in fields(Result)
    }
    if len({each.count for each in results} - {None}) == 0 and values["devices"] is not None:
        values["devices"] = tuple(
            dict.fromkeys(alias for each in results for alias in each.devices or ())
        )
    return Result(**values)


def evidence_of(answer: Answer) -> str:
    """What a model may read of an answer, and may be held to."""
    return guardrails.without_instructions(_facts(answer))


def _facts(answer: Answer) -> str:
    """A search repeats its query and a draft its request, which would make any words evidence.

    So would a refusal that quotes the question, and the questions that an answer offers.
    """
    is_declined = answer.outcome in (Outcome.UNCLEAR, Outcome.UNSUPPORTED)
    if is_declined and not isinstance(answer, Proposed):
        return ""
    blocks = tuple(each for each in answer.blocks if not isinstance(each, Choices))
    answer = replace(answer, blocks=blocks)
    if isinstance(answer, Retrieval):
        answer = replace(answer, conclusion="" if answer.hits else "Nothing was found.", advice="")
    if isinstance(answer, Proposed):
        answer = replace(answer, draft=None)
    return as_text(answer)[:_MAX_CHARACTERS]


def with_sentence(reply: Reply, sentence: str) -> Reply:
    """The reply, with one more sentence of the model's either shown or withheld."""
    commentary, sentence = reply.commentary, _LIST_MARK.sub("", sentence)
    said = [reply.question, reply.conclusion, *commentary.sentences]
    said += (each.text for each in commentary.withheld)
    if len(words(sentence)) < 2 or any(
        " ".join(words(sentence)) in " ".join(words(each)) for each in said
    ):
        return reply
    reason = _objection(reply, sentence)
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


def _objection(reply: Reply, sentence: str) -> str:
    """Returns the reason to withhold a sentence of the model's, or nothing."""
    if forbidden := guardrails.objection(sentence):
        return forbidden
    if sentence[-1] not in '.!"”»)':
        return msg("it is unfinished")
    if language_of(sentence, reply.focus.language) != reply.focus.language:
        return msg("it is in the wrong language")
    return Evidence(map(evidence_of, (*reply.parts, *reply.looked_up))).objection(sentence)
