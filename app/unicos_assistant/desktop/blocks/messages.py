"""Draws the people to call, a draft for the operator to edit, and what became of a message."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from unicos_assistant.desktop.blocks.context import BlockActions, BlockContext
from unicos_assistant.desktop.blocks.folding import Fold
from unicos_assistant.desktop.widgets import STRETCH, column, framed, label, row, rule, with_sign
from unicos_assistant.domain.blocks import ContactList, DeliveryReport, DraftForm
from unicos_assistant.domain.messages import Delivery, Draft, Purpose
from unicos_assistant.domain.text import msg, msg_context

_TEXT_HEIGHT = 170


def contact_list_widget(block: ContactList, context: BlockContext) -> QWidget:
    lines = (
        context.selectable_label(contact.description, "" if place else "strong")
        for place, contact in enumerate(block.contacts)
    )
    return framed(column(*lines, spacing=2))


class Composer(QWidget):
    """Lets the operator edit a draft. Only its button sends it: Enter in a field does not."""

    def __init__(self, block: DraftForm, context: BlockContext) -> None:
        super().__init__()
        draft, translate = block.draft, context.translate
        self._draft = draft
        self.to, self.author, self.subject = map(QLineEdit, (draft.to, draft.author, draft.subject))
        self.to.setPlaceholderText(translate(msg("The usual channel")))
        self.subject.setCursorPosition(0)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(translate(msg_context("form", "Message")))
        self.text.setPlainText(draft.text)
        self.text.setFixedHeight(_TEXT_HEIGHT)
        self._attachment_boxes = [
            QCheckBox(translate(msg("Attach {name}", name=each.name))) for each in draft.attachments
        ]
        for box in self._attachment_boxes:
            box.setChecked(True)
        form = QFormLayout()
        if draft.purpose is Purpose.CALL:
            form.addRow(translate(msg_context("form", "To")), self.to)
            caption, where = (
                msg("Send"),
                msg("Through {destination}", destination=block.destination),
            )
        else:
            caption = msg("Write the entry")
            where = msg("Into {destination}", destination=block.destination)
        form.addRow(translate(msg_context("form", "From")), self.author)
        form.addRow(translate(msg_context("form", "Subject")), self.subject)
        footer = row(context.label(where, "small"))
        if send := context.actions.send_draft:
            footer.addWidget(context.button(caption, partial(self._confirm, send), "primary"))
        self._column = column(rule(), form, self.text, *self._attachment_boxes, footer, spacing=6)
        self.setLayout(self._column)

    def add_warning(self, warning: QWidget) -> None:
        """Puts a warning above the fields."""
        self._column.insertWidget(0, warning)

    def _confirm(self, send: Callable[[Draft], None]) -> None:
        pairs = zip(self._draft.attachments, self._attachment_boxes, strict=True)
        self.setEnabled(False)
        send(
            replace(
                self._draft,
                to=self.to.text().strip(),
                author=self.author.text().strip() or self._draft.author,
                subject=self.subject.text(),
                text=self.text.toPlainText(),
                attachments=tuple(each for each, box in pairs if box.isChecked()),
            )
        )


def delivery_report_widget(block: DeliveryReport, context: BlockContext) -> QWidget:
    message = block.message
    lines = column(
        context.label(message.headline, "strong"),
        context.label(message.status_line, "muted"),
        Fold(context.translate(msg("The message")), partial(label, message.draft.text, "quote")),
        spacing=2,
    )
    for reply in message.replies:
        time = f"{reply.at.astimezone():%H:%M}"
        byline = msg("{author} replied at {time}", author=reply.author, time=time)
        lines.addWidget(context.label(byline, "small"))
        lines.addWidget(label(reply.text, "quote"))
    links = (
        context.button(caption, partial(action, message.number), "link")
        for caption, action in _follow_ups(message.state, context.actions).items()
        if action
    )
    lines.addLayout(row(*links, STRETCH))
    return framed(column(rule(), with_sign(message.state.severity, lines)))


def _follow_ups(state: Delivery, actions: BlockActions) -> dict[str, Callable[[int], None] | None]:
    """Returns what can be done with a message in this state, by the caption of its button."""
    match state:
        case Delivery.QUEUED:
            return {msg("Try now"): actions.send_again, msg("Withdraw"): actions.withdraw}
        case Delivery.FAILED:
            return {msg("Try again"): actions.send_again}
        case Delivery.UNCONFIRMED:
            return {msg("Send again; it may arrive twice"): actions.send_again}
        case Delivery.SENT:
            return {}
