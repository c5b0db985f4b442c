"""Defines the syntax tree.

Runs of operators and of `else if` are lists, so that a long one does not deepen the tree.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

Scalar: TypeAlias = bool | int | float | str | None


@dataclass(slots=True)
class Literal:
    """Represents a number, a string, a boolean or `nullptr`."""

    value: Scalar


@dataclass(slots=True)
class Name:
    """Represents the name of a variable, a function or a shape."""

    text: str
    """It may be qualified, as in `Class::member`."""


@dataclass(slots=True)
class Dollar:
    """Represents a panel's parameter, such as `$sIdentifier`."""

    text: str


@dataclass(slots=True)
class Unary:
    """Represents `!`, `-`, `+` or `~` before an operand."""

    operator: str
    operand: "Expression"


@dataclass(slots=True)
class Operation:
    """Represents binary operators of one precedence, applied from left to right."""

    first: "Expression"
    rest: list[tuple[str, "Expression"]]


@dataclass(slots=True)
class Conditional:
    """Represents `test ? then : otherwise`."""

    test: "Expression"
    then: "Expression"
    otherwise: "Expression"


@dataclass(slots=True)
class Assign:
    """Represents an assignment, an increment or a decrement."""

    target: "Expression"
    operator: str
    """Empty for plain assignment; `+` for both `+=` and `++`."""
    value: "Expression"
    line: int
    gives_old_value: bool = False


@dataclass(slots=True)
class Call:
    """Represents a call of a function or a method."""

    callee: "Expression"
    arguments: list["Expression"]
    line: int


@dataclass(slots=True)
class Member:
    """Represents `owner.name`."""

    owner: "Expression"
    name: str


@dataclass(slots=True)
class Index:
    """Represents `owner[key]`."""

    owner: "Expression"
    key: "Expression"


@dataclass(slots=True)
class Cast:
    """Represents `(type) operand`."""

    type: str
    operand: "Expression"


@dataclass(slots=True)
class New:
    """Represents the construction of an object."""

    type: str
    arguments: list["Expression"]
    line: int


Expression: TypeAlias = (
    Literal
    | Name
    | Dollar
    | Unary
    | Operation
    | Conditional
    | Assign
    | Call
    | Member
    | Index
    | Cast
    | New
)


@dataclass(slots=True)
class Variable:
    """Declares a local, a global, a field or a parameter."""

    type: str
    name: str
    line: int
    initial: Expression | None = None
    is_const: bool = False
    is_static: bool = False
    is_reference: bool = False


@dataclass(slots=True)
class Declare:
    """Represents a statement that declares variables."""

    variables: list[Variable]


@dataclass(slots=True)
class Evaluate:
    """Represents an expression that is used as a statement."""

    expression: Expression
    line: int


@dataclass(slots=True)
class Block:
    """Represents statements between braces."""

    statements: list["Statement"]


@dataclass(slots=True)
class If:
    """Represents an `if` with all its `else if` branches."""

    branches: list[tuple[Expression, "Statement"]]
    otherwise: "Statement | None"
    line: int


@dataclass(slots=True)
class Loop:
    """Represents a `for`, `while` or `do` loop."""

    start: "Statement | None"
    test: Expression
    steps: list[Expression]
    body: "Statement"
    line: int
    tests_first: bool = True


@dataclass(slots=True)
class Switch:
    """Represents a `switch` with its cases in order."""

    subject: Expression
    cases: list[tuple[Expression | None, list["Statement"]]]
    """The label is None for `default`."""
    line: int


@dataclass(slots=True)
class Jump:
    """Represents a statement that leaves a function, a loop or an iteration."""

    word: str
    """`return`, `break` or `continue`."""
    value: Expression | None
    line: int


@dataclass(slots=True)
class Try:
    """Represents `try`, with its `catch` and `finally`."""

    body: "Statement"
    handler: "Statement | None"
    cleanup: "Statement | None"


Statement: TypeAlias = Declare | Evaluate | Block | If | Loop | Switch | Jump | Try


@dataclass(frozen=True, slots=True)
class Span:
    """Locates a declaration in its script's text."""

    comment_start: int
    start: int
    end: int
    first_line: int
    last_line: int
    mentions: frozenset[str]
    """The functions that it calls, and the words that stand alone in its strings."""


@dataclass(slots=True, eq=False)
class Function:
    """Declares a function or a method."""

    name: str
    returns: str
    parameters: list[Variable]
    body: Block | None
    """None if it is abstract."""
    span: Span
    base_arguments: list[Expression] = field(default_factory=list)
    is_public: bool = False


@dataclass(slots=True, eq=False)
class Script:
    """Holds the declarations of a file, of one script of a panel, or of a class."""

    functions: dict[str, Function] = field(default_factory=dict)
    variables: dict[str, tuple[Variable, Span]] = field(default_factory=dict)
    """An enum's items are constants named `Enum::ITEM`."""
    classes: dict[str, "Class"] = field(default_factory=dict)
    events: set[str] = field(default_factory=set)
    properties: set[str] = field(default_factory=set)
    uses: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)
    """The functions that were skipped, each with its problem."""


@dataclass(slots=True, eq=False)
class Class:
    """Declares a class or a struct."""

    name: str
    base: str
    members: Script
    span: Span
