"""The commands on a site's CTRL code: `trace`, `index code`, `code` and `profile learn`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from unicos_assistant.cli.output import JsonOption, PlantOption, agrees, complain, plants_of, show
from unicos_assistant.cli.progress import watched
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Collection

if TYPE_CHECKING:
    from unicos_assistant.domain.answer import Answer

CodeOption: TypeAlias = Annotated[
    list[Path] | None,
    typer.Option(
        "--code",
        metavar="DIR",
        help="Use this code, not the indexed folders. Repeat it, the project first.",
    ),
]

profile = typer.Typer(help="Work on the site profile.")


def trace(
    context: typer.Context,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="TARGET",
            help="An alias, a device type, a function, Class::method or a panel file.",
        ),
    ],
    folders: CodeOption = None,
    part: Annotated[
        str, typer.Option(metavar="SHAPE[.PROPERTY]", help="Only this part of the widget.")
    ] = "",
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the DPEs that animate each part of a widget. With a plant, also the branch now taken."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.services.assembly import build_services

    services = build_services(plants=plants_of(context, plant), code=folders or ())
    answer = answer_command(services, "trace", [" ".join(words)], may_open_files=True)
    raise typer.Exit(show(_only_part(answer, part) if part else answer, as_json=as_json))


def _only_part(answer: "Answer", part: str) -> "Answer":
    """Keeps the edges of one shape of a trace, or of one property of that shape."""
    from unicos_assistant.domain.trace import Trace
    from unicos_assistant.domain.wording import listed

    if not isinstance(answer, Trace):
        return answer
    edges = tuple(
        edge
        for edge in answer.edges
        if part.lower() in (edge.shape.lower(), f"{edge.shape}.{edge.property}".lower())
    )
    if not edges:
        animated = listed(sorted({edge.shape for edge in answer.edges}), 12) or "nothing"
        raise BadInputError(f"{part}: no DPE animates this part. Animated: {animated}")
    return replace(answer, edges=edges)


def index_code(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="The project first. With none, all are brought up to date."
        ),
    ] = None,
    only: Annotated[
        bool, typer.Option("--only", help="Forget the folders indexed before.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 2 if a file that is not encrypted was skipped.")
    ] = False,
    for_search: Annotated[
        bool, typer.Option("--for-search", help="Embed the functions now, not at the first search.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Index CTRL libraries, scripts and panels. Only what changed is read."""
    from unicos_assistant.services.assembly import build_services

    services = build_services()
    answer = services.code.index(folders or (), forget_others=only)
    if for_search:
        with watched() as watcher:
            services.library.refresh(Collection.CODE, watcher)
    outcome = show(answer, as_json=as_json)
    for path, reason in answer.skipped.items():
        if strict and reason != "encrypted":
            raise BadInputError(f"{path}: {reason}")
    raise typer.Exit(outcome)


def code(
    name: Annotated[
        str, typer.Argument(metavar="[FUNCTION]", help="A function or Class::method.")
    ] = "",
    file: Annotated[str, typer.Option(metavar="NAME", help="Only in files of this name.")] = "",
    callers: Annotated[bool, typer.Option("--callers", help="List what calls it.")] = False,
    callees: Annotated[bool, typer.Option("--callees", help="List what it calls.")] = False,
    folders: CodeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a function, the functions of a file, or a function's callers or callees."""
    from unicos_assistant.assistant.commands import answer_command
    from unicos_assistant.capabilities.registry import TOOLS
    from unicos_assistant.services.assembly import build_services

    if not (name or (file and not callers and not callees)):
        raise BadInputError("Give the name of a function, or --file.")
    services = build_services(code=folders or ())
    if callers or callees:
        answer = answer_command(services, "callers" if callers else "callees", [name])
    elif name and file:
        answer = TOOLS["method_in_file"](services, file, name)
    elif name:
        answer = TOOLS["code_of_method"](services, name)
    else:
        answer = TOOLS["code_in_file"](services, file)
    show(answer, as_json=as_json)


@profile.command()
def learn(
    types: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TYPE]...", help="Device types; by default, all in the profile."),
    ] = None,
    folders: CodeOption = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Write the changes without asking.")
    ] = False,
    for_site: Annotated[
        bool, typer.Option("--site", help="Change the site's profile, not this user's.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Derive letters, colours, priorities and bits from the site's code, as changes to the profile."""
    from unicos_assistant.adapters.config.profiles import amend_profile, site_layer, user_layer
    from unicos_assistant.services.assembly import build_services
    from unicos_assistant.services.profile_learning import learn_profile

    services = build_services(code=folders or ())
    layer = None
    if for_site:
        layer = site_layer()
    elif accept:
        layer = user_layer(services.settings)
    proposal = learn_profile(
        services.code, layer.load() if layer else services.profile, types or ()
    )
    outcome = show(proposal, as_json=as_json)
    if proposal.changes and (accept or agrees("Accept these changes?", as_json=as_json)):
        path = amend_profile(layer or user_layer(services.settings), proposal.changes)
        complain(f"Written to {path}")
    elif proposal.changes:
        complain("Nothing was written. Add --accept to write these changes.")
    raise typer.Exit(outcome)
