"""Opens the library's passages, and adds related ones to other answers' cards."""

from functools import partial
from pathlib import Path

import shiboken6

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.code_viewer import CodeViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.passage_viewers import PageViewer, TextViewer
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.knowledge import Collection, Hit, Mentions
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.library.pages import Page, has_pages, page_of

_MAX_CAUSES = 4


class PassageController(Controller):
    """Opens a passage in the viewer that suits its file, and looks up the devices of each answer."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "search")
        panel.conversation.passage_chosen.connect(self.open_passage)
        panel.conversation.answered.connect(self._add_mentions)

    def open_passage(self, hit: Hit) -> None:
        """Opens a passage in its file, or in the index's copy if this console cannot open the file."""

        def open_indexed_text(_reason: str = "") -> None:
            self.jobs.run(
                lambda: self.services.searcher.surroundings(hit),
                lambda passages: TextViewer(hit, passages, self.panel),
                self.panel.show_notice,
            )

        if has_pages(hit):
            self.jobs.run(
                partial(page_of, hit, hit.passage.page or 1),
                lambda page: PageViewer(hit, self.panel, partial(self._turn_page, hit)).show_page(
                    page
                ),
                open_indexed_text,
            )
        elif hit.collection is Collection.CODE:
            place = CodeLocation(Path(hit.location), hit.passage.line or 1)
            self.jobs.run(
                lambda: self.services.code.excerpt(place),
                partial(CodeViewer, parent=self.panel),
                open_indexed_text,
            )
        else:
            open_indexed_text()

    def _turn_page(self, hit: Hit, viewer: PageViewer, number: int) -> None:
        def show(page: Page) -> None:
            if shiboken6.isValid(viewer):
                viewer.show_page(page)

        self.jobs.run(partial(page_of, hit, number), show, self.panel.show_notice)

    def _add_mentions(self, card: Card) -> None:
        """Adds what the manuals and the logbook say about a card's devices, once for each set of them."""
        aliases, topic = subjects_of(card.answer), _topic(card.answer)
        if topic is None or not aliases or card.property("mentions") == " ".join(aliases):
            return
        card.setProperty("mentions", " ".join(aliases))

        def show(mentions: Mentions) -> None:
            if any(mentions) and self.panel.conversation.holds(card):
                card.show_extra(mentions.details())

        self.jobs.run(
            lambda: self.services.searcher.mentions(aliases, topic), show, self.panel.show_notice
        )


def _topic(answer: Answer | None) -> str | None:
    """Returns what is wrong with the answer's devices, or None if the library has nothing to add."""
    if isinstance(answer, Diagnosis):
        causes = answer.causes[:_MAX_CAUSES]
        return " ".join(f"{each.description} {each.root.what}" for each in causes)
    if isinstance(answer, Decoding):
        named = subjects_of(answer)
        return " ".join(each.summary for each in answer.readings if each.name in named)
    return None
