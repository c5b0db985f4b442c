"""Updates the index of one collection from its sources, and publishes the new version."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from unicos_assistant.adapters.storage.index_versions import DATABASE, Manifest
from unicos_assistant.adapters.storage.passage_draft import DraftIndex, SearchKeys, open_draft
from unicos_assistant.adapters.storage.passages import open_passages
from unicos_assistant.domain.errors import BadInputError, StoppedError
from unicos_assistant.domain.knowledge import (
    Collection,
    FileContent,
    IndexObserver,
    IndexProgress,
    IndexSource,
    Passage,
)
from unicos_assistant.engines.search.functions import gist_of_function
from unicos_assistant.engines.search.tags import tag_terms
from unicos_assistant.engines.search.words import condensed, englishness, terms
from unicos_assistant.services.library.collection import IndexedCollection

ListSources: TypeAlias = Callable[[Mapping[str, str]], Iterable[IndexSource]]
"""Lists every source that the index should hold, given the stamps that it has now."""

_COMMIT_SECONDS = 2
_BATCH = 32


class Indexer:
    """One run of indexing. It can be stopped, and the next run resumes from its draft."""

    def __init__(self, indexed: IndexedCollection, watcher: IndexObserver) -> None:
        self._indexed, self._versions, self._watcher = indexed, indexed.versions, watcher
        self._committed = time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Holds the writer's lock, and turns a failure to write into one clear line."""
        try:
            with self._versions.locked():
                yield
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            raise BadInputError(
                f"{self._versions.folder}: the index cannot be written ({reason}); the last good one stays"
            ) from error

    def update(self, list_sources: ListSources, *, is_thorough: bool = True) -> int:
        """Returns how many sources changed. Call it inside `writing`.

        `is_thorough` first checks every byte of the index, and rebuilds a damaged one.
        """
        manifest = self._versions.manifest()
        if is_thorough and not self._versions.is_whole(manifest, reads_all=True):
            manifest = manifest.model_copy(update={"version": "", "files": {}})
        try:
            return self._update(list_sources, manifest)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self._versions.drop_draft()
            is_whole = self._versions.is_whole(manifest, reads_all=True)
            return self._update(
                list_sources, manifest if is_whole else manifest.model_copy(update={"version": ""})
            )

    def _update(self, list_sources: ListSources, manifest: Manifest) -> int:
        is_resumed = self._versions.draft.exists()
        known = self._stamps(manifest)
        present = {source.location: source for source in list_sources(known)}
        gone = known.keys() - present.keys()
        changed = [each for each in present.values() if known.get(each.location) != each.stamp]
        embedders = {each.encode.identity: 0 for each in self._indexed.embedders}
        # A console that lacks the models must not strip a shared index of its vectors for nothing.
        has_same_models = (
            embedders.keys() <= manifest.embedders.keys()
            and manifest.store == self._indexed.store_name
        )
        if manifest.version and has_same_models and not (is_resumed or gone or changed):
            return 0
        if not is_resumed:
            self._versions.begin_draft(manifest)
        for stale in self._versions.all_except(self._versions.manifest().version):
            self._discard(stale, manifest)
        with open_draft(self._versions.draft) as draft:
            try:
                for location in gone:
                    draft.forget(location)
                self._read(draft, changed)
                self._embed(draft)
            except StoppedError:
                draft.commit()
                raise
            self._watcher.report(IndexProgress("Saving", 0, 0))
            draft.commit()
            draft.finish(list(embedders))
            version = self._versions.new_version()
            for identity in embedders:
                ids, vectors = draft.all_vectors(identity)
                embedders[identity] = len(ids)
                if ids:
                    self._indexed.make_store(version / identity).populate(ids, vectors)
        changes = {"embedders": embedders, "store": self._indexed.store_name}
        self._versions.publish(version, manifest.model_copy(update=changes))
        return len(changed) + len(gone)

    def _stamps(self, manifest: Manifest) -> dict[str, str]:
        is_resumed = self._versions.draft.exists()
        if not (is_resumed or manifest.version):
            return {}
        published = self._versions.folder / manifest.version / DATABASE
        opened = open_draft(self._versions.draft) if is_resumed else open_passages(published)
        with opened as index:
            return {location: each.stamp for location, each in index.sources().items()}

    def _discard(self, version: Path, manifest: Manifest) -> None:
        """Deletes a version older than the current one, which no reader can still be using."""
        for identity in manifest.embedders:
            self._indexed.make_store(version / identity).clear()
        shutil.rmtree(version, ignore_errors=True)

    def _read(self, draft: DraftIndex, sources: Sequence[IndexSource]) -> None:
        for done, source in enumerate(sources):
            self._step(draft, IndexProgress("Reading", done, len(sources)))
            try:
                content = source.read()
            except BadInputError as error:
                content = FileContent(problem=str(error))
            draft.store(
                source.location, source.stamp, content, self._keys(source, content.passages)
            )

    def _keys(self, source: IndexSource, passages: Sequence[Passage]) -> list[SearchKeys]:
        collection = self._indexed.collection
        has_title = collection in (Collection.DOCS, Collection.CODE)
        title = Path(source.location).stem if has_title else ""
        gists: dict[int, str] = {}
        keys = []
        for each in passages:
            self._watcher.check()
            text = f"{title.encode(errors='replace').decode()}\n{each.heading}\n{each.author}\n{each.text}"
            if collection is Collection.CODE and each.section not in gists:
                gists[each.section] = gist_of_function(each)
            gist = gists.get(each.section, "")
            is_english = bool(gist) or englishness(each.text) >= 0
            keys.append(
                SearchKeys([*terms(text), *tag_terms(text, each.heading)], gist, is_english)
            )
        return keys

    def _embed(self, draft: DraftIndex) -> None:
        work = [
            (embedder, rank, draft.unembedded(embedder.encode.identity, is_english=is_english))
            for is_english in (True, False)
            for rank, embedder in enumerate(self._indexed.embedders_for(is_english=is_english))
        ]
        done, total = 0, sum(len(ids) for _, _, ids in work)
        for embedder, rank, ids in work:
            for start in range(0, len(ids), _BATCH):
                self._step(draft, IndexProgress("Embedding", done, total))
                batch = ids[start : start + _BATCH]
                texts = [draft.gist(each) for each in batch]
                # Where one model has read a passage whole, the next and slower reads a digest.
                texts = list(map(condensed, texts)) if rank else texts
                draft.keep_vectors(embedder.encode.identity, batch, embedder.encode(texts))
                done += len(batch)

    def _step(self, draft: DraftIndex, progress: IndexProgress) -> None:
        """Reports progress, stops if asked to, and saves the work every few seconds."""
        self._watcher.check()
        self._watcher.report(progress)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            draft.commit()
            self._committed = time.monotonic()
