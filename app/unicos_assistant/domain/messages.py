"""What the operator sends to people and logbooks."""

import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, ContactList, DeliveryReport, DraftForm, Section
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, msg_context, sentences
from unicos_assistant.domain.times import iso_time
from unicos_assistant.domain.wording import labelled, with_aside

LABEL = "Drafted by UNICOS Assistant"


class Purpose(StrEnum):
    CALL = "call"
    ENTRY = "entry"

    @property
    def label(self) -> str:
        if self is Purpose.CALL:
            return msg_context("purpose", "call")
        return msg_context("purpose", "entry")


class Delivery(StrEnum):
    QUEUED = "queued"
    """It has not arrived, and will be tried again."""
    SENT = "sent"
    FAILED = "failed"
    """It has not arrived, and will not be tried again unasked."""
    UNCONFIRMED = "unconfirmed"
    """It may have arrived. It is never sent again unasked."""

    @property
    def severity(self) -> Severity:
        if self is Delivery.SENT:
            return Severity.NORMAL
        return Severity.UNKNOWN if self is Delivery.UNCONFIRMED else Severity.WARNING

    @property
    def label(self) -> str:
        return _DELIVERY_LABELS[self]


_DELIVERY_LABELS = {
    Delivery.QUEUED: msg_context("delivery", "QUEUED"),
    Delivery.SENT: msg_context("delivery", "SENT"),
    Delivery.FAILED: msg_context("delivery", "FAILED"),
    Delivery.UNCONFIRMED: msg_context("delivery", "UNCONFIRMED"),
}


class Attachment(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Draft:
    """A call or a logbook entry, as it will be sent."""

    purpose: Purpose
    subject: str
    text: str
    author: str
    to: str = ""
    """For a call: `@user`, a channel's name, or empty for the usual channel."""
    attachments: tuple[Attachment, ...] = ()
    key: str = field(default_factory=lambda: secrets.token_hex(13))
    """A draft that is confirmed twice is sent once."""
    is_emergency: bool = False
    """Life may be at risk, so the report on its sending also leads with the emergency number."""

    def json_fields(self) -> Json:
        return {
            "purpose": self.purpose,
            "to": self.to,
            "subject": self.subject,
            "text": self.text,
            "author": self.author,
            "attachments": [each.name for each in self.attachments],
        }


class DeliveryResult(NamedTuple):
    """What came of one attempt to send a message."""

    state: Delivery
    detail: str
    reference: str = ""
    """The server's id for it."""
    wait_seconds: float = 30


class ExpertReply(NamedTuple):
    reference: str
    author: str
    text: str
    at: datetime


@dataclass(frozen=True)
class OutboxMessage:
    """A draft that the operator has confirmed, as the outbox keeps it."""

    number: int
    draft: Draft
    """Its attachments have their names, but not their content."""
    confirmed_at: datetime
    state: Delivery
    detail: str
    reference: str = ""
    replies: tuple[ExpertReply, ...] = ()

    @property
    def headline(self) -> str:
        """Gives its number, state, recipient and subject in one line."""
        what = self.draft.purpose.label
        if self.draft.to:
            what = msg("{purpose} to {recipient}", purpose=what, recipient=self.draft.to)
        summary = labelled(joined(", ", [self.state.label, what]), self.draft.subject)
        return sentences(f"{self.number}.", summary)

    @property
    def status_line(self) -> str:
        """Says when it was confirmed, and what became of it."""
        return sentences(f"{self.confirmed_at.astimezone():%Y-%m-%d %H:%M}.", self.detail)

    def json_fields(self) -> Json:
        return self.draft.json_fields() | {
            "number": self.number,
            "state": self.state,
            "detail": self.detail,
            "confirmed": iso_time(self.confirmed_at),
            "reference": self.reference or None,
            "replies": [
                {"author": each.author, "text": each.text, "time": iso_time(each.at)}
                for each in self.replies
            ],
        }


@dataclass(frozen=True)
class Contact:
    """A person on call for a subsystem, or for all of them if that is `*`."""

    subsystem: str
    name: str
    phone: str
    chat: str = ""

    @property
    def description(self) -> str:
        subsystem = self.subsystem if self.subsystem.strip("*") else ""
        return with_aside(labelled(self.name, self.phone), subsystem)


@dataclass(frozen=True, kw_only=True, eq=False)
class Proposed(Answer):
    """A draft for the operator to read. Nothing has been sent."""

    kind = "Proposed"
    can_be_forwarded = False

    draft: Draft | None
    """It is None if there is nothing to send it through."""
    destination: str = ""
    contacts: tuple[Contact, ...] = ()
    emergency: str = ""
    """The site's number, if life is at risk."""
    notes: tuple[str, ...] = ()
    """What is missing or doubtful in the on-call list. The advice says it too."""
    is_settled: bool = True
    """False if the on-call list leaves it open which of the contacts is on duty."""

    def details(self) -> Iterator[Block]:
        if self.contacts:
            yield ContactList(self.contacts)
        if self.draft:
            yield DraftForm(self.draft, self.destination)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "sent": False,
            "emergency": self.emergency or None,
            "contacts": [asdict(contact) for contact in self.contacts],
            "notes": list(self.notes),
            "draft": self.draft and self.draft.json_fields(),
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Dispatch(Answer):
    """What became of some confirmed messages."""

    kind = "Dispatch"
    can_be_forwarded = False

    messages: tuple[OutboxMessage, ...] = ()
    emergency: str = ""
    """The site's number, if the message that was just confirmed says that life is at risk."""
    contacts: tuple[Contact, ...] = ()
    """The draft's contacts, where this answer is shown in place of it."""
    notes: tuple[str, ...] = ()

    def details(self) -> Iterator[Block]:
        if self.messages:
            yield Section("", tuple(map(DeliveryReport, self.messages)), page_size=5)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "sent": {message.state for message in self.messages} == {Delivery.SENT},
            "emergency": self.emergency or None,
            "contacts": [asdict(contact) for contact in self.contacts],
            "notes": list(self.notes),
            "messages": [message.json_fields() for message in self.messages],
        }
