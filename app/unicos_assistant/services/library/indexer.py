"""Brings one collection level with its sources, and publishes it."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from unicos_assistant.adapters.storage.index_versions import DATABASE, Label
from unicos_assistant.adapters.storage.passage_draft import Draft, Keys, open_draft
from unicos_assistant.adapters.storage.passages import open_passages
from unicos_assistant.domain.errors import BadInputError, StoppedError
from unicos_assistant.domain.knowledge import (
    Collection,
    Content,
    Passage,
    Progress,
    Source,
    Watcher,
)
from unicos_assistant.engines.search.functions import gist_of_function
from unicos_assistant.engines.search.tags import tag_terms
from unicos_assistant.engines.search.words import condensed, englishness, terms
from unicos_assistant.services.library.collection import Stack

Survey: TypeAlias = Callable[[Mapping[str, str]], Iterable[Source]]
"""From the stamps that the index has, to all that it should hold."""

_COMMIT_SECONDS = 2
_BATCH = 32


class Indexer:
    def __init__(self, stack: Stack, watcher: Watcher) -> None:
        self._stack, self._shelf, self._watcher = stack, stack.shelf, watcher
        self._committed = time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            with self._shelf.locked():
                yield
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            raise BadInputError(
                f"{self._shelf.folder}: the index cannot be written ({reason}); the last good one stays"
            ) from error

    def update(self, survey: Survey, *, is_thorough: bool = True) -> int:
        """How many sources changed. Call it while `writing`."""
        label = self._shelf.label()
        if is_thorough and not self._shelf.is_whole(label, reads_all=True):
            label = label.model_copy(update={"version": "", "files": {}})
        try:
            return self._update(survey, label)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self._shelf.drop_draft()
            is_whole = self._shelf.is_whole(label, reads_all=True)
            return self._update(
                survey, label if is_whole else label.model_copy(update={"version": ""})
            )

    def _update(self, survey: Survey, label: Label) -> int:
        is_resumed = self._shelf.draft.exists()
        known = self._stamps(label)
        present = {source.location: source for source in survey(known)}
        gone = known.keys() - present.keys()
        changed = [each for each in present.values() if known.get(each.location) != each.stamp]
        embedders = {each.encode.identity: 0 for each in self._stack.embedders}
        # A console that lacks the models must not strip a shared index of its vectors for nothing.
        is_as_made = (
            embedders.keys() <= label.embedders.keys() and label.store == self._stack.store_name
        )
        if label.version and is_as_made and not (is_resumed or gone or changed):
            return 0
        if not is_resumed:
            self._shelf.begin_draft(label)
        for stale in self._shelf.versions_but(self._shelf.label().version):
            self._discard(stale, label)
        with open_draft(self._shelf.draft) as draft:
            try:
                for location in gone:
                    draft.forget(location)
                self._read(draft, changed)
                self._embed(draft)
            except StoppedError:
                draft.commit()
                raise
            self._watcher.report(Progress("Saving", 0, 0))
            draft.commit()
            draft.finish(list(embedders))
            version = self._shelf.new_version()
            for identity in embedders:
                ids, vectors = draft.all_vectors(identity)
                embedders[identity] = len(ids)
                if ids:
                    self._stack.make_store(version / identity).populate(ids, vectors)
        changes = {"embedders": embedders, "store": self._stack.store_name}
        self._shelf.publish(version, label.model_copy(update=changes))
        return len(changed) + len(gone)

    def _stamps(self, label: Label) -> dict[str, str]:
        is_resumed = self._shelf.draft.exists()
        if not (is_resumed or label.version):
            return {}
        published = self._shelf.folder / label.version / DATABASE
        opened = open_draft(self._shelf.draft) if is_resumed else open_passages(published)
        with opened as index:
            return {location: each.stamp for location, each in index.sources().items()}

    def _discard(self, version: Path, label: Label) -> None:
        """Only the version before the present one, which no reader has had time to keep."""
        for identity in label.embedders:
            self._stack.make_store(version / identity).clear()
        shutil.rmtree(version, ignore_errors=True)

    def _read(self, draft: Draft, sources: Sequence[Source]) -> None:
        for done, source in enumerate(sources):
            self._step(draft, Progress("Reading", done, len(sources)))
            try:
                content = source.read()
            except BadInputError as error:
                content = Content(problem=str(error))
            draft.store(
                source.location, source.stamp, content, self._keys(source, content.passages)
            )

    def _keys(self, source: Source, passages: Sequence[Passage]) -> list[Keys]:
        collection = self._stack.collection
        title = Path(source.location).stem * (collection in (Collection.DOCS, Collection.CODE))
        gists: dict[int, str] = {}
        keys = []
        for each in passages:
            self._watcher.check()
            text = f"{title.encode(errors='replace').decode()}\n{each.heading}\n{each.author}\n{each.text}"
            if collection is Collection.CODE and each.section not in gists:
                gists[each.section] = gist_of_function(each)
            gist = gists.get(each.section, "")
            is_english = bool(gist) or englishness(each.text) >= 0
            keys.append(Keys([*terms(text), *tag_terms(text, each.heading)], gist, is_english))
        return keys

    def _embed(self, draft: Draft) -> None:
        work = [
            (embedder, place, draft.unembedded(embedder.encode.identity, is_english=is_english))
            for is_english in (True, False)
            for place, embedder in enumerate(self._stack.embedders_for(is_english=is_english))
        ]
        done, total = 0, sum(len(ids) for _, _, ids in work)
        for embedder, place, ids in work:
            for start in range(0, len(ids), _BATCH):
                self._step(draft, Progress("Embedding", done, total))
                batch = ids[start : start + _BATCH]
                texts = [draft.gist(each) for each in batch]
                # Where one model has read a passage whole, the next and slower reads a digest.
                texts = list(map(condensed, texts)) if place else texts
                draft.keep_vectors(embedder.encode.identity, batch, embedder.encode(texts))
                done += len(batch)

    def _step(self, draft: Draft, progress: Progress) -> None:
        self._watcher.check()
        self._watcher.report(progress)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            draft.commit()
            self._committed = time.monotonic()
