"""Answers a question with passages from the library."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import PurePath

from unicos_assistant.adapters.storage.passages import PassageFilter, StoredPassage
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.knowledge import Collection, Filters, Hit, Mentions, Passage, Retrieval
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.times import Period, local
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.search.questions import (
    MAX_QUESTION_CHARACTERS,
    SearchQuestion,
    is_by,
    parse_question,
)
from unicos_assistant.engines.search.splitting import tidy
from unicos_assistant.engines.search.tags import PART, key_of, names_in
from unicos_assistant.engines.search.words import terms
from unicos_assistant.services.calendars import site_calendar
from unicos_assistant.services.library.candidates import Candidate, CandidateFinder
from unicos_assistant.services.library.collection import CollectionReader
from unicos_assistant.services.library.library import KEYWORDS_ONLY, Library
from unicos_assistant.services.library.outdated import OUTDATED, is_outdated

MAX_HITS = 500
_UNFILTERED = Filters()
_PENALTIES = {Collection.GUIDE: 0.08, Collection.CODE: 0.08}
"""Among all collections, the site's own words come before ours and before its code."""
_COLLECTION_NAMES = {
    Collection.DOCS: "the documents",
    Collection.CODE: "the code",
    Collection.LOGBOOK: "the logbook",
    Collection.GUIDE: "the built-in guide",
    Collection.MANUAL: "the assistant's manual",
}
_DEFAULT_COLLECTIONS = [each for each in Collection if each is not Collection.MANUAL]
_Scope = tuple[CollectionReader, Sequence[int] | None]


class Searcher:
    """Every method blocks."""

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
        """With no collections, all are searched. With filters, the query may be empty."""
        query, now = tidy(query).strip(), now or datetime.now().astimezone()
        if len(query) > MAX_QUESTION_CHARACTERS:
            raise BadInputError(
                f"The question is longer than the limit of {MAX_QUESTION_CHARACTERS:,} characters."
            )
        if not query and filters == _UNFILTERED:
            raise BadInputError("Give something to search for.")
        if filters.method:
            collections = [Collection.CODE]
        with self._opened(collections or _DEFAULT_COLLECTIONS) as (readers, failures):
            authors = [name for each in readers for name in each.index.authors()]
            question = parse_question(query, site_calendar(self._library.settings, now), authors)
            hits, notes = self._found(question, readers, filters, top, now)
            notes += self._remarks(readers)
            if any(map(is_outdated, readers)):
                notes.append(OUTDATED)
        searched = listed([_COLLECTION_NAMES[each.collection] for each in readers]) or "nothing"
        own = [each for each in readers if each.collection is not Collection.GUIDE or collections]
        if not (own or failures):
            failures.append(
                "Nothing is indexed here yet. Add folders in the library, or run `index`."
            )
        return Retrieval(
            conclusion=_conclusion(hits, searched, query)
            if readers
            else "Nothing could be searched.",
            severity=Severity.NOTICE if hits and not failures else Severity.UNKNOWN,
            origin=Origin(
                f"Searched {searched}", now, is_time_known=True, is_simulated=self._is_sample
            ),
            advice=" ".join([*failures, *notes]),
            could_not_look=bool(failures) and (bool(own) or not hits),
            query=query,
            hits=tuple(hits),
        )

    def mentions(self, aliases: Sequence[str], topic: str = "", most: int = 3) -> Mentions:
        """The manuals' sections and the latest entries that name any of these devices."""
        names = " ".join(dict.fromkeys(alias.rpartition(":")[2] for alias in aliases))
        keys = [PART + key for key in names_in(names)]
        found: dict[Collection, list[Hit]] = {Collection.DOCS: [], Collection.LOGBOOK: []}
        with self._opened(list(found)) as (readers, _):
            for reader in readers:
                named = reader.index.having_any(keys, None)
                if reader.collection is Collection.LOGBOOK:
                    ordered: Iterable[tuple[CollectionReader, StoredPassage]] = _newest(
                        [(reader, named)], most
                    )
                else:
                    # By keyword alone: a card must not wait for a model to load.
                    finder = CandidateFinder(SearchQuestion(f"{names} {topic}"), [reader], ())
                    best = sorted(finder.scored([(reader, named)], most), key=_manuals_first)
                    ordered = ((reader, each.stored) for each in best)
                found[reader.collection] = list(islice(_hits(ordered), most))
        return Mentions(tuple(found[Collection.DOCS]), tuple(found[Collection.LOGBOOK]))

    def surroundings(self, hit: Hit) -> list[Passage]:
        """What a viewer shows with a hit. It comes from the index, so the file need not be at hand."""
        reach = 0 if hit.collection is Collection.LOGBOOK else 100
        with self._library.collections[hit.collection].opened() as reader:
            around = reader.index.around(hit.location, hit.passage.section, reach) if reader else []
        return list(hit.thread) or (around if hit.passage in around else [hit.passage])

    @contextmanager
    def _opened(
        self, collections: Sequence[Collection]
    ) -> Iterator[tuple[list[CollectionReader], list[str]]]:
        readers, failures = [], []
        with ExitStack() as cleanup:
            for collection in dict.fromkeys(collections):
                try:
                    if collection is Collection.GUIDE:
                        self._library.prepare_guide()
                    if collection is Collection.MANUAL and not self._library.has_manual:
                        self._library.prepare_manual()
                    if reader := cleanup.enter_context(
                        self._library.collections[collection].opened()
                    ):
                        readers.append(reader)
                except AssistantError as error:
                    failures.append(str(error))
            yield readers, failures

    def _found(
        self,
        question: SearchQuestion,
        readers: list[CollectionReader],
        filters: Filters,
        top: int,
        now: datetime,
    ) -> tuple[list[Hit], list[str]]:
        filters = replace(filters, author=filters.author or question.author)
        if question.is_of_last_meeting:
            readers = [each for each in readers if each.collection is Collection.DOCS] or readers
            if not (days := [day for each in readers if (day := each.index.latest(now))]):
                return [], ["No meeting notes with a date are indexed."]
            filters = replace(filters, period=Period(local(max(days)), local(max(days), days=1)))
        period = filters.period if any(filters.period) else question.period
        notes = [f"Entries and meetings {period}."] * bool(period)
        notes += [f"Only those by {filters.author}."] * bool(filters.author)
        # "How do I restart the pump that tripped last night?" is still a question for the manual.
        keeps_undated = bool(question.terms) and not any(filters.period)
        scopes = [
            (
                each,
                each.index.matching(_passage_filter(each, filters, None if is_spared else period)),
            )
            for each in readers
            for is_spared in [keeps_undated and each.collection is not Collection.LOGBOOK]
        ]
        if not question.terms:
            return list(islice(_hits(_newest(scopes, top)), top)), notes
        finder = CandidateFinder(question, readers, self._library.embedders)
        is_listing = question.is_of_last_meeting and not finder.names
        kept = (
            (each.reader, each.stored)
            for each in sorted(finder.scored(scopes, top), key=partial(_standing, period))
            if each.is_relevant or is_listing
            if not (period and (at := each.stored.passage.at)) or period.holds(at)
        )
        notes += [f"Nothing names {listed(finder.unknown_names)}."] * bool(finder.unknown_names)
        return list(islice(_hits(kept), top)), notes

    def _remarks(self, readers: Sequence[CollectionReader]) -> list[str]:
        if not self._library.embedders:
            return [KEYWORDS_ONLY]
        return [
            f"The embedder has changed since the indexing of {_COLLECTION_NAMES[each.collection]}, so its "
            f"vectors were not used. Run `index {each.collection}` again."
            for each in readers
            if self._library.embedders[0].encode.identity not in each.manifest.embedders
        ]


