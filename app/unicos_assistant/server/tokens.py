"""Finds or makes the bearer token that the REST service asks of its clients."""

import os
import secrets
from pathlib import Path

from unicos_assistant.adapters.config.secrets import SERVICE_TOKEN, read_token
from unicos_assistant.adapters.private_files import make_private_file
from unicos_assistant.domain.errors import BadInputError


def service_token(path: Path) -> str:
    """Returns the token from the environment, or else from a file that only the user can read.

    If there is neither, it writes a new token to that file.
    """
    if not os.environ.get(SERVICE_TOKEN):
        try:
            if not path.exists():
                make_private_file(path)
                path.write_text(secrets.token_urlsafe(32))
            if os.name == "posix" and path.stat().st_mode & 0o077:
                raise BadInputError(f"{path}: others can read this token; chmod 600 it")
        except OSError as error:
            raise BadInputError(f"{path}: {error.strerror}") from error
    if not (token := read_token(SERVICE_TOKEN, path)):
        raise BadInputError(f"{path}: the token is empty")
    return token
