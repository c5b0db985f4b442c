"""The commands `escalate`, `log` and `outbox`. None sends anything unconfirmed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from unicos_assistant.cli.output import (
    Exit,
    JsonOption,
    PlantOption,
    agrees,
    complain,
    plants_of,
    show,
)
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.messages import Attachment, Delivery, Dispatch, Proposed
from unicos_assistant.domain.text import sentences

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_Words: TypeAlias = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]")]
_About: TypeAlias = Annotated[
    str, typer.Option(metavar="ALIAS", help="Add this device's diagnosis as evidence.")
]
_Files: TypeAlias = Annotated[list[Path] | None, typer.Option("--attach", metavar="FILE")]
_Yes: TypeAlias = Annotated[bool, typer.Option("--yes", help="Confirm without being asked.")]


def escalate(
    context: typer.Context,
    words: _Words = None,
    about: _About = "",
    files: _Files = None,
    emergency: Annotated[bool, typer.Option("--emergency", help="Life is at risk.")] = False,
    yes: _Yes = False,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show who is on call, and draft a message to them."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.domain.danger import is_life_at_risk
    from unicos_assistant.services.assembly import build_services

    text, evidence = " ".join(words or ()), None
    is_emergency = emergency or is_life_at_risk(text)
    with _number_despite_failure(text, is_emergency, is_confirmed=yes, as_json=as_json):
        services = build_services(plants=plants_of(context, plant))
        if about and not is_emergency:
            try:
                evidence = answer_command(services, "why", [about])
            except AssistantError as error:
                # A phone number is worth showing whatever else is wrong.
                complain(error)
        proposed = services.drafter.call(
            text,
            evidence,
            _attachments(files),
            aliases=[about] if about else [],
            is_emergency=is_emergency,
        )
    with closing(services):
        _offer(services, proposed, is_confirmed=yes, as_json=as_json)


def log(
    context: typer.Context,
    words: _Words = None,
    about: _About = "",
    files: _Files = None,
    yes: _Yes = False,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draft a logbook entry."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.domain.danger import is_life_at_risk
    from unicos_assistant.services.assembly import build_services

    if not (words or about):
        raise BadInputError("Give the entry's text, or --about.")
    text = " ".join(words or ())
    with _number_despite_failure(text, is_life_at_risk(text), is_confirmed=yes, as_json=as_json):
        services = build_services(plants=plants_of(context, plant))
        evidence = answer_command(services, "why", [about]) if about else None
        proposed = services.drafter.entry(text, evidence, _attachments(files))
    with closing(services):
        _offer(services, proposed, is_confirmed=yes, as_json=as_json)


def outbox(
    again: Annotated[
        int, typer.Option(metavar="NUMBER", min=0, help="Send this message again.")
    ] = 0,
    withdraw: Annotated[
        int, typer.Option(metavar="NUMBER", min=0, help="Drop a queued message.")
    ] = 0,
    yes: _Yes = False,
    as_json: JsonOption = False,
) -> None:
    """Try what is queued, fetch replies, and list every call and entry."""
    from unicos_assistant.services.assembly import build_services

    with closing(build_services()) as services:
        post = services.post
        if withdraw:
            show(post.withdraw(withdraw), as_json=as_json)
        elif again:
            if post.dispatch(again).messages[0].state is Delivery.UNCONFIRMED:
                complain("It may have arrived already, and would then arrive twice.")
                if not (yes or agrees("Send it again?", as_json=as_json)):
                    raise BadInputError("Nothing was sent. Add --yes to send it again.")
            _report(post.send_again(again), as_json=as_json)
        else:
            if failure := post.catch_up():
                complain(failure)
            show(post.history(), as_json=as_json)


@contextmanager
def _number_despite_failure(
    text: str, is_emergency: bool, *, is_confirmed: bool, as_json: bool
) -> Iterator[None]:
    """In an emergency, a failure to prepare the draft still prints the number, and then its cause."""
    from unicos_assistant.services.assembly import fallback_services
    from unicos_assistant.services.messages.emergency import reason_of

    try:
        yield
    except Exception as error:
        if not is_emergency:
            raise
        show(
            fallback_services().drafter.number_and_contacts(text, reason_of(error)), as_json=as_json
        )
        complain(reason_of(error))
        raise typer.Exit(Exit.BAD_INPUT if is_confirmed else Exit.ANSWERED) from error


def _offer(services: "Services", proposed: Proposed, *, is_confirmed: bool, as_json: bool) -> None:
    """Shows a draft, and sends it once it is confirmed.

    `--json` prints one object, so with `--yes` the outcome is shown in place of the draft.
    """
    is_draft_shown = not (as_json and is_confirmed and proposed.draft)
    if is_draft_shown:
        show(proposed, as_json=as_json)
    if proposed.draft is None:
        raise typer.Exit(Exit.COULD_NOT_LOOK if is_confirmed else Exit.ANSWERED)
    if not (is_confirmed or agrees("Send this?", as_json=as_json)):
        complain("Nothing was sent. Add --yes to confirm it.")
        return
    try:
        dispatch = services.post.send(proposed.draft)
    except Exception:
        if not is_draft_shown and (proposed.emergency or proposed.contacts):
            show(proposed, as_json=as_json)
        raise
    if not is_draft_shown:
        advice = sentences(dispatch.advice, *proposed.notes)
        dispatch = replace(
            dispatch, advice=advice, contacts=proposed.contacts, notes=proposed.notes
        )
    _report(dispatch, as_json=as_json)


def _report(dispatch: Dispatch, *, as_json: bool) -> None:
    show(dispatch, as_json=as_json)
    is_sent = dispatch.messages[0].state is Delivery.SENT
    raise typer.Exit(Exit.ANSWERED if is_sent else Exit.COULD_NOT_LOOK)


def _attachments(paths: list[Path] | None) -> list[Attachment]:
    from unicos_assistant.adapters.tables.files import bytes_of
    from unicos_assistant.services.messages.sender import MAX_ATTACHED_BYTES

    found = []
    for path in paths or ():
        try:
            name = path.name.encode(errors="replace").decode()
            found.append(Attachment(name, bytes_of(path, MAX_ATTACHED_BYTES)))
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
    return found
