"""Generates random widgets, varying everything that a site or a widget library might vary."""

import random
import string
from dataclasses import replace

from training.drawings.conditions import Conditions, any_colour, grey, near
from unicos_assistant.domain.widget import Colour, Corner, Fill, Rgb, Shape
from unicos_assistant.simulator.canvas import Canvas, Point
from unicos_assistant.simulator.decorations import INKS
from unicos_assistant.simulator.fonts import Font
from unicos_assistant.simulator.symbols import Symbol
from unicos_assistant.simulator.widget_art import (
    BLACK,
    MEASURED_OFFSETS,
    WHITE,
    Side,
    StyledText,
    WidgetArt,
    text_colour_on,
)

_LETTERS = {
    Corner.TOP_LEFT: {Colour.CYAN: "N O", Colour.ORANGE: "E S W"},
    Corner.TOP_RIGHT: {Colour.RED: "F S I A R P", Colour.YELLOW: "B M e"},
    Corner.BOTTOM_LEFT: {Colour.WHITE: "AR MR MT AT AP MP"},
    Corner.BOTTOM_RIGHT: {Colour.WHITE: "HL L M M", Colour.YELLOW: "F F"},
}
_SHAPE_SHARES = dict(zip(Shape, [34, 12, 8, 2, 2, 8, 7, 3, 12, 12], strict=True))
_HALF_FILL_WEIGHTS = {Shape.VALVE: 1, Shape.PUMP: 0.43, Shape.HEATER: 0.43, Shape.ALARM: 0}
_SIDES: list[Side] = ["below", "above", "left", "right"]
_UNITS = [
    "bar",
    "mbar",
    "K",
    "°C",
    "%",
    "l/min",
    "m3/h",
    "g/s",
    "kW",
    "V",
    "A",
    "W",
    "C",
    "Pa",
    "rpm",
]
_CONTROLLER_TEXTS = ["PID", "PID", "PID", "PIC", "TC", "C", "R", "Reg", "AR"]
_UNIT_TEXTS = ["PCO", "PCO", "Cooling", "RUN", "Auto", "Standby"]
_PREFIXES = ["CV", "EV", "PV", "PT", "TT", "FT", "LT", "FSVE", "EH", "P", "PCO", "PSL", "QSCB", "V"]


def some_alias(rng: random.Random) -> str:
    if rng.random() < 0.1:
        words = rng.sample(["Dig", "Alarm", "Rack", "Cryo", "On", "Sts", "Flange", "spare"], 2)
        return f"{''.join(words)}_{rng.randint(0, 40)}"
    prefix = rng.choice([*_PREFIXES, "".join(rng.choices(string.ascii_uppercase, k=3))])
    digits = "".join(rng.choices(string.digits, k=rng.choice([1, 2, 3, 3, 4])))
    suffix = rng.choice([""] * 9 + ["_AL", "_PID", "_DO", "_PCO", "A"])
    return (
        prefix
        + rng.choice(["", "", "_", "_", "-"][: 5 if len(prefix) > 1 else 2])
        + digits
        + suffix
    )


def some_value(rng: random.Random) -> str:
    number = (
        f"{rng.uniform(-1, 10) * rng.choice([1, 10, 10, 100]):.{rng.choice([0, 1, 1, 1, 2, 3])}f}"
    )
    unit = rng.choice([" ", " ", " ", ""]) + rng.choice(_UNITS)
    return number if len(number) > 2 and rng.random() < 0.15 else number + unit


def alias_inside(symbol: Symbol, lines: tuple[StyledText, ...]) -> str | None:
    """Returns the alias that is written inside a box, if its text is one."""
    text = lines[0].text if symbol.shape is Shape.BOX and lines else ""
    return text if text[:1].isalpha() and text not in _CONTROLLER_TEXTS + _UNIT_TEXTS else None


