"""Draws what must not be read as a widget: a synoptic's decorations, and pictures that are no synoptic."""

import math
import random
import string
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from training.drawings.conditions import Conditions, any_colour, grey, near
from training.drawings.random_widgets import WidgetMaker, some_alias, some_value
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Colour, Rgb
from unicos_assistant.simulator import decorations
from unicos_assistant.simulator.canvas import Canvas, Pen, Point, corners_of
from unicos_assistant.simulator.decorations import INKS
from unicos_assistant.simulator.widget_art import BLACK, WHITE

_WORDS = (  # noqa: SIM905 - a list would take thirty lines
    "Condenser Cooling water Return Supply Tank Dewar LN2 GAr Vent Drain Reset Start Stop Trend "
    "Alarms Overview Cold box Purifier Circuit to from Main Pump station OPEN CLOSED WARNING "
    "Filter Line Inlet Outlet Heat exchanger Level Status error passed import the of and"
).split()
_HEADINGS: list[Point] = [(1, 0), (-1, 0), (0, 1), (0, -1)]


class Clutter:
    """Draws one thing at a time into a cell, and keeps the boxes of the text it wrote."""

    def __init__(
        self, rng: random.Random, canvas: Canvas, conditions: Conditions, maker: WidgetMaker
    ) -> None:
        self._rng, self._canvas, self._conditions, self._maker = rng, canvas, conditions, maker
        self.labels: list[Box] = []

    def draw_decoration(self, cell: Box) -> None:
        """Draws a random button, tank, arrow, text or pipe in the cell."""
        things: list[Callable[[Box], None]] = [
            self._button, self._tank, self._arrow, self._arrow, self.info_icon,
            self._text, self._text, self._pipework, self._bar, self._block_arrow,
        ]  # fmt: skip
        self._rng.choice(things)(cell)

    def fill_foreign(self, area: Box) -> None:
        """Covers the area with a document, a chart or a heap of shapes."""
        self._rng.choice([self._document, self._chart, self._heap, self._heap])(area)

    def info_icon(self, cell: Box) -> None:
        rng = self._rng
        side = rng.choice([12, 12, 12, 11, 13, 14, 16])
        box = Box.around(*cell.centre, side, side)
        colour = near(rng, rng.choice([decorations.AMBER] * 5 + [(30, 110, 230)]), 12)
        letter = rng.choice([BLACK, WHITE, grey(rng, 30, 110), self._conditions.background])
        if rng.random() < 0.5:
            decorations.draw_info_icon(self._canvas, box, colour, letter)
            return
        rim = rng.choice([colour, colour, letter, near(rng, colour, 70)])
        self._canvas.draw("ellipse", corners_of(box)[::2], Pen(rim), colour)
        self._canvas.write("i", replace(self._maker.font, size=side - 2), letter, box.centre)

    def _vivid(self) -> Rgb:
        return self._rng.choice([*INKS.values(), any_colour(self._rng), any_colour(self._rng)])

    def _words(self, max_words: int) -> str:
        words = self._rng.choices(_WORDS, k=self._rng.randint(1, max_words))
        if self._rng.random() < 0.2:
            words.append(self._rng.choice(string.digits))
        text = " ".join(words)
        return text if len(text) > 2 else text + " tank"

    def _button(self, cell: Box) -> None:
        rng = self._rng
        text, font = self._words(1), self._maker.label_font()
        width, height = self._canvas.measure(text, font)
        box = Box.around(
            *cell.centre, min(width + rng.randint(8, 36), cell.width), height + rng.randint(8, 16)
        )
        face = rng.choice([(225, 225, 225), grey(rng, 40, 250, 8), (60, 110, 190)])
        if rng.random() < 0.6:
            self.labels.append(decorations.draw_button(self._canvas, box, text, font, face))
            return
        self._canvas.draw("polygon", corners_of(box), Pen(grey(rng, 0, 255)), face)
        self.labels.append(
            self._canvas.write(text, font, BLACK if sum(face) > 380 else WHITE, box.centre)
        )

    def _tank(self, cell: Box) -> None:
        rng = self._rng
        box = Box.around(*cell.centre, rng.uniform(0.4, 1) * cell.width, cell.height)
        pen = Pen(
            rng.choice([grey(rng, 0, 255), WHITE, self._conditions.pipes[0]]), rng.choice([1, 1, 2])
        )
        wall = rng.choice([None, grey(rng, 50, 220, 15), grey(rng, 50, 220, 40)])
        liquid = rng.choice([near(rng, (40, 120, 220), 40), self._vivid()])
        if rng.random() < 0.65:
            decorations.draw_tank(
                self._canvas, box, pen, wall, liquid, rng.choice([0, rng.random()])
            )
        else:
            self._canvas.draw("polygon", corners_of(box), Pen(grey(rng, 0, 255), pen.width), wall)
        if box.width > 50 and rng.random() < 0.5:
            text = rng.choice(["Tank", "Dewar", "LN2", "TK01"])
            self.labels.append(
                self._canvas.write(
                    text, self._maker.label_font(), rng.choice([BLACK, WHITE]), box.centre
                )
            )

    def _arrow(self, cell: Box) -> None:
        rng = self._rng
        colour = rng.choice([*self._conditions.pipes, self._vivid()])
        (x, y), (east, south) = cell.centre, rng.choice(_HEADINGS)
        reach = (cell.width if east else cell.height) / 2
        size, beyond = rng.uniform(7, 17), rng.choice([0, 0, reach])
        shaft = [(x - east * reach, y - south * reach), (x + east * beyond, y + south * beyond)]
        self._canvas.draw("line", shaft, Pen(colour, rng.choice([1, 1, 2, 3])))
        tip = (x + east * size / 2, y + south * size / 2)
        decorations.draw_arrow(
            self._canvas, tip, (east, south), colour, size, rng.choice([0, 0.25])
        )

    def _block_arrow(self, cell: Box) -> None:
        (x, y), (east, south) = cell.centre, self._rng.choice(_HEADINGS)
        size, colour = self._rng.uniform(8, 15), self._vivid()
        half = [(-1, 0.25), (0.1, 0.25), (0.1, 0.65), (1, 0)]
        outline = half + [(along, -aside) for along, aside in half[-2::-1]]
        points = [
            (x + size * (a * east - b * south), y + size * (a * south + b * east))
            for a, b in outline
        ]
        self._canvas.draw("polygon", points, Pen(colour), self._rng.choice([colour, colour, None]))

    def _text(self, cell: Box) -> None:
        rng = self._rng
        font, colour = (
            self._maker.label_font(),
            rng.choice([self._maker.label_colour(), self._vivid()]),
        )
        text = rng.choice([self._words(2), self._words(2), some_alias(rng)])
        if rng.random() < 0.15:
            text, colour = some_value(rng), self._maker.label_colour()
        if rng.random() < 0.3:
            font = replace(font, size=rng.randint(13, 24))
        while len(text) > 3 and self._canvas.measure(text, font)[0] > cell.width:
            text = text[:-1].strip()
        self.labels.append(self._canvas.write(text, font, colour, cell.centre))

    def _pipework(self, cell: Box) -> None:
        rng = self._rng
        pen = Pen(rng.choice(self._conditions.pipes), rng.choice([1, 1, 2, 3, 5]))
        x, y = cell.centre
        for end in rng.sample(
            [(cell.x0, y), (cell.x1, y), (x, cell.y0), (x, cell.y1)], rng.randint(2, 4)
        ):
            self._canvas.draw("line", [(x, y), end], pen)
        if rng.random() < 0.3:
            self._canvas.draw("ellipse", [(x - 2, y - 2), (x + 2, y + 2)], pen, pen.colour)
        elif rng.random() < 0.3:
            coil = [
                (cell.x0 + 6 * turn, y + (8 if turn % 2 else -8))
                for turn in range(int(cell.width / 6))
            ]
            self._canvas.draw("line", coil, Pen(pen.colour))

    def _bar(self, cell: Box) -> None:
        thickness = self._rng.uniform(3, 12)
        size = self._rng.choice([(cell.width, thickness), (thickness * 0.7, cell.height)])
        self._canvas.draw(
            "polygon", corners_of(Box.around(*cell.centre, *size)), None, self._vivid()
        )

    def _document(self, area: Box) -> None:
        rng = self._rng
        font = replace(self._maker.label_font(), size=rng.randint(10, 15))
        for top in range(6, int(area.y1), round(font.size * rng.uniform(1.3, 2))):
            left = rng.uniform(0, 40)
            while left < area.x1 * rng.uniform(0.5, 1.5):
                text = self._words(3)
                width = self._canvas.measure(text, font)[0]
                colour = rng.choice([self._maker.label_colour(), self._vivid()])
                self.labels.append(self._canvas.write(text, font, colour, (left + width / 2, top)))
                left += width + rng.uniform(14, 30)

    def _chart(self, area: Box) -> None:
        rng = self._rng
        step, base = rng.randint(10, 40), area.y1 - rng.uniform(5, 30)
        for level in range(0, int(base), step):
            self._canvas.draw("line", [(0, level), (area.x1, level)], Pen(grey(rng, 120, 190)))
        self._canvas.draw("line", [(0, base), (area.x1, base)], Pen(self._maker.label_colour()))
        has_bars = rng.random() < 0.5
        for _ in range(rng.randint(1, 3)):
            colour = self._vivid()
            points = [
                (x, rng.uniform(0, base - 30))
                for x in range(rng.randrange(step), int(area.x1) + step, step)
            ]
            if not has_bars:
                self._canvas.draw("line", points, Pen(colour, rng.choice([1, 2])))
                continue
            for x, y in points:
                bar = Box(x, y, x + step * 0.6, base)
                self._canvas.draw("polygon", corners_of(bar), None, colour)

    def _heap(self, area: Box) -> None:
        rng = self._rng
        is_sparse = rng.random() < 0.4
        for _ in range(rng.randint(4, 12) if is_sparse else int(area.area / 300)):
            x, y = rng.uniform(0, area.x1), rng.uniform(0, area.y1)
            colour = self._vivid()
            radius = rng.uniform(26 if is_sparse else 8, 60)
            if rng.random() < 0.4:
                box = Box.around(x, y, 2 * radius, radius * rng.uniform(1.6, 3))
                if rng.random() < 0.5:
                    self._canvas.draw("ellipse", corners_of(box)[::2], Pen(colour), colour)
                else:
                    self._canvas.draw("polygon", corners_of(box), Pen(colour), colour)
                continue
            radius = rng.uniform(6, 40)
            angles = sorted(rng.uniform(0, math.tau) for _ in range(rng.randint(3, 9)))
            reaches = [radius * rng.uniform(0.3, 1) for _ in angles]
            points = [
                (x + r * math.cos(a), y + r * math.sin(a))
                for a, r in zip(angles, reaches, strict=True)
            ]
            self._canvas.draw("polygon", points, Pen(colour), rng.choice([colour, colour, None]))


def photograph_like(rng: random.Random, size: tuple[int, int]) -> Picture:
    """Returns coloured noise at several grain sizes, from single pixels to soft blobs."""
    noise = np.random.default_rng(rng.getrandbits(32))
    field = np.zeros((size[1], size[0], 3), np.float32)
    for grain in rng.sample([1, 2, 4, 8, 16, 32, 64], rng.randint(1, 4)):
        coarse = noise.standard_normal((size[1] // grain + 1, size[0] // grain + 1, 3), np.float32)
        blocks = cv2.INTER_NEAREST if rng.random() < 0.15 else cv2.INTER_CUBIC
        field += cv2.resize(coarse, size, interpolation=blocks) * math.sqrt(grain)
    tone = np.array(rng.choice([any_colour(rng), INKS[Colour.GREEN], (128, 128, 128)]))
    picture: Picture = (
        (tone + field / field.std() * rng.uniform(30, 140)).clip(0, 255).astype(np.uint8)
    )
    return picture
