"""Stores the versions of one collection's index.

A published version is never written again. The indexer works on a draft, which becomes the next
version when one small file is renamed. So a reader needs no lock, even over a network, and a kill
at any moment leaves the last version whole and the draft to go on with.
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from unicos_assistant.adapters.private_files import make_private_folder, restrict_contents
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

FORMAT = 1
DATABASE = "passages.sqlite"
_LOCK_SECONDS = 5


class Manifest(BaseModel, frozen=True):
    """The contents of `label.json`, which names the current version and describes it."""

    format: int = FORMAT
    roots: tuple[str, ...] = ()
    """The folders, files and addresses that the collection is made from."""
    version: str = Field(default="", pattern="^[0-9a-f-]*$")
    published: datetime | None = None
    embedders: dict[str, int] = {}
    """The number of vectors that each embedder has made, by its identity."""
    store: str = ""
    files: dict[str, tuple[int, str]] = {}
    """The size and SHA-256 of each of the version's files."""


class VersionStore:
    """The folder that holds a collection's versions, its draft and its manifest.

    A private index can be read by its owner only. A shared one follows the indexer's umask.
    """

    def __init__(self, folder: Path, *, is_private: bool = False) -> None:
        self._is_private = is_private
        self.folder, self.draft = folder, folder / "draft.sqlite"
        self._manifest_path = folder / "label.json"

    def manifest(self) -> Manifest:
        try:
            manifest = Manifest.model_validate_json(self._manifest_path.read_bytes())
        except FileNotFoundError:
            return Manifest()
        except OSError as error:
            raise BadInputError(f"{self._manifest_path}: {error.strerror}") from error
        except ValidationError as error:
            raise BadInputError(
                msg("{path}: damaged; remove it and index again", path=self._manifest_path)
            ) from error
        if manifest.format > FORMAT:
            raise BadInputError(
                msg(
                    "{path}: a later release made this index; this one reads format {format}",
                    path=self.folder,
                    format=FORMAT,
                )
            )
        return manifest

    def is_whole(self, manifest: Manifest, *, reads_all: bool = False) -> bool:
        """Checks a version's files against its manifest.

        SQLite notices damage as it reads, so its file is checked in full only if `reads_all`.
        """
        folder = self.folder / manifest.version
        try:
            return all(
                (folder / name).stat().st_size == size
                and ((name == DATABASE and not reads_all) or _checksum(folder / name) == checksum)
                for name, (size, checksum) in manifest.files.items()
            )
        except OSError:
            return False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the lock of the one writer. The system releases it if the writer is killed."""
        import filelock  # noqa: PLC0415 - it brings asyncio, and readers take no lock

        if self._is_private:
            make_private_folder(self.folder)
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(self.folder / "writer.lock", timeout=_LOCK_SECONDS):
                yield
        except filelock.Timeout as error:
            raise BadInputError(
                msg("{path}: another indexer is at work here", path=self.folder)
            ) from error
        finally:
            if self._is_private:
                restrict_contents(self.folder)

    def begin_draft(self, source: Manifest | None) -> None:
        """Starts a draft as a copy of a published version, or empty if there is none."""
        self.drop_draft()
        if source and source.version:
            copy = self.draft.with_suffix(".copy")
            shutil.copyfile(self.folder / source.version / DATABASE, copy)
            _flush(copy)
            copy.replace(self.draft)

    def drop_draft(self) -> None:
        for each in self.folder.glob("draft.*"):
            each.unlink()

    def new_version(self) -> Path:
        folder = self.folder / f"{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(6)}"
        folder.mkdir()
        return folder

    def publish(self, version: Path, manifest: Manifest) -> None:
        """Moves the draft into a version's folder, and makes that version the current one."""
        paths = {each.relative_to(version).as_posix(): each for each in version.rglob("*")}
        paths = {name: each for name, each in paths.items() if each.is_file()}
        paths[DATABASE] = self.draft
        for path in paths.values():
            _flush(path)
        files = {name: (path.stat().st_size, _checksum(path)) for name, path in paths.items()}
        self.draft.replace(version / DATABASE)
        changes = {"version": version.name, "files": files, "published": datetime.now(UTC)}
        self.write_manifest(manifest.model_copy(update=changes))

    def write_manifest(self, manifest: Manifest) -> None:
        fresh = self._manifest_path.with_suffix(".new")
        fresh.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
        _flush(fresh)
        fresh.replace(self._manifest_path)

    def all_except(self, *kept: str) -> list[Path]:
        """Returns the folder of every version but those named."""
        found = self.folder.glob("[0-9]" * 8 + "-" + "[0-9a-f]" * 12)
        return [each for each in found if each.name not in kept]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
