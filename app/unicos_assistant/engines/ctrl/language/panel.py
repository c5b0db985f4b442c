"""Holds the parts of a panel that matter to a trace, whichever format it was read from."""

from dataclasses import dataclass, field

SCOPE_LIBRARY, INITIALIZE = "ScopeLib", "Initialize"


@dataclass(frozen=True)
class ScriptText:
    """Holds CTRL text from a file: one script of a panel, or the whole of a library."""

    text: str
    first_line: int = 1
    shape: str = ""
    event: str = ""


@dataclass
class PanelReference:
    """Describes another panel that is placed in this one, with its `$` parameters."""

    name: str
    file: str = ""
    dollars: dict[str, str] = field(default_factory=dict)
    line: int = 0


@dataclass
class Panel:
    """Holds a panel's scripts, the names of its shapes, and its references."""

    script_texts: list[ScriptText] = field(default_factory=list)
    shapes: set[str] = field(default_factory=set)
    references: list[PanelReference] = field(default_factory=list)
