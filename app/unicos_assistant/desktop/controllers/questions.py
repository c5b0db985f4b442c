"""Takes typed questions to the assistant: the exact answer first, then whatever the model adds."""

import gc
import importlib
import threading
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QStringListModel, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut

from unicos_assistant.adapters.config.locations import login
from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.desktop.blocks.card import Card, refusal
from unicos_assistant.desktop.blocks.replies import Assurance, earlier_turns
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.audit_viewer import AuditViewer
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.question_box import QuestionBox
from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer, Decoding, Origin
from unicos_assistant.domain.code import Trace
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.dialogue import Reply, Route, Turn
from unicos_assistant.domain.passwords import without_passwords
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, shortened
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.messages.emergency import number_alone

_WARM_UP_MS = 1_500
_LOADED_AHEAD = (
    "unicos_assistant.assistant.supervisor",
    "unicos_assistant.assistant.model.elaboration",
    "pyqtgraph",
)
_WORKING = "The model is working on it. Esc stops it."
_ROUTES: dict[type[Answer], Route] = {
    Decoding: Route.DECODE,
    Diagnosis: Route.ROOT_CAUSE,
    Trace: Route.TRACE,
    Report: Route.STATUS,
    Anomalies: Route.DIAGNOSTICS,
}


@dataclass(eq=False)
class _Asked:
    card: Card
    stop: threading.Event = field(default_factory=threading.Event)
    assurance: Assurance | None = None


