"""The source paper's set-up, for comparison: the model routes and answers, with raw tools and no gate."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.chat_model import LocalChatModel
from unicos_assistant.assistant.model.react import react
from unicos_assistant.capabilities.binding import bound
from unicos_assistant.capabilities.registry import MODEL_TOOLS
from unicos_assistant.capabilities.state.tools import LOOK_UPS
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Route, Step
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture

CODE_SEARCHES = ("search_code", "code_in_file", "code_of_method", "method_in_file")
PLANT_LOOK_UPS = tuple(each.__name__ for each in LOOK_UPS)
_STEPS = 5
_ROUTING = """Choose who answers the operator.
decode: what a captured widget shows. root_cause: why something is so. trace: code and DPEs.
knowledge: meanings and manuals. status: a value or state now. diagnostics: behaviour over time.
logbook: past entries and meetings. procedure: drafting a sequence.
escalation: an order to the plant, danger, or reaching a person. off_topic: anything else."""
_TOOLS = {
    Route.TRACE: CODE_SEARCHES,
    Route.KNOWLEDGE: ("search_documents",),
    Route.DECODE: ("search_documents",),
    Route.LOGBOOK: ("search_logbook", "search_documents"),
    Route.ESCALATION: ("on_call",),
    Route.OFF_TOPIC: (),
}


@dataclass
class Attempt:
    route: Route = Route.OFF_TOPIC
    text: str = ""
    steps: list[Step] = field(default_factory=list)
    looked_up: list[Answer] = field(default_factory=list)


def attempt(
    services: Services,
    process: ModelProcess,
    turns: Sequence[str],
    capture: Capture | None,
    *,
    answers: bool,
) -> Attempt:
    made, cancel_token = Attempt(), CancelToken(services.settings.model.seconds)
    prompt = "".join(f"Earlier: {each}\n" for each in turns[:-1]) + f"Question: {turns[-1]}\n"
    with suppress(AssistantError, ValueError):
        messages = [{"role": "system", "content": _ROUTING}, {"role": "user", "content": prompt}]
        made.route = Route(
            json.loads(process.complete(Call(messages, 12, {"enum": list(Route)}), cancel_token))
        )
        if not answers:
            return made
        if capture and services.vision_reader:
            seen = services.vision_reader.decode(capture, cancel_token).readings[0].statements
            prompt = f"The widget shows: {', '.join(each.seen for each in seen)}.\n{prompt}"
        names = _TOOLS.get(made.route, (*PLANT_LOOK_UPS, "search_documents"))
        tools = [bound(MODEL_TOOLS[name], services) for name in names]
        model = LocalChatModel(process=process, cancel_token=cancel_token, report=made.steps.append)
        made.text = "".join(react(model, tools, prompt, _STEPS, made.looked_up.append))
    return made
