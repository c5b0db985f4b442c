"""Lists what lies under a collection's roots, each with its stamp and the way to read it."""

import io
import math
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.http import HttpClient
from unicos_assistant.adapters.inference.ocr import PageReader
from unicos_assistant.adapters.messaging import olog
from unicos_assistant.adapters.storage.stamps import stamps_under
from unicos_assistant.adapters.tables.files import isolated
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.knowledge import FileContent, IndexSource
from unicos_assistant.domain.picture import Picture
from unicos_assistant.engines.search.documents.reading import read_document
from unicos_assistant.engines.search.logbooks.elog import ATTACHMENT, PICTURE
from unicos_assistant.engines.search.logbooks.entries import passages_of_entries
from unicos_assistant.engines.search.logbooks.olog import olog_entry
from unicos_assistant.engines.search.logbooks.reading import read_logbook
from unicos_assistant.services.library.outdated import READERS_MARK
from unicos_assistant.services.pictures import decode_picture, load_picture

Stamps: TypeAlias = Mapping[str, str]
_EDITED_WITHIN_MS = 7 * 86_400_000
"""Olog cannot list what was edited, so the last week is always asked for again."""
_WHOLE_OLOG_SECONDS = 86_400
_olog_listed_at: dict[str, float] = {}
"""When this process last listed all of each Olog, which is how it finds edits to older entries."""


class SourceLister:
    """Lists documents and logbooks. `check` is called before each slow step, and raises to stop the work."""

    def __init__(self, settings: Settings, check: Callable[[], None]) -> None:
        self._settings, self._check = settings, check
        self._order = settings.knowledge.date_order

    def documents(self, root: str, _known: Stamps) -> Iterator[IndexSource]:
        for path, stamp in self._files(root).items():
            yield IndexSource(
                str(path), stamp, partial(read_document, path, self._recognise, self._order)
            )

    def logbooks(self, root: str, known: Stamps) -> Iterator[IndexSource]:
        if "://" in root:
            yield from self._olog(root, known)
            return
        files = self._files(root)
        attached: dict[tuple[Path, str], str] = {}
        for path, stamp in files.items():
            if ATTACHMENT.fullmatch(path.name):
                day = path.parent, path.name[:6]
                attached[day] = attached.get(day, "") + stamp
        for path, stamp in files.items():
            if not ATTACHMENT.fullmatch(path.name) or not _is_attached(path):
                read = partial(read_logbook, path, self._read_picture, self._order)
                yield IndexSource(
                    str(path), stamp + attached.get((path.parent, path.name[:6]), ""), read
                )

    def _files(self, root: str) -> dict[Path, str]:
        """Returns each file's stamp. It also holds all else that decides how the file is read."""
        found = stamps_under(Path(root), lambda name: not name.startswith((".", "~$")))
        return {path: f"{READERS_MARK} {stamp} {self._order}" for path, stamp in found.items()}

    def _olog(self, root: str, known: Stamps) -> Iterator[IndexSource]:
        server = HttpClient(root, self._settings.certificate, timeout=30)
        created = {location: int(stamp.split()[0]) for location, stamp in known.items()}
        start = max(max(created.values(), default=0) - _EDITED_WITHIN_MS, 0)
        yield from (
            IndexSource(each, known[each], FileContent) for each in known if created[each] < start
        )
        is_whole = time.monotonic() - _olog_listed_at.get(root, -math.inf) > _WHOLE_OLOG_SECONDS
        for log in olog.logs_since(server, 0 if is_whole else start):
            self._check()
            stamp = f"{log['createdDate']} {log.get('modifyDate')}"
            yield IndexSource(
                f"{root}/logs/{log['id']}", stamp, partial(self._olog_content, server, root, log)
            )
        if is_whole:
            _olog_listed_at[root] = time.monotonic()

    def _olog_content(self, server: HttpClient, root: str, log: dict[str, Any]) -> FileContent:
        pictures, problems = [], []
        with isolated():
            for name in filter(
                PICTURE.fullmatch, (each["filename"] for each in log.get("attachments") or ())
            ):
                try:
                    picture = decode_picture(io.BytesIO(olog.attachment(server, log, name)), name)
                    pictures.append((name, self._recognise(picture)))
                except (BadInputError, CouldNotLookError) as error:
                    problems.append(str(error))
            entry = olog_entry(log, root.rstrip("/"), pictures)
            return FileContent(passages_of_entries([entry]), "; ".join(problems))

    def _read_picture(self, path: Path) -> str:
        return self._recognise(load_picture(path))

    def _recognise(self, picture: Picture) -> str:
        self._check()
        return self._page_reader(picture)

    @cached_property
    def _page_reader(self) -> PageReader:
        return PageReader(self._settings.threads)


def _is_attached(path: Path) -> bool:
    """ELOG's attachments are read with their entries, and an export may be named like one."""
    return bool(PICTURE.fullmatch(path.name)) or path.with_name(f"{path.name[:6]}a.log").exists()
