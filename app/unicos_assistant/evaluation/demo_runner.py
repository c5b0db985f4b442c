"""Asks the demo's cases of one set-up, on a demo plant that stands still."""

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
from unicos_assistant.evaluation.setups import Setup
from unicos_assistant.services.assembly import Services, demo_services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.simulator.animation import looks_of
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    """How one set-up did on one of the demo's cases."""

    case: Case
    route: Route
    is_right: bool | None
    """It is None where only the route is judged."""
    text: str
    understood: str = ""
    seconds: float
    """The time until an answer shows."""
    total_seconds: float
    """The time until the model has finished too."""
    tool_calls: int = 0
    supported_sentences: tuple[str, ...] = ()
    unsupported_count: int = 0

    @property
    def is_miss(self) -> bool:
        """A task is judged by its answer, and any other case by its route."""
        return self.route is not self.case.route if self.is_right is None else not self.is_right


class DemoRunner:
    """Runs the demo's cases, one at a time."""

    def __init__(self, assistant: Assistant, plant: RunningPlant) -> None:
        self._assistant, self._services = assistant, assistant.services
        self._picture = draw_synoptic(looks_of(plant))
        self.cases = [*task_cases(plant.snapshot()), *routing_cases()]
        assistant.warm_up(fully=True)

    def run(self, setup: Setup, case: Case) -> CaseResult:
        origin = Origin("The demo's synoptic", datetime.now().astimezone(), is_simulated=True)
        capture = Capture(self._picture, origin, place_of(case.captured)) if case.captured else None
        if setup is Setup.PAPER:
            return self._ask_as_the_paper(case, capture)
        if setup is Setup.MODEL:
            required_chat_model(self._services)
        return self._ask(case, capture, uses_model=setup is Setup.MODEL)

    def _ask(self, case: Case, capture: Capture | None, *, uses_model: bool) -> CaseResult:
        conversation = Conversation()
        if capture:
            conversation.notice(self._services.decoder.decode(capture), Route.DECODE)
        for turn in case.turns:
            reply = self._assistant.answer(turn, conversation)
        start = time.monotonic()
        if uses_model and case.check:
            reply = self._assistant.elaborate(reply)
        return CaseResult(
            case=case,
            route=reply.route,
            is_right=is_right(case, reply) if case.check else None,
            text=reply.conclusion,
            understood=reply.understood,
            seconds=reply.seconds,
            total_seconds=reply.seconds + time.monotonic() - start,
            tool_calls=sum(step.kind == "tool" for step in reply.steps),
            supported_sentences=reply.commentary.sentences,
            unsupported_count=len(reply.commentary.withheld),
        )

    def _ask_as_the_paper(self, case: Case, capture: Capture | None) -> CaseResult:
        start, process = time.monotonic(), required_chat_model(self._services)
        attempt = paper.attempt(
            self._services, process, case.turns, capture, answers=bool(case.check)
        )
        seconds = time.monotonic() - start
        evidence = Evidence(map(evidence_of, attempt.looked_up))
        written = split_sentences(attempt.text)
        supported = tuple(each for each in written if not evidence.objection(each))
        return CaseResult(
            case=case,
            route=attempt.route,
            is_right=is_right_in_words(case, attempt.route, attempt.text) if case.check else None,
            text=attempt.text,
            seconds=seconds,
            total_seconds=seconds,
            tool_calls=sum(step.kind == "tool" for step in attempt.steps),
            supported_sentences=supported,
            unsupported_count=len(written) - len(supported),
        )


def required_chat_model(services: Services) -> ModelProcess:
    if not (process := services.language_models.chat):
        raise BadInputError("This set-up needs a language model, and there is none.")
    return process


@contextmanager
def demo_runner() -> Iterator[DemoRunner]:
    """Starts the demo's plant. Its records go to a temporary folder, and not to the user's audit log."""
    plant = demo_plant(datetime.now(UTC).replace(microsecond=0))
    with (
        TemporaryDirectory() as folder,
        PlantServer(plant.snapshot) as server,
        Assistant(demo_services(server.url, Path(folder))) as assistant,
    ):
        yield DemoRunner(assistant, plant)
