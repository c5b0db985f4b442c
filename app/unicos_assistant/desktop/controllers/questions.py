"""Takes typed questions to the assistant, and shows the exact answer first, then what the model adds."""

import gc
import importlib
import threading
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut

from unicos_assistant.adapters.config.locations import login
from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.capabilities.registry import INTENTS, intent_that_gave
from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.replies import Assurance, earlier_turns
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.queries import INTENT_PROPERTY
from unicos_assistant.desktop.jobs import JobQueue, ignore
from unicos_assistant.desktop.windows.audit_viewer import AuditViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.question_box import QuestionBox
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.dialogue import Reply, Route, Turn
from unicos_assistant.domain.messages import Dispatch, Proposed
from unicos_assistant.domain.passwords import without_passwords
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.wording import shortened
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.messages.emergency import number_alone

_WARM_UP_DELAY_MS = 1_500
_PRELOADED_MODULES = ("unicos_assistant.assistant.model.elaboration", "pyqtgraph")
_MAX_SCRUBBED_LENGTH = 2_000
_MAX_SHOWN_LENGTH = 200


@dataclass(eq=False)
class _PendingQuestion:
    """A question whose answer, or the model's addition to it, has not arrived yet."""

    card: Card
    stop: threading.Event = field(default_factory=threading.Event)
    assurance: Assurance | None = None
    """The part of the card that the model writes in. It is None until the exact answer shows."""


