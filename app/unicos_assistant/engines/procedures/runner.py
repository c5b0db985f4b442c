"""Runs a tree of actions, and keeps an exact account of it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from unicos_assistant.domain.errors import AssistantError, StoppedError
from unicos_assistant.domain.procedures import (
    CLEAN_UP,
    STEPS,
    Parallel,
    Procedure,
    Series,
    Step,
    StepPath,
)
from unicos_assistant.domain.runs import Mark, Stage
from unicos_assistant.engines.procedures.actions import Action, RunEnvironment
from unicos_assistant.engines.procedures.control import RunControl

_ABORTED = "Aborted by the operator."
_log = logging.getLogger(__name__)


class Runner:
    """`run` blocks, once. The rest may be called from any thread."""

    def __init__(
        self, procedure: Procedure, world: RunEnvironment, ended: Callable[[StepPath, Mark], None]
    ) -> None:
        self._procedure, self._world, self._ended = procedure, world, ended
        self._control, self._lock = RunControl(), threading.Lock()
        self._marks: dict[StepPath, Mark] = {}
        self.was_aborted = False

    @property
    def marks(self) -> dict[StepPath, Mark]:
        with self._lock:
            return dict(self._marks)

    @property
    def is_paused(self) -> bool:
        return self._control.paused.is_set()

    def pause(self, is_paused: bool) -> None:
        (self._control.paused.set if is_paused else self._control.paused.clear)()

    def abort(self) -> None:
        """The clean-up still runs. A second abort stops that too."""
        self.was_aborted = True
        self._control.stop(_ABORTED)

    def run(self) -> bool:
        if self._in_series(self._procedure.steps, STEPS, self._control):
            return True
        self._control = RunControl()
        # One step of the clean-up that fails must not keep the next from making its own part safe.
        for number, step in enumerate(self._procedure.clean_up if self.marks else ()):
            self._step(step, (*CLEAN_UP, number), self._control)
        return False

    def _in_series(self, steps: tuple[Step, ...], place: StepPath, control: RunControl) -> bool:
        return all(self._step(step, (*place, number), control) for number, step in enumerate(steps))

    def _step(self, step: Step, place: StepPath, control: RunControl) -> bool:
        try:
            control.check()
        except StoppedError:
            return False
        self._mark(place, Stage.RUNNING, "")
        if isinstance(step, Series):
            is_done = self._in_series(step.steps, place, control)
        elif isinstance(step, Parallel):
            is_done = self._in_parallel(step.steps, place, control)
        else:
            return self._act(step, place, control)
        self._mark(place, Stage.DONE if is_done else Stage.STOPPED, "")
        return is_done

    def _in_parallel(self, steps: tuple[Step, ...], place: StepPath, parent: RunControl) -> bool:
        control = RunControl(parent)

        def branch(number: int) -> bool:
            if not (is_done := self._step(steps[number], (*place, number), control)):
                control.stop("Stopped because another branch failed.")
            return is_done

        with ThreadPoolExecutor(len(steps), "branch") as pool:
            return all(list(pool.map(branch, range(len(steps)))))

    def _act(self, step: Step, place: StepPath, control: RunControl) -> bool:
        stage, reason = Stage.DONE, ""
        try:
            Action(self._world, control, partial(self._mark, place, Stage.RUNNING)).run(step)
        except AssistantError as error:
            stage, reason = (
                Stage.STOPPED if isinstance(error, StoppedError) else Stage.FAILED,
                str(error),
            )
        except Exception as error:  # noqa: BLE001
            # A plug-in's fault must still stop the siblings and start the clean-up.
            _log.exception("A step failed")
            stage, reason = Stage.FAILED, f"{error!r}. What it last did is not known."
        self._mark(place, stage, ". ".join(filter(None, [self.marks[place].detail, reason])))
        self._ended(place, self.marks[place])
        return stage is Stage.DONE

    def _mark(self, place: StepPath, stage: Stage, detail: str) -> None:
        with self._lock:
            self._marks[place] = Mark(stage, detail)
