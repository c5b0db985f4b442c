"""What is known of a site's CTRL code, and the answer to "what animates this?"."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, BulletList, CodeOutput, Entry, Section, SourceCode
from unicos_assistant.domain.data_flow import data_flow
from unicos_assistant.domain.profile import Change
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.wording import with_aside


class Place(NamedTuple):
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
    place: Place


class Step(NamedTuple):
    """One function of a call chain, and where it begins."""

    function: str
    place: Place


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
    place: Place
    """Where the property is written."""
    chosen_at: Place | None
    """Where a constant value was assigned, if not at the write."""
    chain: tuple[Step, ...]
    is_constant: bool = False

    def short_dpe(self) -> str:
        return short_name(self.dpe)


class Gap(NamedTuple):
    """A call or a name that the trace could not follow."""

    name: str
    reason: str
    place: Place


@dataclass(frozen=True)
class Prediction:
    """What the code writes to one property, run on the plant's values."""

    shape: str
    property: str
    value: str | None
    """It is None if it depends on a DPE that the plant did not give."""
    place: Place
    on_screen: str | None = None
    """The letters or the colour word that a capture showed there."""
    differs: bool = False
    assumed: tuple[str, ...] = ()
    """The DPEs behind it that the plant did not give."""

    def describe(self) -> str:
        """Says what the code gives, and how the screen compares, for the middle of a sentence."""
        if self.value is None:
            result = msg(
                "the code's result is unknown, as the plant does not give {names}",
                names=", ".join(self.assumed),
            )
        elif self.value:
            result = msg("the code gives {value}", value=self.value)
        else:
            result = msg("the code gives nothing")
        if self.on_screen:
            result = joined(
                msg("; "), [result, msg("the screen shows {value}", value=self.on_screen)]
            )
        elif self.on_screen is not None:
            result = joined(msg("; "), [result, msg("the screen shows nothing")])
        return msg("{comparison}, which DIFFERS", comparison=result) if self.differs else result


@dataclass(frozen=True, kw_only=True, eq=False)
class Trace(Answer):
    """Says which DPEs animate a widget, and through which branches of its code."""

    kind = "Trace"

    target: str
    edges: tuple[Edge, ...] = ()
    unresolved: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()
    predictions: tuple[Prediction, ...] = ()
    live_values: Mapping[str, str] = field(default_factory=dict)
    taken: frozenset[Edge] = frozenset()
    """The edges of the branches that the plant's values lead to."""

    def outputs(self) -> tuple[CodeOutput, ...]:
        """Returns the edges grouped by the shape and property that they write."""
        return data_flow(self).outputs

    def details(self) -> Iterator[Block]:
        yield data_flow(self)
        if self.unresolved:
            yield Section(
                msg("Not followed"),
                MappedSequence(_unresolved_entry, self.unresolved),
                is_open=not self.edges,
                page_size=10,
                text_limit=20,
            )
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "target": self.target,
            "edges": [self._edge_fields(edge) for edge in self.edges],
            "unresolved": [
                {"name": each.name, "reason": each.reason, **each.place.json_fields()}
                for each in self.unresolved
            ],
            "predictions": [
                {
                    "shape": each.shape,
                    "property": each.property,
                    "value": each.value,
                    "assumed": list(each.assumed),
                    **each.place.json_fields(),
                }
                for each in self.predictions
            ],
            "live_values": dict(self.live_values),
            "notes": list(self.notes),
        }

    def _edge_fields(self, edge: Edge) -> Json:
        return {
            "dpe": edge.dpe,
            "shape": edge.shape,
            "property": edge.property,
            "kind": edge.kind,
            "condition": edge.condition,
            "value": edge.value,
            "bits": list(edge.bits),
            **edge.place.json_fields(),
            "chosen_at": edge.chosen_at and edge.chosen_at.json_fields(),
            "chain": [
                {"function": each.function, **each.place.json_fields()} for each in edge.chain
            ],
            "taken": self._is_taken(edge),
        }

    def _is_taken(self, edge: Edge) -> bool | None:
        """Returns None if the code was not run, or the plant lacks a DPE that decides the property."""
        is_unknown = any(
            each.value is None and (each.shape, each.property) == (edge.shape, edge.property)
            for each in self.predictions
        )
        return edge in self.taken if self.predictions and not is_unknown else None


def _unresolved_entry(gap: Gap) -> Entry:
    return Entry(gap.name, gap.reason, severity=Severity.UNKNOWN, location=gap.place)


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
            location=Place(function.file, function.first_line),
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
