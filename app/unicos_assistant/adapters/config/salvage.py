"""Finds the emergency number and the on-call list in settings that cannot be loaded."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.config.locks import locking_files
from unicos_assistant.adapters.config.settings import EscalationSettings
from unicos_assistant.adapters.config.settings_files import VARIABLE_PREFIX, settings_files
from unicos_assistant.adapters.config.toml_files import MAX_BYTES
from unicos_assistant.adapters.tables.files import text_of
from unicos_assistant.domain.errors import BadInputError

_KEYS = ("emergency", "on_call")
_MAX_DAMAGED_LINES = 1000
_HEADING = re.compile(r"\s*\[+\s*([\w.]*)")
_ASSIGNMENT = re.compile(r"\s*([\w.]+)\s*=(.*)")


def salvage_escalation() -> EscalationSettings:
    """Returns what can still be read of the escalation settings, and never raises.

    The layers and the locks apply as usual.
    """
    site, user = settings_files()
    files = {path: _values_in(path) for path in (site, user, *locking_files())}
    found = {}
    for name in _KEYS:
        key = f"escalation.{name}"
        locking = [path for path in locking_files() if _locks(files[path], key)]
        for path in locking[-1:] or (site, user):
            if value := str(files[path].get(key, "")).replace("\0", ""):
                found[name] = value if name == "emergency" else _anchored(value, path)
        variable = os.environ.get(f"{VARIABLE_PREFIX}ESCALATION__{name.upper()}")
        if variable and not locking:
            found[name] = variable
    return EscalationSettings.model_validate(found)


def _anchored(value: str, path: Path) -> str:
    return str(path.parent / os.path.expanduser(value))  # noqa: PTH111 - this one never raises


def _locks(values: dict[str, Any], key: str) -> bool:
    locked = re.findall(r"[\w.]+", str(values.get("locked", "")))
    return key in locked or "escalation" in locked


def _values_in(path: Path) -> dict[str, Any]:
    """Returns the file's values by dotted key. Invalid TOML is read line by line."""
    try:
        with path.open("rb") as file:
            text = _readable_text(file.read(MAX_BYTES))
    except OSError:
        return {}
    with suppress(ValueError, RecursionError):
        return _flattened(tomllib.loads(text))
    values: dict[str, Any] = {}
    prefix = ""
    for line in text.splitlines():
        if heading := _HEADING.match(line):
            prefix = f"{heading[1].lower()}."
        elif assignment := _ASSIGNMENT.match(line):
            values |= _flattened({prefix + assignment[1].lower(): _value(assignment[2])})
    return values


def _readable_text(content: bytes) -> str:
    """Decodes a file.

    If it is partly binary, as after a crash, this keeps the lines that are still text.
    """
    with suppress(BadInputError):
        return text_of(content)
    lines = []
    for line in content.split(b"\n")[:_MAX_DAMAGED_LINES]:
        with suppress(BadInputError):
            lines.append(text_of(line))
    return "\n".join(lines)


def _value(text: str) -> object:
    """Parses one value.

    A telephone number without quotes is the likeliest mistake, so it is taken as typed.
    """
    with suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text.partition("#")[0].strip().strip("\"'")


def _flattened(document: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in document.items():
        if isinstance(value, dict):
            values |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            values[key] = value
    return values
