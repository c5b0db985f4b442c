"""The answer: a frozen value that the panel, plain text, HTML and JSON each show in their own way."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar, Self, TypeAlias

from unicos_assistant.domain.blocks import Block
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import Language, joined, msg, sentences
from unicos_assistant.domain.wording import local_time

Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """Where the evidence came from, and when."""

    source: str
    taken_at: datetime
    """The time of the evidence, with its zone."""
    is_time_known: bool = False
    """False for a picture file or a paste: nobody knows when it was taken, only when it was read."""
    is_simulated: bool = False
    sources: tuple[SourceReading, ...] = ()
    """With several systems, each one's own time. `taken_at` is then the newest of them."""

    @property
    def description(self) -> str:
        """Names each source with its time, and says so if the data is simulated."""
        time = local_time(self.taken_at)
        if self.sources:
            text = joined(msg("; "), map(_describe_source, self.sources))
        elif self.is_time_known:
            text = joined(", ", [self.source, time])
        else:
            text = msg("{source}, read {time}", source=self.source, time=time)
        return sentences(msg("SIMULATION."), text) if self.is_simulated else text


def _describe_source(source: SourceReading) -> str:
    if source.taken_at is None:
        return msg("no answer from {source}", source=source.title)
    values = {
        "system": source.system,
        "address": source.address,
        "time": local_time(source.taken_at),
    }
    if source.is_live:
        return msg("{system}, live from {address}, {time}", **values)
    return msg("{system}, as recorded in {address}, {time}", **values)


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A conclusion, followed by typed blocks. A subclass adds the values that programs read."""

    kind: ClassVar[str] = "Answer"
    """A stable id of the class, which saved incidents hold. It must not change when the class is renamed."""
    report_title: ClassVar[str] = msg("Report")
    """The title of the page that it is saved as."""
    can_be_forwarded: ClassVar[bool] = True
    """Whether the panel offers to put it in a call, a logbook entry or a report."""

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

    def json_fields(self) -> Json:
        """Returns the fields that this kind of answer adds to those of every answer.

        Programs depend on them: add fields, but do not change or remove one.
        """
        return {}

    def with_caveats(self, caveats: Caveats) -> Self:
        """Returns the same answer, with the caveats in its headline and its severity raised to theirs."""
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
