"""Takes an answer to the expert, the logbook or a report, and follows what becomes of each message."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.context import BlockActions
from unicos_assistant.desktop.blocks.messages import Composer
from unicos_assistant.desktop.controllers.base import Controller, dated_file_name
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.printing import save_report
from unicos_assistant.desktop.widgets import label
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.messages import Delivery, Dispatch, Draft, OutboxMessage, Proposed
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.messages.emergency import call_now
from unicos_assistant.services.pictures import attached

_FIRST_POLL_DELAY_MS = 2_000
_POLL_INTERVAL_MS = 20_000
_FOLLOWED_FOR = timedelta(hours=24)
_UNSETTLED = (Delivery.QUEUED, Delivery.UNCONFIRMED)


class MessageController(Controller):
    """Shows drafts for the operator to edit, sends those confirmed, and polls for replies."""

    def __init__(self, panel: Panel, services: Services, queries: QueryController) -> None:
        super().__init__(panel, services, "outbox")
        self._queries = queries
        # A server that does not answer must not hold up the outbox's card or a report.
        self._send_jobs = JobQueue("send")
        self._known: dict[int, OutboxMessage] | None = None
        """The messages by their numbers, as last seen. It is None before the first poll."""
        panel.presenters[Proposed] = self._show_draft
        panel.presenters[Dispatch] = self._show_dispatch
        panel.conversation.card_actions |= {
            msg("Call…"): self.call,
            msg("Log…"): self.log,
            msg("Report…"): self._save_report,
        }
        panel.add_menu_item("Call the &expert…", self.call, "Ctrl+E")
        panel.add_menu_item("Write in the lo&gbook…", self.log, "Ctrl+G")
        panel.add_menu_item("Outbo&x", self.show_outbox, "Ctrl+U")
        self._next_poll = QTimer(self, singleShot=True)
        self._next_poll.timeout.connect(self.poll)
        self._next_poll.start(_FIRST_POLL_DELAY_MS)

    def call(self, about: Card | None = None) -> None:
        """Shows who is on call, with a draft that holds a card's answer and picture."""
        self._queries.ask(_draft_query("call", about))

    def log(self, about: Card | None = None) -> None:
        """Drafts a logbook entry that holds a card's answer and picture."""
        self._queries.ask(_draft_query("log_entry", about))

    def show_outbox(self) -> None:
        def work() -> Dispatch:
            return self.services.post.history()

        self.run_for_card("Reading the outbox…", work, self.panel.present)

    def poll(self) -> None:
        """Retries the queued messages, fetches replies, and shows whatever has changed."""

        def work() -> tuple[str, Dispatch]:
            post = self.services.post
            return post.catch_up(), post.history(datetime.now().astimezone() - _FOLLOWED_FOR)

        self._send_jobs.run(work, lambda found: self._on_polled(*found), self._on_poll_failed)

    def stop(self) -> None:
        self._next_poll.stop()
        self._send_jobs.stop()
        super().stop()

    def _show_draft(self, card: Card, proposed: Proposed) -> None:
        card.show_answer(proposed, actions=BlockActions(send_draft=partial(self._send, card)))
        if proposed.draft and not proposed.emergency:
            composer = card.block_view(Composer)
            composer.add_warning(self._danger_warning(composer))

    def _danger_warning(self, composer: Composer) -> QWidget:
        """Returns a line that shows the emergency number once the operator types words of danger."""
        warning = label(call_now(self.services.settings.escalation.emergency), "strong")
        warning.hide()

        def check(typed: str) -> None:
            if warning.isHidden() and is_life_at_risk(typed):
                warning.show()

        composer.subject.textEdited.connect(check)
        # Only the line being edited is read: the evidence below it can be very long.
        composer.text.textChanged.connect(lambda: check(composer.text.textCursor().block().text()))
        return warning

    def _send(self, card: Card, draft: Draft) -> None:
        composer = card.block_view(Composer)

        def on_refused(reason: str) -> None:
            if self.panel.conversation.holds(card):
                composer.setEnabled(True)
                card.show_progress(reason)

        card.show_progress("Sending…")
        self._send_jobs.run(
            lambda: self.services.post.send(draft), partial(self._on_sent, card), on_refused
        )

    def _show_dispatch(self, card: Card, dispatch: Dispatch) -> None:
        card.show_progress("")
        actions = BlockActions(send_again=self._send_again, withdraw=self._withdraw)
        card.show_answer(dispatch, actions=actions)

    def _send_again(self, number: int) -> None:
        self._change_outbox(lambda: self.services.post.send_again(number))

    def _withdraw(self, number: int) -> None:
        self._change_outbox(lambda: self.services.post.withdraw(number))

    def _change_outbox(self, change: Callable[[], object]) -> None:
        self._send_jobs.run(change, lambda _: self.poll(), self.panel.show_notice)

    def _on_sent(self, card: Card, dispatch: Dispatch) -> None:
        """Shows what became of a message, on a new card if its own has been cleared away."""
        if not self.panel.conversation.holds(card):
            card = self.panel.conversation.add_card("")
        self._show_dispatch(card, dispatch)
        self._known = (self._known or {}) | {each.number: each for each in dispatch.messages}

    def _on_polled(self, failure: str, history: Dispatch) -> None:
        self._next_poll.start(_POLL_INTERVAL_MS)
        known = self._known
        self._known = {each.number: each for each in history.messages}
        if known is None:
            if any(each.state in _UNSETTLED for each in history.messages):
                self._show_dispatch(self.panel.conversation.add_card(""), history)
            return
        cards = self._cards_by_message()
        for number, message in self._known.items():
            before, card = known.get(number), cards.get(number)
            if before and (before.state, before.replies) != (message.state, message.replies):
                # A reply must be seen, so it gets a new card at the end of the conversation.
                if card is None or before.replies != message.replies:
                    card = self.panel.conversation.add_card("")
                self._show_dispatch(card, self.services.post.told(message))
            elif card:
                card.show_progress(failure)

    def _cards_by_message(self) -> dict[int, Card]:
        """Returns the cards that show a single message, by that message's number."""
        return {
            card.answer.messages[0].number: card
            for card in self.panel.conversation.cards
            if isinstance(card.answer, Dispatch) and len(card.answer.messages) == 1
        }

    def _on_poll_failed(self, reason: str) -> None:
        self._next_poll.start(_POLL_INTERVAL_MS)
        self.panel.show_notice(reason)

    def _save_report(self, card: Card) -> None:
        answer, picture = card.answer, card.picture
        if answer is None:
            return
        self.save_as(
            card,
            "Save a report",
            "Reports (*.pdf *.html)",
            dated_file_name("report", answer, ".pdf"),
            lambda path: save_report(path, answer, attached(picture)),
        )


def _draft_query(intent: str, about: Card | None) -> Query:
    """Builds the query for a draft with no words of its own, about a card or about nothing."""
    if about is None or about.answer is None:
        return Query(intent=intent)
    answer, capture = about.answer, None
    if about.picture is not None:
        # A draft takes only the picture from a capture, so its widgets need not be read again.
        capture = Decoding(
            conclusion="", severity=answer.severity, origin=answer.origin, picture=about.picture
        )
    return Query(intent=intent, last_answer=answer, points_back=True, capture=capture)
