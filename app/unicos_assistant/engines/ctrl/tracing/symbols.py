"""Defines the tracer's symbolic values: constants, unknowns, and decisions between them.

Two values with the same `key` are the same value at run time.
"""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.domain.text import Message, joined, msg, msg_context
from unicos_assistant.engines.ctrl.language.syntax import Scalar
from unicos_assistant.engines.ctrl.values import as_text

LEAF_ORDER = 2**29
_MAX_TEXT_LENGTH = 240
_RETURN_CODE = msg_context("traced value", "outcome")
_serials = itertools.count()


class DpeSource(NamedTuple):
    """Identifies a DPE, or one bit of it, on which a value depends."""

    dpe: str
    bit: int | None
    is_value: bool
    """False if the DPE only decided which value was chosen."""


Sources: TypeAlias = frozenset[DpeSource]
NO_SOURCES: Sources = frozenset()


@lru_cache(maxsize=4096)
def as_conditions(sources: Sources) -> Sources:
    """Returns the same sources, marked as deciding a value and not as supplying it."""
    return frozenset(DpeSource(each.dpe, each.bit, False) for each in sources)


def sources_of(values: Iterable["Value"]) -> Sources:
    return NO_SOURCES.union(*(each.sources for each in values))


def fresh_key() -> int:
    """Returns a key that no other value has."""
    return hash(("fresh", next(_serials)))


def code_text(*parts: object) -> str:
    """Joins pieces of CTRL and values into the text of an expression."""
    return code_list("", parts)


def code_list(separator: str, parts: Iterable[object]) -> str:
    """Joins the text of values. It stays translatable if any of them is described in words."""
    texts = [part if isinstance(part, str) else str(part) for part in parts]
    if Message in map(type, texts):
        return joined(separator, texts)
    return separator.join(texts)


def _clipped(text: str) -> str:
    """Shortens a long text to a plain string, which also limits how deeply messages can nest."""
    return text if len(text) <= _MAX_TEXT_LENGTH else text[: _MAX_TEXT_LENGTH - 1] + "…"


class Value:
    """Is the base of all symbolic values. Its `str` is how an answer shows the value."""

    __slots__ = ()
    key: int
    sources: Sources
    is_choice = False
    size = 1
    """The number of paths through it."""
    order = LEAF_ORDER
    """The order of its first test."""

    def __str__(self) -> str:
        raise NotImplementedError

    @property
    def spelling(self) -> str:
        """Returns the value as it is written inside the name of a DPE or a shape."""
        return f"{{{self}}}"


class Known(Value):
    """Represents a constant, with the line at which it was written."""

    __slots__ = ("key", "origin", "value")
    sources = NO_SOURCES

    def __init__(self, value: Scalar, origin: CodeLocation | None = None) -> None:
        self.value, self.origin = value, origin
        self.key = hash(repr(value))

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return _clipped(f'"{self.value}"')
        return as_text(self.value) or msg_context("traced value", "nothing")

    @property
    def spelling(self) -> str:
        return as_text(self.value)


class BitLane(NamedTuple):
    """Says where some of a word's bits come from.

    The bits under `mask` depend on the same bits of `dpe >> shift`, and on all of `sources`.
    """

    dpe: str = ""
    shift: int = 0
    mask: int = -1
    sources: Sources = NO_SOURCES


@dataclass(slots=True, eq=False)
class Unknown(Value):
    """Represents a value that is known only at run time, such as the reading of a DPE."""

    text: str
    sources: Sources = NO_SOURCES
    key: int = field(default_factory=fresh_key)
    type: str = ""
    lanes: tuple[BitLane, ...] = ()
    variable: str = ""
    """The first variable that held it, whose name stands for it inside a DPE's name."""
    truth: Value | None = None
    """For the result of a logical operator, the condition under which it is true."""
    is_anonymous: bool = False
    """It takes the name of the first variable that it is put in."""
    is_bare: bool = False
    """It is spelt without braces, being a `$` parameter, an alias or an undeclared name."""
    is_incidental: bool = False
    """A test on it, such as whether a DPE exists or a call failed, would only clutter a condition.
    """
    is_unset: bool = False
    """It is the value of a global that nothing has assigned yet."""

    def __post_init__(self) -> None:
        self.text = _clipped(self.text)

    def __str__(self) -> str:
        return self.text

    @property
    def spelling(self) -> str:
        return self.text if self.is_bare else f"{{{self.variable or self.text}}}"


