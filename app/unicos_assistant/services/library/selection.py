"""Chooses the passages that a question and its filters ask for, and puts them in order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import PurePath

from unicos_assistant.adapters.inference.embedding import Embedder
from unicos_assistant.adapters.storage.passages import PassageFilter
from unicos_assistant.domain.knowledge import Collection, Filters, Hit
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.search.questions import SearchQuestion, is_by
from unicos_assistant.engines.search.tags import PART, key_of, names_in
from unicos_assistant.engines.search.words import terms
from unicos_assistant.engines.times.named_periods import whole_day
from unicos_assistant.services.library.candidates import Candidate, CandidateFinder, Found, Scope
from unicos_assistant.services.library.collection import CollectionReader

_PENALTIES = {Collection.GUIDE: 0.08, Collection.CODE: 0.08}
"""Among all collections, the site's own words come before ours and before its code."""


@dataclass(frozen=True)
class SelectedHits:
    hits: dict[Hit, Found] = field(default_factory=dict)
    """The hits, best first, each with the stored passage that it was made from."""
    notes: list[str] = field(default_factory=list)
    """Sentences that say how the search was narrowed."""


def select(
    question: SearchQuestion,
    readers: Sequence[CollectionReader],
    embedders: Sequence[Embedder],
    *,
    filters: Filters,
    top: int,
    now: datetime,
) -> SelectedHits:
    """A question with no words left, such as "last shift", gets the newest passages."""
    filters = replace(filters, author=filters.author or question.author)
    if question.is_of_last_meeting:
        readers = [each for each in readers if each.collection is Collection.DOCS] or readers
        days = [day for each in readers if (day := each.index.latest(now))]
        if not days:
            return SelectedHits(notes=[msg("No meeting notes with a date are indexed.")])
        filters = replace(filters, period=whole_day(max(days)))
    period = filters.period if any(filters.period) else question.period
    notes: list[str] = []
    if period:
        notes.append(msg("Entries and meetings {period}.", period=period.description))
    if filters.author:
        notes.append(msg("Only those by {author}.", author=filters.author))
    scopes = [_scope(each, question, filters, period) for each in readers]
    if not question.terms:
        return SelectedHits(first_hits(newest(scopes, top), top), notes)
    finder = CandidateFinder(question, readers, embedders)
    if finder.unknown_names:
        notes.append(msg("Nothing names {names}.", names=listed(finder.unknown_names)))
    is_listing = question.is_of_last_meeting and not finder.names
    kept = (
        each.found
        for each in sorted(finder.scored(scopes, top), key=partial(_rank, period))
        if (each.is_relevant or is_listing) and _may_be_in(period, each)
    )
    return SelectedHits(first_hits(kept, top), notes)


def newest(scopes: Sequence[Scope], count: int) -> list[Found]:
    """Returns enough of the newest passages to make `count` hits, since a hit may have several."""
    found = [
        Found(reader, stored)
        for reader, among in scopes
        for stored in reader.index.stored(reader.index.newest(among or (), 5 * count))
    ]
    return sorted(found, key=_seconds, reverse=True)


def first_hits(ordered: Iterable[Found], count: int) -> dict[Hit, Found]:
    """Makes one hit of each page, topic, function or thread, up to a number of them."""
    return dict(islice(_hits(ordered), count))


def _hits(ordered: Iterable[Found]) -> Iterator[tuple[Hit, Found]]:
    seen: set[object] = set()
    for found in ordered:
        reader, stored = found
        passage = stored.passage
        section = reader.collection, stored.location, passage.section
        if section in seen or passage in seen:
            continue
        thread = reader.index.thread(passage) if passage.entry or passage.parent else []
        seen.update([section, *thread])
        replies = tuple(thread) if len(thread) > 1 else ()
        yield Hit(reader.collection, stored.location, passage, stored.modified, replies), found


def _seconds(found: Found) -> float:
    written = found.stored.passage.at
    return written.timestamp() if written else 0


def _rank(period: Period | None, candidate: Candidate) -> tuple[bool, float]:
    """Sorts by score. If a time was asked for, the passages that have none come last."""
    reader, stored = candidate.found
    is_undated = bool(period) and not stored.passage.at
    return is_undated, _PENALTIES.get(reader.collection, 0) - candidate.score


def _may_be_in(period: Period | None, candidate: Candidate) -> bool:
    written = candidate.found.stored.passage.at
    return not (period and written) or period.holds(written)


def _scope(
    reader: CollectionReader, question: SearchQuestion, filters: Filters, period: Period | None
) -> Scope:
    # "How do I restart the pump that tripped last night?" is still a question for the manual.
    keeps_undated = (
        bool(question.terms)
        and not any(filters.period)
        and reader.collection is not Collection.LOGBOOK
    )
    authors = None
    if filters.author:
        authors = [name for name in reader.index.authors() if is_by(name, filters.author)]
    wanted = PassageFilter(
        period=None if keeps_undated else period,
        authors=authors,
        sources=_sources_named(reader, filters.file) if filters.file else None,
        terms=_device_terms(filters.device.rpartition(":")[2]),
        method=filters.method,
    )
    return Scope(reader, reader.index.matching(wanted))


def _sources_named(reader: CollectionReader, file: str) -> list[int]:
    """Returns the ids of the sources whose path ends with `file`, with or without its extension."""
    wanted = PurePath(file.replace("\\", "/").lower()).parts
    ids = []
    for location, source in reader.index.sources().items():
        path = PurePath(location.lower())
        if wanted in (path.parts[-len(wanted) :], path.with_suffix("").parts[-len(wanted) :]):
            ids.append(source.id)
    return ids


def _device_terms(device: str) -> list[str]:
    if not device:
        return []
    if names_in(device.upper()):
        return [PART + key_of(device)]
    return terms(device) or [device]
