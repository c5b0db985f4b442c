"""Holds the questions that a vision model is asked about a widget, and parses its replies."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.widget import Body, Colour, Corner, CornerMark, Fill, Shape, Widget

_Word = TypeVar("_Word", bound=StrEnum)
AS_XML = "Describe this widget as XML: its body's colour and fill, and the coloured letter in each corner."
LETTER = "Which letter is in this picture?"
COLOUR = "What is the colour of the symbol in the middle?"
DESCRIPTION = "In one sentence, what does this picture show?"


def examples(folder: Path) -> Iterator[tuple[Path, str]]:
    """Yields each example picture in a folder with its correct XML reply."""
    for picture in sorted(folder.glob("*.png")):
        yield picture, picture.with_suffix(".xml").read_text(encoding="utf-8").strip()


def widget_in(xml: str, box: Box) -> Widget:
    """Parses a model's XML, which is often not well formed. A missing or invalid part is unreadable."""
    parts = {name: text.strip() for name, text in re.findall(r"<(\w+)>([^<]{0,80})</\1>", xml)}
    marks, unreadable = {}, set()
    for corner in Corner:
        colour, _, letters = parts.get(corner, "").partition(" ")
        if (ink := _word(Colour, colour)) and re.fullmatch("[A-Za-z]{1,2}", letters):
            marks[corner] = CornerMark(letters, ink)
        elif colour != "none":
            unreadable.add(corner)
    shape, colour, fill = (parts.get(each, "") for each in ("shape", "colour", "fill"))
    body = Body(box, _word(Shape, shape), _word(Colour, colour), _word(Fill, fill))
    return Widget(body, box, marks, frozenset(unreadable))


def corner_box(widget: Widget, corner: Corner) -> Box:
    """Returns one quarter of the body together with the space beyond it where letters stand."""
    body = widget.body.box
    outer, (x, y) = body.grown(min(body.width, body.height)), body.centre
    left, right = (outer.x0, x) if corner.is_left else (x, outer.x1)
    top, bottom = (outer.y0, y) if corner.is_top else (y, outer.y1)
    return Box(left, top, right, bottom)


def _word(kind: type[_Word], text: str) -> _Word | None:
    return next((each for each in kind if each == text.lower()), None)
