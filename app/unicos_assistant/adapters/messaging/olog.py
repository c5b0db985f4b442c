"""Reads and writes the entries of a Phoebus Olog server."""

import json
import mimetypes
import re
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from unicos_assistant.adapters.http import HttpClient
from unicos_assistant.adapters.messaging.delivery import check_status, fenced, one_line, signature
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.messages import Delivery, DeliveryResult, Draft
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import counted

_PAGE_SIZE = 1000
_MAX_OFFSET = 10_000
"""Elasticsearch pages no further."""
_ZONE_MARGIN_MS = 12 * 3_600_000
"""Up to release 5.1.1 Olog ignores `tz` and reads times in its own zone, at most this far behind UTC."""


def olog_address(url: str) -> str:
    """Returns the base of the service's routes, from any address that a site is likely to give."""
    base = url.rstrip("/").removesuffix("/search").removesuffix("/logs")
    return base if base.count("/") > 2 else f"{base}/Olog"


def logs_since(server: HttpClient, start_ms: int) -> Iterator[dict[str, Any]]:
    """Yields the entries created at `start_ms` or later, oldest first.

    A search starts early enough for a server in any zone, and is paged by offset. Where Elasticsearch
    pages no further, another search starts from the last entry reached.
    """
    seen: set[int] = set()
    search_start, offset = max(start_ms - _ZONE_MARGIN_MS, 0), 0
    while logs := _page(server, search_start, offset):
        for log in logs:
            if log["id"] not in seen and log["createdDate"] >= start_ms:
                seen.add(log["id"])
                yield log
        offset += len(logs)
        if offset + _PAGE_SIZE > _MAX_OFFSET:
            next_start = logs[-1]["createdDate"] - _ZONE_MARGIN_MS
            if next_start <= search_start:
                raise CouldNotLookError(
                    msg("Olog at {host} does not page through its entries", host=server.host)
                )
            search_start, offset = next_start, 0


def attachment(server: HttpClient, log: Mapping[str, Any], name: str) -> bytes:
    """Downloads one file of an entry."""
    reply = server.ask("GET", f"/logs/attachments/{log['id']}/{quote(name, safe='')}")
    if reply.status != 200:
        raise CouldNotLookError(
            msg("{name}: Olog answered HTTP {status}", name=name, status=reply.status)
        )
    return reply.content


def _page(server: HttpClient, start_ms: int, offset: int) -> list[dict[str, Any]]:
    start = (
        f"{datetime.fromtimestamp(start_ms // 1000, UTC):%Y-%m-%d %H:%M:%S}.{start_ms % 1000:03}"
    )
    query = {
        "start": start,
        "end": "now",
        "tz": "UTC",
        "sort": "up",
        "size": _PAGE_SIZE,
        "from": offset,
    }
    reply = server.ask("GET", "/logs/search", params=query)
    if reply.status != 200:
        raise CouldNotLookError(
            msg("Olog at {host} answered HTTP {status}", host=server.host, status=reply.status)
        )
    document = reply.json()
    logs = document.get("logs") if isinstance(document, dict) else None
    if not isinstance(logs, list) or not all(map(_is_log, logs)):
        raise CouldNotLookError(msg("the reply of {host} is not Olog's", host=server.host))
    return logs


def _is_log(log: object) -> bool:
    return isinstance(log, dict) and all(
        isinstance(log.get(key), int) for key in ("id", "createdDate")
    )


@dataclass(frozen=True)
class Olog:
    """One logbook of an Olog server."""

    server: HttpClient
    logbook: str
    user: str
    password: str = field(repr=False)
    level: str = ""

    @property
    def name(self) -> str:
        return msg("Olog {logbook} at {host}", logbook=self.logbook, host=self.server.host)

    def deliver(self, draft: Draft) -> DeliveryResult:
        """Saves an entry.

        The server sets the owner to the login, so the operator's name goes into the text.
        """
        # A file whose name differs from the one announced is dropped without a word.
        files = {
            f"{number}-{re.sub('[^A-Za-z0-9.-]', '_', name)}": content
            for number, (name, content) in enumerate(draft.attachments, 1)
        }
        entry: dict[str, object] = {
            "title": one_line(draft.subject),
            "description": fenced(f"{draft.text}\n\n{signature(draft)}"),
            "logbooks": [{"name": self.logbook}],
            **({"level": self.level} if self.level else {}),
        }
        login = self.user.encode(), self.password.encode()
        if files:
            entry["attachments"] = [{"id": str(uuid.uuid4()), "filename": name} for name in files]
            parts = [
                ("logEntry", (None, json.dumps(entry), "application/json")),
                *(
                    ("files", (name, content, mimetypes.guess_type(name)[0]))
                    for name, content in files.items()
                ),
            ]
            reply = self.server.ask("PUT", "/logs/multipart", files=parts, auth=login)
        else:
            reply = self.server.ask("PUT", "/logs", json=entry, auth=login)
        saved = check_status(reply, "Olog").json()
        if not (isinstance(saved, dict) and "id" in saved):
            return DeliveryResult(
                Delivery.UNCONFIRMED, "The reply was not Olog's. Look in the logbook."
            )
        number = str(saved["id"])
        remark = self._about_attachments(number, set(files)) if files else ""
        return DeliveryResult(Delivery.SENT, f"Saved as entry {number}. {remark}".strip(), number)

    def _about_attachments(self, number: str, sent: set[str]) -> str:
        """Reads the entry again to check its files, because Olog's reply predates their storing."""
        try:
            stored = self.server.ask("GET", f"/logs/{quote(number, safe='')}").json()
            lost = sent - {each["filename"] for each in stored["attachments"] or ()}
        except (CouldNotLookError, LookupError, TypeError):
            return "Its attachments could not be checked."
        return f"Olog dropped {counted(len(lost), 'attachment')}." if lost else ""