def return_code(*, is_anonymous: bool = False) -> Unknown:
    """Returns the unknown value by which a built-in says whether it worked."""
    return Unknown(_RETURN_CODE, is_incidental=True, is_anonymous=is_anonymous)


class PartialString(Value):
    """Represents a string of which only some parts are known."""

    __slots__ = ("key", "parts", "sources")

    def __init__(self, parts: Iterable[Value]) -> None:
        self.parts = tuple(parts)
        self.key = hash(("text", *(each.key for each in self.parts)))
        self.sources = sources_of(self.parts)

    def __str__(self) -> str:
        return _clipped(code_list(" + ", self.parts))

    @property
    def spelling(self) -> str:
        return "".join(each.spelling for each in self.parts)


class ListValue(Value):
    """Represents a list. `rest` stands for any further items, whose number is not known."""

    __slots__ = ("items", "key", "rest", "sources")

    def __init__(self, items: Iterable[Value] = (), rest: Value | None = None) -> None:
        self.items, self.rest = tuple(items), rest
        self.key = hash(("items", rest and rest.key, *(each.key for each in self.items)))
        self.sources = sources_of(self.everything)

    @property
    def everything(self) -> tuple[Value, ...]:
        return (*self.items, self.rest) if self.rest else self.items

    def __str__(self) -> str:
        return _clipped(code_text("[", code_list(", ", self.everything[:8]), "]"))


class MappingValue(Value):
    """Represents a mapping. `entries` holds each key and its value, under that key's `key`."""

    __slots__ = ("entries", "key", "sources")

    def __init__(self, entries: Mapping[int, tuple[Value, Value]]) -> None:
        self.entries = entries
        self.key = hash(("table", *((key, value.key) for key, (_, value) in entries.items())))
        self.sources = sources_of(value for _, value in entries.values())

    def __str__(self) -> str:
        return msg("a mapping")


@dataclass(slots=True, eq=False)
class Shape(Value):
    """Represents a shape of a panel, by its full name."""

    name: str
    sources: Sources = NO_SOURCES
    key: int = 0

    def __post_init__(self) -> None:
        self.key = hash(("shape", self.name, self.key))

    def __str__(self) -> str:
        return self.name

    @property
    def spelling(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True, eq=False)
class Predicate:
    """Represents one test in the code, with its wording when true and when false."""

    order: int
    text: str
    opposite: str
    sources: Sources
    is_incidental: bool


class Decision(Value):
    """Is a node of an ordered decision diagram. With leaves TRUE and FALSE it is a condition."""

    __slots__ = ("key", "no", "opposite", "order", "size", "sources", "test", "yes")
    is_choice = True

    def __init__(self, test: Predicate, yes: Value, no: Value) -> None:
        self.test, self.yes, self.no = test, yes, no
        self.order, self.size = test.order, yes.size + no.size
        self.key = hash((test.order, yes.key, no.key))
        self.opposite: Value | None = None
        # Most nodes add nothing, and can share a set.
        sources = yes.sources
        if no.sources is not sources and not no.sources <= sources:
            sources = sources | no.sources
        self.sources = sources if test.sources <= sources else sources | test.sources

    def __str__(self) -> str:
        first: Value = self
        while isinstance(first, Decision):
            first = first.yes
        return msg("{value} or another", value=str(first))


TRUE, FALSE, NOTHING = Known(True), Known(False), Known(None)
