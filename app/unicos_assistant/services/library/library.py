"""The collections: what they are made from, keeping them up to date, and what they hold."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from unicos_assistant.adapters.config.locations import MANUAL, RESOURCES, home
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.index_versions import VersionStore
from unicos_assistant.adapters.storage.passages import StoredSource
from unicos_assistant.adapters.storage.reachability import GONE, is_kept, out_of_reach
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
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
from unicos_assistant.domain.text import sentences
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.search.documents.plain import markdown_sections
from unicos_assistant.engines.search.functions import function_passages
from unicos_assistant.engines.search.guide import guide_text
from unicos_assistant.engines.search.splitting import passages_of
from unicos_assistant.services.code import CodeBase, kept_notice
from unicos_assistant.services.library.collection import IndexedCollection
from unicos_assistant.services.library.indexer import Indexer
from unicos_assistant.services.models import Models

GUIDE = "Built-in guide"
KEYWORDS_ONLY = "No embedding model is installed, so this is by keyword only. Run `models fetch`."
_UNWATCHED = IndexObserver()


class Library:
    """Every method blocks. One thread may index while others search."""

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
        roots = list(dict.fromkeys(_root(collection, str(each)) for each in given))
        indexed = self.collections[collection]
        if not (roots or indexed.versions.manifest().roots):
            raise BadInputError(f"Nothing is indexed yet. Give a folder: index {collection} FOLDER")
        changed, unreached = self._update(indexed, roots, watcher, forget_others=forget_others)
        known = {
            location: each
            for location, each in self._sources(indexed).items()
            if not roots or any(_is_under(location, root) for root in roots)
        }
        unreached = {
            location: reason
            for location, reason in unreached.items()
            if not roots or any(_is_under(location, root) for root in roots)
        }
        holdings = _holdings(collection, known, unreached)
        noun = ("entry", "entries") if collection is Collection.LOGBOOK else ("file", "files")
        return Indexing(
            conclusion=sentences(
                f"{counted(holdings.indexed, *noun)} indexed; "
                f"{counted(len(holdings.skipped), 'file')} skipped in whole or in part. "
                f"{changed:,} had changed.",
                kept_notice(unreached),
            ),
            severity=Severity.NOTICE
            if holdings.skipped or not holdings.indexed
            else Severity.NORMAL,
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
        indexed = self.collections[collection]
        dropped = root if "://" in root else str(Path(root).expanduser().resolve())
        if dropped not in indexed.versions.manifest().roots:
            raise BadInputError(f"{root}: not one of the indexed folders")
        kept = [each for each in indexed.versions.manifest().roots if each != dropped]
        self._update(indexed, kept, watcher, forget_others=True)

    def refresh(self, collection: Collection, watcher: IndexObserver = _UNWATCHED) -> int:
        """How many sources changed. It is quick when none did."""
        indexed = self.collections[collection]
        if collection is Collection.CODE:
            return self._refresh_code(watcher) if self._code.exists else 0
        if not (indexed.versions.manifest().roots or indexed.versions.manifest().version):
            return 0
        return self._update(indexed, [], watcher, is_thorough=False)[0]

    def prepare_guide(self) -> None:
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
        with self._guide_lock:
            self.index(Collection.MANUAL, sorted(MANUAL.glob("*.md")), forget_others=True)
            self.has_manual = True

    def holdings(self, collection: Collection) -> CollectionStatus:
        indexed = self.collections[collection]
        manifest = indexed.versions.manifest()
        known = self._sources(indexed)
        unreached: dict[str, str] = {}
        for root in manifest.roots:
            missing = (each for each in known if _is_under(each, root) and not os.path.exists(each))  # noqa: PTH110 - it never raises
            unreached |= {str(path): why for path, why in _unreachable(root, missing).items()}
            if "://" not in root and not os.path.lexists(root):
                unreached[root] = GONE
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
        # The readers of every format are slow to import, and a search needs none.
        from unicos_assistant.services.library.sources import SourceLister  # noqa: PLC0415

        sources, indexer = SourceLister(self.settings, watcher.check), Indexer(indexed, watcher)
        under = sources.logbooks if indexed.collection is Collection.LOGBOOK else sources.documents
        unreached: dict[str, str] = {}

        def list_sources(known: Mapping[str, str]) -> Iterator[IndexSource]:
            for root in roots:
                own = {each: stamp for each, stamp in known.items() if _is_under(each, root)}
                try:
                    present = {source.location: source for source in under(root, own)}
                except CouldNotLookError as error:
                    unreached[root] = str(error)
                    yield from (
                        IndexSource(each, stamp, FileContent) for each, stamp in own.items()
                    )
                    continue
                differing = [
                    each for each in own if each not in present or present[each].stamp != own[each]
                ]
                unreachable = _unreachable(root, differing)
                unreached.update({str(path): reason for path, reason in unreachable.items()})
                for path in unreachable:
                    present.pop(str(path), None)
                for each in differing:
                    if is_kept(Path(each), unreachable):
                        present[each] = IndexSource(each, own[each], FileContent)
                yield from present.values()

        with indexer.writing():
            manifest = indexed.versions.manifest()
            roots = tuple(dict.fromkeys([*(() if forget_others else manifest.roots), *given]))
            if roots != manifest.roots:
                indexed.versions.write_manifest(manifest.model_copy(update={"roots": roots}))
            return indexer.update(list_sources, is_thorough=is_thorough), unreached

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


def _unreachable(root: str, locations: Iterable[str]) -> dict[Path, str]:
    return {} if "://" in root else out_of_reach(Path(root), map(Path, locations))


def _root(collection: Collection, given: str) -> str:
    if "://" in given and collection is Collection.LOGBOOK:
        from unicos_assistant.adapters.messaging.olog import olog_address  # noqa: PLC0415

        return olog_address(given)
    path = Path(given).expanduser()
    if not (given and os.path.exists(path)):  # noqa: PTH110 - it does not raise on a name too long
        raise BadInputError(f"{given}: no such file or folder")
    return str(path.resolve())


def _is_under(location: str, root: str) -> bool:
    return location == root or location.startswith((root.rstrip(os.sep) + os.sep, f"{root}/"))


def _holdings(
    collection: Collection, known: Mapping[str, StoredSource], more: Mapping[str, str]
) -> CollectionStatus:
    skipped = {location: each.problem for location, each in known.items() if each.problem}
    is_by_entry = collection is Collection.LOGBOOK
    indexed = sum(each.sections if is_by_entry else not each.problem for each in known.values())
    return CollectionStatus(indexed=indexed, skipped=dict(sorted({**skipped, **more}.items())))
