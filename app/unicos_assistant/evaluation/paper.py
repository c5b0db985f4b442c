"""Runs the source paper's set-up, for comparison. The model routes and answers, with no engine or gate."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.chat_model import LocalChatModel
from unicos_assistant.assistant.model.react import react
from unicos_assistant.assistant.model.workers import tools_of
from unicos_assistant.capabilities.binding import bound
from unicos_assistant.capabilities.capability import Tool
from unicos_assistant.capabilities.registry import CAPABILITIES, capability_of
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Route, Step
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture

_MAX_TOOL_CALLS = 5
_MAX_ROUTE_TOKENS = 12
_ENGINES = frozenset({"root_cause", "trace", "status", "anomalies", "draft_procedure"})
"""These tools work an answer out, which the paper leaves to the model."""
_ROUTING = """Choose who answers the operator.
decode: what a captured widget shows. root_cause: why something is so. trace: code and DPEs.
knowledge: meanings and manuals. status: a value or state now. diagnostics: behaviour over time.
logbook: past entries and meetings. procedure: drafting a sequence.
escalation: an order to the plant, danger, or reaching a person. off_topic: anything else."""


@dataclass
class Attempt:
    """What the model made of one question. It holds whatever was done before any failure."""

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
    """Has the model route the last of the turns, and if `answers` is set, answer it too."""
    result, cancel_token = Attempt(), CancelToken(services.settings.model.seconds)
    prompt = "".join(f"Earlier: {each}\n" for each in turns[:-1]) + f"Question: {turns[-1]}\n"
    with suppress(AssistantError, ValueError):
        messages = [{"role": "system", "content": _ROUTING}, {"role": "user", "content": prompt}]
        call = Call(messages, _MAX_ROUTE_TOKENS, {"enum": list(Route)})
        result.route = Route(json.loads(process.complete(call, cancel_token)))
        if not answers:
            return result
        if capture and services.vision_reader:
            seen = services.vision_reader.decode(capture, cancel_token).readings[0].statements
            prompt = f"The widget shows: {', '.join(each.seen for each in seen)}.\n{prompt}"
        tools = [bound(each, services) for each in raw_tools(result.route)]
        model = LocalChatModel(
            process=process, cancel_token=cancel_token, on_step=result.steps.append
        )
        result.text = "".join(react(model, tools, prompt, _MAX_TOOL_CALLS, result.looked_up.append))
    return result


def raw_tools(route: Route) -> list[Tool]:
    """Returns the look-ups and searches of the route's workers, without the engines.

    Where a worker reads the plant through an engine, the raw look-ups take its place.
    """
    tools = [
        tool
        for capability in CAPABILITIES
        if any(intent.route is route for intent in capability.intents)
        for tool in tools_of(capability)
    ]
    if any(each.__name__ == "status" for each in tools):
        tools += capability_of("status").model_tools
    return [each for each in dict.fromkeys(tools) if each.__name__ not in _ENGINES]
