"""Works out what to trace from what was asked for: a panel, a function, a device type or an alias."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from unicos_assistant.domain.code import Definition
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.ctrl.indexing import PLACED_PREFIX
from unicos_assistant.engines.ctrl.library import Library, UnresolvedError
from unicos_assistant.engines.ctrl.scopes import OpenPanel

_MAX_PANELS = 6


@dataclass(frozen=True)
class Subject:
    """Represents one place at which an animation can start."""

    start: OpenPanel | Definition
    device_type: str = ""
    through: frozenset[str] = field(default_factory=frozenset)
    """If it is not empty, only writes made through one of these functions are wanted."""

    def __str__(self) -> str:
        return self.start.file.name if isinstance(self.start, OpenPanel) else self.start.full_name


def of_file(library: Library, path: Path) -> list[Subject]:
    """Returns a panel or a script as one subject, and a library as one for each function or class."""
    source = library.source(path)
    if source.panel or "main" in source.scripts[0][1].functions:
        return [Subject(OpenPanel(path, source))]
    return [
        Subject(each)
        for each in library.index.in_file(path)
        if each.kind in ("function", "class") and not each.owner
    ]


def find_functions(
    library: Library, name: str, files: Collection[Path] | None = None
) -> list[Definition]:
    """Finds the functions and classes of a name, in another case if none matches exactly.

    A project's own definitions replace the framework's.
    """
    owner, _, bare = name.removesuffix("()").rpartition("::")
    found = [
        each
        for each in library.visible(library.index.named(bare))
        if each.kind != "variable" and owner.lower() in ("", each.owner.lower())
    ]
    found = [each for each in found if files is None or each.file in files]
    found = [each for each in found if each.name == bare] or found
    found = [each for each in found if not each.owner] or found
    best = min((library.rank(each.file) for each in found if not each.event), default=None)
    return [each for each in found if each.event or library.rank(each.file) == best]


def of_function(library: Library, name: str) -> list[Subject]:
    """Returns a subject for each function or class of this name."""
    found = []
    for each in find_functions(library, name):
        is_whole_class = each.kind == "class" or each.name == each.owner
        through = frozenset(() if is_whole_class else [each.full_name])
        found.append(Subject(each, through=through))
    return found


def callers_of(library: Library, name: str) -> list[Definition]:
    """Returns the definitions that call a function, or name it in a string as a callback."""
    files = [path for path in library.index.files_with(name) if path in library.files]
    return library.visible(
        each for path in files for each in library.index.in_file(path) if name in each.mentions
    )


def of_callers(library: Library, subject: Subject) -> list[Subject]:
    """Returns the subject as started from each function that calls it."""
    start = subject.start
    if not isinstance(start, Definition) or start.name == "main":
        return []
    return [
        replace(subject, start=each)
        for each in callers_of(library, start.name)
        if each.kind == "function" and (each.file == start.file or not start.event)
    ]


def of_type(library: Library, name: str) -> list[Subject]:
    """Returns the places at which a device type's animation may start, the likeliest first.

    They are the panels that name the type, the functions that build a function's name from the type
    and a suffix, and the type's own functions.
    """
    own = [
        each
        for each in library.visible(library.index.starting_with(name + "_"))
        if each.kind == "function"
    ]
    name = own[0].name[: len(name)] if own else name
    through = frozenset(each.full_name for each in own)
    named = [path for path in library.index.files_with(name) if path in library.files]
    panels = [
        path
        for path in named
        if library.files[path].kind == "panel" and not library.is_overridden(path)
    ]
    panels.sort(key=lambda path: name not in path.name)
    builders = {
        caller: None
        for each in own
        for caller in callers_of(library, each.name[len(name) :])
        if caller.kind == "function"
    }
    starts: list[OpenPanel | Definition] = [
        *(OpenPanel(path, library.source(path)) for path in panels[:_MAX_PANELS]),
        *builders,
        *own,
    ]
    return [Subject(start, name, through) for start in starts]


def placed_aliases(library: Library) -> Names:
    """Returns every value that a panel passes to one of its references."""
    return Names(
        word.removeprefix(PLACED_PREFIX)
        for word in library.index.words_starting_with(PLACED_PREFIX)
    )


def of_alias(library: Library, alias: str, device_type: str = "") -> list[Subject]:
    """Returns each widget that some panel places with this alias as one of its `$` parameters."""
    open_panels: dict[Path, OpenPanel] = {}
    for path in library.index.files_with(PLACED_PREFIX + alias):
        if path not in library.files or library.is_overridden(path):
            continue
        parent = OpenPanel(path, library.source(path))
        for reference in parent.source.panel.references if parent.source.panel else ():
            if alias in reference.dollars.values():
                try:
                    child = parent.child(library, reference)
                except UnresolvedError:
                    continue
                open_panels.setdefault(child.file, replace(child, prefix=""))
    return [Subject(open_panel, device_type) for open_panel in open_panels.values()][:_MAX_PANELS]


def no_such_target(library: Library, target: str) -> UnclearNameError:
    """Returns the error for a name that is not in the code, with the closest names that are."""
    known = {
        each.full_name
        for each in library.visible(library.index.starting_with(target[:2]))
        if each.kind != "variable"
    }
    known |= {path.name for path in library.files} | set(placed_aliases(library).aliases)
    closest = difflib.get_close_matches(target[:200], sorted(known)[:20_000], cutoff=0.7)
    hint = msg("The closest: {names}.", names=listed(closest)) if closest else ""
    problem = msg(
        "{target}: no device, type, function or panel of this name is in the code.", target=target
    )
    return UnclearNameError(sentences(problem, hint), closest)
