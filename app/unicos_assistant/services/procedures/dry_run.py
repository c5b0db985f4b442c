"""The dry run of a procedure: it reads all that the steps use, and finds what would stop them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.adapters.control_system.connector import capacity_of
from unicos_assistant.domain.capacity import Capacity
from unicos_assistant.domain.errors import AssistantError, CouldNotLookError, UnclearNameError
from unicos_assistant.domain.machine import Channel
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.procedures import Move, Ramp, Set, StepPath, channels_of
from unicos_assistant.domain.punctuation import as_sentence
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, msg_context
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.procedures.checks import refusal
from unicos_assistant.engines.procedures.devices import blocks_on, condition_of, value_of
from unicos_assistant.engines.procedures.values import how_written, inexactness
from unicos_assistant.engines.procedures.wording import reading
from unicos_assistant.services.diagnoser import Diagnoser

if TYPE_CHECKING:
    from unicos_assistant.services.procedures.planner import Planner


class DryRun:
    """One dry run. It only reads, and `result` blocks while it does."""

    def __init__(self, plan: Plan, planner: "Planner", diagnoser: Diagnoser) -> None:
        self._plan, self._planner, self._diagnoser = plan, planner, diagnoser
        self._machine, self._steps = planner.machine(), list(plan.procedure.walk())
        self._obstacles, self._unread = list(plan.obstacles), list[str]()
        self._readings, self._notes = dict[str, str](), dict[StepPath, str]()
        self._is_simulated = plan.origin.is_simulated
        self._recorded_at: datetime | None = None

    def result(self) -> Plan:
        """Returns the plan with its present readings and all that would keep it from running."""
        for name in dict.fromkeys(name for _, step in self._steps for name in channels_of(step)):
            self._check(name)
        present = {}
        for path, step in self._steps:
            if hasattr(step, "channel"):
                now = self._readings.get(step.channel, msg_context("reading", "could not be read"))
                present[path] = joined("; ", [now, self._notes.get(path, "")])
        severity = Severity.WARNING if self._obstacles else Severity.NOTICE
        return replace(
            self._plan,
            conclusion=msg(
                "Dry run: {name}. {verdict}",
                name=self._plan.procedure.name,
                verdict=self._verdict(),
            ),
            severity=severity,
            origin=replace(self._plan.origin, is_simulated=self._is_simulated),
            could_not_look=bool(self._unread),
            obstacles=tuple(dict.fromkeys(self._obstacles)),
            present=present,
            outcome=Outcome.UNKNOWN if self._unread else Outcome.ANSWERED,
            result=Result(yes=None if self._unread else not self._obstacles),
            rests_on_recording=self._recorded_at is not None,
        )

    def _verdict(self) -> str:
        if self._unread:
            return msg(
                "It cannot run as it is. {names} could not be read.", names=listed(self._unread)
            )
        if self._obstacles:
            return msg("It cannot run as it is. {obstacle}", obstacle=self._obstacles[0])
        if self._recorded_at:
            return msg(
                "It can run, going by a recording of {time:%Y-%m-%d %H:%M}. The run itself needs "
                "the live plant.",
                time=self._recorded_at.astimezone(),
            )
        return msg("It can run.")

    def _check(self, name: str) -> None:
        moves = {
            path: step
            for path, step in self._steps
            if isinstance(step, Move) and step.channel == name
        }
        try:
            if channel := self._machine.channel(name):
                self._check_channel(channel, moves)
            else:
                self._check_device(name, moves)
        except AssistantError as error:
            self._obstacles.append(as_sentence(error))
            if not isinstance(error, UnclearNameError):
                self._unread.append(name)

    def _check_channel(self, channel: Channel, moves: Mapping[StepPath, Move]) -> None:
        planner = self._planner
        self._readings[channel.name] = _now(*planner.read(channel.name, self._machine))
        if not (moves and channel.limits):
            return
        start = planner.set_point(channel)
        capacity = capacity_of(planner.connector, channel.written_at) or Capacity()
        for path, step in moves.items():
            self._notes[path] = how_written(step, capacity)
            if reason := inexactness(step, channel, capacity):
                self._obstacles.append(reason)
        allowed = planner.allowed()
        is_outside = (
            allowed and channel.name in allowed.channels and refusal(channel, start, allowed)
        )
        if is_outside or not capacity.low <= start <= capacity.high:
            self._obstacles.append(
                msg(
                    "{name} is now outside what is allowed, so it cannot be moved from there.",
                    name=channel.name,
                )
            )

    def _check_device(self, name: str, moves: Mapping[StepPath, Move]) -> None:
        alias, judge = self._diagnoser.judge_by_name(name)
        snapshot = judge.inquiry.snapshot
        self._is_simulated = self._is_simulated or snapshot.is_simulated
        source = snapshot.source_of(alias)
        sources = snapshot.sources.values()
        is_all_recorded = bool(sources) and not any(each.is_live for each in sources)
        if is_all_recorded or not self._diagnoser.plant.reader.is_live:
            self._recorded_at = snapshot.now_of(alias)
        elif source and not source.is_live:
            raise CouldNotLookError(
                msg("{alias} is known only from a recording, and not live", alias=alias)
            )
        now = _now(*value_of(judge, alias, as_state=False))
        self._readings[name] = joined("; ", [now, condition_of(judge, alias)])
        if targets := [step.to for step in moves.values() if isinstance(step, Set | Ramp)]:
            self._obstacles += blocks_on(judge, alias, targets)


def _now(value: float, unit: str) -> str:
    return msg_context("reading", "now {value}", value=reading(value, unit))
