"""Compares what was read with what was drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from training.drawings.random_widgets import alias_inside
from training.drawings.scenes import DrawnWidget, Scene
from unicos_assistant.domain.widget import Colour, Corner, CornerMark, Rgb, Widget
from unicos_assistant.simulator.decorations import INKS

_COLOURS: dict[Rgb, Colour] = {ink: colour for colour, ink in INKS.items()}
_STATIC_INKS = (INKS[Colour.WHITE], INKS[Colour.ORANGE])
"""No state has these colours, so such a symbol with no letters is part of the drawing."""


class ReadingOutcome(StrEnum):
    """How the reading of one widget compares with its drawing."""

    RIGHT = "right"
    """The body's colour, its fill and all four corners are right.

    A hidden corner must be called unreadable.
    """
    ABSTAINED = "abstained"
    """A part was called unreadable, and the rest is right."""
    WRONG = "wrong"
    """A part is wrong, and the reading does not say so."""
    MISSED = "missed"
    INVENTED = "invented"


@dataclass(frozen=True)
class ScoredWidget:
    outcome: ReadingOutcome
    drawn: DrawnWidget | None
    read: Widget | None


def score(scene: Scene, widgets: Sequence[Widget]) -> list[ScoredWidget]:
    """Pairs each drawn widget with the one that was read at its place, and judges the pair."""
    results, spare = [], list(widgets)
    for drawn in scene.widgets:
        if drawn.art.symbol.colour in _STATIC_INKS and not drawn.marks:
            continue
        read = next((each for each in spare if each.body.box.holds(*drawn.body.centre)), None)
        if read:
            spare.remove(read)
        results.append(
            ScoredWidget(_judge(drawn, read) if read else ReadingOutcome.MISSED, drawn, read)
        )
    return results + [ScoredWidget(ReadingOutcome.INVENTED, None, read) for read in spare]


def true_alias(drawn: DrawnWidget) -> str | None:
    art = drawn.art
    return alias_inside(art.symbol, art.body_lines) or (art.label.text if art.label else None)


def _judge(drawn: DrawnWidget, read: Widget) -> ReadingOutcome:
    symbol, body = drawn.art.symbol, read.body
    if body.colour not in (_COLOURS[symbol.colour], None):
        return ReadingOutcome.WRONG
    if body.fill is not symbol.fill and (body.fill or body.is_readable):
        return ReadingOutcome.WRONG
    for corner in set(Corner) - read.unreadable_corners:
        mark = drawn.art.marks.get(corner)
        if read.marks.get(corner) != (
            CornerMark(mark.text, _COLOURS[mark.colour]) if mark else None
        ):
            return ReadingOutcome.WRONG
    return (
        ReadingOutcome.RIGHT if set(read.unreadable) <= drawn.covered else ReadingOutcome.ABSTAINED
    )
