"""Values as the tracer knows them: constants, unknowns, and choices between them.

Two values with one `key` are the same value at run time.
"""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from unicos_assistant.ctrl.language.syntax import Scalar
from unicos_assistant.ctrl.values import as_text
from unicos_assistant.domain.code import Place

LEAF_ORDER = 2**29
_MAX_TEXT_LENGTH = 240
_serials = itertools.count()


class DpeSource(NamedTuple):
    dpe: str
    bit: int | None
    is_value: bool
    """False if it only decided."""


Sources: TypeAlias = frozenset[DpeSource]
NO_SOURCES: Sources = frozenset()


@lru_cache(maxsize=4096)
def as_conditions(sources: Sources) -> Sources:
    return frozenset(DpeSource(each.dpe, each.bit, False) for each in sources)


def sources_of(values: Iterable["Value"]) -> Sources:
    return NO_SOURCES.union(*(each.sources for each in values))


def fresh_key() -> int:
    return hash(("fresh", next(_serials)))


def _clipped(text: str) -> str:
    return text if len(text) <= _MAX_TEXT_LENGTH else text[: _MAX_TEXT_LENGTH - 1] + "…"


class Value:
    __slots__ = ()
    key: int
    sources: Sources
    is_choice = False
    size = 1
    """The number of paths through it."""
    order = LEAF_ORDER
    """Of its first test."""

    def __str__(self) -> str:
        raise NotImplementedError

    @property
    def spelling(self) -> str:
        """As a part of the name of a DPE or a shape."""
        return f"{{{self}}}"


class Known(Value):
    __slots__ = ("key", "origin", "value")
    sources = NO_SOURCES

    def __init__(self, value: Scalar, origin: Place | None = None) -> None:
        self.value, self.origin = value, origin
        self.key = hash(repr(value))

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return _clipped(f'"{self.value}"')
        return as_text(self.value) or "nothing"

    @property
    def spelling(self) -> str:
        return as_text(self.value)


class BitLane(NamedTuple):
    """The bits under `mask` depend on the same bits of `dpe >> shift`, and on all of `sources`."""

    dpe: str = ""
    shift: int = 0
    mask: int = -1
    sources: Sources = NO_SOURCES


@dataclass(slots=True, eq=False)
class Unknown(Value):
    text: str
    sources: Sources = NO_SOURCES
    key: int = field(default_factory=fresh_key)
    type: str = ""
    lanes: tuple[BitLane, ...] = ()
    variable: str = ""
    """The first that held it, by which it is known as a part of a name."""
    truth: Value | None = None
    """For the result of a logical operator, its choice between true and false."""
    is_anonymous: bool = False
    """It takes the name of the first variable that it is put in."""
    is_bare: bool = False
    """Spelt without braces: a `$` parameter, an alias, or a name that nothing declares."""
    is_incidental: bool = False
    """A test on it would only clutter a condition: whether a DPE exists, whether a call failed."""
    is_unset: bool = False
    """A global that nothing has assigned yet."""

    def __post_init__(self) -> None:
        self.text = _clipped(self.text)

    def __str__(self) -> str:
        return self.text

    @property
    def spelling(self) -> str:
        return self.text if self.is_bare else f"{{{self.variable or self.text}}}"


def return_code(*, is_anonymous: bool = False) -> Unknown:
    """What a built-in returns to say whether it worked."""
    return Unknown("outcome", is_incidental=True, is_anonymous=is_anonymous)


class PartialString(Value):
    """A string of which some parts are known."""

    __slots__ = ("key", "parts", "sources")

    def __init__(self, parts: Iterable[Value]) -> None:
        self.parts = tuple(parts)
        self.key = hash(("text", *(each.key for each in self.parts)))
        self.sources = sources_of(self.parts)

    def __str__(self) -> str:
        return _clipped(" + ".join(map(str, self.parts)))

    @property
    def spelling(self) -> str:
        return "".join(each.spelling for each in self.parts)


class ListValue(Value):
    """A list. `rest` stands for any further items, of which the number is not known."""

    __slots__ = ("items", "key", "rest", "sources")

    def __init__(self, items: Iterable[Value] = (), rest: Value | None = None) -> None:
        self.items, self.rest = tuple(items), rest
        self.key = hash(("items", rest and rest.key, *(each.key for each in self.items)))
        self.sources = sources_of(self.everything)

    @property
    def everything(self) -> tuple[Value, ...]:
        return (*self.items, self.rest) if self.rest else self.items

    def __str__(self) -> str:
        return _clipped(f"[{', '.join(map(str, self.everything[:8]))}]")


class MappingValue(Value):
    """A mapping: for each key's `key`, the key and its value."""

    __slots__ = ("entries", "key", "sources")

    def __init__(self, entries: Mapping[int, tuple[Value, Value]]) -> None:
        self.entries = entries
        self.key = hash(("table", *((key, value.key) for key, (_, value) in entries.items())))
        self.sources = sources_of(value for _, value in entries.values())

    def __str__(self) -> str:
        return "a mapping"


@dataclass(slots=True, eq=False)
class Shape(Value):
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
    order: int
    text: str
    opposite: str
    sources: Sources
    is_incidental: bool


class Decision(Value):
    """A node of an ordered decision diagram. With leaves TRUE and FALSE it is a condition."""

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
        return f"{first} or another"


TRUE, FALSE, NOTHING = Known(True), Known(False), Known(None)
