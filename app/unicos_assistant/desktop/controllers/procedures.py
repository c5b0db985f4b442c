"""Takes a procedure from its draft, through a dry run and the operator's confirmation, to its account."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QStringListModel, QTimer

from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.procedures import Tree
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.runs import Plan, Progress
from unicos_assistant.services.assembly import Services

if TYPE_CHECKING:
    from unicos_assistant.services.procedures.execution import Execution

_REFRESH_MS, _SAMPLE_MS = 200, 30_000


class ProcedureController(Controller):
    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "rehearse")
        self._services, self._running = services, JobQueue("procedure")
        self._live: tuple[Execution, Card, Tree] | None = None
        self._refreshing = QTimer(self, interval=_REFRESH_MS)
        self._refreshing.timeout.connect(self._refresh)
        panel.presenters[Plan] = self._show_plan
        if services.settings.machine.description and services.settings.machine.connector:
            sampling = QTimer(self, interval=_SAMPLE_MS)
            sampling.timeout.connect(self._sample)
            sampling.start()

    def stop(self) -> None:
        """Quitting aborts a run, and waits for its clean-up."""
        self._refreshing.stop()
        super().stop()
        if self._live:
            self._live[0].runner.abort()
        self._running.stop()

    def _show_plan(self, card: Card, plan: Plan) -> None:
        offers: dict[str, Callable[[], object]] = {"Dry run": partial(self._rehearse, card, plan)}
        if plan.present is not None and not plan.obstacles:
            # Not where Dry run was, or a double click would confirm it.
            offers["Confirm and run"] = partial(self._confirm, card, plan)
        card.show_answer(
            plan, Tree(plan, offers | {"Save…": partial(self._choose_file, card, plan)})
        )

    def _rehearse(self, card: Card, plan: Plan) -> None:
        def show(rehearsed: Plan) -> None:
            if self.panel.conversation.holds(card) and isinstance(card.answer, Plan):
                self._show_plan(card, rehearsed)

        self.lane.run(
            lambda: self._services.planner.rehearse(plan.procedure, plan.origin.source),
            show,
            partial(self.tell, card),
        )

    def _confirm(self, card: Card, plan: Plan) -> None:
        def prepare() -> "Execution":
            from unicos_assistant.services.procedures.execution import Execution  # noqa: PLC0415

            return Execution(self._services, plan.procedure, plan.code)

        if self._live:
            self.tell(card, "Another procedure is running.")
            return
        card.show_answer(plan, Tree(plan, {}))
        self.lane.run(prepare, partial(self._start, card), partial(self._refuse, card))

    def _start(self, card: Card, execution: "Execution") -> None:
        if self._live or not self.panel.conversation.holds(card):
            self._refuse(card, "Another procedure is running, or its card was cleared.")
            return
        runner, progress = execution.runner, execution.progress()
        tree = Tree(
            progress, {"Pause": lambda: runner.pause(not runner.is_paused), "Abort": runner.abort}
        )
        self._live, card.is_pinned = (execution, card, tree), True
        card.show_answer(progress, tree)
        self._refreshing.start()
        self._running.run(execution.run, partial(self._end, card), partial(self._end, card))

    def _refresh(self) -> None:
        if self._live:
            execution, card, tree = self._live
            progress = execution.progress()
            tree.show_rows(progress)
            tree.buttons[0].setText("Resume" if progress.is_paused else "Pause")
            card.restate(progress)

    def _end(self, card: Card, outcome: Progress | str) -> None:
        self._refreshing.stop()
        self._live, card.is_pinned = None, False
        if isinstance(outcome, str):
            self._refuse(card, outcome)
        else:
            card.show_answer(outcome, Tree(outcome, {}))

    def _refuse(self, card: Card, reason: str) -> None:
        if self.panel.conversation.holds(card):
            card.show_answer(refusal("The procedure was not started.", reason))

    def _choose_file(self, card: Card, plan: Plan) -> None:
        self.save_as(
            card,
            "Save the procedure",
            "Procedures and scripts (*.toml *.py)",
            (self._services.settings.machine.procedures or Path()) / "procedure.toml",
            lambda path: self._services.planner.save(plan.procedure, path),
        )

    def _sample(self) -> None:
        """It gives the machine's channels a history. A failure shows when one of them is asked about."""

        def read() -> None:
            self._services.on_machine.diagnoser.health()

        self.lane.run(read, lambda _: None, lambda _: None)
