"""The outcome of the self-check."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer


class Result(StrEnum):
    OK = "ok"
    NOTE = "note"
    """Not set up, or limited, and no fault."""
    FAILED = "failed"


class Check(NamedTuple):
    name: str
    result: Result
    finding: str
    remedy: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Checkup(Answer):
    kind = "Checkup"

    checks: tuple[Check, ...]
    addresses: tuple[str, ...]
    """All that the assistant may contact, each with its purpose."""
