"""The commands on the site's manuals and logbooks: `index docs`, `index logbook` and `search`."""

import time
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from unicos_assistant.cli.output import Exit, JsonOption, complain, lines_of, show
from unicos_assistant.cli.progress import watched
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Collection, Filters, Retrieval
from unicos_assistant.domain.severity import Severity

_QUOTED_CHARACTERS = 80
_Paths: TypeAlias = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="With none, the known ones are brought up to date."),
]
_Only: TypeAlias = Annotated[bool, typer.Option("--only", help="Forget those indexed before.")]
_Watch: TypeAlias = Annotated[bool, typer.Option("--watch", help="Go on, following changes.")]
_Time: TypeAlias = Annotated[
    str, typer.Option(metavar="TIME", help="Such as 2026-03-03, 8h or yesterday.")
]


def index_docs(
    paths: _Paths = None, only: _Only = False, watch: _Watch = False, as_json: JsonOption = False
) -> None:
    """Index manuals and meeting notes. Only what changed is read."""
    _index(Collection.DOCS, paths or [], only=only, watch=watch, as_json=as_json)


def index_logbook(
    paths: _Paths = None, only: _Only = False, watch: _Watch = False, as_json: JsonOption = False
) -> None:
    """Index ELOG day files, CSV, XLSX or JSON exports, or an Olog by its URL."""
    _index(Collection.LOGBOOK, paths or [], only=only, watch=watch, as_json=as_json)


def _index(
    collection: Collection, paths: list[str], *, only: bool, watch: bool, as_json: bool
) -> None:
    from unicos_assistant.services.assembly import build_services

    library = build_services().library
    with watched() as watcher:
        answer = library.index(
            collection, paths, forget_others=only and bool(paths), watcher=watcher
        )
    outcome = show(answer, as_json=as_json)
    while watch:
        time.sleep(library.settings.knowledge.watch_seconds or 60)
        with watched() as watcher:
            has_changed = library.refresh(collection, watcher)
        if has_changed:
            show(library.index(collection), as_json=as_json)
    raise typer.Exit(outcome)


def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY")] = None,
    top: Annotated[int, typer.Option(min=1, max=500, help="At most this many hits.")] = 10,
    collections: Annotated[
        list[Collection] | None, typer.Option("--in", case_sensitive=False, help="By default, all.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A query to a line.")
    ] = None,
    since: _Time = "",
    until: _Time = "",
    author: Annotated[str, typer.Option(metavar="NAME")] = "",
    device: Annotated[str, typer.Option(metavar="ALIAS", help="Only what names it.")] = "",
    file: Annotated[str, typer.Option(metavar="NAME", help="Only in files of this name.")] = "",
    method: Annotated[str, typer.Option(metavar="NAME", help="Only this CTRL function.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Find passages in the manuals, the code, the logbooks and the built-in guide."""
    from unicos_assistant.services.assembly import build_services
    from unicos_assistant.services.calendars import site_calendar
    from unicos_assistant.services.library.outdated import reread_outdated_logbook

    if words and source:
        raise BadInputError("Give either a query or --from.")
    queries = {1: " ".join(words or ())}
    if source:
        queries = {line: text for line, text in enumerate(lines_of(source), 1) if text}
    services = build_services()
    period = site_calendar(services.settings).between(since, until)
    filters = Filters(period, author, device, file, method)
    if services.library.is_writable and Collection.CODE in (collections or Collection):
        with watched() as watcher:
            services.library.refresh(Collection.CODE, watcher)
    if Collection.LOGBOOK in (collections or Collection):
        with watched() as watcher:
            reread_outdated_logbook(services.library, watcher)
    outcomes = [Exit.ANSWERED]
    for line, query in queries.items():
        try:
            answer = services.searcher.search(query, collections or (), top=top, filters=filters)
        except BadInputError as error:
            if not source:
                raise
            complain(f"{source}, line {line}: {error}")
            # Programs pair each query with a line of output, so a refused one has its line too.
            show(_refusal(query, error, source), as_json=as_json)
            outcomes.append(Exit.BAD_INPUT)
        else:
            outcomes.append(show(answer, as_json=as_json))
    raise typer.Exit(Exit.BAD_INPUT if Exit.BAD_INPUT in outcomes else max(outcomes))


def _refusal(query: str, error: BadInputError, source: Path) -> Retrieval:
    return Retrieval(
        conclusion=f"Not searched. {error}",
        severity=Severity.UNKNOWN,
        origin=Origin(str(source), datetime.now().astimezone()),
        could_not_look=True,
        query=query[:_QUOTED_CHARACTERS],
        hits=(),
    )
