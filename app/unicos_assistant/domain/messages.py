"""What the operator sends to people and logbooks."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.severity import Severity

LABEL = "Drafted by UNICOS Assistant"


class Purpose(StrEnum):
    CALL = "call"
    ENTRY = "entry"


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


class Attachment(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Draft:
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


class Outcome(NamedTuple):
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
class Message:
    number: int
    draft: Draft
    """Without its attachments' content."""
    confirmed_at: datetime
    state: Delivery
    detail: str
    reference: str = ""
    replies: tuple[ExpertReply, ...] = ()


@dataclass(frozen=True)
class Contact:
    subsystem: str
    name: str
    phone: str
    chat: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Proposed(Answer):
    """A draft for the operator to read. Nothing has been sent."""

    kind = "Proposed"

    draft: Draft | None
    """None if there is nothing to send it through."""
    destination: str = ""
    contacts: tuple[Contact, ...] = ()
    emergency: str = ""
    """The site's number, if life is at risk."""
    notes: tuple[str, ...] = ()
    """What is missing or doubtful in the on-call list. The advice says it too."""
    is_settled: bool = True
    """False if the on-call list leaves it open which of the contacts is on duty."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Dispatch(Answer):
    """What became of some confirmed messages."""

    kind = "Dispatch"

    messages: tuple[Message, ...] = ()
    emergency: str = ""
    """The site's number, if the message that was just confirmed says that life is at risk."""
    contacts: tuple[Contact, ...] = ()
    """Those of the draft, where this answer is shown in place of it."""
    notes: tuple[str, ...] = ()
