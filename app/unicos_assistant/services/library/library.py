"""Keeps the library's collections up to date, and reports what they hold."""

import hashlib
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from unicos_assistant.adapters.config.locations import MANUAL, RESOURCES, home
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.index_versions import VersionStore
from unicos_assistant.adapters.storage.passages import StoredSource
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import (
    Collection,
    CollectionStatus,
    FileContent,
    Indexing,
    IndexObserver,
    IndexSource,
)
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.search.documents.plain import markdown_sections
from unicos_assistant.engines.search.functions import function_passages
from unicos_assistant.engines.search.guide import guide_text
from unicos_assistant.engines.search.splitting import passages_of
from unicos_assistant.services.code import CodeBase, kept_notice
from unicos_assistant.services.library.collection import IndexedCollection
from unicos_assistant.services.library.indexer import Indexer
from unicos_assistant.services.library.roots import (
    RootScan,
    checked_root,
    is_under,
    unreachable_now,
)
from unicos_assistant.services.models import Models

GUIDE = "Built-in guide"
KEYWORDS_ONLY = msg(
    "No embedding model is installed, so this is by keyword only. Run `models fetch`."
)
_UNWATCHED = IndexObserver()
_Value = TypeVar("_Value")


class Library:
    """The indexed collections. Every method blocks, and one thread may index while others search."""

    def __init__(
        self, settings: Settings, profile: Callable[[], Profile], models: Models, code: CodeBase
    ) -> None:
        self.settings, self._profile, self._code = settings, profile, code
        chosen = settings.knowledge
        self.folder = chosen.index or home() / "library"
        self.embedders = models.embedders(chosen.embedders, chosen.least_likeness, settings.threads)
        # The guide follows this user's profile, and a site's index may be read-only.
        own = home()
        if own.exists() and not os.access(own, os.W_OK):
            self._scratch = TemporaryDirectory()
            own = Path(self._scratch.name)
        stores = {
            each: VersionStore(self.folder / each.value, is_private=chosen.index is None)
            for each in Collection
        } | {
            Collection.GUIDE: VersionStore(own / "guide", is_private=True),
            Collection.MANUAL: VersionStore(own / "manual", is_private=True),
        }
        self.collections = {
            each: IndexedCollection(each, versions, self.embedders, chosen.store)
            for each, versions in stores.items()
        }
        self._guide_lock, self._has_guide = threading.Lock(), False
        self.has_manual = False

    @property
    def is_writable(self) -> bool:
        return not self.folder.exists() or os.access(self.folder, os.W_OK)

    def index(
        self,
        collection: Collection,
        given: Sequence[str | Path] = (),
        *,
        forget_others: bool = False,
        watcher: IndexObserver = _UNWATCHED,
    ) -> Indexing:
        """Adds folders, files or Olog addresses, and brings the whole collection up to date."""
        roots = list(dict.fromkeys(checked_root(collection, str(each)) for each in given))
        indexed = self.collections[collection]
        if not (roots or indexed.versions.manifest().roots):
            raise BadInputError(f"Nothing is indexed yet. Give a folder: index {collection} FOLDER")
        changed, unreached = self._update(indexed, roots, watcher, forget_others=forget_others)
        known = self._sources(indexed)
        if roots:
            known, unreached = _under_any(known, roots), _under_any(unreached, roots)
        holdings = _holdings(collection, known, unreached)
        is_clean = holdings.indexed and not holdings.skipped
        return Indexing(
            conclusion=sentences(_summary(collection, holdings, changed), kept_notice(unreached)),
            severity=Severity.NORMAL if is_clean else Severity.NOTICE,
            origin=Origin(
                listed(roots or indexed.versions.manifest().roots, 3), datetime.now().astimezone()
            ),
            advice="" if self.embedders else KEYWORDS_ONLY,
            could_not_look=bool(unreached),
            indexed=holdings.indexed,
            changed=changed,
            skipped=holdings.skipped,
        )

    def forget(
        self, collection: Collection, root: str, watcher: IndexObserver = _UNWATCHED
    ) -> None:
        """Removes one root, and all that was indexed under it."""
        indexed = self.collections[collection]
        dropped = root if "://" in root else str(Path(root).expanduser().resolve())
        if dropped not in indexed.versions.manifest().roots:
            raise BadInputError(f"{root}: not one of the indexed folders")
        kept = [each for each in indexed.versions.manifest().roots if each != dropped]
        self._update(indexed, kept, watcher, forget_others=True)

    def refresh(self, collection: Collection, watcher: IndexObserver = _UNWATCHED) -> int:
        """Updates a collection, and returns how many sources changed. It is quick when none did."""
        indexed = self.collections[collection]
        if collection is Collection.CODE:
            return self._refresh_code(watcher) if self._code.exists else 0
        if not (indexed.versions.manifest().roots or indexed.versions.manifest().version):
            return 0
        return self._update(indexed, [], watcher, is_thorough=False)[0]

    def prepare_guide(self) -> None:
        """Indexes the built-in guide, once for each process."""
        with self._guide_lock:
            if self._has_guide:
                return
            text = guide_text(self._profile(), (RESOURCES / "guide.md").read_text(encoding="utf-8"))
            stamp = hashlib.sha256(text.encode()).hexdigest()
            source = IndexSource(
                GUIDE, stamp, lambda: FileContent(passages_of(markdown_sections(text)))
            )
            indexer = Indexer(self.collections[Collection.GUIDE], _UNWATCHED)
            with indexer.writing():
                indexer.update(lambda _: [source])
            self._has_guide = True

    def prepare_manual(self) -> None:
        """Indexes the assistant's own manual."""
        with self._guide_lock:
            self.index(Collection.MANUAL, sorted(MANUAL.glob("*.md")), forget_others=True)
            self.has_manual = True

    def holdings(self, collection: Collection) -> CollectionStatus:
        indexed = self.collections[collection]
        manifest = indexed.versions.manifest()
        known = self._sources(indexed)
        unreached = unreachable_now(manifest.roots, list(known))
        counts = _holdings(collection, known, unreached)
        return CollectionStatus(manifest.roots, counts.indexed, counts.skipped, manifest.published)

    def _update(
        self,
        indexed: IndexedCollection,
        given: Sequence[str],
        watcher: IndexObserver,
        *,
        forget_others: bool = False,
        is_thorough: bool = True,
    ) -> tuple[int, dict[str, str]]:
        """Returns how many sources changed, and the places that could not be read."""
        # The readers of every format are slow to import, and a search needs none.
        from unicos_assistant.services.library.sources import SourceLister  # noqa: PLC0415

        lister, indexer = SourceLister(self.settings, watcher.check), Indexer(indexed, watcher)
        list_root = (
            lister.logbooks if indexed.collection is Collection.LOGBOOK else lister.documents
        )
        with indexer.writing():
            manifest = indexed.versions.manifest()
            roots = tuple(dict.fromkeys([*(() if forget_others else manifest.roots), *given]))
            if roots != manifest.roots:
                indexed.versions.write_manifest(manifest.model_copy(update={"roots": roots}))
            scan = RootScan(roots, list_root)
            return indexer.update(scan.sources, is_thorough=is_thorough), scan.unreached

    def _refresh_code(self, watcher: IndexObserver) -> int:
        indexer = Indexer(self.collections[Collection.CODE], watcher)
        with self._code.opened() as code, indexer.writing():

            def read(path: Path) -> FileContent:
                return FileContent(function_passages(code.index.in_file(path)))

            return indexer.update(
                lambda _: (
                    IndexSource(str(path), file.stamp, partial(read, path))
                    for path, file in code.files.items()
                    if file.kind
                ),
                is_thorough=False,
            )

    @staticmethod
    def _sources(indexed: IndexedCollection) -> dict[str, StoredSource]:
        with indexed.opened() as reader:
            return reader.index.sources() if reader else {}


