"""The `ask` command."""

import gc
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unicos_assistant.cli.output import (
    Exit,
    JsonOption,
    PlantOption,
    complain,
    lines_of,
    plants_of,
    printable,
    show,
)
from unicos_assistant.domain.errors import AssistantError, BadInputError, CouldNotLookError

if TYPE_CHECKING:
    from unicos_assistant.assistant.assistant import Assistant
    from unicos_assistant.assistant.conversation import Conversation
    from unicos_assistant.domain.decoding import Decoding
    from unicos_assistant.domain.dialogue import Reply

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Starting up makes many objects and little garbage, so Python's usual 700 only costs time."""


def ask(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="QUESTION")] = None,
    image: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A screenshot to ask about.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="A question to a line; an empty line starts a new conversation.",
        ),
    ] = None,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Give only the exact answer.")
    ] = False,
    name: Annotated[
        str, typer.Option("--conversation", metavar="NAME", help="Go on with it, and save it.")
    ] = "",
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask anything, in English or French."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from unicos_assistant.assistant.assistant import Assistant
    from unicos_assistant.domain.danger import is_life_at_risk
    from unicos_assistant.services.assembly import build_services

    questions = _questions(words, source, image)
    try:
        assistant = Assistant(build_services(plants=plants_of(context, plant)))
        decoding = _decoded(assistant, image) if image else None
        conversation = assistant.resume(name)[0] if name else None
    except Exception as error:
        if not any(map(is_life_at_risk, questions)):
            raise
        raise typer.Exit(
            _give_only_the_number(questions, error, source, as_json=as_json)
        ) from error
    outcomes = [Exit.ANSWERED]
    with assistant:
        for line, question in enumerate(questions, 1):
            if not question:
                conversation = None
                continue
            conversation = _with_capture(conversation, name, decoding)
            try:
                reply = assistant.answer(question, conversation)
                outcomes.append(_show(assistant, reply, uses_model=not no_model, as_json=as_json))
            except BrokenPipeError:
                raise
            except Exception as error:
                if not source:
                    raise
                outcomes.append(_refuse(f"{source}, line {line}", error, as_json=as_json))
    raise typer.Exit(max(outcomes))


def _questions(words: list[str] | None, source: Path | None, image: Path | None) -> list[str]:
    if words and source:
        raise BadInputError("Give either a question or --from.")
    if source:
        questions = lines_of(source)
    elif image and not words:
        questions = ["What does this mean?"]
    else:
        questions = [" ".join(words or ()).strip()]
    if not any(questions):
        raise BadInputError(f"{source}: holds no question" if source else "Give a question.")
    return questions


def _decoded(assistant: "Assistant", image: Path) -> "Decoding":
    from unicos_assistant.services.decoding import Capture

    return assistant.services.decoder.decode(Capture.of_file(image))


def _with_capture(
    conversation: "Conversation | None", name: str, decoding: "Decoding | None"
) -> "Conversation":
    """Returns the conversation, or a new one, with the picture of `--image` in view."""
    from unicos_assistant.assistant.conversation import Conversation
    from unicos_assistant.domain.dialogue import Route

    conversation = conversation or Conversation(name)
    if decoding and not conversation.decoding:
        conversation.notice(decoding, Route.DECODE)
    return conversation


def _give_only_the_number(
    questions: Sequence[str], error: Exception, source: Path | None, *, as_json: bool
) -> Exit:
    """With no assistant to ask, each report of danger still gets the number, and the rest the error."""
    from unicos_assistant.assistant.emergency import fallback_reply
    from unicos_assistant.domain.danger import is_life_at_risk
    from unicos_assistant.services.messages.emergency import reason_of

    outcomes = [Exit.ANSWERED]
    for line, question in enumerate(questions, 1):
        if is_life_at_risk(question):
            show(fallback_reply(question, reason_of(error)), as_json=as_json)
        elif question:
            outcomes.append(_refuse(f"{source}, line {line}", error, as_json=as_json))
    return max(outcomes)


def _refuse(place: str, error: Exception, *, as_json: bool) -> Exit:
    """Reports one line of a file that was not answered. In JSON it keeps its place in the output."""
    from unicos_assistant.services.messages.emergency import reason_of

    reason = reason_of(error)
    complain(f"{place}: {reason}")
    if as_json:
        fields = {"error": reason, "conclusion": reason, "text": reason, "severity": "unknown"}
        typer.echo(json.dumps(fields | {"route": None, "evidence": [], "escalated": False}))
    is_bad_input = isinstance(error, AssistantError) and not isinstance(error, CouldNotLookError)
    return Exit.BAD_INPUT if is_bad_input else Exit.COULD_NOT_LOOK


def _show(assistant: "Assistant", reply: "Reply", *, uses_model: bool, as_json: bool) -> Exit:
    """Prints a reply. A person sees the exact answer before the model begins."""
    from unicos_assistant.views.language import in_language
    from unicos_assistant.views.replies import gate_notes, model_lines

    if as_json:
        return show(assistant.elaborate(reply) if uses_model else reply, as_json=True)
    outcome = show(reply, as_json=False)
    if uses_model:
        fuller = assistant.elaborate(reply)
        if fuller.drafted:
            show(fuller.drafted, as_json=False)
        new_notes = [each for each in gate_notes(fuller) if each not in gate_notes(reply)]
        for line in in_language([*model_lines(fuller), *new_notes], reply.language):
            typer.echo(printable(line))
    return outcome
