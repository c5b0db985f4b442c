"""Takes a procedure from its draft, through a dry run and the operator's confirmation, to its result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QTimer

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.checklist import ChecklistView
from unicos_assistant.desktop.blocks.context import BlockActions
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.jobs import JobQueue, ignore
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.runs import Plan, Progress
from unicos_assistant.domain.text import msg
from unicos_assistant.services.assembly import Services

if TYPE_CHECKING:
    from unicos_assistant.services.procedures.execution import Execution

_REFRESH_MS = 200
_SAMPLE_MS = 30_000


class _ActiveRun(NamedTuple):
    """The procedure that is running, and where its progress shows."""

    execution: "Execution"
    card: Card


class ProcedureController(Controller):
    """Offers a plan's buttons, and runs one confirmed procedure at a time."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "rehearse")
        self._run_jobs = JobQueue("procedure")
        self._active: _ActiveRun | None = None
        self._refresh_timer = QTimer(self, interval=_REFRESH_MS)
        self._refresh_timer.timeout.connect(self._refresh)
        panel.presenters[Plan] = self._show_plan
        if services.settings.machine.description and services.settings.machine.connector:
            sample_timer = QTimer(self, interval=_SAMPLE_MS)
            sample_timer.timeout.connect(self._sample)
            sample_timer.start()

    def stop(self) -> None:
        """Aborts a running procedure, and waits for its clean-up."""
        self._refresh_timer.stop()
        super().stop()
        if self._active:
            self._active.execution.runner.abort()
        self._run_jobs.stop()

    def _show_plan(self, card: Card, plan: Plan) -> None:
        buttons: dict[str, Callable[[], object]] = {
            msg("Dry run"): partial(self._rehearse, card, plan)
        }
        if plan.present is not None and not plan.obstacles:
            # It comes after Dry run and not in its place, or a double click would confirm it.
            buttons[msg("Confirm and run")] = partial(self._confirm, card, plan)
        buttons[msg("Save…")] = partial(self._save, card, plan)
        card.show_answer(plan, actions=BlockActions(checklist_buttons=buttons))

    def _rehearse(self, card: Card, plan: Plan) -> None:
        def show(rehearsed: Plan) -> None:
            if self.panel.conversation.holds(card) and isinstance(card.answer, Plan):
                self._show_plan(card, rehearsed)

        self.jobs.run(
            lambda: self.services.planner.rehearse(plan.procedure, plan.origin.source),
            show,
            partial(self.show_progress, card),
        )

    def _confirm(self, card: Card, plan: Plan) -> None:
        def prepare() -> "Execution":
            from unicos_assistant.services.procedures.execution import Execution  # noqa: PLC0415

            return Execution(self.services, plan.procedure, plan.code)

        if self._active:
            self.show_progress(card, "Another procedure is running.")
            return
        card.show_answer(plan)
        self.jobs.run(prepare, partial(self._start, card), partial(self._refuse, card))

    def _start(self, card: Card, execution: "Execution") -> None:
        if self._active or not self.panel.conversation.holds(card):
            self._refuse(card, msg("Another procedure is running, or its card was cleared."))
            return
        runner, progress = execution.runner, execution.progress()
        buttons: dict[str, Callable[[], object]] = {
            "Pause": lambda: runner.pause(not runner.is_paused),
            "Abort": runner.abort,
        }
        self._active = _ActiveRun(execution, card)
        card.is_pinned = True
        card.show_answer(progress, actions=BlockActions(checklist_buttons=buttons))
        self._refresh_timer.start()
        self._run_jobs.run(
            execution.run, partial(self._on_ended, card), partial(self._on_ended, card)
        )

    def _refresh(self) -> None:
        if self._active:
            execution, card = self._active
            progress = execution.progress()
            pause = card.block_view(ChecklistView).buttons[0]
            pause.setText("Resume" if progress.is_paused else "Pause")
            card.restate(progress)

    def _on_ended(self, card: Card, outcome: Progress | str) -> None:
        self._refresh_timer.stop()
        self._active = None
        card.is_pinned = False
        if isinstance(outcome, str):
            self._refuse(card, outcome)
        else:
            card.show_answer(outcome)

    def _refuse(self, card: Card, reason: str) -> None:
        if self.panel.conversation.holds(card):
            card.show_answer(refusal(msg("The procedure was not started."), reason))

    def _save(self, card: Card, plan: Plan) -> None:
        self.save_as(
            card,
            "Save the procedure",
            "Procedures and scripts (*.toml *.py)",
            (self.services.settings.machine.procedures or Path()) / "procedure.toml",
            lambda path: self.services.planner.save(plan.procedure, path),
        )

    def _sample(self) -> None:
        """Reads the machine's channels, to give them a history. A failure shows when one is asked about."""

        def read() -> None:
            self.services.on_machine.diagnoser.health()

        self.jobs.run(read, ignore, ignore)
