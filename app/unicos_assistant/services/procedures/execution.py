"""Carries out one confirmed run, with its guard, its messages and its audit."""

import secrets
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.adapters.control_system.connector import capacity_of
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.capacity import Capacity
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import Channel
from unicos_assistant.domain.messages import Delivery
from unicos_assistant.domain.procedures import (
    CLEAN_UP,
    Ask,
    Log,
    Move,
    Parallel,
    Procedure,
    Series,
    StepPath,
)
from unicos_assistant.domain.runs import Progress, Stage, StepStatus
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.engines.procedures.guard import CHANGED, WriteGuard
from unicos_assistant.engines.procedures.runner import Runner
from unicos_assistant.services.procedures.locks import exclusive_run

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


_SEVERITY_OF_OUTCOME = {None: Severity.NOTICE, True: Severity.NORMAL, False: Severity.WARNING}


class Execution:
    """One run of a procedure. `code` is the one that the operator saw with the dry run, and confirmed."""

    def __init__(self, services: "Services", procedure: Procedure, code: str) -> None:
        self._services, self._planner = services, services.planner
        self._plan = self._planner.rehearse(procedure)
        self._machine, self._key = self._planner.machine(), secrets.token_hex(6)
        self._code, self._writes, self._failure = code, list[str](), ""
        self._outcome: bool | None = None
        if refusal := self._refusal():
            self._record("procedure", procedure.name, f"refused: {refusal}")
            raise BadInputError(msg("Nothing was done. {reason}", reason=refusal))
        self.runner = Runner(self._plan.procedure, self, self._record_step)

    def run(self) -> Progress:
        """Runs the procedure, and blocks until it is over. A confirmation is good for one run."""
        with exclusive_run(self._planner.connection, self._written_addresses()):
            if self._outcome is not None:
                raise BadInputError(msg("Nothing was done: this procedure has run already."))
            steps = "; ".join(each.words for each in self._plan.outline)
            self._record("procedure", self._plan.procedure.name, f"confirmed {self._code}: {steps}")
            if self._failure:
                raise CouldNotLookError(msg("Nothing was done. {reason}", reason=self._failure))
            self._outcome = self.runner.run()
        self._record("procedure", self._plan.procedure.name, self.progress().conclusion)
        return self.progress()

    def progress(self) -> Progress:
        """Says how far the run has come. Any thread may call it."""
        outcome, marks = self._outcome, self.runner.marks
        actions = [
            marks.get(place, StepStatus(Stage.NOT_DONE)).stage
            for place, step in self._plan.procedure.walk()
            if not isinstance(step, Series | Parallel) and place[:1] != CLEAN_UP
        ]
        summary = msg(
            "{state}: {steps}, {writes}.",
            state=self._state(),
            steps=msg_plural(
                "{done} of {count:,} step done",
                "{done} of {count:,} steps done",
                len(actions),
                done=actions.count(Stage.DONE),
            ),
            writes=msg_plural("{count:,} write sent", "{count:,} writes sent", len(self._writes)),
        )
        clean_up = ""
        if outcome is False and self._plan.procedure.clean_up:
            stages = [each.stage for path, each in marks.items() if path[:-1] == CLEAN_UP]
            is_complete = stages.count(Stage.DONE) == len(self._plan.procedure.clean_up)
            clean_up = (
                msg("The clean-up was done.")
                if is_complete
                else msg("The clean-up was NOT completed.")
            )
        return Progress(
            conclusion=sentences(summary, clean_up),
            severity=_SEVERITY_OF_OUTCOME[outcome],
            origin=Origin(
                self._plan.procedure.name,
                datetime.now().astimezone(),
                True,
                self._plan.origin.is_simulated,
            ),
            advice=self._failure,
            could_not_look=outcome is False,
            outline=self._plan.outline,
            marks=marks,
            writes=len(self._writes),
            is_over=outcome is not None,
            has_succeeded=bool(outcome),
            is_paused=self.runner.is_paused,
        )

    def channel(self, name: str) -> Channel | None:
        return self._machine.channel(name)

    def read(self, name: str, *, as_state: bool = False) -> tuple[float, str]:
        return self._planner.read(name, self._machine, as_state=as_state)

    def set_point(self, channel: Channel) -> float:
        return self._planner.set_point(channel)

    def capacity(self, channel: Channel) -> Capacity | None:
        return capacity_of(self._planner.connector, channel.written_at)

    def write(self, channel: Channel, value: float, waiting: Callable[[], None]) -> None:
        def record(what: str, result: str) -> None:
            if result == "sending":
                self._writes.append(what)
            self._record("write", what, result)

        planner = self._planner
        WriteGuard(
            self._plan.procedure,
            self._code,
            planner.connector,
            planner.connection,
            planner.machine,
            planner.allowed,
            record,
        ).write(channel, value, waiting)

    def send(self, step: Log | Ask) -> str:
        """Sends a step's entry or call, with the results so far. What is sent is not translated."""
        marks, drafter = self.runner.marks, self._services.drafter
        results = [
            f"{line.words}: {mark.stage}. {mark.detail}"
            for line in self._plan.outline
            if (mark := marks.get(line.place)) and mark.stage is not Stage.RUNNING and mark.detail
        ]
        title = self._plan.procedure.name
        if self._plan.origin.is_simulated:
            title = f"SIMULATION: {title}"
        text = "\n".join([title, step.text, *results])
        if not (draft := (drafter.entry if isinstance(step, Log) else drafter.call)(text).draft):
            raise CouldNotLookError(msg("No chat is set up, so nothing was sent."))
        dispatch = self._services.post.send(draft)
        said = sentences(dispatch.conclusion, dispatch.messages[0].detail)
        if dispatch.messages[0].state is not Delivery.SENT:
            raise CouldNotLookError(said)
        return said

    def _state(self) -> str:
        if self._outcome is None:
            return (
                msg("The procedure is paused")
                if self.runner.is_paused
                else msg("The procedure is running")
            )
        if self._outcome:
            return msg("The procedure is complete")
        return (
            msg("The procedure was aborted")
            if self.runner.was_aborted
            else msg("The procedure failed")
        )

    def _refusal(self) -> str:
        if self._code != self._plan.code:
            return CHANGED
        if self._plan.rests_on_recording and not self._plan.obstacles:
            return msg(
                "The plant is a recording, so the read-backs of its devices cannot be watched."
            )
        return sentences(*self._plan.obstacles)

    def _written_addresses(self) -> set[str]:
        addresses = {
            channel.written_at
            for _, step in self._plan.procedure.walk()
            if isinstance(step, Move) and (channel := self._machine.channel(step.channel))
        }
        # Each process has a simulated machine of its own.
        return set() if addresses and self._planner.connector.is_simulated else addresses

    def _record_step(self, place: StepPath, mark: StepStatus) -> None:
        words = next(each.words for each in self._plan.outline if each.place == place)
        self._record("step", words, f"{mark.stage}. {mark.detail}")

    def _record(self, kind: str, what: str, result: str) -> None:
        self._failure = self._services.audit.record(self._key, [(kind, what, result, 0)])
