"""Draws a whole widget: body, corner letters, alias and frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.widget import Corner, Fill, Rgb
from unicos_assistant.simulator.canvas import Canvas, Pen, Point, corners_of
from unicos_assistant.simulator.fonts import Font
from unicos_assistant.simulator.symbols import Symbol, draw_symbol

Side: TypeAlias = Literal["above", "below", "left", "right"]

WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)

MEASURED_OFFSETS: Mapping[Corner, Point] = {
    Corner.TOP_LEFT: (1, 2),
    Corner.TOP_RIGHT: (9, 2),  # Not seen on a real panel: the mirror of the corner below it.
    Corner.BOTTOM_LEFT: (2, -2),
    Corner.BOTTOM_RIGHT: (9, -2),
}
"""How far letters stand outwards from a corner of the body: across to their near side, and down to
their middle.
"""


@dataclass(frozen=True)
class StyledText:
    text: str
    colour: Rgb
    font: Font


@dataclass(frozen=True)
class WidgetArt:
    """Everything that is drawn of one widget."""

    symbol: Symbol
    marks: Mapping[Corner, StyledText] = field(default_factory=dict)
    offsets: Mapping[Corner, Point] = field(default_factory=lambda: MEASURED_OFFSETS)
    body_lines: tuple[StyledText, ...] = ()
    label: StyledText | None = None
    label_side: Side = "below"
    label_gap: float = 4
    label_hugs: bool = False
    """Whether the label stands right beside the body, between the letters, if there is room."""
    frame_margin: float | None = None


@dataclass(frozen=True)
class Layout:
    """Where each part of a widget lies, in panel units."""

    body: Box
    marks: Mapping[Corner, Box]
    body_lines: tuple[Box, ...]
    label: Box | None
    frame: Box | None
    extent: Box


def lay_out(canvas: Canvas, art: WidgetArt, centre: Point) -> Layout:
    """Works out where each part of a widget goes, and draws nothing."""
    extent = body = art.symbol.box_at(centre)
    marks = {}
    for corner, mark in art.marks.items():
        width, height = canvas.measure(mark.text, mark.font)
        across, down = art.offsets[corner]
        x = body.x0 - across - width / 2 if corner.is_left else body.x1 + across + width / 2
        y = body.y0 - down if corner.is_top else body.y1 + down
        marks[corner] = Box.around(x, y, width, height)
        extent = extent.union(marks[corner])
    label = None
    if art.label:
        size = canvas.measure(art.label.text, art.label.font)
        label = _label_box(size, art, body, body.grown(3))
        if not art.label_hugs or any(label.gap(mark) < 6 for mark in marks.values()):
            label = _label_box(size, art, body, extent)
        extent = extent.union(label)
    frame = None
    if art.frame_margin is not None:
        reach = max(body.x0 - extent.x0, extent.x1 - body.x1, 14)
        extent = frame = extent.union(body.grown(reach, 7)).grown(art.frame_margin)
    return Layout(body, marks, _line_boxes(canvas, art, body), label, frame, extent)


def _line_boxes(canvas: Canvas, art: WidgetArt, body: Box) -> tuple[Box, ...]:
    x, y = body.centre
    middle = (len(art.body_lines) - 1) / 2
    return tuple(
        Box.around(
            x, y + (row - middle) * (line.font.size + 2), *canvas.measure(line.text, line.font)
        )
        for row, line in enumerate(art.body_lines)
    )


def _label_box(size: tuple[float, float], art: WidgetArt, body: Box, extent: Box) -> Box:
    (width, height), (x, y) = size, body.centre
    centres = {
        "above": (x, extent.y0 - art.label_gap - height / 2),
        "below": (x, extent.y1 + art.label_gap + height / 2),
        "left": (extent.x0 - 2 * art.label_gap - 4 - width / 2, y),
        "right": (extent.x1 + 2 * art.label_gap + 4 + width / 2, y),
    }
    return Box.around(*centres[art.label_side], width, height)


def draw_widget(canvas: Canvas, art: WidgetArt, layout: Layout) -> None:
    if layout.frame:
        canvas.draw("polygon", corners_of(layout.frame), Pen(WHITE))
    draw_symbol(canvas, art.symbol, layout.body)
    texts = list(zip(art.body_lines, layout.body_lines, strict=True))
    texts += [(art.marks[corner], box) for corner, box in layout.marks.items()]
    if art.label and layout.label:
        texts.append((art.label, layout.label))
    for lettering, box in texts:
        canvas.write(lettering.text, lettering.font, lettering.colour, box.centre)


def text_colour_on(symbol: Symbol) -> Rgb:
    """Returns a colour in which text shows inside the body."""
    return BLACK if symbol.fill is Fill.FULL else symbol.colour
