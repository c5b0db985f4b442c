"""The LangGraph graph in which the models add to a reply that the operator already has.

A supervisor node hands out tasks, one at a time, and each node returns to it. There is a ReAct worker for
each capability in the registry. Three further nodes look at a capture, draft a procedure, and read an
unclear question. The supervisor needs no model, since the question has already been read into queries.
"""

import logging
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeAlias, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.assistant.model import procedure_draft, question_reading, workers
from unicos_assistant.assistant.model.elaboration import Elaboration
from unicos_assistant.assistant.supervisor import Supervisor
from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.registry import CAPABILITIES, capability_of
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.dialogue import NoDraft, Reply, Step
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language import guardrails
from unicos_assistant.services.assembly import Services

_SUPERVISOR, _LOOK, _DRAFT, _READ = "supervisor", "look", "draft", "read"

_log = logging.getLogger(__name__)


class Task(NamedTuple):
    node: str
    question: str
    """The part of the operator's text that the node is to deal with."""


class GraphState(TypedDict):
    elaboration: Elaboration
    tasks: list[Task] | None
    """What remains to be done. It is None until the supervisor has planned."""


_Work: TypeAlias = Callable[[Elaboration, str], None]


def elaborate(
    services: Services,
    supervisor: Supervisor,
    reply: Reply,
    cancel_token: CancelToken,
    on_change: Callable[[Reply], object],
) -> Reply:
    """Returns the reply with what the models added. If they fail, it gets a note and loses nothing."""
    elaboration = Elaboration(services, supervisor, reply, cancel_token, on_change)
    try:
        supervisor_graph().invoke(GraphState(elaboration=elaboration, tasks=None))
    except Exception as error:  # noqa: BLE001 - a model must never cost the exact answer
        if isinstance(error, AssistantError):
            note = str(error)
        else:
            _log.exception("The model's part failed")
            note = msg("The model failed: {reason}.", reason=repr(error))
        elaboration.add_step(Step("model", "ended", note))
        elaboration.set_note(note)
    return elaboration.reply


@cache
def supervisor_graph() -> CompiledStateGraph[GraphState, None, GraphState, GraphState]:
    nodes: dict[str, _Work] = {
        _LOOK: _look_at_the_capture,
        _DRAFT: procedure_draft.add_draft,
        _READ: question_reading.add_reading,
    }
    for capability in CAPABILITIES:
        nodes[worker_name(capability.name)] = partial(workers.add_commentary, capability)
    graph = StateGraph(GraphState)
    graph.add_node(_SUPERVISOR, _supervise)
    graph.add_edge(START, _SUPERVISOR)
    graph.add_conditional_edges(_SUPERVISOR, _next_node, [*nodes, END])
    for name, work in nodes.items():
        graph.add_node(name, partial(_do_next_task, work=work))
        graph.add_edge(name, _SUPERVISOR)
    return graph.compile()


def worker_name(capability: str) -> str:
    return f"{capability}_worker"


def _supervise(state: GraphState) -> GraphState:
    elaboration, tasks = state["elaboration"], state["tasks"]
    if tasks is None:
        tasks = list(_planned_tasks(elaboration))
    return GraphState(elaboration=elaboration, tasks=tasks)


def _next_node(state: GraphState) -> str:
    return state["tasks"][0].node if state["tasks"] else END


def _do_next_task(state: GraphState, work: _Work) -> GraphState:
    task, *remaining = state["tasks"] or []
    work(state["elaboration"], task.question)
    return GraphState(elaboration=state["elaboration"], tasks=remaining)


def _planned_tasks(elaboration: Elaboration) -> Iterator[Task]:
    reply = elaboration.reply
    if any(isinstance(part, Decoding) for part in reply.parts):
        yield Task(_LOOK, reply.question)
    if not elaboration.services.language_models.chat:
        return
    if isinstance(reply.parts[0], NoDraft):
        yield Task(_DRAFT, reply.question)
        return
    for query in reply.unclear_queries[:1]:
        yield Task(_READ, query.text)
    declined = (Outcome.UNCLEAR, Outcome.UNSUPPORTED)
    if all(part.outcome in declined for part in reply.parts) and not reply.is_escalated:
        return  # There is no evidence to put into words.
    questions: dict[str, list[str]] = {}
    for query in reply.queries:
        # A worker would answer a nearer question in place of one that was declined.
        if not dispatch.is_declined(query):
            questions.setdefault(capability_of(query.intent).name, []).append(query.text)
    for capability, texts in questions.items():
        yield Task(worker_name(capability), " ".join(texts))


def _look_at_the_capture(elaboration: Elaboration, _question: str) -> None:
    """Adds the vision model's guesses about what the exact reader could not read."""
    if not (vision_reader := elaboration.services.vision_reader):
        return
    decoding = next(part for part in elaboration.reply.parts if isinstance(part, Decoding))
    for guess in vision_reader.second_opinions(decoding, elaboration.cancel_token):
        elaboration.add_step(Step("model", "look", guess))
        if not guardrails.objection(guess):
            elaboration.add_guess(guess)
