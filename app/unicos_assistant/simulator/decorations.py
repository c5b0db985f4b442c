"""Holds a synoptic's colours, and draws the things on it that are not widgets."""

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.widget import Colour, Rgb
from unicos_assistant.simulator.canvas import Canvas, Pen, Point, corners_of
from unicos_assistant.simulator.fonts import Font
from unicos_assistant.simulator.widget_art import BLACK, WHITE

PANEL: Rgb = (81, 84, 87)
PIPE: Rgb = (255, 136, 17)
AMBER: Rgb = (255, 193, 0)
# Kept apart from the site profile, so that a mistake in one shows against the other.
INKS: dict[Colour, Rgb] = {
    Colour.GREEN: (0, 255, 0),
    Colour.YELLOW: (255, 255, 0),
    Colour.RED: (255, 0, 0),
    Colour.CYAN: (0, 255, 255),
    Colour.ORANGE: (255, 153, 0),
    Colour.WHITE: (255, 255, 255),
    Colour.PURPLE: (153, 51, 204),
}


def draw_button(
    canvas: Canvas, box: Box, text: str, font: Font, face: Rgb = (225, 225, 225)
) -> Box:
    """Draws a button, and returns the box of its caption."""
    canvas.draw("polygon", corners_of(box), Pen((240, 240, 240)), face)
    canvas.draw("polygon", corners_of(box.grown(-1)), Pen((173, 173, 173)))
    return canvas.write(text, font, BLACK if sum(face) > 380 else WHITE, box.centre)


def draw_tank(
    canvas: Canvas, box: Box, pen: Pen, wall: Rgb | None, liquid: Rgb, level: float
) -> None:
    dome = min(box.width, box.height) / 5
    for y in (box.y0, box.y1 - 2 * dome - 1):
        canvas.draw("ellipse", [(box.x0, y), (box.x1 - 1, y + 2 * dome)], pen, wall)
    shell = box.grown(0, -dome)
    canvas.draw("polygon", corners_of(shell), pen, wall)
    if level:
        inner = shell.grown(-2)
        filled = inner._replace(y0=inner.y1 - max(level * inner.height, 2))
        canvas.draw("polygon", corners_of(filled), None, liquid)


def draw_arrow(
    canvas: Canvas, tip: Point, heading: Point, colour: Rgb, size: float = 14, notch: float = 0.25
) -> None:
    """Draws an arrowhead that points along the unit vector `heading`."""
    outline = [(0, 0), (-1, 0.5), (notch - 1, 0), (-1, -0.5)]
    (x, y), (east, south) = tip, heading
    points = [
        (x + size * (along * east - aside * south), y + size * (along * south + aside * east))
        for along, aside in outline
    ]
    canvas.draw("polygon", points, Pen(colour), colour)


def draw_info_icon(canvas: Canvas, box: Box, colour: Rgb = AMBER, letter: Rgb = BLACK) -> None:
    canvas.draw("ellipse", corners_of(box)[::2], Pen(colour), colour)
    x, pen = box.centre[0] - 0.5, Pen(letter, max(1, box.width / 7))
    for top, bottom in ((0.17, 0.24), (0.42, 0.76)):
        canvas.draw(
            "line", [(x, box.y0 + top * box.height), (x, box.y0 + bottom * box.height)], pen
        )
