"""Holds what the clients share: quoting text safely, and judging a delivery by its HTTP status."""

import re
from typing import Protocol

from unicos_assistant.adapters.http import Response
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.messages import LABEL, Delivery, DeliveryResult, Draft

_MAX_WAIT_SECONDS = 300
_MEANINGS = {
    401: "the login was refused",
    403: "it is not allowed",
    404: "no such place",
    413: "too large",
}


class Backend(Protocol):
    """A chat or a logbook, to which a confirmed draft can be delivered."""

    @property
    def name(self) -> str: ...

    def deliver(self, draft: Draft) -> DeliveryResult:
        """Sends the draft. It may raise `UndeliveredError`, `NotReachedError` or `NoReplyError`."""


class UndeliveredError(AssistantError):
    """A server's refusal, with the outcome that it gives the message."""

    def __init__(self, outcome: DeliveryResult) -> None:
        super().__init__(outcome.detail)
        self.outcome = outcome


def signature(draft: Draft) -> str:
    return f"{LABEL}; confirmed by {one_line(draft.author)}."


def one_line(text: str) -> str:
    return " ".join(text.split())


def fenced(text: str) -> str:
    """Returns Markdown that shows the text as it is."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def check_status(reply: Response, server: str, *, is_final: bool = True) -> Response:
    """Returns a successful reply, and raises `UndeliveredError` for any other.

    `is_final` is true for the request that makes the message appear.
    """
    if 200 <= reply.status < 300:
        return reply
    said = f"{server} answered HTTP {reply.status}"
    if reply.status == 429:
        wait = reply.headers.get("Retry-After", "")
        seconds = min(int(wait), _MAX_WAIT_SECONDS) if re.fullmatch("[0-9]{1,12}", wait) else 30
        raise UndeliveredError(
            DeliveryResult(Delivery.QUEUED, f"{said}: too many requests.", "", seconds)
        )
    # A gateway's error does not tell whether the server behind it acted.
    if reply.status >= 500 and reply.status != 501:
        raise UndeliveredError(
            DeliveryResult(Delivery.UNCONFIRMED if is_final else Delivery.QUEUED, f"{said}.")
        )
    document = reply.json()
    reason = document.get("message") if isinstance(document, dict) else None
    reason = one_line(str(reason or _MEANINGS.get(reply.status, "refused")))[:200].rstrip(".")
    raise UndeliveredError(DeliveryResult(Delivery.FAILED, f"{said}: {reason}."))
