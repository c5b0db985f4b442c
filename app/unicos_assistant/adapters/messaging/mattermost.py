"""Posts calls to Mattermost, by an incoming webhook or by its REST API."""

import mimetypes
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from unicos_assistant.adapters.http import HttpClient, NoReplyError, NotReachedError
from unicos_assistant.adapters.messaging.delivery import (
    UndeliveredError,
    check_status,
    fenced,
    signature,
)
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.messages import Delivery, DeliveryResult, Draft, ExpertReply
from unicos_assistant.domain.text import msg

_NAME = "Mattermost"
_MAX_CHARACTERS = 16_383
_MAX_FILES = 10


def post_text(draft: Draft, to: str) -> str:
    """Returns the Markdown of a call to `to`, in which nothing that was typed can mention anybody.

    A fence keeps mentions quiet, but a webhook rewrites `<!here>` even inside one. By default
    Mattermost notifies only of mentions and direct messages, so a call to a channel mentions it.
    """
    words = f"{draft.subject}\n\n{draft.text}\n\n{signature(draft)}"
    text = fenced(re.sub("([@<])", "\\1\u200b", words))
    if not to.startswith("@"):
        text = f"@channel\n{text}"
    if len(text) > _MAX_CHARACTERS:  # The server would split it, and end the fence.
        raise UndeliveredError(
            DeliveryResult(
                Delivery.FAILED, f"It is longer than {_NAME}'s {_MAX_CHARACTERS:,} characters."
            )
        )
    return text


def _recipient(typed: str) -> str:
    """Puts a user's or channel's name in lower case, since older servers look it up as it is given."""
    return typed.strip().lstrip("~#").lower()


@dataclass(frozen=True)
class MattermostWebhook:
    """Posts through an incoming webhook, which takes no files and gives no replies."""

    server: HttpClient
    channel: str = ""

    @property
    def name(self) -> str:
        return msg("{service} at {host}", service=_NAME, host=self.server.host)

    def deliver(self, draft: Draft) -> DeliveryResult:
        to = _recipient(draft.to or self.channel)
        body = {"text": post_text(draft, to)} | ({"channel": to} if to else {})
        if check_status(self.server.ask("POST", json=body), _NAME).content.strip() != b"ok":
            return DeliveryResult(Delivery.UNCONFIRMED, f"The reply was not {_NAME}'s.")
        if draft.attachments:
            return DeliveryResult(
                Delivery.SENT, "Posted. A webhook takes no files, so they were left out."
            )
        return DeliveryResult(Delivery.SENT, "Posted.")


@dataclass(frozen=True)
class MattermostApi:
    """Posts through the REST API, with attachments, and reads the replies."""

    server: HttpClient
    team: str
    channel: str

    @property
    def name(self) -> str:
        return msg("{service} at {host}", service=_NAME, host=self.server.host)

    def deliver(self, draft: Draft) -> DeliveryResult:
        to = _recipient(draft.to or self.channel)
        text = post_text(draft, to)
        if len(draft.attachments) > _MAX_FILES:
            return DeliveryResult(Delivery.FAILED, f"{_NAME} takes {_MAX_FILES} files at most.")
        try:
            channel = self._channel(to)
            files = [self._upload(channel, *each) for each in draft.attachments]
        except NoReplyError as error:
            raise NotReachedError(str(error)) from error  # Nothing has been posted yet.
        post = {
            "channel_id": channel,
            "message": text,
            "file_ids": files,
            "pending_post_id": draft.key,
        }
        created = check_status(self.server.ask("POST", "/api/v4/posts", json=post), _NAME).json()
        if not (isinstance(created, dict) and created.get("id")):
            return DeliveryResult(Delivery.UNCONFIRMED, f"The reply was not {_NAME}'s.")
        return DeliveryResult(
            Delivery.SENT, "Posted. Replies in its thread will show here.", str(created["id"])
        )

    def replies(self, reference: str) -> list[ExpertReply]:
        """Returns the replies in the thread of a post."""
        thread = self._ask("GET", f"/posts/{quote(reference, safe='')}/thread")
        try:
            posts = [each for each in thread["posts"].values() if each["id"] != reference]
            names = {user: self._username(user) for user in {each["user_id"] for each in posts}}
            return [
                ExpertReply(
                    str(each["id"]),
                    names[each["user_id"]],
                    str(each["message"]).encode(errors="replace").decode(),
                    datetime.fromtimestamp(each["create_at"] / 1000, UTC),
                )
                for each in posts
            ]
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise CouldNotLookError(f"The reply was not {_NAME}'s.") from error

    def _username(self, user: str) -> str:
        try:
            return str(self._ask("GET", f"/users/{quote(user, safe='')}")["username"])
        except (UndeliveredError, KeyError):
            return "somebody"

    def _channel(self, to: str) -> str:
        name = quote(to.removeprefix("@"), safe="")
        if not to.startswith("@"):
            return _id(
                self._ask(
                    "GET", f"/teams/name/{quote(self.team.lower(), safe='')}/channels/name/{name}"
                )
            )
        pair = [_id(self._ask("GET", path)) for path in ("/users/me", f"/users/username/{name}")]
        return _id(self._ask("POST", "/channels/direct", json=pair))

    def _upload(self, channel: str, name: str, content: bytes) -> str:
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        reply = self._ask(
            "POST", "/files", data={"channel_id": channel}, files={"files": (name, content, kind)}
        )
        return _id(next(iter(reply.get("file_infos") or ()), {}))

    def _ask(self, method: str, path: str, **options: Any) -> dict[str, Any]:  # noqa: ANN401
        document = check_status(
            self.server.ask(method, f"/api/v4{path}", **options), _NAME, is_final=False
        ).json()
        return document if isinstance(document, dict) else {}


def _id(document: object) -> str:
    if not (isinstance(document, dict) and document.get("id")):
        raise UndeliveredError(
            DeliveryResult(Delivery.FAILED, f"The server's reply was not {_NAME}'s.")
        )
    return str(document["id"])
