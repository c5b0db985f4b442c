"""The card that shows one answer: its severity, conclusion, blocks, source and age."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from unicos_assistant.desktop.blocks.checklist import ChecklistView
from unicos_assistant.desktop.blocks.context import BlockActions, BlockContext
from unicos_assistant.desktop.blocks.renderer import block_widget, blocks_widget
from unicos_assistant.desktop.widgets import (
    STRETCH,
    breakable,
    button,
    column,
    framed,
    label,
    row,
    with_sign,
)
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.blocks import Block, Checklist, ContactList
from unicos_assistant.domain.dialogue import Reply
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import age
from unicos_assistant.views.as_text import as_text
from unicos_assistant.views.language import translator
from unicos_assistant.views.replies import understood_line

_Widget = TypeVar("_Widget", bound=QWidget)


def refusal(conclusion: str, advice: str) -> Answer:
    """Builds the answer for a request that could not be carried out."""
    return replace(remark(conclusion, Outcome.UNKNOWN, could_not_look=True), advice=advice)


class Card(QFrame):
    """Shows any answer. It is made when the question is asked, so a late answer lands in its own place."""

    answered = Signal()
    question_chosen = Signal(str)
    """The operator clicked a question that the answer offers."""
    device_chosen = Signal(str)
    """The operator clicked a device, to have it diagnosed."""
    code_chosen = Signal(object)
    """The operator clicked a location in the code."""
    passage_chosen = Signal(object)
    """The operator clicked the citation of a search hit."""

    def __init__(self, question: str, offers: Mapping[str, Callable[["Card"], None]]) -> None:
        """`offers` holds what can be done with any answer, by the caption of its button."""
        super().__init__()
        self.setObjectName("card")
        self.answer: Answer | None = None
        self.reply: Reply | None = None
        """The reply that the answer is a part of."""
        self.picture: Picture | None = None
        """The picture that the question was about. It goes with a call or a logbook entry."""
        self.is_asked = False
        """Whether the question was typed as free text."""
        self.is_pinned = False
        """A pinned card is not cleared away, since it holds the means to stop something."""
        self._translate = translator("en")
        self._question, self._understood = label("", "muted"), label("", "small")
        self._verdict: QWidget = label(question, "muted")
        self._conclusion, self._age = label(""), label("", "small", wraps=False)
        self._details, self._extra, self._assurance = QWidget(), QWidget(), QWidget()
        self._source, self._progress = label("", "small"), label("", "small")
        self._offer_buttons = {
            caption: button(caption, partial(action, self), "link")
            for caption, action in offers.items()
        }
        self._offers = framed(row(*self._offer_buttons.values(), spacing=0))
        self._copy = button("", self.copy_text, "link")
        buttons = row(self._offers, STRETCH, self._copy, spacing=0)
        self._footer = framed(column(self._source, self._progress, buttons, spacing=2))
        self._heading = framed(column(self._question, self._understood, spacing=2))
        lower_parts = (self._details, self._extra, self._assurance, self._footer)
        self._column = column(self._heading, self._verdict, *lower_parts, spacing=10)
        self._column.setContentsMargins(14, 12, 14, 10)
        self.setLayout(self._column)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for part in (self._heading, self._understood, self._progress, *lower_parts):
            part.hide()

    def show_question(self, typed: str) -> None:
        self.is_asked = True
        self._question.setText(breakable(typed))
        self._heading.show()

    def show_understood(self, reply: Reply) -> None:
        """Shows, under the question, how it was understood."""
        self._understood.setText(breakable(understood_line(reply)))
        self._understood.setVisible(bool(reply.understood))
        self._heading.show()

    def show_assurance(self, assurance: QWidget) -> None:
        self._assurance = self._swap(self._assurance, assurance)

    def show_answer(
        self,
        answer: Answer,
        controls: QWidget | None = None,
        *,
        actions: BlockActions | None = None,
        leading: Sequence[Block] = (),
    ) -> None:
        """Shows the answer with all of its blocks, in place of any earlier one.

        `leading` blocks come before the answer's own, and `controls` after them.
        """
        self.answer, self._translate = answer, translator(answer.language)
        had_focus = self.isAncestorOf(self.window().focusWidget())
        self._verdict = self._swap(self._verdict, self._verdict_widget(answer))
        self._show_details([*leading, *answer.details()], controls, self._context(actions))
        self._show_footer(answer)
        self.setAccessibleName(self._translate(answer.conclusion))
        self.show_age(datetime.now().astimezone())
        if had_focus:
            self.setFocus()
        self.answered.emit()

    def restate(self, answer: Answer) -> None:
        """Shows the same answer a moment later, by updating its conclusion and checklist in place."""
        self.answer = answer
        self._conclusion.setText(breakable(self._translate(answer.conclusion)))
        for block in answer.details():
            if isinstance(block, Checklist):
                self.block_view(ChecklistView).show_items(block)

    def block_view(self, kind: type[_Widget]) -> _Widget:
        """Returns the widget of this class that shows one of the present answer's blocks."""
        if (view := self._details.findChild(kind)) is None:
            raise LookupError(f"The card shows no {kind.__name__}")
        return view

    def show_extra(self, blocks: Iterable[Block]) -> None:
        """Shows blocks that add to the answer. They stay when another answer replaces it."""
        context = self._context()
        widgets = (block_widget(block, context) for block in blocks)
        self._extra = self._swap(self._extra, framed(column(*widgets, spacing=2)))

    def show_progress(self, text: str) -> None:
        """Says what is still being added to the answer. An empty text means that it is whole."""
        self._progress.setText(self._translate(text))
        self._progress.setVisible(bool(text))

    def show_age(self, now: datetime) -> None:
        if self.answer:
            origin = self.answer.origin
            elapsed = age(now - origin.taken_at)
            text = elapsed if origin.is_time_known else msg("read {age}", age=elapsed)
            self._age.setText(self._translate(text))

    def copy_text(self) -> None:
        if self.answer:
            QGuiApplication.clipboard().setText(as_text(self.answer))

    def _context(self, actions: BlockActions | None = None) -> BlockContext:
        return BlockContext(
            translate=self._translate,
            ask=self.question_chosen.emit,
            diagnose=self.device_chosen.emit,
            open_code=self.code_chosen.emit,
            open_passage=self.passage_chosen.emit,
            actions=actions or BlockActions(),
            previous=self._details,
        )

    def _verdict_widget(self, answer: Answer) -> QWidget:
        badge = label(self._translate(answer.severity.label).upper(), "badge", wraps=False)
        badge.setProperty("tone", answer.severity.value)
        self._age = label("", "small", wraps=False)
        self._conclusion = label(breakable(self._translate(answer.conclusion)), "conclusion")
        self._conclusion.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        top = row(with_sign(answer.severity, badge), STRETCH, self._age)
        lines = column(top, self._conclusion, spacing=6)
        if answer.advice:
            lines.addWidget(label(self._translate(answer.advice)))
        return framed(lines)

    def _show_details(
        self, blocks: Sequence[Block], controls: QWidget | None, context: BlockContext
    ) -> None:
        # Phone numbers must stay in view when the report on a call replaces its draft.
        if contacts := [each for each in blocks if isinstance(each, ContactList)]:
            self.show_extra(contacts)
        others = [each for each in blocks if not isinstance(each, ContactList)]
        layout = column(spacing=6)
        if others:
            layout.addWidget(blocks_widget(others, context))
        if controls is not None:
            layout.addWidget(controls)
        self._details = self._swap(self._details, framed(layout))
        self._details.setVisible(layout.count() > 0)

    def _show_footer(self, answer: Answer) -> None:
        self._source.setText(self._translate(answer.origin.description))
        for caption, offer in self._offer_buttons.items():
            offer.setText(self._translate(caption))
        self._offers.setVisible(answer.can_be_forwarded)
        self._copy.setText(self._translate(msg("Copy")))
        self._copy.setAccessibleName(self._translate(msg("Copy this answer as text")))
        self._footer.show()

    def _swap(self, old: QWidget, new: QWidget) -> QWidget:
        self._column.replaceWidget(old, new)
        old.hide()
        old.deleteLater()
        return new
