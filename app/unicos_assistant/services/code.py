"""Indexes a site's CTRL code, and looks functions up in it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import Event

from unicos_assistant.adapters.storage.code_index import open_code_index
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.code import CodeLocation, Definition, Excerpt, Listing
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Indexing
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.ctrl import indexing, subjects
from unicos_assistant.engines.ctrl.library import Library

NO_CODE = msg("No code is indexed. Run: unicos-assistant index code FOLDER, or give --code FOLDER.")
_LINES_AROUND = 600


class CodeBase:
    """A site's CTRL code, through its index. Every method blocks.

    If `folders` are given, they are used in place of the indexed ones, and are always kept up to
    date.
    """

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
        """Indexes folders, which then override those already known. With none, it refreshes all."""
        given = _existing(folders)
        with open_code_index(self._index_path, is_private=self._is_private) as index:
            roots = given if forget_others else _merged_roots(given, index.roots())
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
        counts = msg_plural(
            "{count:,} file indexed, {skipped:,} skipped in whole or in part. {changed:,} had changed.",
            "{count:,} files indexed, {skipped:,} skipped in whole or in part. {changed:,} had changed.",
            whole,
            skipped=len(skipped),
            changed=len(changes.files),
        )
        return Indexing(
            conclusion=sentences(counts, kept_notice(unreached)),
            severity=Severity.NOTICE if skipped or not whole else Severity.NORMAL,
            origin=origin_of(given or roots),
            advice="" if whole or skipped else msg("No CTRL script or panel was found there."),
            indexed=whole,
            changed=len(changes.files),
            could_not_look=bool(unreached),
            skipped=skipped,
        )

    @contextmanager
    def opened(self, file: Path | None = None) -> Iterator[Library]:
        """Opens the code for reading.

        A `file` that lies outside it is added, with its project if need be.
        """
        with open_code_index(self._index_path, is_private=self._is_private) as index:
            roots = _existing(self._folders) or index.roots()
            fresh = list(roots) if self._folders else []
            if file and not any(file.is_relative_to(root) for root in roots):
                fresh.append(file if roots else _project_of(file))
                roots = [*roots, fresh[-1]]
            if not roots:
                raise BadInputError(NO_CODE)
            indexing.refresh(index, fresh)
            yield Library(index, roots)

    def staleness(self, library: Library) -> str:
        """Says how the index differs from the code as it is now. The text is empty if it does not."""
        changes = [indexing.outdated(library.index, root) for root in library.roots]
        changed = [path.name for each in changes for path in each.files]
        notice = kept_notice([str(path) for each in changes for path in each.unreachable])
        if not changed or self._folders:
            return notice
        outdated = msg(
            "The index is older than the code: {files} changed. Run `index code` again.",
            files=listed(changed, 3),
        )
        return sentences(outdated, notice)

    def excerpt(self, place: CodeLocation) -> Excerpt:
        """Returns the script around a line of a file."""
        try:
            source = indexing.load_source(place.file)
        except BadInputError as error:
            raise BadInputError(msg("{file}: {problem}", file=place.file, problem=error)) from error
        for passage, _ in source.scripts if source else ():
            if 0 <= place.line - passage.first_line <= passage.text.count("\n"):
                skipped = max(place.line - passage.first_line - _LINES_AROUND, 0)
                lines = passage.text.split("\n")[skipped : skipped + 2 * _LINES_AROUND]
                return Excerpt("\n".join(lines), passage.first_line + skipped, place)
        raise BadInputError(msg("{place}: there is no script at this line", place=str(place)))

    def find(self, name: str = "", file: str = "") -> Listing:
        """Looks up a function by its name, or lists the functions of a file."""
        with self.opened() as library:
            paths = [path for path in library.files if _is_named(path, file)]
            if name:
                definitions = subjects.find_functions(library, name, paths if file else None)
                found = [each for each in definitions if each.kind != "class"]
            else:
                definitions = [each for path in paths for each in library.index.in_file(path)]
                found = [each for each in definitions if each.kind == "function"]
            if not found and name and file:
                raise BadInputError(
                    msg("{name} in {file}: no such function or file", name=name, file=file)
                )
            if not found:
                raise BadInputError(msg("{name}: no such function or file", name=name or file))
            conclusion = msg_plural("{count:,} function.", "{count:,} functions.", len(found))
            return self._listing(library, conclusion, found, shows_source=bool(name))

    def callers(self, name: str) -> Listing:
        """Lists the functions that call a function, or name it as a callback."""
        with self.opened() as library:
            found = subjects.callers_of(library, self._functions(library, name)[0].name)
            conclusion = msg_plural(
                "{name} is called or named by {count:,} function.",
                "{name} is called or named by {count:,} functions.",
                len(found),
                name=name,
            )
            return self._listing(library, conclusion, found)

    def callees(self, name: str) -> Listing:
        """Lists the functions that a function calls, or names as callbacks."""
        with self.opened() as library:
            callers = self._functions(library, name)
            found = list(
                dict.fromkeys(each for caller in callers for each in _callees_of(library, caller))
            )
            conclusion = msg_plural(
                "{name} calls or names {count:,} function.",
                "{name} calls or names {count:,} functions.",
                len(found),
                name=name,
            )
            return self._listing(library, conclusion, found)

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
            conclusion=conclusion,
            result=Result(count=len(found)),
            severity=Severity.NORMAL,
            origin=origin_of(library.roots),
            advice=self.staleness(library),
            functions=tuple(found),
            shows_source=shows_source,
        )


def kept_notice(unreached: Collection[str]) -> str:
    """Returns a sentence on the places that an index could not read, or nothing if there are none."""
    if not unreached:
        return ""
    return msg(
        "{places} cannot be read now; what was indexed before is kept.",
        places=listed(list(unreached), 3),
    )


def origin_of(roots: Sequence[Path]) -> Origin:
    """Returns the origin of an answer that comes from the code in these folders."""
    source = msg("Code in {folders}", folders=listed([str(root) for root in roots], 3))
    return Origin(source, datetime.now().astimezone())


def _merged_roots(given: list[Path], known: list[Path]) -> list[Path]:
    """Puts the given folders first. Naming one known folder only refreshes it, and keeps the order."""
    if len(given) < 2 and set(given) <= set(known):
        return known
    return list(dict.fromkeys([*given, *known]))


def _project_of(file: Path) -> Path:
    """Returns the WinCC OA project that holds a file, or the file itself if none does."""
    return next((each.parent for each in file.parents if each.name in ("panels", "scripts")), file)


def _is_named(path: Path, name: str) -> bool:
    """Tells whether a name is the end of a path, in any case and with or without its suffix."""
    ending = "/" + name.replace("\\", "/").lower()
    spellings = (path, path.with_suffix(""))
    return str(path) == name or any(each.as_posix().lower().endswith(ending) for each in spellings)


def _callees_of(library: Library, caller: Definition) -> Iterator[Definition]:
    """Yields the functions that one mentions, preferring those of its own file."""
    for word in sorted(caller.mentions):
        in_own_file = subjects.find_functions(library, word, [caller.file])
        for callee in in_own_file or subjects.find_functions(library, word):
            # A function inside another panel's script is out of reach.
            if callee.name == word and (callee.file == caller.file or not callee.event):
                yield callee


def _existing(folders: Sequence[Path]) -> list[Path]:
    for folder in folders:
        if not folder.exists():
            raise BadInputError(msg("{path}: no such file or folder", path=folder))
    return list(dict.fromkeys(folder.resolve() for folder in folders))
