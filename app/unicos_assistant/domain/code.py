"""What is known of a site's CTRL code, and the answer to "what animates this?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.profile import Change


class Place(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}"


@dataclass(frozen=True, slots=True)
class Definition:
    file: Path
    kind: Literal["function", "class", "variable", "broken"]
    name: str
    first_line: int
    last_line: int
    source: str
    """For a broken function, its problem."""
    comment: str = ""
    owner: str = ""
    """A method's class."""
    shape: str = ""
    event: str = ""
    """Empty unless it is in a panel."""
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
    dpe: str
    bits: tuple[int, ...]
    """Empty for the whole value."""
    shape: str
    property: str
    kind: Literal["value", "condition"]
    """The DPE's value is written, or it decides what is."""
    condition: str
    value: str
    place: Place
    """Of the write."""
    chosen_at: Place | None
    """Where a constant value was assigned, if not at the write."""
    chain: tuple[Step, ...]
    is_constant: bool = False


class Gap(NamedTuple):
    """Where the trace had to stop."""

    name: str
    reason: str
    place: Place


@dataclass(frozen=True)
class Prediction:
    """What the code writes to one property, run on the plant's values."""

    shape: str
    property: str
    value: str | None
    """None if it is not known, because it depends on a DPE that the plant did not give."""
    place: Place
    on_screen: str | None = None
    """The letters or the colour word that a capture showed there."""
    differs: bool = False
    assumed: tuple[str, ...] = ()
    """The DPEs behind it that the plant did not give."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Trace(Answer):
    kind = "Trace"

    target: str
    edges: tuple[Edge, ...] = ()
    unresolved: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()
    predictions: tuple[Prediction, ...] = ()
    live_values: Mapping[str, str] = field(default_factory=dict)
    taken: frozenset[Edge] = frozenset()
    """The edges of the branches that the plant's values lead to."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Proposal(Answer):
    kind = "Proposal"

    changes: tuple[Change, ...]
    doubts: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing(Answer):
    kind = "Listing"

    functions: tuple[Definition, ...]
    shows_source: bool = False
    gist: str = ""
    """Their names, for a reader who will not see the list."""


def short_name(dpe: str) -> str:
    """`System:device.ProcessInput.StsReg01:_online.._invalid` is `StsReg01:_online.._invalid`."""
    whole = dpe.removesuffix(":_online.._value").removesuffix(":_original.._value")
    address, colon, attribute = whole.rpartition(":") if ".._" in whole else (whole, "", "")
    return address.rpartition(".")[2] + colon + attribute
