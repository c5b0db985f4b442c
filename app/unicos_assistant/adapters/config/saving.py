"""Saves a file whole or not at all."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from unicos_assistant.adapters.config.locations import is_personal
from unicos_assistant.adapters.private_files import make_private_file
from unicos_assistant.domain.errors import BadInputError


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replaces a file in one step, or raises `BadInputError` and leaves it as it was.

    Only the owner can read the file if it is `private` or lies in the user's folder. Any other file
    keeps its mode, or if it is new follows the umask.
    """
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        if private or is_personal(path):
            make_private_file(draft)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(exist_ok=False)
        with draft.open("wb") as file:
            if path.exists() and not (private or is_personal(path)):
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise BadInputError(f"{path}: cannot be saved: {error.strerror}") from error
