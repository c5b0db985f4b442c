"""Resolves names in the indexed code as WinCC OA would, where several definitions share one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from unicos_assistant.adapters.storage.code_index import CodeIndex
from unicos_assistant.domain.code import Definition
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.indexing import load_source
from unicos_assistant.engines.ctrl.language.parser import parse_script
from unicos_assistant.engines.ctrl.language.sources import SourceFile
from unicos_assistant.engines.ctrl.language.syntax import Script

_FRAMEWORK = re.compile(r"(?i)framework|fw_?comp|components|^fw$")
_CODE_FOLDERS = ("libs", "scripts", "panels")


class UnresolvedError(AssistantError):
    """A name has no usable definition, or several that differ."""


class Library:
    """Gives cached access to the code index for one question. Earlier roots override later ones."""

    def __init__(self, index: CodeIndex, roots: Sequence[Path]) -> None:
        self.index = index
        self.files = {
            path: file for root in roots for path, file in index.files_under(root).items()
        }
        self.roots = roots
        self._by_stem: defaultdict[str, list[Path]] = defaultdict(list)
        for path in self.files:
            self._by_stem[path.stem].append(path)
        self.rank = cache(self._rank)
        self.parsed = cache(
            lambda definition: parse_script(definition.source, definition.first_line)
        )
        self.source = cache(self._load)
        self._used = cache(self._find_used)
        self._named = cache(
            lambda name: self.visible(each for each in index.named(name) if each.name == name)
        )
        self._has_main = cache(
            lambda path: any(each.name == "main" and not each.owner for each in index.in_file(path))
        )

    def visible(self, definitions: Iterable[Definition]) -> list[Definition]:
        """Drops the definitions that lie outside the roots, or in a file that is overridden."""
        return [
            each
            for each in definitions
            if each.file in self.files and not self.is_overridden(each.file)
        ]

    def is_overridden(self, path: Path) -> bool:
        """Returns whether a file of the same relative path takes precedence over this one."""
        own = self._relative(path)
        return any(
            self.rank(other) < self.rank(path) and self._relative(other) == own
            for other in self._by_stem[path.stem]
        )

    def own(self, name: str, file: Path) -> tuple[Definition, Script] | None:
        """Returns a top-level definition from the given file itself, with its parsed code."""
        found = [
            each
            for each in self._named(name)
            if each.file == file and not (each.owner or each.event)
        ]
        return self._with_script(found[0]) if found else None

    def find(self, name: str, file: Path) -> tuple[Definition, Script] | None:
        """Returns the definition that a name refers to in a file, with its parsed code.

        It looks in every library, because one can be loaded without `#uses`.
        """
        candidates = [each for each in self._named(name) if not (each.owner or each.event)]
        used = self._used(file) if candidates else frozenset()
        candidates = [
            each
            for each in candidates
            if each.file in used or "libs" in each.file.parts or not self._has_main(each.file)
        ]
        best = _best(
            candidates,
            [(each.file not in used, *self._preference(each.file, file)) for each in candidates],
        )
        if len({"".join(each.source.split()) for each in best}) > 1:
            raise UnresolvedError(
                msg(
                    "defined differently in {first} and {second}",
                    first=best[0].file,
                    second=best[1].file,
                )
            )
        return self._with_script(best[0]) if best else None

    def find_file(self, name: str, near: Path) -> Path | None:
        """Finds a panel or library by its relative name in CTRL, with or without its suffix."""
        wanted = name.replace("\\", "/").lstrip("./")
        stem = re.sub(r"\.(pnl|xml|ctl|ctc)$", "", wanted)
        found = [
            path
            for path in self._by_stem.get(stem.rpartition("/")[2], ())
            if path.with_suffix("").as_posix().endswith("/" + stem)
        ]
        return min(
            found,
            key=lambda path: (
                *self._preference(path, near),
                not path.as_posix().endswith(wanted),
                len(path.parts),
            ),
            default=None,
        )

    def _with_script(self, definition: Definition) -> tuple[Definition, Script]:
        if definition.kind == "broken":
            raise UnresolvedError(
                msg(
                    "it does not parse ({file}, {problem})",
                    file=definition.file.name,
                    problem=definition.source,
                )
            )
        return definition, self.parsed(definition)

    def _load(self, path: Path) -> SourceFile:
        try:
            source = load_source(path)
        except BadInputError as error:
            raise BadInputError(msg("{place}: {reason}", place=path, reason=error)) from error
        if source is None:
            raise BadInputError(msg("{path}: this XML is no panel", path=path))
        return source

    def _preference(self, path: Path, near: Path) -> tuple[int, ...]:
        """Returns a sort key that prefers the copy of a library in the same project as `near`."""
        return (*self.rank(path), -sum(path.is_relative_to(folder) for folder in near.parents))

    def _root_of(self, path: Path) -> tuple[int, Path]:
        return next(
            ((place, root) for place, root in enumerate(self.roots) if path.is_relative_to(root)),
            (0, path.parent),
        )

    def _rank(self, path: Path) -> tuple[int, int]:
        """Returns a sort key that puts a project's files before the framework's, then sorts by
        root.
        """
        place, root = self._root_of(path)
        folders = path.relative_to(root.parent).parts[:-1]
        above = folders[
            : next((index for index, name in enumerate(folders) if name in _CODE_FOLDERS), 1)
        ]
        return any(map(_FRAMEWORK.search, above)), place

    def _relative(self, path: Path) -> tuple[str, ...]:
        """Returns the part of a path below its `libs`, `scripts` or `panels` folder."""
        parts = path.relative_to(self._root_of(path)[1]).parts
        return parts[
            max(
                (index + 1 for index, name in enumerate(parts) if name in _CODE_FOLDERS), default=0
            ) :
        ]

    def _find_used(self, start: Path) -> frozenset[Path]:
        """Returns a file and every library that it loads with `#uses`, directly or not."""
        found, waiting = {start}, [start]
        while waiting:
            path = waiting.pop()
            for name in self.files[path].uses if path in self.files else ():
                used = self.find_file(name.removesuffix(".ctl") + ".ctl", path)
                if used and used not in found:
                    found.add(used)
                    waiting.append(used)
        return frozenset(found)


def _best(candidates: Sequence[Definition], scores: Sequence[tuple[int, ...]]) -> list[Definition]:
    lowest = min(scores, default=())
    return [each for each, score in zip(candidates, scores, strict=True) if score == lowest]
