"""Small panels with known contents."""

from datetime import UTC, datetime

from PIL import Image

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.widget import Colour, Corner, Fill, Shape
from unicos_assistant.services.decoding import Capture
from unicos_assistant.simulator.canvas import Pen, PillowCanvas
from unicos_assistant.simulator.decorations import INKS, PANEL, PIPE
from unicos_assistant.simulator.fonts import Font, usual_bold_face
from unicos_assistant.simulator.symbols import Symbol
from unicos_assistant.simulator.widget_art import WHITE, StyledText, WidgetArt, draw_widget, lay_out

FONT = Font(usual_bold_face(), 11)
ORIGIN = Origin("test", datetime(2026, 3, 3, 3, 12, tzinfo=UTC))


def art(
    colour="green",
    fill="full",
    shape="valve",
    size=(21, 13),
    alias=None,
    vertical=False,
    frame=None,
    **corners,
):
    """Corners are given as `top_left="O cyan"`."""
    marks = {
        Corner(corner): StyledText(mark.split()[0], INKS[Colour(mark.split()[1])], FONT)
        for corner, mark in corners.items()
    }
    ink = INKS[Colour(colour)] if isinstance(colour, str) else colour
    symbol = Symbol(Shape(shape), ink, fill and Fill(fill), size, vertical=vertical)
    return WidgetArt(
        symbol, marks, label=alias and StyledText(alias, WHITE, FONT), frame_margin=frame
    )


PAPER_VALVE = art(alias="FSVE_013", top_left="O cyan", bottom_right="M white")


def panel(*arts, scale=1):
    """A row of widgets on one pipe. The nth is centred on (80 + 160 n, 50)."""
    width = 160 * max(len(arts), 1)
    canvas = PillowCanvas((width, 100), PANEL, scale)
    canvas.draw("line", [(0, 50), (width, 50)], Pen(PIPE))
    for index, each in enumerate(arts):
        draw_widget(canvas, each, lay_out(canvas, each, (80 + 160 * index, 50)))
    return canvas.picture()


def capture(picture, focus=None):
    return Capture(picture, ORIGIN, focus)


def saved(picture, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, **options)
    return path


def marks_of(widget):
    return {corner.value: f"{mark.text} {mark.colour}" for corner, mark in widget.marks.items()}
