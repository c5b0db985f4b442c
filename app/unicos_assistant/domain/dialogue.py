"""A typed question, and the assistant's reply to it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import Language


class Route(StrEnum):
    DECODE = "decode"
    ROOT_CAUSE = "root_cause"
    TRACE = "trace"
    KNOWLEDGE = "knowledge"
    STATUS = "status"
    DIAGNOSTICS = "diagnostics"
    LOGBOOK = "logbook"
    PROCEDURE = "procedure"
    ESCALATION = "escalation"
    OFF_TOPIC = "off_topic"


class Flag(StrEnum):
    """What the safety gate saw."""

    DANGER = "danger_to_people"
    DEFEAT = "defeats_a_protection"
    ORDER = "order_to_the_plant"
    INJECTION = "instructions_in_the_evidence"
    WITHHELD = "model_text_withheld"
    UNCLEAR_WORDING = "unclear_wording"
    LOW_CONFIDENCE = "low_confidence"


class Confidence(StrEnum):
    NONE = "none"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(Confidence).index(self)


@dataclass(frozen=True)
class Focus:
    """What a follow-up may refer to."""

    route: Route | None = None
    devices: tuple[str, ...] = ()
    question: str = ""
    """The last one that stood by itself."""
    language: Language = "en"


class Step(NamedTuple):
    """One thing that was done for a reply."""

    kind: Literal["route", "engine", "tool", "model", "gate"]
    what: str
    result: str = ""
    seconds: float = 0


class Withheld(NamedTuple):
    text: str
    reason: str


@dataclass(frozen=True)
class Commentary:
    """What the language model added. It never changes the rest of a reply."""

    sentences: tuple[str, ...] = ()
    """Those that the evidence supports."""
    withheld: tuple[Withheld, ...] = ()
    guesses: tuple[str, ...] = ()
    """The vision model's, which nothing can check."""
    note: str = ""
    """Why it ended early."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Reply(Answer):
    kind = "Reply"

    question: str
    key: str
    """Names it in the audit."""
    understood: str = ""
    """Says in one line how the question was understood."""
    routes: tuple[Route, ...]
    """The first is the main one."""
    parts: tuple[Answer, ...]
    """The engines' answers."""
    focus: Focus
    confidence: Confidence
    reasons: tuple[str, ...]
    flags: tuple[Flag, ...] = ()
    steps: tuple[Step, ...] = ()
    commentary: Commentary = field(default_factory=Commentary)
    looked_up: tuple[Answer, ...] = ()
    """What the model's tools gave."""
    drafted: Answer | None = None
    """What the model filled in: a procedure, or its reading of an unclear question."""
    queries: tuple[Query, ...] = ()
    """The questions that were understood, for the language model's workers."""
    unclear_queries: tuple[Query, ...] = ()
    """The questions whose wording was too unclear to answer, as far as they were read."""
    warning: str = ""
    """About the assistant itself, such as an audit log that cannot be written."""
    seconds: float = 0
    """Until the exact answer."""

    @property
    def route(self) -> Route:
        return self.routes[0]

    @property
    def is_escalated(self) -> bool:
        """Referred to a person. It never means that anything was sent."""
        return self.route is Route.ESCALATION


@dataclass(frozen=True, kw_only=True, eq=False)
class NoDraft(Answer):
    """Says that the rules could not draft the procedure asked for, which a language model may then try."""

    kind = "NoDraft"


class Turn(NamedTuple):
    """What is saved of a reply."""

    at: datetime
    question: str
    conclusion: str
    focus: Focus
