"""Saves answers as incidents, and replays saved incidents."""

from functools import partial
from pathlib import Path
from weakref import WeakSet

from unicos_assistant.assistant.replay import replayed
from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.controllers.base import Controller, dated_file_name
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.widgets import STRETCH, button, framed, row
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Figure
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.text import msg
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.incidents import Recording
from unicos_assistant.views.language import in_language

_FILE_FILTER = "Incidents (*.json)"


class IncidentController(Controller):
    """Handles "Save this incident…" on a diagnosis, "Wrong?" on any answer, and opened incident files."""

    def __init__(self, panel: Panel, services: Services, queries: QueryController) -> None:
        super().__init__(panel, services, "incident")
        self._queries = queries
        self._replayed_cards = WeakSet[Card]()
        panel.presenters[Diagnosis] = self._show_diagnosis
        panel.conversation.card_actions[msg("Wrong?")] = self._save_wrong_answer
        panel.incident_chosen.connect(lambda path: self.replay(Path(path)))

    def replay(self, path: Path) -> None:
        """Asks a saved incident's question again. Clicks on its devices go to the recording too."""
        work = partial(replayed, self.services, path)
        self.run_for_card(f"Replaying {path.name}…", work, self._show_replay)

    def _show_replay(self, card: Card, found: tuple[Recording, Answer]) -> None:
        recording, answer = found
        recorded = self.services.on(recording.diagnoser)
        self._replayed_cards.add(card)
        self._queries.show_answer(card, answer, recording.picture, recorded)
        if recording.said and recording.said != answer.conclusion:
            card.show_question(f"At the time it was answered: {recording.said}")

    def _show_diagnosis(self, card: Card, diagnosis: Diagnosis) -> None:
        if diagnosis.snapshot is None:
            card.show_answer(diagnosis)
            return
        save = partial(self._save_diagnosis, card, diagnosis)
        link = button(in_language(msg("Save this incident…"), diagnosis.language), save, "link")
        figures = []
        if card in self._replayed_cards and card.picture is not None:
            figures.append(Figure(card.picture))
        card.show_answer(diagnosis, framed(row(link, STRETCH)), leading=figures)

    def _save_diagnosis(self, card: Card, diagnosis: Diagnosis) -> None:
        picture = card.picture
        self.save_as(
            card,
            "Save the incident",
            _FILE_FILTER,
            dated_file_name("incident", diagnosis, ".json"),
            lambda path: self.services.incidents.save(path, diagnosis, picture),
        )

    def _save_wrong_answer(self, card: Card) -> None:
        answer, picture, reply = card.answer, card.picture, card.reply
        if answer is None:
            return
        self.save_as(
            card,
            "This answer is wrong: save it for a maintainer",
            _FILE_FILTER,
            dated_file_name("wrong", answer, ".json"),
            lambda path: self.services.incidents.save(path, answer, picture, reply),
        )
