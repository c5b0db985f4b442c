"""The ReAct worker of a capability, which looks further things up and puts the evidence into words."""

import inspect
from collections.abc import Iterable, Iterator

from unicos_assistant.assistant.model.chat_model import LocalChatModel
from unicos_assistant.assistant.model.elaboration import Elaboration
from unicos_assistant.assistant.model.react import react
from unicos_assistant.assistant.safety.gate import evidence_of
from unicos_assistant.capabilities.binding import bound
from unicos_assistant.capabilities.capability import Capability, Tool
from unicos_assistant.capabilities.registry import MODEL_TOOLS
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.runs import Plan
from unicos_assistant.engines.language.sentences import split_sentences

_MAX_EVIDENCE_CHARACTERS = 1_800
_WRITING_INSTRUCTIONS = {
    "en": "Answer the question in two short sentences, from the evidence.",
    "fr": "Réponds à la question en français, en deux phrases courtes, d'après ces éléments.",
}


def tools_of(capability: Capability) -> list[Tool]:
    """Returns the capability's own tools and those that it consults.

    A tool that takes a picture is left out. The model has none to give, and must not name files to open.
    """
    consulted = (MODEL_TOOLS[name] for name in capability.consults)
    tools = dict.fromkeys([*capability.tools, *capability.model_tools, *consulted])
    return [each for each in tools if "image" not in inspect.signature(each).parameters]


def add_commentary(capability: Capability, elaboration: Elaboration, question: str) -> None:
    """Runs the capability's worker, and passes each sentence to the gate as soon as it is whole."""
    services, reply = elaboration.services, elaboration.reply
    if not (process := services.language_models.chat):
        return
    model = LocalChatModel(
        process=process,
        cancel_token=elaboration.cancel_token,
        writing_instruction=_WRITING_INSTRUCTIONS[reply.focus.language],
        on_step=elaboration.add_step,
    )

    def keep_as_evidence(answer: Answer) -> None:
        """A draft repeats the model's own request, so it would make any words evidence."""
        if not isinstance(answer, Plan):
            elaboration.add_evidence(answer)

    share = _MAX_EVIDENCE_CHARACTERS // len(reply.parts)
    evidence = "\n\n".join(evidence_of(part)[:share] for part in reply.parts)
    pieces = react(
        model,
        [bound(tool, services) for tool in tools_of(capability)],
        f"Evidence:\n{evidence}\n\nQuestion: {question}\n",
        services.settings.model.steps,
        keep_as_evidence,
    )
    for sentence in _whole_sentences(pieces, elaboration):
        elaboration.add_sentence(sentence)


def _whole_sentences(pieces: Iterable[str], elaboration: Elaboration) -> Iterator[str]:
    pending = ""
    for piece in pieces:
        pending += piece
        # A sentence is whole only once the next has begun: "4." may go on as "4.2".
        for sentence in split_sentences(pending)[:-1]:
            pending = pending.partition(sentence)[2]
            yield sentence
    # The beginning of a sentence that was cut short may say what the whole would not.
    if not elaboration.cancel_token.was_cut:
        yield from split_sentences(pending)
