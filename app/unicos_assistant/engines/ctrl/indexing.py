"""Updates the code index from the files on disk, reading only those that changed."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple

from unicos_assistant.adapters.storage.code_index import CodeIndex, IndexedFile
from unicos_assistant.adapters.storage.reachability import is_kept, out_of_reach
from unicos_assistant.adapters.storage.stamps import stamps_under
from unicos_assistant.domain.code import Definition
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.ctrl.language.panel import ScriptText
from unicos_assistant.engines.ctrl.language.sources import MAX_BYTES, SourceFile, read_source
from unicos_assistant.engines.ctrl.language.syntax import Script, Span

PLACED_PREFIX = "placed:"
"""Marks an indexed word as a value that a panel passes to a reference, such as a device's alias."""
_SUFFIXES = frozenset({".ctl", ".ctc", ".pnl", ".xml", ".init", ".postinstall"})
_COMMIT_SECONDS = 1


def load_source(path: Path) -> SourceFile | None:
    """Reads and parses a file. Returns None for XML that is not a panel."""
    try:
        with path.open("rb") as file:
            return read_source(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadInputError(str(error.strerror)) from error


def _may_hold_code(name: str) -> bool:
    return name[name.rfind(".") :].lower() in _SUFFIXES


class IndexChanges(NamedTuple):
    """Holds the differences between the index and the files on disk."""

    files: dict[Path, str | None]
    """The files that differ from the index, each with its new stamp, or None if it was deleted."""
    unreachable: dict[Path, str]
    """The folders and files that cannot be read now, with the reason. The index keeps them."""


def outdated(index: CodeIndex, root: Path) -> IndexChanges:
    """Compares the files under a folder with the index, and changes nothing."""
    known, present = index.files_under(root), stamps_under(root, _may_hold_code)
    differing = {
        path: present.get(path)
        for path in [*known, *present]
        if path not in known or known[path].stamp != present.get(path)
    }
    unreachable = out_of_reach(root, (path for path in differing if path in known))
    if unreachable:
        differing = {
            path: stamp for path, stamp in differing.items() if not is_kept(path, unreachable)
        }
    return IndexChanges(differing, unreachable)


def refresh(index: CodeIndex, roots: Sequence[Path], stop: Event | None = None) -> IndexChanges:
    """Updates the index and returns what changed.

    It commits as it goes, so an interrupted run keeps its work.
    """
    done, committed = IndexChanges({}, {}), time.monotonic()
    for root in roots:
        changes = outdated(index, root)
        done.unreachable.update(changes.unreachable)
        for path, stamp in changes.files.items():
            if stop and stop.is_set():
                break
            done.files[path] = stamp
            if stamp is None:
                index.forget(path)
            else:
                _store(index, path, stamp)
            if time.monotonic() - committed > _COMMIT_SECONDS:
                index.commit()
                committed = time.monotonic()
    index.commit()
    return done


def _store(index: CodeIndex, path: Path, stamp: str) -> None:
    try:
        source = load_source(path)
    except BadInputError as error:
        index.store(IndexedFile(path, stamp, "", str(error)), [], [])
        return
    if source is None:
        index.store(IndexedFile(path, stamp, ""), [], [])
        return
    problems = source.problems
    problem = problems[0] if problems else ""
    if len(problems) > 1:
        problem = f"{problem} (and {len(problems) - 1} more)"
    uses = tuple(dict.fromkeys(name for _, script in source.scripts for name in script.uses))
    references = source.panel.references if source.panel else []
    index.store(
        IndexedFile(path, stamp, "panel" if source.panel else "script", problem, uses),
        [
            each
            for script_text, script in source.scripts
            for each in _definitions(path, script_text, script)
        ],
        (PLACED_PREFIX + value for reference in references for value in reference.dollars.values()),
    )


def _definitions(
    path: Path, script_text: ScriptText, script: Script, owner: str = ""
) -> Iterator[Definition]:
    define = partial(
        Definition, path, owner=owner, shape=script_text.shape, event=script_text.event
    )

    def extent(span: Span) -> tuple[int, int, str, str]:
        comment = script_text.text[span.comment_start : span.start].strip()
        return span.first_line, span.last_line, script_text.text[span.start : span.end], comment

    for name, function in script.functions.items():
        yield define(
            "function", name, *extent(function.span), mentions=function.span.mentions - {name}
        )
    for name, problem in script.broken.items():
        yield define("broken", name, script_text.first_line, script_text.first_line, problem)
    for name, declared in script.classes.items():
        yield define("class", name, *extent(declared.span))
        yield from _definitions(path, script_text, declared.members, name)
    # An enum is stored once, under its own name.
    spans = {
        name.partition("::")[0]: span for name, (_, span) in script.variables.items() if not owner
    }
    for name, span in spans.items():
        yield define("variable", name, *extent(span), mentions=span.mentions)
