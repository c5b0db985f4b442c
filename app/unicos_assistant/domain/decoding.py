"""The answer to "what does this widget mean?"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, WidgetPicture
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.widget import Colour, Corner, Fill, Shape, Widget
from unicos_assistant.domain.wording import labelled, marked_unverified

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
