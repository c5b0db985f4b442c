"""Reads the day files of PSI ELOG."""

import re
from collections.abc import Callable
from pathlib import Path

from unicos_assistant.adapters.tables.dates import parse_time
from unicos_assistant.adapters.tables.files import text_of
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.search.documents.web import html_text
from unicos_assistant.engines.search.logbooks.entries import Entry

MARKER = "$@MID@$:"
ATTACHMENT = re.compile(r"\d{6}_\d{6}_.+")
PICTURE = re.compile(r".*\.(png|jpe?g|gif|bmp|tiff?|webp)", re.IGNORECASE)
_RULE = re.compile(r"^={40}[ \t]*$\n?", re.MULTILINE)
_EL_CODE = re.compile(
    r"\[/?(?:B|I|U|CENTER|COLOR|SIZE|FONT|CODE|QUOTE|LIST|H[1-3]|URL|EMAIL|IMG|LINE|TABLE)"
    r"(?:[= ][^]\n]{0,200})?]",
    re.IGNORECASE,
)
_BOOKKEEPING = ("reply to", "locked by")


def elog_entries(
    path: Path, content: bytes, read_picture: Callable[[Path], str]
) -> tuple[list[Entry], list[str]]:
    """Returns the entries, and what could not be read. Each entry may have its own character set."""
    entries, problems = [], []
    book = path.parent.parent if re.fullmatch(r"\d{4}", path.parent.name) else path.parent
    for raw in content.split(MARKER.encode())[1:]:
        number = raw.lstrip().split(b"\n")[0].strip()[:12].decode("ascii", "replace")
        try:
            fields, body = _parts(text_of(raw))
        except BadInputError as error:
            problems.append(f"entry {number}: {error}")
            continue
        if "draft" in fields:
            continue
        pictures = []
        attached = [each.strip() for each in _take(fields, "attachment").split(",") if each.strip()]
        for name in filter(PICTURE.fullmatch, attached):
            try:
                pictures.append((name, read_picture(path.with_name(Path(name).name))))
            except BadInputError as error:
                problems.append(f"entry {number}: {error}")
        fields["attachment"] = ("Attachment", ", ".join(attached))
        entries.append(_entry(f"{book}#", number, fields, body, pictures))
        if entries[-1].at is None:
            problems.append(f"entry {number}: no readable date")
    return entries, problems


def _parts(text: str) -> tuple[dict[str, tuple[str, str]], str]:
    """Splits an entry into its body and its fields, each a name and a value under a lower-case key."""
    head, *body = _RULE.split(text, maxsplit=1)
    if not body:
        raise BadInputError("cut short")
    pairs = (line.partition(":") for line in head.split("\n")[1:] if line.strip())
    fields = {name.strip().lower(): (name.strip(), value.strip()) for name, _, value in pairs}
    return {key: each for key, each in fields.items() if key not in _BOOKKEEPING}, body[0]


def _take(fields: dict[str, tuple[str, str]], *names: str) -> str:
    return next((fields.pop(name)[1] for name in names if name in fields), "")


def _entry(
    book: str,
    number: str,
    fields: dict[str, tuple[str, str]],
    body: str,
    pictures: list[tuple[str, str]],
) -> Entry:
    markup, parent = _take(fields, "encoding").lower(), _take(fields, "in reply to")
    if markup == "html":
        body = html_text(body)
    elif markup == "elcode":
        body = _EL_CODE.sub("", body).replace("[*]", "- ")
    return Entry(
        parse_time(_take(fields, "date")),
        _take(fields, "author", "auteur", "operator"),
        _take(fields, "subject", "sujet", "title"),
        body,
        list(fields.values()),
        book + number,
        parent and book + parent,
        pictures,
    )
