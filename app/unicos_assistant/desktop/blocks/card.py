"""The frame that every answer shares: how much it matters, the conclusion, its source and its age."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from unicos_assistant.desktop.blocks.basic import block_widget
from unicos_assistant.desktop.widgets import (
    SEVERITY_WORDS,
    STRETCH,
    breakable,
    button,
    column,
    framed,
    label,
    row,
    with_sign,
)
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.dialogue import Reply
from unicos_assistant.domain.messages import Dispatch, Proposed
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import age
from unicos_assistant.views.as_text import as_text, provenance
from unicos_assistant.views.language import in_language
from unicos_assistant.views.replies import understood_line


def refusal(conclusion: str, advice: str) -> Answer:
    origin = Origin("Nothing was read", datetime.now().astimezone(), is_time_known=True)
    return Answer(
        conclusion=conclusion,
        severity=Severity.UNKNOWN,
        origin=origin,
        advice=advice,
        could_not_look=True,
    )


class Card(QFrame):
    """Made when the question is asked, so that a late answer can only land in its own place."""

    answered = Signal()
    question_chosen = Signal(str)
    """The operator clicked a question that the answer offers."""
    device_chosen = Signal(str)
    """The operator clicked a device, to have it diagnosed."""

    def __init__(self, question: str, offers: Mapping[str, Callable[["Card"], None]]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.answer: Answer | None = None
        self.is_pinned = False
        """It is not cleared away, since it holds the means to stop something."""
        self._conclusion = label("")
        self.reply: Reply | None = None
        """The whole that its answer is a part of."""
        self.is_asked = False
        """In free text."""
        self.picture: Picture | None = None
        """What the question was asked about. It goes with a call or an entry."""
        self._verdict: QWidget = label(question, "muted")
        self._details = QWidget()
        self._age = label("", "small", wraps=False)
        self._progress = label("", "small")
        self._source = label("", "small")
        self._copy = button("Copy", self.copy_text, "link")
        self._copy.setAccessibleName("Copy this answer as text")
        self._offers = framed(
            row(
                *(button(text, partial(act, self), "link") for text, act in offers.items()),
                spacing=2,
            )
        )
        self._footer = framed(
            column(self._source, self._progress, row(self._offers, STRETCH, self._copy), spacing=2)
        )
        self._question, self._extra, self._assurance = label("", "muted"), QWidget(), QWidget()
        self._understood = label("", "small")
        self._column = column(
            self._question,
            self._understood,
            self._verdict,
            self._details,
            self._extra,
            self._assurance,
            self._footer,
            spacing=10,
        )
        self._column.setContentsMargins(14, 12, 14, 10)
        self.setLayout(self._column)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for each in (
            self._question,
            self._understood,
            self._details,
            self._extra,
            self._assurance,
            self._footer,
            self._progress,
        ):
            each.hide()

    def show_question(self, typed: str) -> None:
        self.is_asked = True
        self._question.setText(breakable(typed))
        self._question.show()

    def show_understood(self, reply: Reply) -> None:
        """Shows, under the question, how it was understood."""
        self._understood.setText(breakable(in_language(understood_line(reply), reply.language)))
        self._understood.setVisible(bool(reply.understood))

    def show_assurance(self, assurance: QWidget) -> None:
        self._assurance = self._swap(self._assurance, assurance)

    def show_answer(self, answer: Answer, details: QWidget | None = None) -> None:
        self.answer = answer
        if blocks := in_language(answer.blocks, answer.language):
            widgets = [block_widget(each, self.question_chosen.emit) for each in blocks]
            details = framed(column(*filter(None, [details, *widgets])))
        self._age = label("", "small", wraps=False)
        badge = label(SEVERITY_WORDS[answer.severity].upper(), "badge", wraps=False)
        badge.setProperty("tone", answer.severity.value)
        conclusion = self._conclusion = label(breakable(answer.conclusion), "conclusion")
        conclusion.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        verdict = column(
            row(with_sign(answer.severity, badge), STRETCH, self._age), conclusion, spacing=6
        )
        if answer.advice:
            verdict.addWidget(label(answer.advice))
        had_focus = self.isAncestorOf(self.window().focusWidget())
        self._verdict = self._swap(self._verdict, framed(verdict))
        self._details = self._swap(self._details, details or QWidget())
        self._details.setVisible(details is not None)
        self._source.setText(provenance(answer.origin))
        self._offers.setVisible(not isinstance(answer, Proposed | Dispatch))
        self._footer.show()
        self.setAccessibleName(answer.conclusion)
        self.show_age(datetime.now().astimezone())
        if had_focus:
            self.setFocus()
        self.answered.emit()

    def restate(self, answer: Answer) -> None:
        """The same answer, a moment later."""
        self.answer = answer
        self._conclusion.setText(breakable(answer.conclusion))

    def show_extra(self, extra: QWidget) -> None:
        """What another desk adds to the answer. It stays when the answer is shown anew."""
        self._extra = self._swap(self._extra, extra)

    def show_progress(self, text: str) -> None:
        """What is still being added to the answer; empty when it is whole."""
        self._progress.setText(text)
        self._progress.setVisible(bool(text))

    def show_age(self, now: datetime) -> None:
        if self.answer:
            origin = self.answer.origin
            self._age.setText(
                ("" if origin.is_time_known else "read ") + age(now - origin.taken_at)
            )

    def _swap(self, old: QWidget, new: QWidget) -> QWidget:
        self._column.replaceWidget(old, new)
        old.hide()
        old.deleteLater()
        return new

    def copy_text(self) -> None:
        if self.answer:
            QGuiApplication.clipboard().setText(as_text(self.answer))
