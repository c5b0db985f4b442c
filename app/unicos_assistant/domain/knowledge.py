"""What the library holds, and what a search of it finds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import PurePath
from threading import Event
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, BulletList, Quotation, QuotedText, Section
from unicos_assistant.domain.errors import StoppedError
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.times import Period, iso_time
from unicos_assistant.domain.wording import labelled


class Collection(StrEnum):
    DOCS = "docs"
    CODE = "code"
    LOGBOOK = "logbook"
    GUIDE = "guide"
    MANUAL = "manual"
    """The assistant's own manual. Its examples name devices, so it is searched only when asked for."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a document, of a function or of a logbook entry: the unit that is searched."""

    text: str
    """The words exactly as they were written."""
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

    @property
    def written(self) -> str:
        """The time of an entry to the minute. It is empty if there is none."""
        return f"{self.at.astimezone():%Y-%m-%d %H:%M}" if self.at else ""

    @property
    def signature(self) -> str:
        """Says when an entry was written and by whom, as far as that is known."""
        return joined(", ", [self.written, self.author])


@dataclass(frozen=True)
class FileContent:
    """All that was read of one file."""

    passages: list[Passage] = field(default_factory=list)
    problem: str = ""
    """Says which part of the file could not be read, if any."""
    modified: datetime | None = None


class IndexSource(NamedTuple):
    """A file or a logbook entry that can be indexed."""

    location: str
    """A path, or an entry's URL."""
    stamp: str
    """A text that changes whenever the content does."""
    read: Callable[[], FileContent]


@dataclass(frozen=True)
class Filters:
    """Narrows a search. An empty field lets everything through."""

    period: Period = field(default_factory=Period)
    author: str = ""
    device: str = ""
    file: str = ""
    method: str = ""


@dataclass(frozen=True)
class Hit:
    """A passage that a search found."""

    collection: Collection
    location: str
    passage: Passage
    modified: datetime | None = None
    thread: tuple[Passage, ...] = ()
    """The entry with those that it answers and that answer it, oldest first; empty if it is alone."""

    @property
    def title(self) -> str:
        """Cites the passage by its file and page or line, or by the time of its logbook entry."""
        if self.collection is Collection.LOGBOOK:
            return joined(", ", [msg("Logbook"), self.passage.written])
        name = PurePath(self.location).name
        if self.collection is Collection.CODE:
            return f"{name}:{self.passage.line}"
        if self.passage.page:
            return msg("{file}, page {page}", file=name, page=self.passage.page)
        return name

    def quotation(self, number: int | None = None) -> Quotation:
        """Quotes the passage. An entry comes with its thread, since the cure is usually in a reply."""
        texts = [
            QuotedText(each.text, each.signature, each == self.passage) for each in self.thread
        ]
        return Quotation(
            self.title, tuple(texts or [QuotedText(self.passage.text)]), self._note(), number, self
        )

    def json_fields(self) -> Json:
        passage = self.passage
        return {
            "path": self.location,
            "page": passage.page,
            "text": self.quotation().whole_text,
            "collection": self.collection,
            "heading": passage.heading,
            "line": passage.line,
            "date": iso_time(passage.at or self.modified),
            "author": passage.author or None,
            "ocr": passage.is_scanned,
        }

    def _note(self) -> str:
        passage = self.passage
        if self.collection is Collection.LOGBOOK:
            caution = msg("a record, not an approved procedure")
            return joined(" · ", [passage.author, PurePath(self.location).name, caution])
        facts = [passage.heading]
        if passage.at:
            facts.append(msg("meeting of {date}", date=f"{passage.at.astimezone():%Y-%m-%d}"))
        elif self.modified:
            facts.append(msg("file of {date}", date=f"{self.modified.astimezone():%Y-%m-%d}"))
        if passage.is_scanned:
            facts.append(msg("read by OCR"))
        return joined(" · ", facts)


def _quotations(heading: str, hits: Sequence[Hit], *, is_open: bool) -> Section:
    quotations = tuple(hit.quotation(number) for number, hit in enumerate(hits, 1))
    return Section(heading, quotations, is_open=is_open, page_size=3)


@dataclass(frozen=True, kw_only=True, eq=False)
class Retrieval(Answer):
    """Holds the passages that a search found, best first."""

    kind = "Retrieval"

    query: str
    hits: tuple[Hit, ...] = ()
    gist: str = ""
    """What the best of them say, for a reader who will not see the hits."""

    def details(self) -> Iterator[Block]:
        if self.hits:
            yield _quotations("", self.hits, is_open=True)
        yield from super().details()

    def json_fields(self) -> Json:
        return {"query": self.query, "hits": [hit.json_fields() for hit in self.hits]}


class Mentions(NamedTuple):
    """What the library has on some devices."""

    manuals: tuple[Hit, ...] = ()
    entries: tuple[Hit, ...] = ()

    def details(self) -> Iterator[Block]:
        if self.manuals:
            yield _quotations(msg("In the manuals"), self.manuals, is_open=False)
        if self.entries:
            yield _quotations(msg("Earlier in the logbook"), self.entries, is_open=False)


@dataclass(frozen=True)
class CollectionStatus:
    """What one collection holds, and when its index was last published."""

    roots: tuple[str, ...] = ()
    indexed: int = 0
    skipped: Mapping[str, str] = field(default_factory=dict)
    published: datetime | None = None


class IndexProgress(NamedTuple):
    """How far an indexer has come in one of its steps."""

    step: str
    done: int
    total: int


@dataclass(frozen=True)
class IndexObserver:
    """Lets whoever waits for an indexer follow its progress and stop it."""

    report: Callable[[IndexProgress], None] = lambda _: None
    stop: Event | None = None

    def check(self) -> None:
        """Raises `StoppedError` if the indexer has been told to stop."""
        if self.stop and self.stop.is_set():
            raise StoppedError(msg("Indexing was stopped. The next run goes on from here."))


@dataclass(frozen=True, kw_only=True, eq=False)
class Indexing(Answer):
    """Reports how many files an indexer read, and which it skipped."""

    kind = "Indexing"

    indexed: int
    changed: int
    skipped: Mapping[str, str]
    """Why each of these files was read in part or not at all."""

    def details(self) -> Iterator[Block]:
        if self.skipped:
            yield BulletList("", tuple(labelled(*each) for each in self.skipped.items()))
        yield from super().details()

    def json_fields(self) -> Json:
        skipped = [{"path": path, "reason": reason} for path, reason in self.skipped.items()]
        return {"indexed": self.indexed, "changed": self.changed, "skipped": skipped}
