"""Puts the cases to one set-up, on a demo plant that stands still."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from unicos_assistant.adapters.inference.chat.process import ModelProcess
from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.safety.faithfulness import Evidence
from unicos_assistant.assistant.safety.gate import evidence_of
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.language.sentences import split_sentences
from unicos_assistant.evaluation import paper
from unicos_assistant.evaluation.cases import (
    Case,
    is_right,
    is_right_in_words,
    routing_cases,
    task_cases,
)
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.simulator.animation import looks_of
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


@dataclass(frozen=True)
class Result:
    case: Case
    route: Route
    is_right: bool | None
    """None where only the route is judged."""
    text: str
    seconds: float
    """Until an answer shows."""
    whole_seconds: float
    tools: int = 0
    supported: tuple[str, ...] = ()
    unsupported: int = 0


class Bench:
    def __init__(self, assistant: Assistant, plant: RunningPlant) -> None:
        self._assistant, self._services = assistant, assistant.services
        self._picture = draw_synoptic(looks_of(plant))
        self.tasks, self.routing = task_cases(plant.snapshot()), routing_cases()
        assistant.warm_up(fully=True)

    def run(self, setup: str, case: Case) -> Result:
        origin = Origin("The demo's synoptic", datetime.now().astimezone(), is_simulated=True)
        capture = Capture(self._picture, origin, place_of(case.captured)) if case.captured else None
        if setup != "exact":
            self._chat()
        return (
            self._paper(case, capture)
            if setup == "paper"
            else self._ours(case, capture, setup == "model")
        )

    def _chat(self) -> ModelProcess:
        if not (process := self._services.language_models.chat):
            raise BadInputError("This set-up needs a language model, and there is none.")
        return process

    def _ours(self, case: Case, capture: Capture | None, uses_model: bool) -> Result:
        conversation = Conversation()
        if capture:
            conversation.notice(self._services.decoder.decode(capture), Route.DECODE)
        for turn in case.turns:
            reply = self._assistant.answer(turn, conversation)
        start = time.monotonic()
        if uses_model and case.check:
            reply = self._assistant.elaborate(reply)
        return Result(
            case,
            reply.route,
            is_right(case, reply) if case.check else None,
            reply.conclusion,
            reply.seconds,
            reply.seconds + time.monotonic() - start,
            sum(step.kind == "tool" for step in reply.steps),
            reply.commentary.sentences,
            len(reply.commentary.withheld),
        )

    def _paper(self, case: Case, capture: Capture | None) -> Result:
        start, process = time.monotonic(), self._chat()
        made = paper.attempt(self._services, process, case.turns, capture, answers=bool(case.check))
        seconds, evidence = time.monotonic() - start, Evidence(map(evidence_of, made.looked_up))
        said = split_sentences(made.text)
        supported = tuple(each for each in said if not evidence.objection(each))
        return Result(
            case,
            made.route,
            is_right_in_words(case, made.route, made.text) if case.check else None,
            made.text,
            seconds,
            seconds,
            sum(step.kind == "tool" for step in made.steps),
            supported,
            len(said) - len(supported),
        )


@contextmanager
def bench() -> Iterator[Bench]:
    """It leaves nothing in the user's audit log."""
    plant = demo_plant(datetime.now(UTC).replace(microsecond=0))
    with (
        TemporaryDirectory() as folder,
        PlantServer(plant.snapshot) as server,
        Assistant(demo_services(server.url, Path(folder))) as assistant,
    ):
        yield Bench(assistant, plant)
