"""What the assistant says. The panel, the terminal and JSON are three views of these values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import ClassVar, Literal, Self

from unicos_assistant.domain.blocks import Block
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import Language, msg, sentences
from unicos_assistant.domain.widget import Colour, Corner, Fill, Widget


@dataclass(frozen=True)
class Origin:
    """Where the evidence came from, and when."""

    source: str
    taken_at: datetime
    """With its zone."""
    is_time_known: bool = False
    """False for a picture file or a paste: nobody knows when it was taken, only when it was read."""
    is_simulated: bool = False
    sources: tuple[SourceReading, ...] = ()
    """With several systems, each one's own time. `taken_at` is then the newest of them."""


@dataclass(frozen=True)
class Statement:
    """One thing seen, and what it means."""

    seen: str
    meaning: str
    severity: Severity
    detail: str = ""
    is_unverified: bool = False
    part: Corner | Literal["body", "fill", "motion"] | None = None
    """The part of the widget that it describes. It is None for what the plant says."""
    colour: Colour | None = None
    letter: str = ""
    fill: Fill | None = None
    signals: tuple[str, ...] = ()
    """The signals that bring the letter up, as the profile names them."""

    @property
    def marked_meaning(self) -> str:
        return f"{self.meaning} (unverified)" if self.is_unverified else self.meaning


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A conclusion, followed by typed blocks. A subclass adds the values that programs read."""

    kind: ClassVar[str] = "Answer"
    """A stable id of the class, which saved incidents hold. It must not change when the class is renamed."""

    conclusion: str
    severity: Severity
    origin: Origin
    advice: str = ""
    could_not_look: bool = False
    caveats: Caveats = field(default_factory=Caveats)
    outcome: Outcome = Outcome.ANSWERED
    result: Result = field(default_factory=Result)
    blocks: tuple[Block, ...] = ()
    language: Language = "en"
    """The language in which the views show it."""

    def __post_init__(self) -> None:
        if self.could_not_look and self.outcome is Outcome.ANSWERED:
            object.__setattr__(self, "outcome", Outcome.UNKNOWN)

    def details(self) -> Iterator[Block]:
        """Yields all that follows the conclusion.

        A subclass puts the blocks made from its own values first.
        """
        yield from self.blocks

    def with_caveats(self, caveats: Caveats) -> Self:
        """The same answer, with the caveats in its headline and its severity raised to theirs."""
        return replace(
            self,
            conclusion=sentences(self.conclusion, *caveats.sentences()),
            severity=worst([self.severity, caveats.severity]),
            caveats=caveats,
        )


def remark(
    conclusion: str,
    outcome: Outcome,
    severity: Severity = Severity.UNKNOWN,
    *,
    blocks: tuple[Block, ...] = (),
    could_not_look: bool = False,
) -> Answer:
    """Builds an answer that rests on no evidence, such as a refusal."""
    return Answer(
        conclusion=conclusion,
        severity=severity,
        origin=Origin(msg("Nothing was read"), datetime.now().astimezone(), is_time_known=True),
        could_not_look=could_not_look,
        outcome=outcome,
        blocks=blocks,
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Indexing(Answer):
    kind = "Indexing"

    indexed: int
    changed: int
    skipped: Mapping[str, str]
    """Why each of these files was read in part or not at all."""


@dataclass(frozen=True, eq=False)
class Reading:
    """A widget and what its parts mean, worst first."""

    widget: Widget
    statements: tuple[Statement, ...]
    summary: str
    crop: Picture
    """The pixels that were read."""

    @property
    def severity(self) -> Severity:
        return worst(statement.severity for statement in self.statements)

    @property
    def name(self) -> str:
        return self.widget.alias or f"Unnamed {self.widget.body.shape or 'widget'}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Decoding(Answer):
    kind = "Decoding"

    picture: Picture
    readings: tuple[Reading, ...] = ()
    """Worst first, then in reading order."""
    is_guessed: bool = False
    """By a vision model, in place of the exact reader."""
