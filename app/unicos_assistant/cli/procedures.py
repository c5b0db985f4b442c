"""The `procedure` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from unicos_assistant.cli.interrupts import on_interrupt
from unicos_assistant.cli.output import (
    Exit,
    JsonOption,
    PlantOption,
    agrees,
    check_is_new,
    complain,
    plants_of,
    printable,
    show,
)
from unicos_assistant.domain.errors import BadInputError

if TYPE_CHECKING:
    from unicos_assistant.domain.runs import Plan
    from unicos_assistant.services.assembly import Services
    from unicos_assistant.services.procedures.execution import Execution

procedure = typer.Typer(help="Draft, rehearse and run procedures.")
_ProcedureArgument: TypeAlias = Annotated[
    list[str], typer.Argument(metavar="REQUEST|NAME|FILE.toml")
]


@procedure.command("list")
def list_procedures(as_json: JsonOption = False) -> None:
    """List the site's library."""
    from unicos_assistant.services.assembly import build_services

    found, problems = build_services().planner.library()
    for each in found:
        typer.echo(
            each.model_dump_json() if as_json else printable(f"{each.name}: {each.description}")
        )
    if problems:
        raise BadInputError(" ".join(problems))


@procedure.command()
def draft(
    context: typer.Context,
    words: _ProcedureArgument,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="As .toml, or as a .py script.")
    ] = None,
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a procedure's tree. Nothing is read or written."""
    from unicos_assistant.services.assembly import build_services

    check_is_new(save)
    planner = build_services(plants=plants_of(context, plant)).planner
    plan = planner.named(" ".join(words))
    show(plan, as_json=as_json)
    if save:
        planner.save(plan.procedure, save)


@procedure.command()
def run(
    context: typer.Context,
    words: _ProcedureArgument,
    confirm: Annotated[
        str, typer.Option(metavar="CODE", help="The code that the dry run showed.")
    ] = "",
    plant: PlantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a dry run; once it is confirmed, run it. Ctrl+C aborts."""
    from unicos_assistant.services.assembly import build_services

    services = build_services(plants=plants_of(context, plant))
    plan = services.planner.named(" ".join(words))
    raise typer.Exit(carry_out(services, plan, confirm, as_json=as_json))


def carry_out(services: "Services", draft: "Plan", code: str, *, as_json: bool = False) -> Exit:
    """Shows a dry run, and runs the procedure if `code` or the user at the terminal confirms it."""
    from unicos_assistant.services.procedures.execution import Execution

    plan = services.planner.rehearse(draft.procedure, draft.origin.source)
    if not (as_json and code):
        show(plan, as_json=as_json)
    if not (code or plan.obstacles) and agrees("Run exactly this?", as_json=as_json):
        code = plan.code
    if not code:
        hint = "" if plan.obstacles else f" To run it, add --confirm {plan.code}"
        complain(f"Nothing was done.{hint}")
        return Exit.COULD_NOT_LOOK if plan.could_not_look else Exit.ANSWERED
    execution = Execution(services, plan.procedure, code)
    _follow(execution)
    return show(execution.progress(), as_json=as_json)


def _follow(execution: "Execution") -> None:
    """Runs a procedure and reports each step as it begins.

    A signal aborts the run and not the process, so that the clean-up is done and the result is shown.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    announced: set[int] = set()
    with on_interrupt(execution.runner.abort), ThreadPoolExecutor(1) as pool:
        running = pool.submit(execution.run)
        while wait([running], 0.2).not_done:
            for number, row in enumerate(execution.progress().rows()):
                if row.stage == "running" and number not in announced:
                    announced.add(number)
                    complain(f"Begun: {row.words}")
        running.result()