def _under_any(by_location: Mapping[str, _Value], roots: Sequence[str]) -> dict[str, _Value]:
    return {
        location: value
        for location, value in by_location.items()
        if any(is_under(location, root) for root in roots)
    }


def _summary(collection: Collection, holdings: CollectionStatus, changed: int) -> str:
    skipped = len(holdings.skipped)
    if collection is Collection.LOGBOOK:
        indexed = msg_plural(
            "{count:,} entry indexed", "{count:,} entries indexed", holdings.indexed
        )
    else:
        indexed = msg_plural("{count:,} file indexed", "{count:,} files indexed", holdings.indexed)
    return msg_plural(
        "{indexed}; {count:,} file skipped in whole or in part. {changed:,} had changed.",
        "{indexed}; {count:,} files skipped in whole or in part. {changed:,} had changed.",
        skipped,
        indexed=indexed,
        changed=changed,
    )


def _holdings(
    collection: Collection, known: Mapping[str, StoredSource], unreached: Mapping[str, str]
) -> CollectionStatus:
    skipped = {location: each.problem for location, each in known.items() if each.problem}
    is_by_entry = collection is Collection.LOGBOOK
    indexed = (
        sum(each.sections for each in known.values()) if is_by_entry else len(known) - len(skipped)
    )
    return CollectionStatus(indexed=indexed, skipped=dict(sorted({**skipped, **unreached}.items())))
