"""Submits an entry to PSI ELOG, which answers 302 when it has saved and often 200 when it has not."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qs, quote, urlsplit

from unicos_assistant.adapters.http import HttpClient, Response
from unicos_assistant.adapters.messaging.delivery import check_status, one_line, signature
from unicos_assistant.domain.messages import Delivery, DeliveryResult, Draft
from unicos_assistant.domain.text import msg

_MAX_TEXT_BYTES = 250_000
_MAX_ATTRIBUTE_BYTES = 1400
_LATIN_1_SUBSTITUTES = str.maketrans(
    {"œ": "oe", "Œ": "OE", "→": "->", "…": "...", "€": "EUR", "“": '"', "”": '"'}
    | {"\u2019": "'", "\u2013": "-", "\u2014": "-", "\u203a": ">"}
)
_LOGIN_PAGE = re.compile(
    r"""type=["']?password|Logbook Selection|form name=["']?form1""", re.IGNORECASE
)
_ERROR = re.compile(
    r"""class=["']?errormsg["']?[^>]*>(.{0,2000}?)</td""", re.IGNORECASE | re.DOTALL
)
_NO_MAIL_SERVER = re.compile(r"SMTP.*global|global.*SMTP", re.IGNORECASE)
"""The one error that elogd shows after it has written the entry, in any of its languages."""
_RESERVED = ("cmd", "exp", "unm", "upwd", "edit_id", "reply_to", "text", "encoding")


@dataclass(frozen=True)
class Elog:
    """One logbook of an ELOG server."""

    server: HttpClient
    logbook: str
    user: str = ""
    password_hash: str = field(default="", repr=False)
    attributes: Mapping[str, str] = field(default_factory=dict)
    charset: str = "iso-8859-1"

    @property
    def name(self) -> str:
        return msg("ELOG {logbook} at {host}", logbook=self.logbook, host=self.server.host)

    def deliver(self, draft: Draft) -> DeliveryResult:
        body = self._encoded(f"{draft.text}\n\n{signature(draft)}")
        if len(body) > _MAX_TEXT_BYTES:
            return DeliveryResult(
                Delivery.FAILED, f"It is longer than ELOG's {_MAX_TEXT_BYTES:,} bytes."
            )
        named = {**self.attributes, "Author": draft.author, "Subject": draft.subject}
        fields = {"cmd": b"Submit", "exp": self._encoded(self.logbook)}
        if self.user:
            fields |= {"unm": self._encoded(self.user), "upwd": self.password_hash.encode()}
        for name, value in named.items():
            if (part := re.sub("[^A-Za-z0-9]", "_", name)).lower() not in _RESERVED:
                fields[part] = self._encoded(one_line(value))[:_MAX_ATTRIBUTE_BYTES]
        parts: list[tuple[str, tuple[str | None, bytes]]] = [
            (name, (None, value))
            for name, value in (fields | {"encoding": b"plain", "Text": body}).items()
        ]
        # ELOG keeps the names in one list, parted by commas.
        parts += (
            (f"attfile{number}", (re.sub(r"[^\w.-]", "_", name, flags=re.ASCII), content))
            for number, (name, content) in enumerate(draft.attachments, 1)
        )
        return _outcome(self.server.ask("POST", f"/{quote(self.logbook, safe='')}/", files=parts))

    def _encoded(self, text: str) -> bytes:
        """Encodes a text, breaking up ELOG's marker: the server takes that for the start of another entry."""
        harmless = re.sub(r"(?<=\$@MID@)(?=\$)", " ", text.replace("\0", ""), flags=re.IGNORECASE)
        plain = harmless if self.charset == "utf-8" else harmless.translate(_LATIN_1_SUBSTITUTES)
        return plain.encode(self.charset, "namereplace")


def _outcome(reply: Response) -> DeliveryResult:
    page = reply.content.decode("latin-1")
    if reply.status == 302:
        location = reply.headers.get("Location", "")
        if saved := re.search(r"(?:^|/)(\d+)$", urlsplit(location).path):
            return DeliveryResult(Delivery.SENT, f"Saved as entry {saved[1]}.", saved[1])
        if "fail" in parse_qs(urlsplit(location).query):
            return DeliveryResult(Delivery.FAILED, "ELOG refused the login.")
        return DeliveryResult(
            Delivery.UNCONFIRMED, "ELOG gave no number for the entry. Look in the logbook."
        )
    if refusal := _ERROR.search(page):
        reason = one_line(html.unescape(re.sub("<[^>]*>", " ", refusal[1])))[:200]
        if _NO_MAIL_SERVER.search(reason):
            return DeliveryResult(
                Delivery.SENT, f"Saved, but ELOG sent no e-mail about it: {reason}"
            )
        return DeliveryResult(Delivery.FAILED, f"ELOG refused it: {reason}")
    check_status(reply, "ELOG")
    if _LOGIN_PAGE.search(page):
        return DeliveryResult(
            Delivery.FAILED, "ELOG did not save it: check the login and the logbook's name."
        )
    return DeliveryResult(
        Delivery.UNCONFIRMED, "ELOG answered with a page of the site's. Look in the logbook."
    )