class WidgetMaker:
    """Makes random widgets.

    The share `stray` of their letters and colours is outside the UNICOS legend.
    """

    def __init__(
        self, rng: random.Random, canvas: Canvas, conditions: Conditions, stray: float
    ) -> None:
        self._rng, self._canvas, self._conditions, self._stray = rng, canvas, conditions, stray
        size = rng.choice([10, 11, 11, 11, 11, 12, 12, 13])
        self.font = Font(conditions.face, size, conditions.smoothing, gamma=rng.uniform(0.65, 1.15))

    def label_font(self) -> Font:
        face = self._rng.choice([self._conditions.face, self._conditions.plain_face])
        return replace(self.font, face=face, size=self._rng.choice([9, 10, 11, 11, 12]))

    def label_colour(self) -> Rgb:
        if sum(self._conditions.background) > 420:
            return grey(self._rng, 0, 40)
        return self._rng.choice([WHITE, WHITE, grey(self._rng, 200, 255)])

    def make(self) -> WidgetArt:
        rng = self._rng
        symbol = self._symbol()
        lines: tuple[StyledText, ...] = ()
        if symbol.shape is Shape.VALUE:
            symbol, lines = self._as_value(symbol)
        elif symbol.shape is Shape.BOX:
            symbol, lines = self._as_box(symbol)
        busy = rng.choice([0.15, 0.5, 0.5, 0.8])
        marks = {corner: self._mark(corner) for corner in Corner if rng.random() < busy}
        label = None
        if not alias_inside(symbol, lines) and rng.random() < 0.6:
            colour = symbol.colour if rng.random() < 0.15 else self.label_colour()
            label = StyledText(some_alias(rng), colour, self.label_font())
        offsets = self._offsets(symbol, marks, sum(line.font.size + 2 for line in lines))
        is_framed = rng.random() < 0.17
        if is_framed and rng.random() < 0.4:
            # A frame lets letters stand well away from the body.
            offsets = dict.fromkeys(marks, (rng.uniform(8, 26), rng.uniform(6, 18)))
        return WidgetArt(
            symbol,
            marks,
            offsets,
            lines,
            label,
            label_side=rng.choices(_SIDES, [6, 4, 0.5, 1])[0],
            label_gap=rng.uniform(2, 8),
            label_hugs=rng.random() < 0.5,
            frame_margin=rng.uniform(2, 7) if is_framed else None,
        )

    def _ink(self, colour: Colour) -> Rgb:
        if self._rng.random() >= self._stray:
            return INKS[colour]
        if colour is Colour.PURPLE:
            return self._rng.choice([(128, 0, 128), (160, 32, 240), (170, 0, 255), (200, 0, 200)])
        return near(self._rng, INKS[colour], self._rng.choice([15, 30, 50]))

    def _symbol(self) -> Symbol:
        rng = self._rng
        shape = rng.choices(list(Shape), list(_SHAPE_SHARES.values()))[0]
        is_equipment = shape in (Shape.VALVE, Shape.PUMP, Shape.HEATER)
        orange_share = 0 if shape is Shape.CIRCLE else 2
        white_share = 2 if is_equipment else 0
        shares = [38, 18, 18, 13, orange_share, white_share, 10]
        colour = self._ink(rng.choices(list(Colour), shares)[0])
        if shape is Shape.VALVE and rng.random() < self._stray / 4:
            colour = any_colour(rng)
        halves = _HALF_FILL_WEIGHTS.get(shape, 0.08)
        return Symbol(
            shape,
            colour,
            None if shape is Shape.VALUE else rng.choices(list(Fill), [1, halves, 1])[0],
            self._size(shape),
            variant=rng.randrange(24),
            vertical=(is_equipment or shape is Shape.DAMPER) and rng.random() < 0.35,
            mirrored=rng.random() < 0.25,
            line_width=rng.choice([1, 1, 1, 1, 0.5, 2]),
            inside=rng.choice(
                [(65, 65, 65)] * 4 + [grey(rng, 0, 90), self._conditions.background, None]
            ),
            border=rng.choice([BLACK, BLACK, grey(rng, 0, 255)]) if rng.random() < 0.12 else None,
        )

    def _size(self, shape: Shape) -> tuple[float, float]:
        rng = self._rng
        if shape is Shape.VALVE and rng.random() < 0.5:
            return 21, 13
        if shape in (Shape.VALVE, Shape.HEATER, Shape.DAMPER) and rng.random() < 0.85:
            length = rng.randint(17, rng.choice([30, 34, 44]))
            return length, max(11, round(length * rng.uniform(0.45, 0.8)))
        side = rng.randint(9, 22) if shape in (Shape.SQUARE, Shape.CIRCLE) else rng.randint(14, 32)
        return side, side

    def _as_value(self, symbol: Symbol) -> tuple[Symbol, tuple[StyledText, ...]]:
        rng = self._rng
        font = replace(self.font, size=self.font.size + rng.choice([0, 0, 1, 2]))
        value = StyledText(some_value(rng), symbol.colour, font)
        width, height = self._canvas.measure(value.text, font)
        if rng.random() < 0.45:
            return replace(symbol, size=(width, height), inside=None, border=None), (value,)
        border = rng.choice([None, None, symbol.colour, grey(rng, 0, 220)])
        size = round(width + rng.randint(5, 22)), round(height + rng.randint(5, 11))
        return replace(symbol, size=size, inside=grey(rng, 0, 70), border=border), (value,)

    def _as_box(self, symbol: Symbol) -> tuple[Symbol, tuple[StyledText, ...]]:
        rng, font = self._rng, self.label_font()
        if rng.random() < 0.1:
            return replace(symbol, size=(rng.randint(28, 48), rng.randint(15, 22))), ()
        symbol = replace(symbol, fill=Fill.EMPTY if symbol.fill is Fill.HALF else symbol.fill)
        if rng.random() < 0.35:
            texts, room = [rng.choice(_CONTROLLER_TEXTS)], (16, 12)
        else:
            texts, room = (
                [rng.choice(_UNIT_TEXTS) if rng.random() < 0.2 else some_alias(rng)],
                (36, 28),
            )
            second_line = rng.choice(_UNIT_TEXTS)
            if rng.random() < 0.15:
                texts.append(second_line)
        width = max(self._canvas.measure(text, font)[0] for text in texts) + rng.randint(6, room[0])
        height = (font.size + 2) * len(texts) + rng.randint(2, room[1] - 4)
        is_white = rng.random() < (0.1 if symbol.fill is Fill.FULL else 0.5)
        colour = WHITE if is_white else text_colour_on(symbol)
        if colour != symbol.colour and len(texts) == 1 and rng.random() < 0.1:
            texts = [f"{rng.uniform(0, 99):.1f}"[: len(texts[0])]]
        lines = tuple(StyledText(text, colour, font) for text in texts)
        return replace(symbol, size=(max(round(width), 20), height)), lines

    def _mark(self, corner: Corner) -> StyledText:
        rng = self._rng
        options = [
            (text, colour) for colour, texts in _LETTERS[corner].items() for text in texts.split()
        ]
        text, colour = rng.choice(options)
        if rng.random() < self._stray:
            text = "".join(rng.choices(string.ascii_uppercase, k=rng.choice([1, 1, 2])))
        if rng.random() < self._stray:
            colour = rng.choice(list(Colour))
        ink = any_colour(rng, 40) if rng.random() < self._stray / 6 else self._ink(colour)
        return StyledText(text, ink, replace(self.font, tracking=rng.choice([0, 0, 1, 2])))

    def _offsets(
        self, symbol: Symbol, marks: dict[Corner, StyledText], text_height: float
    ) -> dict[Corner, Point]:
        rng = self._rng
        body = symbol.box_at((0, 0))
        sizes = {
            corner: self._canvas.measure(mark.text, mark.font) for corner, mark in marks.items()
        }
        # Letters above one another must not run together, however low the body is.
        min_down = max(-3, (self.font.size * 0.75 + 2 - body.height) / 2)
        has_text = symbol.shape in (Shape.VALUE, Shape.BOX)
        text_margin = 2 if has_text else 0
        if rng.random() < self._conditions.overlap and not has_text and body.width > 16:
            return {
                corner: (rng.uniform(-4, 0), rng.uniform(max(min_down, 0), 4)) for corner in marks
            }
        if (
            body.width > 44
            and body.height > text_height + 20
            and symbol.fill is Fill.EMPTY
            and rng.random() < 0.6
        ):
            return {
                corner: (-width - 2, -height / 2 - 2) for corner, (width, height) in sizes.items()
            }
        if body.width > 44 and rng.random() < 0.3:
            return {corner: (-width, height / 2 + 2) for corner, (width, height) in sizes.items()}
        if body.height > 12 and rng.random() < 0.45:
            offsets = {}
            for corner, (across, down) in MEASURED_OFFSETS.items():
                across_error, down_error = rng.randint(0, 1), rng.randint(-1, 1)
                offsets[corner] = (
                    across + across_error + text_margin,
                    down + down_error if corner.is_top else down,
                )
            return offsets
        down = rng.uniform(min_down + 2 if symbol.shape is Shape.VALUE else min_down, 9)
        return {corner: (rng.uniform(1 + text_margin, 12), down + rng.random()) for corner in marks}