class QuestionController(Controller):
    """Owns the question box and the conversation that follow-up questions refer to."""

    _model_progressed = Signal(object, object)

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "ask")
        self.assistant = Assistant(services)
        self._conversation = Conversation(login())
        self._pending: list[_PendingQuestion] = []
        self._model_jobs = JobQueue("model")
        # The emergency number must not queue behind a question that waits for the plant.
        self._emergency_jobs = JobQueue("emergency")
        self._is_fully_warm = False

        self.box = QuestionBox(panel.name_index)
        self.box.asked.connect(self.ask)
        self.box.textEdited.connect(self._warm_up_fully)
        panel.question_row.insertWidget(0, self.box, 1)
        QShortcut(QKeySequence("Ctrl+F"), panel, self.box.setFocus)
        QShortcut(QKeySequence("Esc"), panel, self.cancel)
        panel.add_menu_item("A&udit log…", lambda: AuditViewer(services.audit, panel))

        panel.conversation.question_chosen.connect(self.ask)
        panel.conversation.answered.connect(self._record_button_answer)
        panel.conversation.cleared.connect(self._forget_conversation)
        self._model_progressed.connect(self._show_model_text)
        self.jobs.run(self._resume_conversation, self._show_earlier_turns, panel.show_notice)
        QTimer.singleShot(_WARM_UP_DELAY_MS, self, self._warm_up)

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    def ask(self, question: str) -> None:
        """Answers a question on a new card. The model stops its work on any older one."""
        for older in self._pending:
            if older.assurance:
                older.stop.set()
        pending = _PendingQuestion(self.panel.conversation.add_card("Looking…"))
        typed = " ".join(without_passwords(question[:_MAX_SCRUBBED_LENGTH]).split())
        pending.card.show_question(shortened(typed, _MAX_SHOWN_LENGTH))
        self._pending.append(pending)
        self.panel.reveal()

        def work() -> tuple[Reply, bool] | None:
            if pending.stop.is_set():
                return None
            reply = self.assistant.answer(question, self._conversation)
            return reply, self.assistant.can_elaborate(reply)

        def on_done(found: tuple[Reply, bool] | None) -> None:
            if found:
                self._on_answered(pending, *found)

        jobs = self.jobs
        if is_life_at_risk(question):
            # The number shows at once. The on-call list and the draft replace it when they are ready.
            pending.card.show_answer(number_alone(self.services.settings.escalation.emergency))
            jobs = self._emergency_jobs
        jobs.run(work, on_done, partial(self._fail, pending))

    def cancel(self) -> None:
        """Stops every question that is still being answered."""
        for pending in list(self._pending):
            pending.stop.set()
            if not pending.assurance:
                self._fail(pending, msg("You stopped it."))

    def stop(self) -> None:
        for pending in self._pending:
            pending.stop.set()
        super().stop()
        self._model_jobs.stop()
        self._emergency_jobs.stop()
        self.assistant.close()

    def _on_answered(self, pending: _PendingQuestion, reply: Reply, can_elaborate: bool) -> None:
        if not self._is_awaited(pending):
            self._finish(pending)
            return
        self._show_reply(pending, reply)
        if can_elaborate and pending is self._pending[-1]:
            self._elaborate(pending, reply)
        else:
            self._finish(pending)

    def _show_reply(self, pending: _PendingQuestion, reply: Reply) -> None:
        """Shows each part of the reply on a card of its own, starting with the question's."""
        card = pending.card
        card.show_understood(reply)
        for number, part in enumerate(reply.parts):
            if number > 0:
                card = self.panel.conversation.add_card("", after=card)
            card.is_asked, card.reply = True, reply
            self.panel.present(card, part)
        if reply.route is not Route.OFF_TOPIC or reply.warning:
            pending.assurance = Assurance(reply)
            pending.card.show_assurance(pending.assurance)

    def _elaborate(self, pending: _PendingQuestion, reply: Reply) -> None:
        """Lets the language model add to the reply, and streams its words onto the card."""
        conversation = self.panel.conversation
        pending.card.show_progress("The model is working on it. Esc stops it.")

        def work() -> Reply:
            on_progress = partial(self._model_progressed.emit, pending)
            return self.assistant.elaborate(reply, pending.stop, on_progress)

        def on_done(fuller: Reply) -> None:
            self._show_model_text(pending, fuller)
            self._finish(pending)
            if fuller.drafted and conversation.holds(pending.card):
                self.panel.present(conversation.add_card("", after=pending.card), fuller.drafted)

        self._model_jobs.run(work, on_done, partial(self._fail, pending))

    def _show_model_text(self, pending: _PendingQuestion, reply: Reply) -> None:
        if pending.assurance and self.panel.conversation.holds(pending.card):
            pending.card.reply = reply
            pending.assurance.show_reply(reply)

    def _is_awaited(self, pending: _PendingQuestion) -> bool:
        return pending in self._pending and self.panel.conversation.holds(pending.card)

    def _fail(self, pending: _PendingQuestion, reason: str) -> None:
        is_awaited = self._is_awaited(pending)
        self._finish(pending)
        if not is_awaited:
            return
        if pending.card.answer:
            pending.card.show_progress(reason)
        else:
            pending.card.show_answer(refusal(msg("That was not answered."), reason))

    def _finish(self, pending: _PendingQuestion) -> None:
        self._pending = [each for each in self._pending if each is not pending]
        self.show_progress(pending.card, "")

    def _record_button_answer(self, card: Card) -> None:
        """Audits the answer to a button or a capture, and lets it be followed up like a typed one."""
        answer = card.answer
        if card.is_asked or answer is None or isinstance(answer, Proposed | Dispatch):
            return
        intent = card.property(INTENT_PROPERTY) or intent_that_gave(answer.kind)
        if not intent:
            return
        route = INTENTS[intent].route
        is_latest = card is self.panel.conversation.cards[-1]
        is_new = card.property("audited") != answer.conclusion
        card.setProperty("audited", answer.conclusion)

        def record() -> str:
            if is_latest:
                self._conversation.notice(answer, route)
            return self.services.audit.record_answer(route, answer) if is_new else ""

        def on_recorded(failure: str) -> None:
            if failure:
                self.panel.show_notice(failure)

        self.jobs.run(record, on_recorded, self.panel.show_notice)

    def _resume_conversation(self) -> list[Turn]:
        self._conversation, turns = self.assistant.resume(login())
        return turns

    def _show_earlier_turns(self, turns: list[Turn]) -> None:
        if not turns:
            return
        summary = Answer(
            conclusion=msg_plural(
                "{count} question from before the panel was last closed.",
                "{count} questions from before the panel was last closed.",
                len(turns),
            ),
            severity=Severity.NORMAL,
            origin=Origin(msg("Saved conversation"), turns[-1].at, is_time_known=True),
            advice=msg("Those answers may be out of date. Ctrl+L clears them."),
        )
        self.panel.conversation.add_card("").show_answer(summary, earlier_turns(turns))

    def _forget_conversation(self) -> None:
        def forget() -> None:
            self._conversation = Conversation(login())
            self.assistant.forget(login())

        self.cancel()
        self.jobs.run(forget, ignore, self.panel.show_notice)

    def _warm_up(self, *, fully: bool = False) -> None:
        """Loads what the first question would otherwise wait for."""

        def load() -> None:
            for name in _PRELOADED_MODULES:
                # Otherwise each garbage collection would go through all the libraries, for 200 ms.
                gc.freeze()
                importlib.import_module(name)
            self.assistant.warm_up(fully=fully)
            gc.freeze()

        # Most questions need no embedder, so this must not run on their queue and make them wait.
        self._model_jobs.run(load, ignore, self.panel.show_notice)

    def _warm_up_fully(self) -> None:
        """Loads the embedders too. They take much memory, so this waits until somebody types."""
        if not self._is_fully_warm:
            self._is_fully_warm = True
            self._warm_up(fully=True)