def _standing(period: Period | None, candidate: Candidate) -> tuple[bool, float]:
    is_timeless = bool(period) and not candidate.stored.passage.at
    return is_timeless, _PENALTIES.get(candidate.reader.collection, 0) - candidate.score


def _manuals_first(candidate: Candidate) -> tuple[bool, float]:
    return bool(candidate.stored.passage.at), -candidate.score


def _passage_filter(
    reader: CollectionReader, filters: Filters, period: Period | None
) -> PassageFilter:
    device, author = filters.device.rpartition(":")[2], filters.author
    sources = reader.index.sources() if filters.file else {}
    wanted = PurePath(filters.file.replace("\\", "/").lower()).parts
    return PassageFilter(
        period,
        [name for name in reader.index.authors() if is_by(name, author)] if author else None,
        [
            known.id
            for location, known in sources.items()
            for path in [PurePath(location.lower())]
            if wanted in (path.parts[-len(wanted) :], path.with_suffix("").parts[-len(wanted) :])
        ]
        if filters.file
        else None,
        [PART + key_of(device)]
        if names_in(device.upper())
        else terms(device) or [device] * bool(device),
        filters.method,
    )


def _newest(scopes: Sequence[_Scope], count: int) -> list[tuple[CollectionReader, StoredPassage]]:
    found = [
        (reader, stored)
        for reader, among in scopes
        for stored in reader.index.stored(reader.index.newest(among or (), 5 * count))
    ]
    return sorted(found, key=lambda pair: -(at.timestamp() if (at := pair[1].passage.at) else 0))


def _hits(ordered: Iterable[tuple[CollectionReader, StoredPassage]]) -> Iterator[Hit]:
    """One for each page, topic, function or thread."""
    seen: set[object] = set()
    for reader, stored in ordered:
        passage = stored.passage
        section = reader.collection, stored.location, passage.section
        if section in seen or passage in seen:
            continue
        thread = reader.index.thread(passage) if passage.entry or passage.parent else []
        seen.update([section, *thread])
        yield Hit(
            reader.collection,
            stored.location,
            passage,
            stored.modified,
            tuple(thread) * (len(thread) > 1),
        )


def _conclusion(hits: Sequence[Hit], searched: str, query: str) -> str:
    asked = f" for “{textwrap.shorten(query, 80, placeholder='…')}”" * bool(query)
    if not hits:
        return f"Nothing relevant{asked} in {searched}."
    return f"{counted(len(hits), 'passage')}{asked}."
