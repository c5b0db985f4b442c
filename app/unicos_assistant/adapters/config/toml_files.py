"""Reads a TOML file into a typed value. Every mistake names the file and the key."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process

from unicos_assistant.adapters.tables.files import read_text
from unicos_assistant.domain.errors import BadInputError

Document: TypeAlias = dict[str, Any]
_Model = TypeVar("_Model", bound=BaseModel)

FORMAT = 1
MAX_BYTES = 1_000_000
_MIN_LIKENESS = 60


def read_toml(path: Path) -> Document:
    """Returns the file's tables, without its `format` key."""
    text = read_text(path, MAX_BYTES)
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise BadInputError(f"{path}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise BadInputError(f"{path}: nested too deeply") from error
    if (version := document.pop("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        raise BadInputError(f"{path}: format: this release reads format {FORMAT}, not {version!r}")
    return document


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """Returns `base` with `changes` on top, table by table. `false` in place of a table removes it."""
    merged = dict(base)
    for key, value in changes.items():
        if not isinstance(base.get(key), dict):
            merged[key] = value
        elif value is False:
            del merged[key]
        else:
            merged[key] = overlaid(base[key], value) if isinstance(value, dict) else value
    return merged


def validated(model: type[_Model], document: Document, path: Path) -> _Model:
    """Returns the document as a model, or raises `BadInputError` naming the file and the key."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        # A misspelt key also leaves the true one missing; the misspelling is the one to show.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in first["loc"] if part != "[key]")
        raise BadInputError(f"{path}: {key}: {complaint(first, model)}") from error


def complaint(error: ErrorDetails, model: type[BaseModel]) -> str:
    """Words one of pydantic's errors for the person who edits the file."""
    if error["type"] == "extra_forbidden":
        typed, keys = str(error["loc"][-1]).lower(), sorted(_keys_of(model))
        closest = process.extractOne(typed, keys, scorer=fuzz.ratio, score_cutoff=_MIN_LIKENESS)
        return f"no such key; did you mean {closest[0]}?" if closest else "no such key"
    if error["type"] == "missing":
        return "missing"
    if error["type"] in ("model_type", "dict_type"):
        return "should be a table"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return (
        message if isinstance(error["input"], dict) else f"{message} (found {error['input']!r:.60})"
    )


def _keys_of(model: type[BaseModel]) -> Iterable[str]:
    schema = model.model_json_schema()
    return {
        key for table in (schema, *schema["$defs"].values()) for key in table.get("properties", ())
    }