class QuestionController(Controller):
    _grown = Signal(object, object)

    def __init__(self, panel: Panel, services: Services, aliases: QStringListModel) -> None:
        super().__init__(panel, aliases, "ask")
        self.assistant, self._conversation = Assistant(services), Conversation(login())
        self._thinking, self._open = JobQueue("model"), list[_Asked]()
        # The emergency number must not queue behind a question that waits for the plant.
        self._emergencies = JobQueue("emergency")
        self._is_warm = False
        self.box = QuestionBox(aliases)
        self.box.asked.connect(self.ask)
        self.box.textEdited.connect(self._warm_up_fully)
        panel.question_row.insertWidget(0, self.box, 1)
        QShortcut(QKeySequence("Ctrl+F"), panel, self.box.setFocus)
        QShortcut(QKeySequence("Esc"), panel, self.cancel)
        panel.menu.addAction("A&udit log…", lambda: AuditViewer(services.audit, panel))
        panel.conversation.answered.connect(self._notice)
        panel.conversation.cleared.connect(self._forget)
        self._grown.connect(self._on_grown)
        self.lane.run(self._resume, self._show_earlier, panel.show_notice)
        QTimer.singleShot(_WARM_UP_MS, self, self._warm_up)

    @property
    def is_busy(self) -> bool:
        return bool(self._open)

    def ask(self, question: str) -> None:
        """The model leaves an older question for this one."""
        for each in self._open:
            if each.assurance:
                each.stop.set()
        asked = _Asked(self.panel.conversation.add_card("Looking…"))
        typed = " ".join(without_passwords(question[:2000]).split())
        asked.card.show_question(shortened(typed, 200))
        self._open.append(asked)
        self.panel.reveal()

        def work() -> tuple[Reply, bool] | None:
            if asked.stop.is_set():
                return None
            reply = self.assistant.answer(question, self._conversation)
            return reply, self.assistant.can_elaborate(reply)

        lane = self.lane
        if is_life_at_risk(question):
            # The number shows at once. The on-call list and the draft replace it when they are ready.
            number = self.assistant.services.settings.escalation.emergency
            asked.card.show_answer(number_alone(number))
            lane = self._emergencies
        lane.run(
            work,
            lambda found: self._on_answered(asked, *found) if found else None,
            partial(self._fail, asked),
        )

    def cancel(self) -> None:
        for asked in list(self._open):
            asked.stop.set()
            if not asked.assurance:
                self._fail(asked, "You stopped it.")

    def stop(self) -> None:
        for asked in self._open:
            asked.stop.set()
        super().stop()
        self._thinking.stop()
        self._emergencies.stop()
        self.assistant.close()

    def _on_answered(self, asked: _Asked, reply: Reply, can_elaborate: bool) -> None:
        conversation = self.panel.conversation
        if asked not in self._open or not conversation.holds(asked.card):
            self._close(asked)
            return
        card = asked.card
        card.show_understood(reply)
        for place, part in enumerate(reply.parts):
            card = conversation.add_card("", after=card) if place else card
            card.is_asked, card.reply = True, reply
            self._present(card, reply, part)
        if reply.route is not Route.OFF_TOPIC or reply.warning:
            asked.assurance = Assurance(reply)
            asked.card.show_assurance(asked.assurance)
        if not can_elaborate or asked is not self._open[-1]:
            self._close(asked)
            return
        asked.card.show_progress(_WORKING)

        def finish(fuller: Reply) -> None:
            self._on_grown(asked, fuller)
            self._close(asked)
            if fuller.drafted and conversation.holds(asked.card):
                self.panel.present(conversation.add_card("", after=asked.card), fuller.drafted)

        self._thinking.run(
            lambda: self.assistant.elaborate(reply, asked.stop, partial(self._grown.emit, asked)),
            finish,
            partial(self._fail, asked),
        )

    def _present(self, card: Card, _reply: Reply, part: Answer) -> None:
        self.panel.present(card, part)

    def _on_grown(self, asked: _Asked, reply: Reply) -> None:
        if asked.assurance and self.panel.conversation.holds(asked.card):
            asked.card.reply = reply
            asked.assurance.show_reply(reply)

    def _fail(self, asked: _Asked, reason: str) -> None:
        is_waiting = asked in self._open and self.panel.conversation.holds(asked.card)
        self._close(asked)
        if is_waiting and asked.card.answer:
            asked.card.show_progress(reason)
        elif is_waiting:
            asked.card.show_answer(refusal("That was not answered.", reason))

    def _close(self, asked: _Asked) -> None:
        self._open = [each for each in self._open if each is not asked]
        if self.panel.conversation.holds(asked.card):
            asked.card.show_progress("")

    def _notice(self, card: Card) -> None:
        """An answer to a button or a capture is audited, and can be followed up, like a typed one."""
        answer = card.answer
        if card.is_asked or answer is None or not (route := _ROUTES.get(type(answer))):
            return
        is_latest = card is self.panel.conversation.cards[-1]
        is_new = card.property("audited") != answer.conclusion
        card.setProperty("audited", answer.conclusion)

        def note() -> str:
            if is_latest:
                self._conversation.notice(answer, route)
            return self.assistant.services.audit.record_answer(route, answer) if is_new else ""

        self.lane.run(
            note,
            lambda failure: self.panel.show_notice(failure) if failure else None,
            self.panel.show_notice,
        )

    def _resume(self) -> list[Turn]:
        self._conversation, turns = self.assistant.resume(login())
        return turns

    def _show_earlier(self, turns: list[Turn]) -> None:
        if turns:
            earlier = Answer(
                conclusion=f"{counted(len(turns), 'question')} from before the panel was last closed.",
                severity=Severity.NORMAL,
                origin=Origin("Saved conversation", turns[-1].at, is_time_known=True),
                advice="Those answers may be out of date. Ctrl+L clears them.",
            )
            self.panel.conversation.add_card("").show_answer(earlier, earlier_turns(turns))

    def _forget(self) -> None:
        def forget() -> None:
            self._conversation = Conversation(login())
            self.assistant.forget(login())

        self.cancel()
        self.lane.run(forget, lambda _: None, self.panel.show_notice)

    def _warm_up(self, *, fully: bool = False) -> None:
        def load() -> None:
            for name in _LOADED_AHEAD:
                gc.freeze()  # Or each search for cycles would go through all the libraries, for 200 ms.
                importlib.import_module(name)
            self.assistant.warm_up(fully=fully)
            gc.freeze()

        # Not on the questions' lane: most of them need no embedder, and must not wait for one.
        self._thinking.run(load, lambda _: None, self.panel.show_notice)

    def _warm_up_fully(self) -> None:
        """The embedders take much memory, so they wait until somebody begins to type."""
        if not self._is_warm:
            self._is_warm = True
            self._warm_up(fully=True)
