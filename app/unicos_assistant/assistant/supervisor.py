"""The graph that every question goes through: the supervisor, its workers, then the gate."""

import operator
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph

from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.dispatching import Dispatcher
from unicos_assistant.assistant.request import Request
from unicos_assistant.assistant.safety.gate import gated
from unicos_assistant.assistant.workers import code, library, people, plant, procedures, widgets
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Focus, Reply, Route, Step
from unicos_assistant.domain.errors import AssistantError, UnclearNameError
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.engines.language.intent import Intents
from unicos_assistant.engines.language.routing import Routing
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.diagnosing import NO_PLANT

_WORKERS: Mapping[Route, Callable[[Services, Request], Iterator[Answer]]] = {
    Route.DECODE: widgets.decode,
    Route.ROOT_CAUSE: plant.root_cause,
    Route.TRACE: code.trace,
    Route.KNOWLEDGE: library.knowledge,
    Route.STATUS: plant.status,
    Route.DIAGNOSTICS: plant.diagnostics,
    Route.LOGBOOK: library.logbook,
    Route.PROCEDURE: procedures.procedure,
    Route.ESCALATION: people.escalation,
    Route.OFF_TOPIC: people.off_topic,
}


class State(TypedDict, total=False):
    question: str
    conversation: Conversation
    routing: Routing
    requests: list[Request]
    done: Annotated[int, operator.add]
    parts: Annotated[list[Answer], operator.add]
    steps: Annotated[list[Step], operator.add]
    reply: Reply


class Supervisor:
    def __init__(self, services: Services, intents: Intents) -> None:
        self._services, self._dispatcher = services, Dispatcher(services, intents)
        graph = StateGraph(State)
        graph.add_node("supervisor", self._plan)
        graph.add_node("gate", self._gate)
        graph.add_edge(START, "supervisor")
        graph.add_edge("gate", END)
        for name in _WORKERS:
            graph.add_node(name.value, self._work)
        for node in ("supervisor", *_WORKERS):
            graph.add_conditional_edges(str(node), _next)
        self._graph = graph.compile()

    def answer(self, question: str, conversation: Conversation) -> Reply:
        reply: Reply = self._graph.invoke(State(question=question, conversation=conversation))[
            "reply"
        ]
        return reply

    def _plan(self, state: State) -> State:
        routing, requests = self._dispatcher.requests(state["question"], state["conversation"])
        why = ", ".join(routing.flags) or (
            "a follow-up" if routing.is_follow_up else f"{routing.share:.2f}"
        )
        routes = ", ".join(each.route for each in routing.tasks)
        return State(routing=routing, requests=requests, steps=[Step("route", routes, why)])

    def _work(self, state: State) -> State:
        request, start = state["requests"][state["done"]], time.monotonic()
        parts: list[Answer] = []
        try:
            parts.extend(_WORKERS[request.route](self._services_for(request), request))
        except AssistantError as error:
            parts.append(_failure(request, error))
        what = " ".join([request.route, *request.devices])
        said = " ".join(part.conclusion for part in parts)
        return State(
            done=1, parts=parts, steps=[Step("engine", what, said, time.monotonic() - start)]
        )

    def _services_for(self, request: Request) -> Services:
        if request.route is Route.ESCALATION:
            # A mistake in the machine's files must not hide a phone number.
            with suppress(AssistantError):
                return self._services.about(request.devices)
        is_reading = request.route in (Route.STATUS, Route.DIAGNOSTICS)
        return self._services.about(request.devices) if is_reading else self._services

    def _gate(self, state: State) -> State:
        first, before = state["requests"][0], state["conversation"].focus
        is_one = len(state["parts"]) == 1
        subject = getattr(state["parts"][0], "subject", None) if is_one else None
        devices = [subject] if subject else first.devices or subjects_of(state["parts"][0])
        focus = Focus(
            first.route, tuple(devices), first.earlier or state["question"], first.language
        )
        reply = gated(
            first,
            state["question"],
            state["routing"],
            state["parts"],
            state["steps"],
            replace(before, language=first.language) if first.route is Route.OFF_TOPIC else focus,
            self._services.settings.assistant.least_confidence,
        )
        return State(reply=reply)


def _next(state: State) -> str:
    waiting = state["requests"][state["done"] :]
    return waiting[0].route.value if waiting else "gate"


def _failure(request: Request, error: AssistantError) -> Answer:
    if isinstance(error, UnclearNameError):
        return _unclear(request, error)
    french = "Je n'ai pas pu répondre à cette question"
    if str(error) == NO_PLANT:
        french += " : aucune installation n'est configurée"
    remark = request.remark(str(error), f"{french}.")
    return replace(remark, advice=request.worded("", str(error)), could_not_look=True)


def _unclear(request: Request, error: UnclearNameError) -> Answer:
    name = next((each for each in request.devices if each in str(error).split(". ")[0]), "")
    french = "Je ne sais pas quel équipement est désigné" + (f" par {name}." if name else ".")
    if error.candidates:
        french += f" Les plus proches : {', '.join(error.candidates[:8])}."
    return replace(request.remark(str(error), french), candidates=error.candidates, unclear=name)
