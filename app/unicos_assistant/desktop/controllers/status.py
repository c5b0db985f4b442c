"""Takes questions about the running shift to their services: status, anomalies, the handover."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QKeySequence

from unicos_assistant.desktop.blocks.findings import anomaly_details
from unicos_assistant.desktop.blocks.reports import report_details
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.reports import Report
from unicos_assistant.services.assembly import Services


class StatusController(Controller):
    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "oversee")
        self._services = services
        panel.presenters[Report] = lambda card, found: card.show_answer(
            found, report_details(found)
        )
        panel.presenters[Anomalies] = lambda card, found: card.show_answer(
            found, anomaly_details(found)
        )
        if not services.diagnoser.has_plant:
            return
        menu = panel.menu.addMenu("&Shift")
        for text, keys, action in (
            ("Plant &overview", "Ctrl+1", self.overview),
            ("O&verrides", "Ctrl+2", self.overrides),
            (
                "&Status of a device…",
                "Ctrl+3",
                partial(self.pick_device, self.status, "Type a device or a front-end."),
            ),
            ("&Anomalies in the plant", "Ctrl+4", self.anomalies),
            (
                "Anomalies of a &device…",
                "Ctrl+5",
                partial(self.pick_device, self.anomalies, "Type a device or a subsystem."),
            ),
            ("&Handover", "Ctrl+6", partial(self._ask, "the shift", services.handover)),
        ):
            panel.addAction(menu.addAction(text, QKeySequence(keys), partial(_call, action)))

    def overview(self) -> None:
        self._ask("the overview", self._services.status.overview)

    def overrides(self) -> None:
        self._ask("the overrides", self._services.status.overrides)

    def status(self, name: str) -> None:
        self.answer(
            f"Reading {name}…",
            lambda: self._services.status.of(name),
            self.panel.present,
            self.status,
        )

    def anomalies(self, *names: str) -> None:
        self.answer(
            "Reading the history…",
            lambda: self._services.anomalies.find(names),
            self.panel.present,
            self.anomalies,
        )

    def _ask(self, what: str, question: Callable[[], Answer]) -> None:
        self.answer(f"Reading {what}…", question, self.panel.present, self.status)


def _call(action: Callable[[], None]) -> None:
    """Without Qt's `checked`."""
    action()
