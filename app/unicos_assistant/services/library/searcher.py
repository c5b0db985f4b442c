"""Answers a question with passages from the library."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.knowledge import Collection, Filters, Hit, Mentions, Passage, Retrieval
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.search.questions import (
    MAX_QUESTION_CHARACTERS,
    SearchQuestion,
    parse_question,
)
from unicos_assistant.engines.search.splitting import tidy
from unicos_assistant.engines.search.support import Consultation
from unicos_assistant.engines.search.tags import PART, names_in
from unicos_assistant.services.calendars import site_calendar
from unicos_assistant.services.library.candidates import (
    Candidate,
    CandidateFinder,
    Scope,
    measure_support,
)
from unicos_assistant.services.library.collection import CollectionReader
from unicos_assistant.services.library.library import KEYWORDS_ONLY, Library
from unicos_assistant.services.library.outdated import OUTDATED, is_outdated
from unicos_assistant.services.library.selection import first_hits, newest, select

MAX_HITS = 500
_UNFILTERED = Filters()
_SURROUNDING_SECTIONS = 100
_COLLECTION_NAMES = {
    Collection.DOCS: msg("the documents"),
    Collection.CODE: msg("the code"),
    Collection.LOGBOOK: msg("the logbook"),
    Collection.GUIDE: msg("the built-in guide"),
    Collection.MANUAL: msg("the assistant's manual"),
}
_DEFAULT_COLLECTIONS = [each for each in Collection if each is not Collection.MANUAL]


class Searcher:
    """Searches the library. Every method blocks."""

    def __init__(self, library: Library, *, is_sample: bool = False) -> None:
        self._library, self._is_sample = library, is_sample

    @property
    def library(self) -> Library:
        return self._library

    def search(
        self,
        query: str,
        collections: Sequence[Collection] = (),
        *,
        top: int = 10,
        filters: Filters = _UNFILTERED,
        now: datetime | None = None,
    ) -> Retrieval:
        """Searches some collections, or with none all of them. With filters, the query may be empty."""
        return self._search(query, collections, top, filters, now, with_support=False).retrieval

    def consult(
        self,
        query: str,
        collections: Sequence[Collection],
        *,
        top: int,
        now: datetime | None = None,
    ) -> Consultation:
        """Searches, and also measures each hit against the question's topic."""
        return self._search(query, collections, top, _UNFILTERED, now, with_support=True)

    def mentions(self, aliases: Sequence[str], topic: str = "", most: int = 3) -> Mentions:
        """Returns the manuals' sections and the latest entries that name any of these devices."""
        names = " ".join(dict.fromkeys(alias.rpartition(":")[2] for alias in aliases))
        keys = [PART + key for key in names_in(names)]
        manuals: tuple[Hit, ...] = ()
        entries: tuple[Hit, ...] = ()
        with self._opened([Collection.DOCS, Collection.LOGBOOK]) as (readers, _):
            for reader in readers:
                scope = Scope(reader, reader.index.having_any(keys, None))
                if reader.collection is Collection.LOGBOOK:
                    entries = tuple(first_hits(newest([scope], most), most))
                else:
                    # This goes by keyword alone, since a card must not wait for a model to load.
                    finder = CandidateFinder(SearchQuestion(f"{names} {topic}"), [reader], ())
                    best = sorted(finder.scored([scope], most), key=_manuals_first)
                    manuals = tuple(first_hits((each.found for each in best), most))
        return Mentions(manuals, entries)

    def surroundings(self, hit: Hit) -> list[Passage]:
        """Returns what a viewer shows with a hit. It comes from the index, so the file need not exist."""
        reach = 0 if hit.collection is Collection.LOGBOOK else _SURROUNDING_SECTIONS
        with self._library.collections[hit.collection].opened() as reader:
            around = reader.index.around(hit.location, hit.passage.section, reach) if reader else []
        return list(hit.thread) or (around if hit.passage in around else [hit.passage])

    def _search(
        self,
        query: str,
        collections: Sequence[Collection],
        top: int,
        filters: Filters,
        now: datetime | None,
        *,
        with_support: bool,
    ) -> Consultation:
        query, searched_at = _checked(query, filters), datetime.now().astimezone()
        now, embedders = now or searched_at, self._library.embedders
        if filters.method:
            collections = [Collection.CODE]
        with self._opened(collections or _DEFAULT_COLLECTIONS) as (readers, failures):
            authors = [name for each in readers for name in each.index.authors()]
            question = parse_question(query, site_calendar(self._library.settings, now), authors)
            selected = select(question, readers, embedders, filters=filters, top=top, now=now)
            support = (
                measure_support(question, selected.hits, readers, embedders) if with_support else {}
            )
            notes = [*selected.notes, *self._warnings(readers)]
        hits = tuple(selected.hits)
        searched = listed([_COLLECTION_NAMES[each.collection] for each in readers])
        # The guide is always there, so it counts as a source only if it was asked for.
        has_source = any(collections or each.collection is not Collection.GUIDE for each in readers)
        if not (has_source or failures):
            failures.append(
                msg("Nothing is indexed here yet. Add folders in the library, or run `index`.")
            )
        source = msg("Searched {places}", places=searched) if readers else msg("Searched nothing")
        retrieval = Retrieval(
            conclusion=_conclusion(len(hits), searched, query),
            severity=Severity.NOTICE if hits and not failures else Severity.UNKNOWN,
            origin=Origin(source, searched_at, is_time_known=True, is_simulated=self._is_sample),
            advice=sentences(*failures, *notes),
            could_not_look=bool(failures) and (has_source or not hits),
            outcome=Outcome.ANSWERED if hits else Outcome.UNKNOWN,
            query=query,
            hits=hits,
        )
        return Consultation(retrieval, support)

    @contextmanager
    def _opened(
        self, collections: Sequence[Collection]
    ) -> Iterator[tuple[list[CollectionReader], list[str]]]:
        """Opens the collections that have an index, and says why any of them could not be opened."""
        readers, failures = [], []
        with ExitStack() as cleanup:
            for collection in dict.fromkeys(collections):
                try:
                    if collection is Collection.GUIDE:
                        self._library.prepare_guide()
                    if collection is Collection.MANUAL and not self._library.has_manual:
                        self._library.prepare_manual()
                    indexed = self._library.collections[collection]
                    if reader := cleanup.enter_context(indexed.opened()):
                        readers.append(reader)
                except AssistantError as error:
                    failures.append(str(error))
            yield readers, failures

    def _warnings(self, readers: Sequence[CollectionReader]) -> Iterator[str]:
        """Yields a sentence for each way in which the indexes or the models limit the search."""
        embedders = self._library.embedders
        if not embedders:
            yield KEYWORDS_ONLY
        for each in readers:
            if embedders and embedders[0].encode.identity not in each.manifest.embedders:
                yield msg(
                    "The embedder has changed since the indexing of {place}, so its vectors were not "
                    "used. Run `index {collection}` again.",
                    place=_COLLECTION_NAMES[each.collection],
                    collection=each.collection.value,
                )
        if any(map(is_outdated, readers)):
            yield OUTDATED


def _checked(query: str, filters: Filters) -> str:
    query = tidy(query).strip()
    if len(query) > MAX_QUESTION_CHARACTERS:
        raise BadInputError(
            msg(
                "The question is longer than the limit of {limit:,} characters.",
                limit=MAX_QUESTION_CHARACTERS,
            )
        )
    if not query and filters == _UNFILTERED:
        raise BadInputError(msg("Give something to search for."))
    return query


def _manuals_first(candidate: Candidate) -> tuple[bool, float]:
    """Sorts by score, with meeting notes, which have a date, after the manuals."""
    return bool(candidate.found.stored.passage.at), -candidate.score


def _conclusion(count: int, searched: str, query: str) -> str:
    if not searched:
        return msg("Nothing could be searched.")
    words = textwrap.shorten(query, 80, placeholder="…")
    if not count:
        if not query:
            return msg("Nothing relevant in {places}.", places=searched)
        return msg("Nothing relevant for “{words}” in {places}.", words=words, places=searched)
    if not query:
        return msg_plural("{count:,} passage.", "{count:,} passages.", count)
    return msg_plural(
        "{count:,} passage for “{words}”.", "{count:,} passages for “{words}”.", count, words=words
    )
