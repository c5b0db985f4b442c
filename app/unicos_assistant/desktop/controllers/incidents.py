"""Saves an answer that the operator finds wrong, and replays saved incidents."""

from functools import partial
from pathlib import Path

from unicos_assistant.assistant.replay import replayed
from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.root_cause import RootCauseController
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.incidents import Recording


class IncidentController(Controller):
    def __init__(self, panel: Panel, services: Services, diagnosing: RootCauseController) -> None:
        super().__init__(panel, diagnosing.aliases, "incident")
        self._services, self._diagnosing = services, diagnosing
        panel.conversation.offers["Wrong?"] = self._choose_file
        panel.incident_chosen.connect(lambda path: self.replay(Path(path)))

    def replay(self, path: Path) -> None:
        self.answer(
            f"Replaying {path.name}…",
            partial(replayed, self._services, path),
            self._show,
            self._diagnosing.why,
        )

    def _show(self, card: Card, found: tuple[Recording, Answer]) -> None:
        recording, answer = found
        if isinstance(answer, Diagnosis):
            self._diagnosing.show_replayed(card, answer, recording.diagnoser, recording.picture)
        else:
            self.panel.present(card, answer)
        if recording.said and recording.said != answer.conclusion:
            card.show_question(f"At the time it was answered: {recording.said}")

    def _choose_file(self, card: Card) -> None:
        if answer := card.answer:
            picture, reply = card.picture, card.reply
            self.save_as(
                card,
                "This answer is wrong: save it for a maintainer",
                "Incidents (*.json)",
                Path(f"wrong-{answer.origin.taken_at.astimezone():%Y%m%d-%H%M%S}.json"),
                lambda path: self._services.incidents.save(path, answer, picture, reply),
            )
