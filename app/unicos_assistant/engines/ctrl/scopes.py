"""Models where code runs, and what its names refer to there, for the tracer and the evaluator."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language.panel import (
    INITIALIZE,
    SCOPE_LIBRARY,
    PanelReference,
    ScriptText,
)
from unicos_assistant.engines.ctrl.language.parser import parse_expression
from unicos_assistant.engines.ctrl.language.sources import SourceFile
from unicos_assistant.engines.ctrl.language.syntax import (
    Class,
    Dollar,
    Expression,
    Function,
    Literal,
    Operation,
    Script,
    Variable,
)
from unicos_assistant.engines.ctrl.library import Library, UnresolvedError


@dataclass(eq=False)
class OpenPanel:
    """Represents an open panel, or one reference placed in it.

    A function that runs outside any panel gets an empty one.
    """

    file: Path
    source: SourceFile = field(default_factory=lambda: SourceFile([]))
    prefix: str = ""
    """The text before the names of its shapes, such as `Reference.`."""
    parent: "OpenPanel | None" = None
    dollars: dict[str, Expression] = field(default_factory=dict)
    """Its `$` parameters, as expressions to evaluate in the parent."""
    children: dict[str, "OpenPanel"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scope_lib = next(
            (
                script
                for script_text, script in self.source.scripts
                if script_text.event == SCOPE_LIBRARY
            ),
            Script(),
        )

    @property
    def name(self) -> str:
        """Returns the name by which code refers to this panel as a shape."""
        return self.prefix.rstrip(".") or "self"

    def threads(self) -> list["ScriptThread"]:
        """Returns a thread for each script, starting with those that run when the panel opens."""
        found = [
            ScriptThread(self, script, script_text)
            for script_text, script in self.source.scripts
            if script is not self.scope_lib
        ]
        return sorted(
            found,
            key=lambda thread: (
                thread.script_text.event != INITIALIZE,
                bool(thread.script_text.shape),
            ),
        )

    def child(self, library: Library, reference: PanelReference) -> "OpenPanel":
        """Opens a reference that is placed in this panel."""
        path = library.find_file(reference.file, self.file)
        if path is None:
            raise UnresolvedError(msg("this panel is not in the indexed code"))
        if any(open_panel.file == path for open_panel in self.lineage()):
            raise UnresolvedError(msg("this panel refers to itself"))
        dollars = {name: _dollar_value(text) for name, text in reference.dollars.items()}
        prefix = f"{self.prefix}{reference.name}." if reference.name else self.prefix
        self.children[reference.name] = OpenPanel(path, library.source(path), prefix, self, dollars)
        return self.children[reference.name]

    def lineage(self) -> Iterator["OpenPanel"]:
        """Yields this panel, then each panel around it."""
        open_panel: OpenPanel | None = self
        while open_panel:
            yield open_panel
            open_panel = open_panel.parent


def _dollar_value(text: str) -> Expression:
    """Parses a `$` parameter, which may use the parent's own `$name` in text or in an expression."""
    if "$" in text and "+" in text and (expression := parse_expression(text)):
        return expression
    parts: list[Expression] = [
        Dollar(part) if index % 2 else Literal(part)
        for index, part in enumerate(re.split(r"(\$\w+)", text))
    ]
    return Operation(parts[0], [("+", part) for part in parts[1:]])


@dataclass(frozen=True, eq=False)
class ScriptThread:
    """Represents one running script of a panel, with all the functions that it calls."""

    open_panel: OpenPanel
    script: Script = field(default_factory=Script)
    script_text: ScriptText = field(default_factory=lambda: ScriptText(""))

    def shape_name(self, name: str) -> str:
        """Returns a shape's full name. The empty name stands for the script's own shape."""
        if ":" in name:
            return name
        full_name = (self.open_panel.prefix + (name or self.script_text.shape)).rstrip(".")
        return full_name or ("self" if self.open_panel.source.panel else "this")

    def callback_file(self, callback: str, file: Path) -> Path:
        """Returns the file from which to look a callback up.

        The script's own function wins, even when a library connects it.
        """
        is_own = (
            callback in self.script.functions or callback in self.open_panel.scope_lib.functions
        )
        return self.open_panel.file if is_own and self.open_panel.source.panel else file

    @property
    def entry(self) -> Function | None:
        """Returns the function with which the script starts."""
        return self.script.functions.get("main") or self.script.functions.get(
            self.script_text.event
        )


class Resolution(NamedTuple):
    """Holds the declaration that a name refers to, and where it was found."""

    declaration: Function | Variable | Class
    file: Path
    namespace: Hashable
    """Two resolutions with the same namespace and name are the same variable."""


def look_up(library: Library, name: str, thread: ScriptThread, file: Path) -> Resolution | None:
    """Looks for a name in the file itself, then the script, the panel and every other library."""
    top = name.partition("::")[0]
    if own := library.own(top, file):
        return _member(own[1], name, file, file)
    open_panel = thread.open_panel
    for script in (thread.script, open_panel.scope_lib):
        if name in script.broken:
            raise UnresolvedError(msg("it does not parse ({problem})", problem=script.broken[name]))
        if found := _member(script, name, open_panel.file, (open_panel, script)):
            return found
    shared = library.find(top, file)
    return shared and _member(shared[1], name, shared[0].file, shared[0].file)


def _member(script: Script, name: str, file: Path, namespace: Hashable) -> Resolution | None:
    declaration = (
        script.variables[name][0]
        if name in script.variables
        else script.functions.get(name) or script.classes.get(name)
    )
    return Resolution(declaration, file, namespace) if declaration else None
