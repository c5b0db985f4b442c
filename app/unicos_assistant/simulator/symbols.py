"""Draws the bodies of widgets. Only the valve's first variant was measured on a real panel."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.widget import Fill, Rgb, Shape
from unicos_assistant.simulator.canvas import Canvas, Figure, Pen, Point, corners_of


@dataclass(frozen=True)
class Symbol:
    """How the body of one widget is to be drawn."""

    shape: Shape
    colour: Rgb
    fill: Fill | None
    size: tuple[float, float] = (21, 13)
    """Its length along the pipe, then its width across it."""
    variant: int = 0
    vertical: bool = False
    mirrored: bool = False
    line_width: float = 1
    inside: Rgb | None = (65, 65, 65)
    """The colour of an unfilled part. With None, the panel shows through."""
    border: Rgb | None = None
    """The outline of a filled body or of a value, where it is not the state colour."""

    def box_at(self, centre: Point) -> Box:
        width, height = self.size[::-1] if self.vertical else self.size
        return Box.at(round(centre[0] - width / 2), round(centre[1] - height / 2), width, height)


_SQUARE: list[Point] = [(0, 0), (1, 0), (1, 1), (0, 1)]
_LEFT_HALF: list[Point] = [(0, 0), (0.5, 0), (0.5, 1), (0, 1)]
_LOWER_HALF: list[Point] = [(0, 0.5), (1, 0.5), (1, 1), (0, 1)]
_DISC: list[Point] = [(0, 0), (1, 1)]
_DARK: Rgb = (30, 30, 30)


def _arc(x: float, y: float, across: float, down: float, start: int, end: int) -> list[Point]:
    angles = (math.radians(start + (end - start) * step / 8) for step in range(9))
    return [(x + across * math.cos(angle), y - down * math.sin(angle)) for angle in angles]


class _Sketch:
    """Draws one symbol in a unit square, turned and mirrored as the symbol asks."""

    def __init__(self, canvas: Canvas, symbol: Symbol, box: Box) -> None:
        self._canvas, self._box = canvas, box
        self.symbol = symbol
        self.is_full = symbol.fill is Fill.FULL
        self._pen = Pen((self.is_full and symbol.border) or symbol.colour, symbol.line_width)

    def area(self, figure: Figure, points: Sequence[Point], *, filled: bool) -> None:
        inside = self.symbol.colour if filled else self.symbol.inside
        self._canvas.draw(figure, self._place(points), self._pen, inside)

    def line(self, points: Sequence[Point]) -> None:
        self._canvas.draw("line", self._place(points), self._pen)

    def detail(self, points: Sequence[Point]) -> None:
        """Draws a line inside the body, in a dark colour if the body is filled."""
        contrast = self.symbol.border or self.symbol.inside or _DARK
        pen = Pen(contrast, self.symbol.line_width) if self.is_full else self._pen
        self._canvas.draw("line", self._place(points), pen)

    def disc(self) -> None:
        self.area("ellipse", _DISC, filled=self.is_full)
        if self.symbol.fill is Fill.HALF:
            start = 180 if self.symbol.variant % 5 == 4 else 90
            self.area("polygon", _arc(0.5, 0.5, 0.5, 0.5, start, start + 180), filled=True)

    def plate(self) -> None:
        self.area("polygon", _SQUARE, filled=self.is_full)
        if self.symbol.fill is Fill.HALF:
            is_split_lengthwise = self.symbol.variant % 5 == 4
            self.area("polygon", _LOWER_HALF if is_split_lengthwise else _LEFT_HALF, filled=True)

    def _place(self, points: Sequence[Point]) -> list[Point]:
        box, placed = self._box, []
        for along, across in points:
            u = 1 - along if self.symbol.mirrored else along
            x, y = (across, u) if self.symbol.vertical else (u, across)
            placed.append((box.x0 + x * (box.width - 1), box.y0 + y * (box.height - 1)))
        return placed


def _valve(sketch: _Sketch) -> None:
    stem = [(0.5, 0.5), (0.5, -0.15)]
    match sketch.symbol.variant % 12:
        case 0 | 1 | 2:
            sketch.line(_arc(0.5, 0.45, 0.24, 0.37, 35, 145))
        case 3:
            sketch.line(_arc(0.5, 0.3, 0.2, 0.3, 0, 180))
        case 4:
            sketch.line(_arc(0.5, 0.1, 0.22, 0.35, 0, 180))
        case 5:
            sketch.line([*stem, (0.3, -0.15), (0.7, -0.15)])
        case 6:
            sketch.line(stem)
            sketch.area("polygon", _arc(0.5, -0.15, 0.25, 0.35, 0, 180), filled=sketch.is_full)
        case 7:
            sketch.line(stem)
            head = [(0.35, -0.15), (0.35, -0.55), (0.65, -0.55), (0.65, -0.15)]
            sketch.area("polygon", head, filled=sketch.is_full)
        case 8:
            sketch.area("polygon", [(0.5, 0.5), (0.25, 1.3), (0.75, 1.3)], filled=sketch.is_full)
        case 9 if sketch.symbol.variant > 12:
            sketch.line(_arc(0.5, 0, 0.25, 0.35, 0, 180))
    is_open = sketch.symbol.fill is not Fill.EMPTY
    sketch.area("polygon", [(1, 0), (0.5, 0.5), (1, 1)], filled=sketch.is_full)
    sketch.area("polygon", [(0, 0), (0.5, 0.5), (0, 1)], filled=is_open)


def _pump(sketch: _Sketch) -> None:
    impeller = [(0.25, 0.08), (1, 0.5), (0.25, 0.92)]
    small_impeller = [(0.3, 0.22), (0.85, 0.5), (0.3, 0.78)]
    variant = sketch.symbol.variant % 8
    if variant in (0, 1) and sketch.symbol.fill is not Fill.HALF:
        sketch.area("ellipse", _DISC, filled=False)
        sketch.area("polygon", small_impeller if variant else impeller, filled=sketch.is_full)
        return
    if variant == 2:
        sketch.area(
            "polygon", [(0.5, 0), (1.15, 0), (1.15, 0.3), (0.5, 0.3)], filled=sketch.is_full
        )
    sketch.disc()
    match variant:
        case 2:
            pass
        case 3:
            sketch.detail([(0.5, 0), (1, 0.5), (0.5, 1)])
        case 4:
            sketch.detail([(0.2, 0.12), (0.95, 0.35)])
            sketch.detail([(0.2, 0.88), (0.95, 0.65)])
        case 5:
            sketch.detail([*small_impeller, small_impeller[0]])
        case _:
            sketch.detail([*impeller, impeller[0]])


def _heater(sketch: _Sketch) -> None:
    variant = sketch.symbol.variant % 6
    is_round = sketch.symbol.size[0] == sketch.symbol.size[1] and variant % 2
    if is_round:
        sketch.disc()
    else:
        sketch.plate()
    if variant == 4:
        for bar in (0.25, 0.5, 0.75):
            sketch.detail([(bar, 0.15), (bar, 0.85)])
        return
    bends, margin = 4 + variant % 3, 0 if variant == 2 else 0.12
    step = (1 - 2 * margin) / bends
    sketch.detail([(margin + step * bend, 0.25 if bend % 2 else 0.75) for bend in range(bends + 1)])


def _motor(sketch: _Sketch) -> None:
    sketch.disc()
    sketch.detail([(0.28, 0.72), (0.28, 0.28), (0.5, 0.6), (0.72, 0.28), (0.72, 0.72)])


def _damper(sketch: _Sketch) -> None:
    sketch.plate()
    sketch.detail([(0.1, 0.9), (0.9, 0.1)])


def _alarm(sketch: _Sketch) -> None:
    outlines: list[list[Point]] = [
        [(0.5, 0), (1, 1), (0, 1)],
        [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
        [(1, 0.95), *_arc(0.5, 0.45, 0.33, 0.45, 0, 180), (0, 0.95)],
    ]
    variant = sketch.symbol.variant % 6
    sketch.area("polygon", outlines[variant // 2], filled=sketch.is_full)
    if variant < 3:
        sketch.detail([(0.5, 0.33), (0.5, 0.62)])
        sketch.detail([(0.5, 0.78), (0.5, 0.82)])


_DRAWINGS: dict[Shape, Callable[[_Sketch], None]] = {
    Shape.VALVE: _valve,
    Shape.PUMP: _pump,
    Shape.HEATER: _heater,
    Shape.MOTOR: _motor,
    Shape.DAMPER: _damper,
    Shape.SQUARE: _Sketch.plate,
    Shape.CIRCLE: _Sketch.disc,
    Shape.ALARM: _alarm,
    Shape.BOX: _Sketch.plate,
}


def draw_symbol(canvas: Canvas, symbol: Symbol, box: Box) -> None:
    if symbol.shape is not Shape.VALUE:
        _DRAWINGS[symbol.shape](_Sketch(canvas, symbol, box))
    elif symbol.inside or symbol.border:
        pen = Pen(symbol.border) if symbol.border else None
        canvas.draw("polygon", corners_of(box), pen, symbol.inside)
