"""The `audit` command."""

import csv
import io
import json
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unicos_assistant.cli.output import JsonOption, check_is_new, printable

if TYPE_CHECKING:
    from unicos_assistant.adapters.storage.audit import Event


def audit(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help="Words, or a question's id.")
    ] = None,
    since: Annotated[str, typer.Option(metavar="TIME")] = "",
    until: Annotated[str, typer.Option(metavar="TIME")] = "",
    user: Annotated[str, typer.Option(metavar="NAME")] = "",
    kind: Annotated[str, typer.Option(help="Such as question, answer, message or write.")] = "",
    last: Annotated[int, typer.Option(min=1, help="Print this many events.")] = 50,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them all, as .csv or .jsonl.")
    ] = None,
    stats: Annotated[bool, typer.Option("--stats", help="Print counts instead.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Read the audit log."""
    from unicos_assistant.adapters.config.saving import write_atomically
    from unicos_assistant.adapters.storage.audit import AuditFilter
    from unicos_assistant.domain.wording import counted
    from unicos_assistant.services.assembly import build_services
    from unicos_assistant.services.calendars import site_calendar

    check_is_new(export)
    services = build_services()
    start, end = site_calendar(services.settings).between(since, until)
    query = AuditFilter(start, end, user, kind.lower(), " ".join(words or ()))
    if stats:
        typer.echo(json.dumps(services.audit.statistics(query), indent=None if as_json else 2))
    elif export:
        events = list(services.audit.events(query))[::-1]
        write_atomically(export, _exported(events, export.suffix.lower()), private=True)
        summary = f"{counted(len(events), 'event')} written."
        typer.echo(json.dumps({"exported": len(events)}) if as_json else summary)
    else:
        for event in reversed(list(islice(services.audit.events(query), last))):
            typer.echo(json.dumps(event.as_json()) if as_json else _as_line(event))


def _as_line(event: "Event") -> str:
    from unicos_assistant.domain.wording import local_time

    line = f"{local_time(event.at)}  {event.user}  {event.question}  {event.kind:8}  {event.what}"
    if event.result:
        line += f" -> {event.result}"
    return printable(line.replace("\n", " "))


def _exported(events: list["Event"], suffix: str) -> bytes:
    from unicos_assistant.adapters.storage.audit import Event

    if suffix != ".csv":
        return "".join(json.dumps(each.as_json()) + "\n" for each in events).encode()
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(Event._fields)
    for event in events:
        # A spreadsheet would run a cell that begins like a formula.
        cells = map(str, event.as_json().values())
        writer.writerow(
            f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell for cell in cells
        )
    return table.getvalue().encode("utf-8-sig")
