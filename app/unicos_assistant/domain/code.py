"""What is known of a site's CTRL code, and the answers that list or quote it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, BulletList, Section, SourceCode
from unicos_assistant.domain.profile import Change
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.wording import with_aside


class CodeLocation(NamedTuple):
    """A line of a file."""

    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}"

    def json_fields(self) -> Json:
        return {"file": str(self.file), "line": self.line}


@dataclass(frozen=True, slots=True)
class Definition:
    """A function, class or variable that was found in the code."""

    file: Path
    kind: Literal["function", "class", "variable", "broken"]
    name: str
    first_line: int
    last_line: int
    source: str
    """Its code. For a function that could not be parsed, this holds the problem."""
    comment: str = ""
    owner: str = ""
    """The class that a method belongs to."""
    shape: str = ""
    event: str = ""
    """The shape and the event are empty unless it is a script of a panel."""
    mentions: frozenset[str] = frozenset()

    @property
    def full_name(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name


class Excerpt(NamedTuple):
    """The code around a place: a library, or one script of a panel without its escapes."""

    text: str
    first_line: int
    place: CodeLocation


class CallStep(NamedTuple):
    """One function of a call chain, and where it begins."""

    function: str
    place: CodeLocation


@dataclass(frozen=True)
class Edge:
    """Says that a DPE has an effect on one property of one shape."""

    dpe: str
    bits: tuple[int, ...]
    """The bits that matter. It is empty if the whole value does."""
    shape: str
    property: str
    kind: Literal["value", "condition"]
    """Whether the DPE's own value is written, or it decides which value is written."""
    condition: str
    value: str
    place: CodeLocation
    """Where the property is written."""
    chosen_at: CodeLocation | None
    """Where a constant value was assigned, if not at the write."""
    chain: tuple[CallStep, ...]
    is_constant: bool = False

    def short_dpe(self) -> str:
        return short_name(self.dpe)


class UnresolvedName(NamedTuple):
    """A call or a name that the trace could not follow."""

    name: str
    reason: str
    place: CodeLocation


@dataclass(frozen=True, kw_only=True, eq=False)
class Proposal(Answer):
    """Lists the changes to the site profile that the site's own code suggests."""

    kind = "Proposal"

    changes: tuple[Change, ...]
    doubts: tuple[str, ...]

    def details(self) -> Iterator[Block]:
        if self.changes:
            yield SourceCode("\n".join(line for each in self.changes for line in _diff_lines(each)))
        if self.doubts:
            yield BulletList(msg("Not settled"), self.doubts)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "changes": [
                {"key": ".".join(each.key), "old": each.old, "new": each.new}
                for each in self.changes
            ],
            "doubts": list(self.doubts),
        }


def _diff_lines(change: Change) -> Iterator[str]:
    for sign, value in (("-", change.old), ("+", change.new)):
        if value is not None:
            yield f"{sign} {'.'.join(change.key)} = {json.dumps(value)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing(Answer):
    """Lists functions, such as those that call another."""

    kind = "Listing"

    functions: tuple[Definition, ...]
    shows_source: bool = False
    gist: str = ""
    """Their names, for a reader who will not see the list."""

    def details(self) -> Iterator[Block]:
        if self.functions:
            yield Section("", MappedSequence(self._source_code, self.functions), page_size=6)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "functions": [
                {
                    "name": each.full_name,
                    "file": str(each.file),
                    "first_line": each.first_line,
                    "last_line": each.last_line,
                    "shape": each.shape,
                    "event": each.event,
                    "comment": each.comment,
                    "source": each.source,
                }
                for each in self.functions
            ]
        }

    def _source_code(self, function: Definition) -> SourceCode:
        title = function.full_name
        if function.event:
            title = with_aside(title, joined(" ", [function.shape, function.event]))
        return SourceCode(
            joined("\n", [function.comment, function.source]) if self.shows_source else "",
            name=function.full_name,
            location=CodeLocation(function.file, function.first_line),
            reference=f"{title}  {function.file}:{function.first_line}-{function.last_line}",
        )


def short_name(dpe: str) -> str:
    """Drops the device from a DPE, and the attribute too if it is the value.

    For example, `System:device.ProcessInput.StsReg01:_online.._invalid` becomes
    `StsReg01:_online.._invalid`.
    """
    whole = dpe.removesuffix(":_online.._value").removesuffix(":_original.._value")
    address, colon, attribute = whole.rpartition(":") if ".._" in whole else (whole, "", "")
    return address.rpartition(".")[2] + colon + attribute
