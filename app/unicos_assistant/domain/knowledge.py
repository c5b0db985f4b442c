"""What the library holds, and what a search of it finds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from threading import Event
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import StoppedError
from unicos_assistant.domain.times import Period


class Collection(StrEnum):
    DOCS = "docs"
    CODE = "code"
    LOGBOOK = "logbook"
    GUIDE = "guide"
    MANUAL = "manual"
    """The assistant's own. Its examples name devices, so it is searched only when it is asked for."""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    """As written."""
    heading: str = ""
    section: int = 0
    """The passages of one page, topic, function or entry share this number."""
    page: int | None = None
    line: int | None = None
    at: datetime | None = None
    """When an entry was written or a meeting held. Manuals have none."""
    author: str = ""
    entry: str = ""
    """Names a logbook entry, so that a reply can give it as its `parent`."""
    parent: str = ""
    is_scanned: bool = False


@dataclass(frozen=True)
class Content:
    """All that was read of one file."""

    passages: list[Passage] = field(default_factory=list)
    problem: str = ""
    """What of it could not be read."""
    modified: datetime | None = None


class IndexSource(NamedTuple):
    location: str
    """A path, or an entry's URL."""
    stamp: str
    """Changes whenever the content does."""
    read: Callable[[], Content]


@dataclass(frozen=True)
class Filters:
    period: Period = field(default_factory=Period)
    author: str = ""
    device: str = ""
    file: str = ""
    method: str = ""


@dataclass(frozen=True)
class Hit:
    collection: Collection
    location: str
    passage: Passage
    modified: datetime | None = None
    thread: tuple[Passage, ...] = ()
    """The entry with those that it answers and that answer it, oldest first; empty if it is alone."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Retrieval(Answer):
    kind = "Retrieval"

    query: str
    hits: tuple[Hit, ...] = ()
    gist: str = ""
    """What the best of them say, for a reader who will not see the hits."""


class Mentions(NamedTuple):
    """What the library has on some devices."""

    manuals: tuple[Hit, ...] = ()
    entries: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class Holdings:
    """The state of one collection."""

    roots: tuple[str, ...] = ()
    indexed: int = 0
    skipped: Mapping[str, str] = field(default_factory=dict)
    published: datetime | None = None


class Progress(NamedTuple):
    step: str
    done: int
    total: int


@dataclass(frozen=True)
class Watcher:
    """Whoever waits for an indexer: told of its progress, and able to stop it."""

    report: Callable[[Progress], None] = lambda _: None
    stop: Event | None = None

    def check(self) -> None:
        if self.stop and self.stop.is_set():
            raise StoppedError("Indexing was stopped. The next run goes on from here.")
