"""One collection, with the embedders and the kind of store that serve it."""

import pkgutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from unicos_assistant.adapters.inference.embedding import Embedder
from unicos_assistant.adapters.storage.index_versions import DATABASE, Manifest, VersionStore
from unicos_assistant.adapters.storage.passages import PassageIndex, open_passages
from unicos_assistant.adapters.storage.vectors import FaissStore, VectorStore
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.text import msg


@dataclass(frozen=True)
class CollectionReader:
    """A published version of a collection, open for one question."""

    collection: Collection
    manifest: Manifest
    index: PassageIndex
    stores: dict[str, VectorStore] = field(default_factory=dict)
    """The vector stores, by the identity of their embedder, for the embedders that this console has."""


class IndexedCollection:
    """Opens the current version of one collection, and keeps its vector stores loaded."""

    def __init__(
        self,
        collection: Collection,
        versions: VersionStore,
        embedders: Sequence[Embedder],
        store_name: str,
    ) -> None:
        self.collection, self.versions, self.store_name = collection, versions, store_name
        # Code is in English, and there is a great deal of it.
        self.embedders = embedders[:1] if collection is Collection.CODE else embedders
        self._loaded: tuple[str, dict[str, VectorStore]] = "", {}

    def embedders_for(self, *, is_english: bool) -> Sequence[Embedder]:
        able = [each for each in self.embedders if is_english or not each.is_english_only]
        return able or self.embedders

    def make_store(self, path: Path) -> VectorStore:
        if not self.store_name:
            return FaissStore(path)
        try:
            store: VectorStore = pkgutil.resolve_name(self.store_name)(path)
        except (ImportError, AttributeError, ValueError) as error:
            raise BadInputError(f"knowledge.store: {self.store_name}: {error}") from error
        return store

    @contextmanager
    def opened(self) -> Iterator[CollectionReader | None]:
        """Opens the current version. It gives None if nothing has been published."""
        manifest = self.versions.manifest()
        if not manifest.version:
            yield None
            return
        damaged = CouldNotLookError(
            msg(
                "The index in {folder} is damaged. Run `index {collection}` to rebuild it.",
                folder=self.versions.folder,
                collection=self.collection.value,
            )
        )
        version, stores = self._loaded
        if version != manifest.version:
            if not self.versions.is_whole(manifest):
                raise damaged
            stores = self._stores(manifest)
            self._loaded = manifest.version, stores
        try:
            with open_passages(self.versions.folder / manifest.version / DATABASE) as index:
                yield CollectionReader(self.collection, manifest, index, stores)
        except sqlite3.DatabaseError as error:
            raise damaged from error

    def _stores(self, manifest: Manifest) -> dict[str, VectorStore]:
        identities = (each.encode.identity for each in self.embedders)
        return {
            identity: self.make_store(self.versions.folder / manifest.version / identity)
            for identity in identities
            if manifest.embedders.get(identity) and manifest.store == self.store_name
        }
