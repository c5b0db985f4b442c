"""How a capability declares itself. docs/architecture.md shows how to add one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Concatenate, NamedTuple, TypeAlias

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Flag, Route
from unicos_assistant.domain.query import Part, Query
from unicos_assistant.domain.text import Message

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

Handler: TypeAlias = Callable[["Services", Query], Answer]
"""Answers a query that has only parts which its intent accepts. It blocks, and may raise `AssistantError`."""

Tool: TypeAlias = Callable[Concatenate["Services", ...], Answer]
"""A handler's door for a language model or an MCP client.

Its name, docstring and further arguments, which are all strings, are what the caller sees. It only reads.
"""


class Subjects(Enum):
    """How a kind of question treats the devices that it names."""

    OPTIONAL = auto()
    """It takes any number together. With none, it is about the whole plant."""
    NEEDED = auto()
    """It takes any number together. With none, it is about the devices of the last answer."""
    EACH = auto()
    """Like `NEEDED`, but it is answered once for each."""
    EACH_OR_PLANT = auto()
    """Like `EACH`, but if the last answer has no devices either, it is about the whole plant."""
    GROUP = auto()
    """A description means every device that fits it, even in the singular: "is a pump running"."""

    @property
    def is_one_at_a_time(self) -> bool:
        return self in (Subjects.EACH, Subjects.EACH_OR_PLANT)


@dataclass(frozen=True, kw_only=True)
class Intent:
    """One kind of question."""

    name: str
    """The label that the question parser was trained to give it."""
    title: Message
    """Says what is asked, at the start of the line that tells how a question was understood."""
    route: Route
    handler: Handler
    accepts: frozenset[Part] = frozenset()
    """A query with any other part is declined before it reaches the handler."""
    subjects: Subjects = Subjects.OPTIONAL
    takes_text: bool = False
    """Whether its input is the text itself, as a search's is. Its query then has no parts but names."""
    alike: str = ""
    """Intents that share this word, or a handler, give much the same answer, so doubt between them
    is harmless.
    """
    is_typed: bool = True
    """False for an intent that only a button or a command asks, and which the parser need not know."""
    is_unsupported: bool = False
    """Whether its handler only says that such questions cannot be answered."""
    flag: Flag | None = None
    """What the safety gate records when it is asked."""
    implied_noun: str = ""
    """A kind of device that the question may mean without saying so, as "set point" means a controller."""
    narrow: Callable[["Services", Query], Query] | None = None
    """Chooses among the devices that a description fits, before an ambiguous one is refused."""
    examples: tuple[Message, ...] = ()
    """Questions to offer. See `examples.py` for the placeholders that stand for the plant's own devices."""


class MenuItem(NamedTuple):
    """An entry in the panel's menu, which asks one intent."""

    title: Message
    intent: str
    shortcut: str = ""
    needs_device: bool = False
    prompt: str = ""
    """What to type, where that is more than the name of a device."""


@dataclass(frozen=True, kw_only=True)
class Capability:
    name: str
    summary: Message
    """What it does, for the help."""
    intents: tuple[Intent, ...]
    tools: tuple[Tool, ...] = ()
    """Offered to MCP clients and to the language model."""
    model_tools: tuple[Tool, ...] = ()
    """Offered to the language model alone."""
    consults: tuple[str, ...] = ()
    """The tools of other capabilities that the model may also call when it adds to this one's answers."""
    menu: tuple[MenuItem, ...] = ()
    replays: Mapping[str, str] = field(default_factory=dict)
    """For the `kind` of each answer that it gives, the intent that asks a saved incident again."""
