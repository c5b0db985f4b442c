"""Takes the queries of buttons and menu items to the capabilities, and shows the answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.capability import MenuItem
from unicos_assistant.capabilities.registry import CAPABILITIES, INTENTS, capability_of
from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.widgets import button
from unicos_assistant.desktop.windows.name_box import DevicePicker
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.query import Query, Selection
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.widget import Widget
from unicos_assistant.services.assembly import Services

INTENT_PROPERTY = "intent"
"""The Qt property in which a card holds the intent of the query that it answers."""


class QueryController(Controller):
    """Builds the Ask menu from the registry, and sends every query through `dispatch.answer`."""

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "queries")
        # Each capability has a queue of its own, so that a long trace holds up no diagnosis.
        self._queues = {each.name: JobQueue(each.name) for each in CAPABILITIES}
        self._recordings = WeakKeyDictionary[Card, Services]()
        panel.conversation.device_chosen.connect(self._on_device_chosen)
        self._add_menu()
        if services.diagnoser.has_plant:
            first_out = partial(self.ask, Query(intent="first_out"))
            panel.question_row.addWidget(button("What tripped first?", first_out))

    def ask(
        self, query: Query, picture: Picture | None = None, recording: Services | None = None
    ) -> None:
        """Answers a query on a new card, or offers a choice if its device's name is unclear.

        `picture` is what the question is about, and goes with a call or a saved incident.
        `recording` answers in place of the live plant.
        """

        def work() -> Answer | UnclearNameError:
            try:
                return dispatch.answer(recording or self.services, query)
            except UnclearNameError as error:
                return error

        def show(card: Card, result: Answer | UnclearNameError) -> None:
            if isinstance(result, UnclearNameError):
                ask_again = partial(self._ask_with_name, query, picture, recording)
                self._show_picker(card, str(result), self._candidates(query, result), ask_again)
            else:
                card.setProperty(INTENT_PROPERTY, query.intent)
                self.show_answer(card, result, picture, recording)

        self.run_for_card(_title(query), work, show, self._queues[capability_of(query.intent).name])

    def ask_about_widget(self, intent: str, widget: Widget, picture: Picture) -> None:
        """Asks about a widget on a picture. The user picks its device if no name could be read."""
        if widget.alias:
            self.ask(replace(Query.about(intent, widget.alias), widget=widget), picture)
        else:
            query = Query(intent=intent, widget=widget)
            self._ask_for_name(query, msg("No name could be read on this widget."), picture)

    def show_answer(
        self, card: Card, answer: Answer, picture: Picture | None, recording: Services | None
    ) -> None:
        """Fills a card. A click on one of its devices inherits the picture and the recording."""
        card.picture = picture
        if recording:
            self._recordings[card] = recording
        self.panel.present(card, answer)

    def stop(self) -> None:
        for queue in self._queues.values():
            queue.stop()
        super().stop()

    def _add_menu(self) -> None:
        """Adds a group of items for each capability, leaving out those that need a missing plant."""
        menu = self.panel.menu.addMenu("A&sk")
        has_plant = self.services.diagnoser.has_plant
        for capability in CAPABILITIES:
            items = [
                each for each in capability.menu if has_plant or INTENTS[each.intent].takes_text
            ]
            if items and not menu.isEmpty():
                menu.addSeparator()
            for item in items:
                on_chosen = partial(self._on_menu_item, item)
                self.panel.add_menu_item(item.title, on_chosen, item.shortcut, menu)

    def _on_menu_item(self, item: MenuItem) -> None:
        query = Query(intent=item.intent, may_open_files=True)
        if item.needs_device:
            self._ask_for_name(query, item.prompt or msg("Type a device."))
        else:
            self.ask(query)

    def _on_device_chosen(self, card: Card, name: str) -> None:
        self.ask(Query.about("why", name), card.picture, self._recordings.get(card))

    def _ask_for_name(self, query: Query, prompt: str, picture: Picture | None = None) -> None:
        self.panel.reveal()
        card = self.panel.conversation.add_card("")
        self._show_picker(card, prompt, (), partial(self._ask_with_name, query, picture, None))

    def _ask_with_name(
        self, query: Query, picture: Picture | None, recording: Services | None, name: str
    ) -> None:
        # The user has now vouched for the name, so it no longer counts as read from the widget.
        widget = query.widget and replace(query.widget, alias=None)
        named = replace(
            query, subjects=(Selection.named(name),), has_typed_names=True, widget=widget
        )
        self.ask(named, picture, recording)

    def _candidates(self, query: Query, error: UnclearNameError) -> list[str]:
        """Returns the devices with a similar name, then those that the typed words describe."""
        index = self.panel.name_index()
        described = (match.name for each in query.subjects for match in index.search(each.words))
        return list(dict.fromkeys([*error.candidates, *described]))

    def _show_picker(
        self, card: Card, reason: str, candidates: Sequence[str], on_chosen: Callable[[str], None]
    ) -> None:
        picker = DevicePicker(candidates, self.panel.name_index, on_chosen)
        card.show_answer(refusal(msg("Which device do you mean?"), reason), picker)
        picker.box.setFocus()


def _title(query: Query) -> str:
    """Returns what a card says until its answer comes, such as "State now: P_101…"."""
    title = INTENTS[query.intent].title
    names = ", ".join(each.words for each in query.subjects)
    return f"{title}: {names}…" if names else f"{title}…"
