"""What matters of a panel, in either of its formats."""

from dataclasses import dataclass, field

SCOPE_LIBRARY, INITIALIZE = "ScopeLib", "Initialize"


@dataclass(frozen=True)
class ScriptText:
    """CTRL text in a file: one script of a panel, or the whole of a library."""

    text: str
    first_line: int = 1
    shape: str = ""
    event: str = ""


@dataclass
class PanelReference:
    name: str
    file: str = ""
    dollars: dict[str, str] = field(default_factory=dict)
    line: int = 0


@dataclass
class Panel:
    script_texts: list[ScriptText] = field(default_factory=list)
    shapes: set[str] = field(default_factory=set)
    references: list[PanelReference] = field(default_factory=list)
