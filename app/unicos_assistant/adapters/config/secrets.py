"""Reads tokens and passwords. They stay in files or the environment, and never in the settings."""

import os
import re
from pathlib import Path

from unicos_assistant.adapters.tables.files import read_text
from unicos_assistant.domain.errors import BadInputError

ADDON_TOKEN = "UNICOS_ASSISTANT_ADDON_TOKEN"  # noqa: S105 - these are the variables' names
MODEL_TOKEN = "UNICOS_ASSISTANT_MODEL_TOKEN"  # noqa: S105
SERVICE_TOKEN = "UNICOS_ASSISTANT_TOKEN"  # noqa: S105
CHAT_TOKEN = "UNICOS_ASSISTANT_MATTERMOST_TOKEN"  # noqa: S105
CHAT_WEBHOOK = "UNICOS_ASSISTANT_MATTERMOST_WEBHOOK"
LOGBOOK_PASSWORD = "UNICOS_ASSISTANT_LOGBOOK_PASSWORD"  # noqa: S105


def read_secret(variable: str, path: Path | None) -> str:
    """Returns the variable's value or else the file's text; an empty text if there is neither."""
    return (os.environ.get(variable) or (read_text(path) if path else "")).strip()


def read_token(variable: str, path: Path | None) -> str:
    """Returns a secret that is fit for an HTTP header, or raises `BadInputError`."""
    token = read_secret(variable, path)
    if not re.fullmatch("[!-~]*", token):
        raise BadInputError(f"{path or variable}: a token is one word of ASCII")
    return token
