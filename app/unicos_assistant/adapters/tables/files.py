"""Opens a user's files. This is the one place where their bytes become text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.text import msg

MAX_BYTES = 200 * 10**6
MAX_TEXT_BYTES = 50 * 10**6
# With every encoding allowed, a short text with one accent is taken for Baltic or Turkish.
# UTF-16 needs its byte order mark, or 8-bit text with a few NULs would be taken for it.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "ascii", "cp1252")


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was in."""

    text: str
    """Every line ends in a line feed alone. A byte that is no character is U+FFFD."""
    encoding: str


def bytes_of(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Returns a file's content. An error gives the reason, and leaves the path for the caller to add."""
    try:
        if path.stat().st_size > limit:
            raise BadInputError(
                msg("larger than the limit of {megabytes} MB", megabytes=limit // 10**6)
            )
        return path.read_bytes()
    except OSError as error:
        raise BadInputError(os_reason(error)) from error


def decoded(content: bytes) -> Decoded:
    """Detects the encoding of some bytes and decodes them, or raises `BadInputError`."""
    import chardet  # noqa: PLC0415 - it is slow to import, and some commands read no file

    if len(content) > MAX_TEXT_BYTES:
        raise BadInputError(
            msg(
                "larger than the limit of {megabytes} MB for text",
                megabytes=MAX_TEXT_BYTES // 10**6,
            )
        )
    found = chardet.detect(content, max_bytes=MAX_TEXT_BYTES, include_encodings=_ENCODINGS)
    if not (encoding := found["encoding"]):
        raise BadInputError(
            msg("not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark")
        )
    text = content.decode(encoding, "replace")
    if encoding.lower() == "utf-16" and ("\ufffd" in text or re.fullmatch("[^\n -~]+", text)):
        raise BadInputError(
            msg("marked as UTF-16, but damaged or in another encoding; save it as UTF-8")
        )
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), encoding.lower())


def text_of(content: bytes) -> str:
    return decoded(content).text


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """Returns a file's text. An error names the file and the reason."""
    try:
        return text_of(bytes_of(path, limit))
    except BadInputError as error:
        raise BadInputError(msg("{subject}: {reason}", subject=path, reason=error)) from error


@contextmanager
def isolated() -> Iterator[None]:
    """Turns any failure of a parser into a `BadInputError`, so that one file cannot stop the rest."""
    try:
        yield
    except AssistantError:
        raise
    except RecursionError as error:
        raise BadInputError(msg("nested too deeply")) from error
    except Exception as error:
        raise BadInputError(
            msg("damaged, or not what its name says ({reason})", reason=str(error)[:80])
        ) from error
