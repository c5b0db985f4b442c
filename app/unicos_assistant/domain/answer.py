"""The answer: a frozen value that the panel, plain text, HTML and JSON each show in their own way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, TypeAlias

from unicos_assistant.domain.blocks import Block, BulletList, WidgetPicture
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import Language, joined, msg, sentences
from unicos_assistant.domain.widget import Colour, Corner, Fill, Shape, Widget
from unicos_assistant.domain.wording import labelled, local_time, marked_unverified

Json: TypeAlias = dict[str, Any]

_BOX_MARGIN = 1
"""A located edge can be a pixel out, and the box in JSON promises to hold the whole body."""
_UNNAMED = {
    Shape.VALVE: msg("Unnamed valve"),
    Shape.PUMP: msg("Unnamed pump"),
    Shape.HEATER: msg("Unnamed heater"),
    Shape.MOTOR: msg("Unnamed motor"),
    Shape.DAMPER: msg("Unnamed damper"),
    Shape.SQUARE: msg("Unnamed square"),
    Shape.CIRCLE: msg("Unnamed circle"),
    Shape.ALARM: msg("Unnamed alarm"),
    Shape.VALUE: msg("Unnamed value"),
    Shape.BOX: msg("Unnamed box"),
    None: msg("Unnamed widget"),
}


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
        return marked_unverified(self.meaning) if self.is_unverified else self.meaning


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


@dataclass(frozen=True, kw_only=True, eq=False)
class Indexing(Answer):
    """Reports how many files an indexer read, and which it skipped."""

    kind = "Indexing"

    indexed: int
    changed: int
    skipped: Mapping[str, str]
    """Why each of these files was read in part or not at all."""

    def details(self) -> Iterator[Block]:
        if self.skipped:
            yield BulletList("", tuple(labelled(*each) for each in self.skipped.items()))
        yield from super().details()

    def json_fields(self) -> Json:
        skipped = [{"path": path, "reason": reason} for path, reason in self.skipped.items()]
        return {"indexed": self.indexed, "changed": self.changed, "skipped": skipped}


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
        return self.widget.alias or _UNNAMED[self.widget.body.shape]

    def json_fields(self, picture_area: Box) -> Json:
        widget, body = self.widget, self.widget.body
        corners = {
            corner: {"text": mark.text, "colour": mark.colour}
            for corner, mark in widget.marks.items()
        }
        meanings = (
            msg("{text}.", text=labelled(each.seen, each.marked_meaning))
            for each in self.statements
        )
        return {
            "box": list(body.box.grown(_BOX_MARGIN).clipped(picture_area).whole_pixels()),
            "alias": widget.alias,
            "body": {"colour": body.colour, "fill": body.fill, "shape": body.shape},
            "corners": {corner.value: corners.get(corner) for corner in Corner},
            "unreadable": list(widget.unreadable),
            "motion": widget.motion,
            "severity": self.severity,
            "meaning": sentences(*meanings),
            "parts": [
                {
                    "seen": each.seen,
                    "meaning": each.meaning,
                    "detail": each.detail,
                    "severity": each.severity,
                    "unverified": each.is_unverified,
                }
                for each in self.statements
            ],
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Decoding(Answer):
    """Says what the widgets in a picture show."""

    kind = "Decoding"

    picture: Picture
    readings: tuple[Reading, ...] = ()
    """They are ordered worst first, then as one would read the picture."""
    is_guessed: bool = False
    """Whether a vision model read it, in place of the exact reader."""

    def details(self) -> Iterator[Block]:
        if self.readings:
            yield WidgetPicture(self.picture, self.readings)
        yield from super().details()

    def json_fields(self) -> Json:
        return {"widgets": [each.json_fields(bounds(self.picture)) for each in self.readings]}
