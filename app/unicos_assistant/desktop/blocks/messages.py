"""A draft for the operator to edit, and what became of the messages that were confirmed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import (
    STRETCH,
    button,
    column,
    framed,
    label,
    row,
    rule,
    with_sign,
)
from unicos_assistant.domain.messages import Contact, Delivery, Draft, Message, Purpose
from unicos_assistant.views.shift import contact_words, message_words


def contact_list(contacts: Sequence[Contact]) -> QWidget:
    lines = [
        label(contact_words(each), "" if place else "strong") for place, each in enumerate(contacts)
    ]
    for line in lines:
        line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return framed(column(*lines, spacing=2))


class Composer(QWidget):
    """Only its button sends: Enter in a field does not."""

    def __init__(self, draft: Draft, destination: str, send: Callable[[Draft], None]) -> None:
        super().__init__()
        self._draft, self._send = draft, send
        self.to, self.author, self.subject = map(QLineEdit, (draft.to, draft.author, draft.subject))
        self.to.setPlaceholderText("The usual channel")
        self.subject.setCursorPosition(0)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Message")
        self.text.setPlainText(draft.text)
        self.text.setFixedHeight(170)
        self._kept = [QCheckBox(f"Attach {each.name}") for each in draft.attachments]
        for box in self._kept:
            box.setChecked(True)
        form, is_call = QFormLayout(), draft.purpose is Purpose.CALL
        for name, field in [("To", self.to)] * is_call + [
            ("From", self.author),
            ("Subject", self.subject),
        ]:
            form.addRow(name, field)
        confirm = button("Send" if is_call else "Write the entry", self._confirm, "primary")
        where = label(f"Through {destination}" if is_call else f"Into {destination}", "small")
        self.setLayout(column(rule(), form, self.text, *self._kept, row(where, confirm), spacing=6))

    def _confirm(self) -> None:
        pairs = zip(self._draft.attachments, self._kept, strict=True)
        self.setEnabled(False)
        self._send(
            replace(
                self._draft,
                to=self.to.text().strip(),
                author=self.author.text().strip() or self._draft.author,
                subject=self.subject.text(),
                text=self.text.toPlainText(),
                attachments=tuple(each for each, box in pairs if box.isChecked()),
            )
        )


def message_list(
    messages: Sequence[Message], again: Callable[[int], None], withdraw: Callable[[int], None]
) -> QWidget:
    def entry(message: Message) -> QWidget:
        lines = column(
            label(message_words(message), "strong"),
            label(f"{message.confirmed_at.astimezone():%Y-%m-%d %H:%M}. {message.detail}", "muted"),
            Fold("The message", partial(label, message.draft.text, "quote")),
            spacing=2,
        )
        for reply in message.replies:
            lines.addWidget(
                label(f"{reply.author} replied at {reply.at.astimezone():%H:%M}", "small")
            )
            lines.addWidget(label(reply.text, "quote"))
        offers = {
            Delivery.QUEUED: {"Try now": again, "Withdraw": withdraw},
            Delivery.FAILED: {"Try again": again},
            Delivery.UNCONFIRMED: {"Send again; it may arrive twice": again},
        }.get(message.state, {})
        lines.addLayout(
            row(
                *(
                    button(text, partial(act, message.number), "link")
                    for text, act in offers.items()
                ),
                STRETCH,
            )
        )
        return framed(column(rule(), with_sign(message.state.severity, lines)))

    return Paged(messages, entry, 5)
