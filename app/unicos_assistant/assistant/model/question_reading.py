"""Offers a question whose wording was unclear to the language model, and answers the query it fills in."""

import time
from collections.abc import Iterator, Sequence

from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.assistant.model.elaboration import Elaboration
from unicos_assistant.assistant.model.form_reader import FormReader
from unicos_assistant.assistant.model.query_form import NO_INTENT, FilledForm, QueryForm
from unicos_assistant.assistant.model.schemas import object_in
from unicos_assistant.assistant.safety.gate import gated
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Block, Paragraph
from unicos_assistant.domain.dialogue import Confidence, Reply, Step
from unicos_assistant.domain.model_reading import ModelReading
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.views.language import in_language

_MAX_TOKENS = 120


def add_reading(elaboration: Elaboration, question: str) -> None:
    """Adds the answer to the model's reading of the question, or a note that it has none."""
    reply, supervisor = elaboration.reply, elaboration.supervisor
    filled = _filled_form(elaboration, QueryForm(question))
    if filled is None or filled.intent == NO_INTENT:
        elaboration.set_note(msg("The model could not read the question either."))
        return
    start = time.monotonic()
    unclear = next(each for each in reply.unclear_queries if each.text == question)
    found = FormReader(supervisor.reader, unclear, reply.focus.devices).read(filled)
    found, answers = supervisor.answer_one(found)
    # The reply already offers what the manuals have, which is all that follows a refusal.
    if found.problem or found.query.leftover or found.intent.is_unsupported:
        answers = answers[:1]
    checked = gated(question, [found], answers, (), reply.focus, Confidence.NONE)
    step = Step("engine", found.intent.name, checked.conclusion, time.monotonic() - start)
    elaboration.add_step(step)
    elaboration.set_draft(_marked(checked))


def _filled_form(elaboration: Elaboration, form: QueryForm) -> FilledForm | None:
    """The model sees the operator's words and the form, and nothing that was retrieved."""
    process = elaboration.services.language_models.chat
    if not (process and form.can_be_offered):
        return None
    messages = [
        {"role": "system", "content": form.instructions()},
        {"role": "user", "content": form.question},
    ]
    start = time.monotonic()
    text = process.complete(Call(messages, _MAX_TOKENS, form.schema()), elaboration.cancel_token)
    try:
        filled = form.checked(object_in(text))
    except ValueError:
        filled = None
    # A reply that is no valid form is free text, which must not be shown without passing the gate.
    result = filled.model_dump_json(exclude_defaults=True) if filled else ""
    elaboration.add_step(Step("model", "read", result, time.monotonic() - start))
    return filled


def _marked(reply: Reply) -> ModelReading:
    """The marks are in the conclusion and the advice, so that no view or copy can lose them."""
    conclusion = msg("As the model reads your question: {answer}", answer=reply.conclusion)
    advice = sentences(
        msg("The model understood: {question}.", question=reply.understood),
        msg("Confidence in this is low at best: check that it is what you meant."),
    )
    conclusion, advice = in_language((conclusion, advice), reply.language)
    return ModelReading(
        conclusion=conclusion,
        advice=advice,
        severity=reply.severity,
        origin=reply.origin,
        could_not_look=reply.could_not_look,
        caveats=reply.parts[0].caveats,
        outcome=reply.outcome,
        result=reply.result,
        blocks=tuple(_details(reply.parts)),
        language=reply.language,
        understood=reply.understood,
        confidence=min(reply.confidence, Confidence.LOW, key=lambda each: each.rank),
    )


def _details(answers: Sequence[Answer]) -> Iterator[Block]:
    for answer in answers:
        if answer.advice:
            yield Paragraph(answer.advice)
        yield from answer.details()
