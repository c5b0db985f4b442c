"""Takes an answer to the expert, the logbook or a report, and follows what was sent."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.messages import Composer, contact_list, message_list
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.printing import save_report
from unicos_assistant.desktop.widgets import column, framed, label
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.messages import Delivery, Dispatch, Draft, Message, Proposed
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.messages.emergency import call_now
from unicos_assistant.services.pictures import attached

_FIRST_LOOK_MS, _LOOK_MS = 2_000, 20_000
_FOLLOWED = timedelta(hours=24)


class MessageController(Controller):
    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "draft")
        # A silent server must not hold up the next phone number.
        self._services, self._sending = services, JobQueue("send")
        self._known: dict[int, Message] | None = None
        panel.presenters[Proposed] = self._show_draft
        panel.presenters[Dispatch] = self._show_dispatch
        panel.conversation.offers |= {
            "Call…": self.call,
            "Log…": self.log,
            "Report…": self._choose_report,
        }
        for text, keys, action in (
            ("Call the &expert…", "Ctrl+E", lambda: self.call(None)),
            ("Write in the lo&gbook…", "Ctrl+G", lambda: self.log(None)),
            ("Outbo&x", "Ctrl+U", self.show_outbox),
        ):
            panel.addAction(panel.menu.addAction(text, QKeySequence(keys), action))
        self._next_look = QTimer(self, singleShot=True)
        self._next_look.timeout.connect(self.look)
        self._next_look.start(_FIRST_LOOK_MS)

    def call(self, about: Card | None) -> None:
        answer, picture = (about.answer, about.picture) if about else (None, None)
        self._open(
            "Looking up who is on call…",
            lambda: self._services.drafter.call("", answer, attached(picture)),
        )

    def log(self, about: Card | None) -> None:
        answer, picture = (about.answer, about.picture) if about else (None, None)
        self._open("Drafting…", lambda: self._services.drafter.entry("", answer, attached(picture)))

    def show_outbox(self) -> None:
        self._open("Reading the outbox…", lambda: self._services.post.history())  # noqa: PLW0108

    def look(self) -> None:
        def work() -> tuple[str, Dispatch]:
            post = self._services.post
            return post.catch_up(), post.history(datetime.now().astimezone() - _FOLLOWED)

        self._sending.run(work, lambda found: self._on_looked(*found), self._on_lost)

    def stop(self) -> None:
        self._next_look.stop()
        self._sending.stop()
        super().stop()

    def _open(self, title: str, question: Callable[[], Proposed | Dispatch]) -> None:
        self.answer(title, question, self.panel.present, lambda _: None)

    def _show_draft(self, card: Card, proposed: Proposed) -> None:
        details = column()
        if proposed.draft:
            composer = Composer(
                proposed.draft,
                proposed.destination,
                lambda draft: self._send(card, composer, draft),
            )
            if not proposed.emergency:
                details.addWidget(self._danger_warning(composer))
            details.addWidget(composer)
        card.show_answer(proposed, framed(details))
        if proposed.contacts:
            card.show_extra(contact_list(proposed.contacts))

    def _danger_warning(self, composer: Composer) -> QWidget:
        """Returns a line that shows the emergency number once the operator types words of danger."""
        warning = label(call_now(self._services.settings.escalation.emergency), "strong")
        warning.hide()

        def check(typed: str) -> None:
            if warning.isHidden() and is_life_at_risk(typed):
                warning.show()

        composer.subject.textEdited.connect(check)
        # Only the line being edited is read: the evidence below it can be very long.
        composer.text.textChanged.connect(lambda: check(composer.text.textCursor().block().text()))
        return warning

    def _send(self, card: Card, composer: Composer, draft: Draft) -> None:
        def refused(reason: str) -> None:
            if self.panel.conversation.holds(card):
                composer.setEnabled(True)
                card.show_progress(reason)

        card.show_progress("Sending…")
        self._sending.run(
            lambda: self._services.post.send(draft), partial(self._update, card), refused
        )

    def _show_dispatch(self, card: Card, dispatch: Dispatch) -> None:
        def act(name: str, number: int) -> None:
            self._sending.run(
                lambda: getattr(self._services.post, name)(number),
                lambda _: self.look(),
                self.panel.show_notice,
            )

        card.show_progress("")
        card.show_answer(
            dispatch,
            message_list(dispatch.messages, partial(act, "send_again"), partial(act, "withdraw")),
        )

    def _update(self, card: Card, dispatch: Dispatch) -> None:
        """What became of a message is told even if its card has been cleared away."""
        conversation = self.panel.conversation
        self._show_dispatch(
            card if conversation.holds(card) else conversation.add_card(""), dispatch
        )
        self._known = (self._known or {}) | {each.number: each for each in dispatch.messages}

    def _on_looked(self, failure: str, history: Dispatch) -> None:
        self._next_look.start(_LOOK_MS)
        known, self._known = self._known, {each.number: each for each in history.messages}
        if known is None:
            if any(
                each.state in (Delivery.QUEUED, Delivery.UNCONFIRMED) for each in history.messages
            ):
                self._show_dispatch(self.panel.conversation.add_card(""), history)
            return
        cards = {
            answer.messages[0].number: card
            for card in self.panel.conversation.cards
            if isinstance(answer := card.answer, Dispatch) and len(answer.messages) == 1
        }
        for number, message in self._known.items():
            before = known.get(number)
            if before and (before.state, before.replies) != (message.state, message.replies):
                # A reply must be seen, so it comes at the end of the conversation.
                is_in_place = number in cards and before.replies == message.replies
                card = cards[number] if is_in_place else self.panel.conversation.add_card("")
                self._show_dispatch(card, self._services.post.told(message))
            elif number in cards:
                cards[number].show_progress(failure)

    def _on_lost(self, reason: str) -> None:
        self._next_look.start(_LOOK_MS)
        self.panel.show_notice(reason)

    def _choose_report(self, card: Card) -> None:
        answer, picture = card.answer, card.picture
        if answer is None:
            return
        name = Path(f"report-{answer.origin.taken_at.astimezone():%Y%m%d-%H%M%S}.pdf")
        self.save_as(
            card,
            "Save a report",
            "Reports (*.pdf *.html)",
            name,
            lambda path: save_report(path, answer, attached(picture)),
        )
