"""Lists the commands, and turns a failure into one line and an exit code."""

import gc
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, ParamSpec

import typer

from unicos_assistant.cli import (
    ask,
    audit,
    code,
    decode,
    evaluate,
    library,
    messages,
    models,
    panel,
    procedures,
    serve,
    shift,
    simulate,
    upkeep,
    why,
)
from unicos_assistant.cli.output import Exit, PlantOption, complain
from unicos_assistant.domain.errors import AssistantError, CouldNotLookError

_Arguments = ParamSpec("_Arguments")


def _with_emergency_number(start: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """Adds the emergency number to a failure to start, after which no question can be asked."""

    @wraps(start)
    def wrapper(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> None:
        try:
            start(*arguments, **options)
        except AssistantError as error:
            from unicos_assistant.adapters.config.salvage import salvage_escalation
            from unicos_assistant.services.messages.emergency import reminder

            if number := salvage_escalation().emergency:
                error.args = (f"{str(error).rstrip('.')}. {reminder(number)}",)
            raise

    return wrapper


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    panel.demo,
    panel.capture,
    ask.ask,
    decode.decode,
    why.why,
    code.trace,
    code.code,
    library.search,
    shift.status,
    shift.anomalies,
    shift.handover,
    messages.escalate,
    messages.log,
    messages.outbox,
    audit.audit,
    evaluate.evaluate,
    _with_emergency_number(serve.serve),
    _with_emergency_number(serve.mcp),
    upkeep.doctor,
    upkeep.replay,
    panel.show,
    simulate.simulate,
):
    app.command()(command)
index = typer.Typer(help="Read a site's files, to answer from them.")
index.command("docs")(library.index_docs)
index.command("code")(code.index_code)
index.command("logbook")(library.index_logbook)
app.add_typer(index, name="index")
app.add_typer(models.models, name="models")
app.add_typer(procedures.procedure, name="procedure")
app.add_typer(code.profile, name="profile")


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    plant: PlantOption = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    from_desktop: Annotated[
        bool, typer.Option("--from-desktop", help="Show a failure to start in a window.")
    ] = False,
) -> None:
    """An offline assistant for UNICOS operators. With no command, it opens the side panel."""
    if show_version:
        from importlib.metadata import version

        typer.echo(version("unicos-assistant"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        try:
            _with_emergency_number(panel.open_panel)(plant or [])
        except AssistantError as error:
            if from_desktop:
                panel.show_failure(str(error))
            raise


def main() -> None:
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as error:
        complain(error.format_message())
        sys.exit(Exit.BAD_INPUT)
    except AssistantError as error:
        complain(error)
        sys.exit(Exit.COULD_NOT_LOOK if isinstance(error, CouldNotLookError) else Exit.BAD_INPUT)
    finally:
        gc.freeze()  # Or Python would search every object once more on its way out.
