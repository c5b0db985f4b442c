"""Checks the servers that the settings name."""

import re
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote

from unicos_assistant.adapters.config.credentials import chat_webhook
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.adapters.messaging.elog import Elog
from unicos_assistant.adapters.messaging.mattermost import MattermostApi
from unicos_assistant.adapters.messaging.olog import Olog
from unicos_assistant.domain.checks import Check, CheckStatus
from unicos_assistant.domain.errors import AssistantError, CouldNotLookError
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.language_models import name_of
from unicos_assistant.services.messages.backends import chat_of, logbook_of
from unicos_assistant.services.messages.on_call import read_duties


def plant(services: Services) -> Iterator[Check]:
    """Checks that the plant can be read, and that its clock agrees with this console's."""
    diagnoser = services.diagnoser
    if not diagnoser.has_plant:
        yield Check(
            "Add-on", CheckStatus.NOTE, "No plant is set.", "Set plant.sources to the add-on's URL."
        )
        return
    before = datetime.now().astimezone()
    health = diagnoser.health()
    gap = max(
        (before - health.taken_at).total_seconds(),
        (health.taken_at - datetime.now().astimezone()).total_seconds(),
        0,
    )
    if health.unread:
        raise CouldNotLookError(
            "; ".join(f"{name}: {reason}" for name, reason in health.unread.items())
        )
    said = (
        f"{health.system or 'The plant'}{' (simulation)' if health.is_simulated else ''}, "
        f"{counted(len(diagnoser.aliases()), 'device')}."
    )
    if not diagnoser.plant.reader.is_live:
        yield Check("Add-on", CheckStatus.NOTE, f"A recording, not live: {said}")
        return
    yield Check("Add-on", CheckStatus.OK, said)
    is_adrift = gap > services.settings.plant.clock_seconds
    remedy = "Set both clocks from the same time server." if is_adrift else ""
    yield Check(
        "Clock",
        CheckStatus.FAILED if is_adrift else CheckStatus.OK,
        f"{gap:.1f} s from the data server's.",
        remedy,
    )


def language_model(services: Services) -> Iterator[Check]:
    """Checks that each language model replies with some text."""
    models = services.language_models
    if not (models.chat or models.vision):
        yield Check(
            "Language model", CheckStatus.NOTE, "There is none. The exact answers need none."
        )
    for process in dict.fromkeys(filter(None, [models.chat, models.vision])):
        name, question = name_of(process.source), [{"role": "user", "content": "Say yes."}]
        if process.complete(
            Call(question, 16), CancelToken(services.settings.model.seconds)
        ).strip():
            yield Check("Language model", CheckStatus.OK, f"{name} answers.")
        else:
            remedy = "Choose another model, or look at its server's log."
            yield Check(
                "Language model", CheckStatus.FAILED, f"{name} replies with no text.", remedy
            )


def chat(services: Services) -> Iterator[Check]:
    """Checks that Mattermost answers, without posting anything."""
    if not (carrier := chat_of(services.settings)):
        yield Check("Mattermost", CheckStatus.NOTE, "It is not set up.")
    elif isinstance(carrier, MattermostApi):
        _expect(carrier.server.ask("GET", "/api/v4/users/me").status, 200)
        yield Check("Mattermost", CheckStatus.OK, "It accepts the token.")
    else:
        carrier.server.ask("HEAD")
        yield Check(
            "Mattermost",
            CheckStatus.NOTE,
            "The server answers. Only a message can prove a webhook.",
        )


def logbook(services: Services) -> Iterator[Check]:
    """Checks that the logbook answers, without writing an entry."""
    book = logbook_of(services.settings)
    if isinstance(book, Elog):
        _expect(book.server.ask("GET", f"/{quote(book.logbook, safe='')}/").status, 200, 302)
    elif isinstance(book, Olog):
        _expect(book.server.ask("GET", "/logbooks").status, 200)
    tail = (
        " It answers; only an entry can prove the login." if isinstance(book, Elog | Olog) else ""
    )
    yield Check("Logbook", CheckStatus.OK, f"Entries go to {book.name}.{tail}")


def on_call(services: Services) -> Iterator[Check]:
    """Checks that the on-call list can be read and has somebody on duty now."""
    settings = services.settings
    if not settings.escalation.emergency:
        yield Check(
            "Emergency number", CheckStatus.NOTE, "It is not set.", "Set escalation.emergency."
        )
    if not settings.escalation.on_call:
        yield Check("On-call list", CheckStatus.NOTE, "There is none.", "Set escalation.on_call.")
        return
    duties, problems = read_duties(settings.escalation.on_call, settings.knowledge.date_order)
    present = [each.contact.name for each in duties if each.holds(datetime.now().astimezone())]
    if problems or not present:
        raise CouldNotLookError(" ".join(problems[:3]) or "Nobody is on call now.")
    yield Check("On-call list", CheckStatus.OK, f"On call now: {listed(present)}.")


def machine(services: Services) -> Iterator[Check]:
    """Checks that the procedures can be loaded and that the machine's channels can be read."""
    planner = services.planner
    if problems := planner.library()[1]:
        yield Check("Procedures", CheckStatus.FAILED, " ".join(problems[:3]), "Correct the file.")
    if channels := planner.machine().channels:
        if unread := services.on_machine.diagnoser.health().unread:
            raise CouldNotLookError(f"{listed(list(unread))} could not be read.")
        allowed = planner.allowed()
        writes = f"{len(allowed.channels)} may be written" if allowed else "writing is off"
        yield Check(
            "Machine", CheckStatus.OK, f"{counted(len(channels), 'channel')} read; {writes}."
        )


def addresses(settings: Settings, library_roots: tuple[str, ...]) -> Iterator[str]:
    """Lists every address that the assistant may contact.

    It gives only hosts, since a path can be a secret.
    """
    try:
        webhook = chat_webhook(settings.mattermost)
    except AssistantError:
        webhook = ""
    urls = [
        *((each, "the add-on") for each in settings.plant.sources),
        (settings.model.url, "the language model"),
        ((settings.mattermost.url or webhook) if settings.mattermost.enabled else "", "Mattermost"),
        (settings.logbook.url if settings.logbook.kind != "built_in" else "", "the logbook"),
        *((each, "an indexed Olog") for each in library_roots),
    ]
    for url, purpose in urls:
        if "://" in url:
            scheme, _, rest = url.partition("://")
            yield f"{scheme}://{re.split('[/?#]', rest)[0].rpartition('@')[2]}: {purpose}"
    if settings.machine.connector == "epics":
        yield (
            f"{settings.machine.options.get('addresses') or '127.0.0.1'}: EPICS, and the servers "
            f"that answer there"
        )
    plug_ins = [settings.model.factory, settings.knowledge.store, settings.machine.connector]
    yield from (
        f"Whatever the plug-in {each} contacts"
        for each in plug_ins
        if each not in ("", "epics", "simulator")
    )
    yield "https://huggingface.co and its download hosts: only while `models fetch` runs"


def _expect(status: int, *good: int) -> None:
    if status not in good:
        raise CouldNotLookError(f"The server answered {status}.")
