"""Draws the demo's cooling plant, in the colours and sizes measured on a real panel."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Colour, Corner, CornerMark, Fill, Shape
from unicos_assistant.simulator import decorations
from unicos_assistant.simulator.canvas import Canvas, Pen, PillowCanvas, Point, corners_of
from unicos_assistant.simulator.decorations import INKS
from unicos_assistant.simulator.fonts import Font, usual_bold_face
from unicos_assistant.simulator.symbols import Symbol
from unicos_assistant.simulator.widget_art import (
    WHITE,
    Side,
    StyledText,
    WidgetArt,
    draw_widget,
    lay_out,
    text_colour_on,
)

SIZE = (900, 640)


@dataclass(frozen=True)
class WidgetState:
    """What a device's widget shows at one moment."""

    colour: Colour = Colour.GREEN
    fill: Fill = Fill.FULL
    marks: Mapping[Corner, CornerMark] = field(default_factory=dict)
    value: str = ""
    is_blinking: bool = False


class _Placement(NamedTuple):
    shape: Shape
    centre: Point
    label_side: Side = "below"


def _circuit(top: int, unit: str, hundred: int, inlet: str) -> dict[str, _Placement]:
    return {
        f"{unit}_PCO": _Placement(Shape.BOX, (790, top + 32)),
        f"LT_{hundred}01": _Placement(Shape.VALUE, (78, top + 180)),
        inlet: _Placement(Shape.VALVE, (180, top + 110)),
        f"P_{hundred}01": _Placement(Shape.PUMP, (300, top + 70), "above"),
        f"P_{hundred}02": _Placement(Shape.PUMP, (300, top + 150)),
        f"PT_{hundred}01": _Placement(Shape.VALUE, (430, top + 66), "above"),
        f"PT_{hundred}01_AL": _Placement(Shape.SQUARE, (430, top + 156)),
        f"EH_{hundred}01": _Placement(Shape.HEATER, (540, top + 110)),
        f"TT_{hundred}01": _Placement(Shape.VALUE, (630, top + 66), "above"),
        f"TT_{hundred}01_AL": _Placement(Shape.SQUARE, (630, top + 156)),
        f"CV_{hundred}01": _Placement(Shape.VALVE, (730, top + 110)),
        f"CV_{hundred}01_PID": _Placement(Shape.BOX, (790, top + 178)),
    }


_PLACEMENTS = {
    **_circuit(8, "PRI", 1, "FSVE_001"),
    **_circuit(228, "SEC", 2, "FSVE_007"),
    "DIS_PCO": _Placement(Shape.BOX, (790, 480)),
    "FSVE_013": _Placement(Shape.VALVE, (180, 572)),
    "FSVE_014": _Placement(Shape.VALVE, (400, 572)),
    "FSVE_015": _Placement(Shape.VALVE, (620, 572)),
    "FT_301": _Placement(Shape.VALUE, (790, 572)),
}
_SECTIONS = {
    "Primary circuit": Box(8, 8, 892, 222),
    "Secondary circuit": Box(8, 228, 892, 442),
    "Distribution": Box(8, 448, 892, 632),
}
_SIZES = {
    Shape.VALVE: (21, 13),
    Shape.PUMP: (21, 21),
    Shape.HEATER: (29, 15),
    Shape.SQUARE: (13, 13),
    Shape.VALUE: (70, 18),
    Shape.BOX: (92, 24),
}
_RULE = (128, 131, 134)
_STEEL = (104, 108, 112)
_WATER = (58, 118, 176)


def shown_aliases() -> tuple[str, ...]:
    """Returns the devices that have a widget on the synoptic."""
    return tuple(_PLACEMENTS)


def place_of(alias: str) -> Box:
    """Returns the box of a device's body on the synoptic at 100%."""
    place = _PLACEMENTS[alias]
    return Box.around(*place.centre, *_SIZES[place.shape])


def draw_synoptic(
    looks: Mapping[str, WidgetState], scale: float = 1, *, dark_phase: bool = False
) -> Picture:
    """Draws the whole synoptic. In the dark phase, blinking widgets lose their colour."""
    canvas = PillowCanvas(SIZE, decorations.PANEL, scale)
    font = Font(usual_bold_face(), 11)
    _draw_plant(canvas, font)
    for alias, place in _PLACEMENTS.items():
        art = _art(alias, place, looks[alias], font, dark_phase)
        draw_widget(canvas, art, lay_out(canvas, art, place.centre))
    return canvas.picture()


def _art(
    alias: str, place: _Placement, look: WidgetState, font: Font, dark_phase: bool
) -> WidgetArt:
    ink = _STEEL if look.is_blinking and dark_phase else INKS[look.colour]
    fill = None if place.shape is Shape.VALUE else look.fill
    symbol = Symbol(
        place.shape, ink, fill, _SIZES[place.shape], variant=0 if place.shape is Shape.VALVE else 6
    )
    marks = {
        corner: StyledText(mark.text, INKS[mark.colour], font)
        for corner, mark in look.marks.items()
    }
    if place.shape is Shape.BOX:
        return WidgetArt(
            symbol, marks, body_lines=(StyledText(alias, text_colour_on(symbol), font),)
        )
    lines = (StyledText(look.value, ink, font),) if place.shape is Shape.VALUE else ()
    return WidgetArt(
        symbol,
        marks,
        body_lines=lines,
        label=StyledText(alias, WHITE, font),
        label_side=place.label_side,
        label_gap=9,
    )


def _draw_plant(canvas: Canvas, font: Font) -> None:
    heading = Font(font.face, 14, "grey")
    for title, area in _SECTIONS.items():
        canvas.draw("polygon", corners_of(area), Pen(_RULE))
        canvas.write(
            title,
            heading,
            (214, 217, 220),
            (area.x0 + 12 + canvas.measure(title, heading)[0] / 2, area.y0 + 17),
        )
    for top in (8, 228):
        _draw_circuit(canvas, top)
    pipe = Pen(decorations.PIPE)
    canvas.draw("line", [(30, 520), (560, 520)], pipe)
    decorations.draw_arrow(canvas, (64, 520), (1, 0), decorations.PIPE)
    for left, load in ((120, "Magnets"), (340, "Racks"), (560, "Cavities")):
        canvas.draw("line", [(left, 520), (left, 572), (left + 116, 572)], pipe)
        decorations.draw_button(
            canvas, Box.at(left + 108, 560, 70, 24), load, Font(font.face, 11, "grey")
        )


def _draw_circuit(canvas: Canvas, top: int) -> None:
    pipe, y = Pen(decorations.PIPE), top + 110
    canvas.draw("line", [(108, y), (250, y)], pipe)
    canvas.draw("polygon", [(250, y - 40), (350, y - 40), (350, y + 40), (250, y + 40)], pipe)
    canvas.draw("line", [(350, y), (850, y)], pipe)
    for x in (430, 630):
        canvas.draw("line", [(x, y - 34), (x, y)], Pen(_RULE))
    decorations.draw_arrow(canvas, (860, y), (1, 0), decorations.PIPE)
    decorations.draw_tank(
        canvas, Box.at(46, top + 48, 64, 108), Pen((190, 193, 196)), _STEEL, _WATER, 0.6
    )
