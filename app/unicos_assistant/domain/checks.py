"""The outcome of the self-check."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, BulletList, Row, Table
from unicos_assistant.domain.severity import Severity


class CheckStatus(StrEnum):
    OK = "ok"
    NOTE = "note"
    """The feature is limited or not set up, which is no fault."""
    FAILED = "failed"


class Check(NamedTuple):
    """What one check found, and what to do about it."""

    name: str
    result: CheckStatus
    finding: str
    remedy: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Checkup(Answer):
    """The report of `doctor`, which is always in English."""

    kind = "Checkup"

    checks: tuple[Check, ...]
    addresses: tuple[str, ...]
    """All that the assistant may contact, each with its purpose."""

    def details(self) -> Iterator[Block]:
        yield Table("", (), tuple(row for check in self.checks for row in _rows(check)))
        yield BulletList("It may contact only:", self.addresses)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "checks": [check._asdict() for check in self.checks],
            "addresses": list(self.addresses),
        }


def _rows(check: Check) -> Iterator[Row]:
    text = f"{check.name}: {check.finding}"
    if check.result is CheckStatus.FAILED:
        yield Row((check.result.upper(), text), Severity.ALARM)
    else:
        yield Row((check.result, text))
    if check.remedy:
        yield Row(("", check.remedy))
