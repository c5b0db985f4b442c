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
from unicos_assistant.domain.runs import Stage, StepStatus
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.engines.procedures.actions import Action, RunEnvironment
from unicos_assistant.engines.procedures.control import RunControl

_ABORTED = msg("Aborted by the operator.")
_log = logging.getLogger(__name__)


class Runner:
    """Runs one procedure. `run` blocks and is called once; the rest may be called from any thread."""

    def __init__(
        self,
        procedure: Procedure,
        environment: RunEnvironment,
        on_step_ended: Callable[[StepPath, StepStatus], None],
    ) -> None:
        self._procedure, self._environment, self._on_step_ended = (
            procedure,
            environment,
            on_step_ended,
        )
        self._control, self._lock = RunControl(), threading.Lock()
        self._marks: dict[StepPath, StepStatus] = {}
        self.was_aborted = False

    @property
    def marks(self) -> dict[StepPath, StepStatus]:
        with self._lock:
            return dict(self._marks)

    @property
    def is_paused(self) -> bool:
        return self._control.paused.is_set()

    def pause(self, is_paused: bool) -> None:
        if is_paused:
            self._control.paused.set()
        else:
            self._control.paused.clear()

    def abort(self) -> None:
        """Stops the steps. The clean-up still runs, and a second abort stops that too."""
        self.was_aborted = True
        self._control.stop(_ABORTED)

    def run(self) -> bool:
        """Runs the steps, and returns whether all were done. If not, it runs the clean-up."""
        if self._in_series(self._procedure.steps, STEPS, self._control):
            return True
        self._control = RunControl()
        # One step of the clean-up that fails must not keep the next from making its own part safe.
        for number, step in enumerate(self._procedure.clean_up if self.marks else ()):
            self._run_step(step, (*CLEAN_UP, number), self._control)
        return False

    def _in_series(self, steps: tuple[Step, ...], path: StepPath, control: RunControl) -> bool:
        return all(
            self._run_step(step, (*path, number), control) for number, step in enumerate(steps)
        )

    def _run_step(self, step: Step, path: StepPath, control: RunControl) -> bool:
        try:
            control.check()
        except StoppedError:
            return False
        self._mark(path, Stage.RUNNING, "")
        if isinstance(step, Series):
            is_done = self._in_series(step.steps, path, control)
        elif isinstance(step, Parallel):
            is_done = self._in_parallel(step.steps, path, control)
        else:
            return self._run_action(step, path, control)
        self._mark(path, Stage.DONE if is_done else Stage.STOPPED, "")
        return is_done

    def _in_parallel(self, steps: tuple[Step, ...], path: StepPath, parent: RunControl) -> bool:
        control = RunControl(parent)

        def branch(number: int) -> bool:
            if not (is_done := self._run_step(steps[number], (*path, number), control)):
                control.stop(msg("Stopped because another branch failed."))
            return is_done

        with ThreadPoolExecutor(len(steps), "branch") as pool:
            return all(list(pool.map(branch, range(len(steps)))))

    def _run_action(self, step: Step, path: StepPath, control: RunControl) -> bool:
        stage, reason = Stage.DONE, ""
        try:
            Action(self._environment, control, partial(self._mark, path, Stage.RUNNING)).run(step)
        except AssistantError as error:
            stage = Stage.STOPPED if isinstance(error, StoppedError) else Stage.FAILED
            reason = str(error)
        except Exception as error:  # noqa: BLE001
            # A plug-in's fault must still stop the siblings and start the clean-up.
            _log.exception("A step failed")
            stage, reason = (
                Stage.FAILED,
                msg("{error!r}. What it last did is not known.", error=error),
            )
        self._mark(path, stage, joined(". ", [self.marks[path].detail, reason]))
        self._on_step_ended(path, self.marks[path])
        return stage is Stage.DONE

    def _mark(self, path: StepPath, stage: Stage, detail: str) -> None:
        with self._lock:
            self._marks[path] = StepStatus(stage, detail)
