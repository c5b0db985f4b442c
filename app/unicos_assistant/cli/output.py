"""The options, output and exit codes that the commands share."""

import json
import sys
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from unicos_assistant.domain.errors import BadInputError

if TYPE_CHECKING:
    from unicos_assistant.domain.answer import Answer

JsonOption: TypeAlias = Annotated[
    bool, typer.Option("--json", help="Print one JSON object a line.")
]


PlantOption: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--plant",
        metavar="URL|FILE",
        help="The add-on's URL or a plant file; repeat it for several systems.",
    ),
]


ReportOption: TypeAlias = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a report, as .html or .pdf.")
]


def check_report(path: Path | None) -> None:
    check_is_new(path)
    if path and path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise BadInputError(f"{path}: a report's name ends in .html or .pdf")


def save_report(path: Path | None, answer: "Answer") -> None:
    if path:
        from unicos_assistant.desktop import printing

        printing.save_report(path, answer)


def plants_of(context: typer.Context, given: list[str] | None) -> list[str]:
    """Returns the `--plant` options, which may stand before the command or after it."""
    return given or list(context.find_root().params.get("plant") or ())


def check_is_new(path: Path | None) -> None:
    """Refuses a path that exists, so that no command overwrites a file."""
    if path and path.exists():
        raise BadInputError(f"{path}: already exists; choose another name")


def agrees(question: str, *, as_json: bool) -> bool:
    """Asks for a confirmation, which only a person at a terminal can give."""
    with suppress(typer.Abort):
        return sys.stdin.isatty() and not as_json and typer.confirm(question)
    return False


def lines_of(path: Path) -> list[str]:
    from unicos_assistant.adapters.tables.files import bytes_of, text_of

    try:
        return [line.strip() for line in text_of(bytes_of(path)).split("\n")]
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


class Exit(IntEnum):
    """The exit codes of the commands."""

    ANSWERED = 0
    BAD_INPUT = 2
    COULD_NOT_LOOK = 3


def show(answer: "Answer", *, as_json: bool) -> Exit:
    """Prints an answer, and returns the exit code that it calls for."""
    from unicos_assistant.views import as_json as json_view
    from unicos_assistant.views.as_text import as_text

    typer.echo(
        json.dumps(json_view.as_json(answer)) if as_json else printable(as_text(answer)) + "\n"
    )
    return Exit.COULD_NOT_LOOK if answer.could_not_look else Exit.ANSWERED


def complain(message: object) -> None:
    """Prints a message on standard error, as one line."""
    typer.echo(printable(" ".join(str(message).splitlines())), file=sys.stderr)


def printable(text: str) -> str:
    """Escapes control characters, since names from others' files must not steer the terminal."""
    return "".join(
        each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text
    )
