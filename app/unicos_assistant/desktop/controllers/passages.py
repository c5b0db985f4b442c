"""Shows and opens the library's passages, and adds what it has to other desks' cards."""

from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QStringListModel

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.passages import mentioned, quotations
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.code_viewer import CodeViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.passage_viewers import PageViewer, TextViewer
from unicos_assistant.domain.answer import Answer, Decoding
from unicos_assistant.domain.code import Place
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.knowledge import Collection, Hit, Mentions, Retrieval
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.library.pages import Page, has_pages, page_of

_MOST_DEVICES = 4


class PassageController(Controller):
    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "search")
        self._services = services
        panel.presenters[Retrieval] = self.show
        panel.conversation.answered.connect(self._add_mentions)

    def show(self, card: Card, found: Retrieval) -> None:
        card.show_answer(found, quotations(found.hits, self.view) if found.hits else None)

    def view(self, hit: Hit) -> None:
        """Where the file cannot be opened from this console, the index's copy of its text is shown."""

        def as_text(_reason: str = "") -> None:
            self.lane.run(
                lambda: self._services.searcher.surroundings(hit),
                lambda passages: TextViewer(hit, passages, self.panel),
                self.panel.show_notice,
            )

        if has_pages(hit):
            self.lane.run(
                partial(page_of, hit, hit.passage.page or 1),
                lambda page: PageViewer(hit, self.panel, partial(self._turn, hit)).show_page(page),
                as_text,
            )
        elif hit.collection is Collection.CODE:
            place = Place(Path(hit.location), hit.passage.line or 1)
            self.lane.run(
                lambda: self._services.code.excerpt(place),
                partial(CodeViewer, parent=self.panel),
                as_text,
            )
        else:
            as_text()

    def _turn(self, hit: Hit, viewer: PageViewer, number: int) -> None:
        def show(page: Page) -> None:
            if shiboken6.isValid(viewer):
                viewer.show_page(page)

        self.lane.run(partial(page_of, hit, number), show, self.panel.show_notice)

    def _add_mentions(self, card: Card) -> None:
        aliases, topic = subjects_of(card.answer), _topic(card.answer)
        if topic is None or not aliases or card.property("mentions") == " ".join(aliases):
            return
        card.setProperty("mentions", " ".join(aliases))

        def show(mentions: Mentions) -> None:
            if any(mentions) and self.panel.conversation.holds(card):
                card.show_extra(mentioned(mentions, self.view))

        self.lane.run(
            lambda: self._services.searcher.mentions(aliases, topic), show, self.panel.show_notice
        )


def _topic(answer: Answer | None) -> str | None:
    """What is the matter with the answer's devices. None for one that the library adds nothing to."""
    if isinstance(answer, Diagnosis):
        causes = answer.causes[:_MOST_DEVICES]
        return " ".join(f"{each.description} {each.root.what}" for each in causes)
    if isinstance(answer, Decoding):
        named = subjects_of(answer)
        return " ".join(each.summary for each in answer.readings if each.name in named)
    return None
