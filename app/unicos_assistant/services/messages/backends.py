"""Opens the chat and the logbook that the settings name."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from unicos_assistant.adapters.config.credentials import chat_token, chat_webhook, logbook_password
from unicos_assistant.adapters.config.locations import home
from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.http import HttpClient
from unicos_assistant.adapters.messaging.delivery import Backend, signature
from unicos_assistant.adapters.messaging.elog import Elog
from unicos_assistant.adapters.messaging.mattermost import MattermostApi, MattermostWebhook
from unicos_assistant.adapters.messaging.olog import Olog, olog_address
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.messages import Delivery, DeliveryResult, Draft
from unicos_assistant.domain.text import msg

ENTRY_FORMAT = 1


@dataclass(frozen=True)
class BuiltInLogbook:
    """Saves each entry as a JSON file, so that consoles can share the folder and the library can read it."""

    folder: Path
    name = msg("the built-in logbook")

    def deliver(self, draft: Draft) -> DeliveryResult:
        now = datetime.now().astimezone()
        stem = f"{now:%y%m%d_%H%M%S}_{draft.key[:8]}"
        files = {
            f"{stem}_{n}_{re.sub(r'[^A-Za-z0-9.-]', '_', each.name)[-80:]}": each.content
            for n, each in enumerate(draft.attachments, 1)
        }
        entry = {
            "id": draft.key,
            "time": now.isoformat(timespec="seconds"),
            "author": draft.author,
            "subject": draft.subject,
            "text": f"{draft.text}\n\n{signature(draft)}",
            "attachments": list(files),
        }
        document = json.dumps(
            {"format": ENTRY_FORMAT, "entries": [entry]}, ensure_ascii=False, indent=1
        )
        try:
            for name, content in files.items():
                write_atomically(self.folder / ".attachments" / name, content)
            write_atomically(self.folder / f"{draft.key}.json", document.encode())
        except BadInputError as error:
            return DeliveryResult(Delivery.QUEUED, f"{error}.")
        return DeliveryResult(Delivery.SENT, f"Saved in {self.name}.", draft.key)


def chat_of(settings: Settings) -> MattermostApi | MattermostWebhook | None:
    """Returns the site's chat, or None if none is set up."""
    chosen = settings.mattermost
    if not chosen.enabled:
        return None
    if chosen.url:
        headers = {"Authorization": f"Bearer {chat_token(chosen)}"}
        server = HttpClient(
            chosen.url.rstrip("/").removesuffix("/api/v4"),
            settings.certificate,
            chosen.timeout_seconds,
            headers,
        )
        return MattermostApi(server, chosen.team, chosen.channel)
    if address := chat_webhook(chosen):
        return MattermostWebhook(
            HttpClient(address, settings.certificate, chosen.timeout_seconds), chosen.channel
        )
    return None


def logbook_of(settings: Settings) -> Backend:
    """Returns the site's logbook, or else the built-in one."""
    chosen = settings.logbook
    if chosen.kind == "built_in":
        return BuiltInLogbook(chosen.folder or home() / "logbook")
    if not (chosen.url and chosen.name):
        raise BadInputError(
            msg("logbook.url and logbook.name are needed for {kind}", kind=chosen.kind)
        )
    password = logbook_password(chosen)
    address = olog_address(chosen.url) if chosen.kind == "olog" else chosen.url
    server = HttpClient(address, settings.certificate, chosen.timeout_seconds)
    if chosen.kind == "olog":
        return Olog(server, chosen.name, chosen.user, password, chosen.level)
    return Elog(server, chosen.name, chosen.user, password, chosen.attributes, chosen.charset)
