"""Indexes a site's CTRL code, and looks functions up in it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import Event

from unicos_assistant.adapters.storage.code_index import open_code_index
from unicos_assistant.domain.answer import Indexing, Origin
from unicos_assistant.domain.code import Definition, Excerpt, Listing, Place
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.ctrl import indexing, subjects
from unicos_assistant.engines.ctrl.library import Library

NO_CODE = "No code is indexed. Run: unicos-assistant index code FOLDER, or give --code FOLDER."
_LINES_AROUND = 600


class CodeBase:
    """Every method blocks. `folders` are used, and kept up to date, instead of the indexed ones."""

    def __init__(
        self, index_path: Path | None, folders: Sequence[Path] = (), *, is_private: bool = False
    ) -> None:
        self._index_path, self._folders, self._is_private = index_path, folders, is_private

    @property
    def exists(self) -> bool:
        return bool(self._folders or (self._index_path and self._index_path.exists()))

    def index(
        self,
        folders: Sequence[Path] = (),
        *,
        forget_others: bool = False,
        stop: Event | None = None,
    ) -> Indexing:
        """Adds folders, ahead of those already known. With none, it brings all up to date."""
        given = _existing(folders)
        with open_code_index(self._index_path, is_private=self._is_private) as index:
            known = index.roots()
            is_known = set(given) <= set(known) and len(given) < 2
            roots = (
                given
                if forget_others
                else known
                if is_known
                else list(dict.fromkeys([*given, *known]))
            )
            if not roots:
                raise BadInputError(NO_CODE)
            index.set_roots(roots)
            changes = indexing.refresh(index, given or roots, stop)
            files = {
                path: file
                for root in given or roots
                for path, file in index.files_under(root).items()
            }
        skipped = {str(path): file.problem for path, file in files.items() if file.problem}
        unreached = {str(path): reason for path, reason in changes.unreachable.items()}
        skipped |= unreached
        whole = sum(bool(file.kind) and not file.problem for file in files.values())
        return Indexing(
            conclusion=f"{counted(whole, 'file')} indexed, {len(skipped):,} skipped in whole or in part. "
            f"{len(changes.files):,} had changed.{kept_notice(unreached)}",
            severity=Severity.NOTICE if skipped or not whole else Severity.NORMAL,
            origin=origin_of(given or roots),
            advice="" if whole or skipped else "No CTRL script or panel was found there.",
            indexed=whole,
            changed=len(changes.files),
            could_not_look=bool(unreached),
            skipped=skipped,
        )

    @contextmanager
    def opened(self, file: Path | None = None) -> Iterator[Library]:
        """A file outside the code brings its own project with it."""
        with open_code_index(self._index_path, is_private=self._is_private) as index:
            roots = _existing(self._folders) or index.roots()
            fresh = list(roots) if self._folders else []
            if file and not any(file.is_relative_to(root) for root in roots):
                project = next(
                    (each.parent for each in file.parents if each.name in ("panels", "scripts")),
                    file,
                )
                fresh.append(file if roots else project)
                roots = [*roots, fresh[-1]]
            if not roots:
                raise BadInputError(NO_CODE)
            indexing.refresh(index, fresh)
            yield Library(index, roots)

    def staleness(self, library: Library) -> list[str]:
        """Says, in one text or none, how the index differs from the code as it is now."""
        changes = [indexing.outdated(library.index, root) for root in library.roots]
        changed = [path.name for each in changes for path in each.files]
        notice = kept_notice([str(path) for each in changes for path in each.unreachable])
        if changed and not self._folders:
            notice = (
                f"The index is older than the code: {listed(changed, 3)} changed. "
                f"Run `index code` again.{notice}"
            )
        return [notice.strip()] if notice else []

    def excerpt(self, place: Place) -> Excerpt:
        try:
            source = indexing.load_source(place.file)
        except BadInputError as error:
            raise BadInputError(f"{place.file}: {error}") from error
        for passage, _ in source.scripts if source else ():
            if 0 <= place.line - passage.first_line <= passage.text.count("\n"):
                skipped = max(place.line - passage.first_line - _LINES_AROUND, 0)
                lines = passage.text.split("\n")[skipped : skipped + 2 * _LINES_AROUND]
                return Excerpt("\n".join(lines), passage.first_line + skipped, place)
        raise BadInputError(f"{place}: there is no script at this line")

    def find(self, name: str = "", file: str = "") -> Listing:
        with self.opened() as library:
            wanted = file.replace("\\", "/").lower()
            paths = [
                path
                for path in library.files
                if f"/{wanted}"
                in (
                    path.as_posix().lower()[-len(wanted) - 1 :],
                    path.with_suffix("").as_posix().lower()[-len(wanted) - 1 :],
                )
                or str(path) == file
            ]
            if name:
                found = [
                    each
                    for each in subjects.find_functions(library, name, paths if file else None)
                    if each.kind != "class"
                ]
            else:
                found = [
                    each
                    for path in paths
                    for each in library.index.in_file(path)
                    if each.kind == "function"
                ]
            if not found:
                raise BadInputError(
                    f"{' in '.join(filter(None, [name, file]))}: no such function or file"
                )
            return self._listing(
                library, counted(len(found), "function"), found, shows_source=bool(name)
            )

    def callers(self, name: str) -> Listing:
        with self.opened() as library:
            found = subjects.callers_of(library, self._functions(library, name)[0].name)
            return self._listing(
                library, f"{name} is called or named by {counted(len(found), 'function')}", found
            )

    def callees(self, name: str) -> Listing:
        with self.opened() as library:
            called = {
                callee: None
                for caller in self._functions(library, name)
                for word in sorted(caller.mentions)
                for callee in subjects.find_functions(library, word, [caller.file])
                or subjects.find_functions(library, word)
                if callee.name == word and (callee.file == caller.file or not callee.event)
            }
            return self._listing(
                library, f"{name} calls or names {counted(len(called), 'function')}", list(called)
            )

    @staticmethod
    def _functions(library: Library, name: str) -> list[Definition]:
        if found := subjects.find_functions(library, name):
            return found
        raise subjects.no_such_target(library, name)

    def _listing(
        self,
        library: Library,
        conclusion: str,
        found: Sequence[Definition],
        *,
        shows_source: bool = False,
    ) -> Listing:
        return Listing(
            conclusion=conclusion + ".",
            severity=Severity.NORMAL,
            origin=origin_of(library.roots),
            advice="".join(self.staleness(library)),
            functions=tuple(found),
            shows_source=shows_source,
        )


def kept_notice(unreached: Collection[str]) -> str:
    """A sentence, with its leading space, on the places that an index could not look at."""
    if not unreached:
        return ""
    return f" {listed(list(unreached), 3)} cannot be read now; what was indexed before is kept."


def origin_of(roots: Sequence[Path]) -> Origin:
    return Origin(
        f"Code in {listed([str(root) for root in roots], 3)}", datetime.now().astimezone()
    )


def _existing(folders: Sequence[Path]) -> list[Path]:
    for folder in folders:
        if not folder.exists():
            raise BadInputError(f"{folder}: no such file or folder")
    return list(dict.fromkeys(folder.resolve() for folder in folders))
