"""Lays random widgets and clutter out on a panel, and records the ground truth."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from training.drawings.clutter import Clutter, photograph_like
from training.drawings.conditions import Conditions, degrade, grey
from training.drawings.random_widgets import WidgetMaker
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Corner, Shape
from unicos_assistant.simulator.canvas import Canvas, Pen, PillowCanvas, corners_of
from unicos_assistant.simulator.decorations import AMBER, INKS
from unicos_assistant.simulator.widget_art import Layout, WidgetArt, draw_widget, lay_out

CanvasMaker = Callable[[tuple[int, int], Conditions], Canvas]


@dataclass(frozen=True)
class DrawnWidget:
    """A widget and where its parts lie in the finished picture."""

    art: WidgetArt
    body: Box
    marks: Mapping[Corner, Box]
    covered: frozenset[Corner]
    """The corners whose letters are hidden by something."""


@dataclass(frozen=True)
class Scene:
    """A finished picture, with the widgets and the text labels that were drawn in it."""

    picture: Picture
    widgets: tuple[DrawnWidget, ...]
    labels: tuple[Box, ...]


def pillow_canvas(size: tuple[int, int], conditions: Conditions) -> Canvas:
    return PillowCanvas(
        size, conditions.background, conditions.scale, smooth=conditions.smooth_shapes
    )


class SceneBuilder:
    """Draws one scene. Its `size` is in panel units."""

    def __init__(
        self,
        rng: random.Random,
        size: tuple[int, int],
        conditions: Conditions,
        stray: float = 0,
        make_canvas: CanvasMaker = pillow_canvas,
    ) -> None:
        self._rng, self._conditions = rng, conditions
        self._area = Box(0, 0, *size)
        self._canvas = make_canvas(size, conditions)
        self.maker = WidgetMaker(rng, self._canvas, conditions, stray)
        self._clutter = Clutter(rng, self._canvas, conditions, self.maker)
        self._placed: list[tuple[WidgetArt, Layout, Box]] = []

    def pack(self, gaps: tuple[float, float], clutter: float = 0.25, margin: float = 0) -> Scene:
        """Fills the panel row by row, leaving a random gap within `gaps` around each thing."""
        rng, area = self._rng, self._area.grown(-margin)
        top, art = area.y0, self.maker.make()
        while top < area.y1 - 16:
            left, bottom = area.x0, top + 16
            while left < area.x1 - 16:
                room = Box(left, top, area.x1, area.y1)
                if rng.random() < clutter:
                    cell = self._add_decoration(room)
                elif fitted := self._fit(art, room, rng.uniform(*gaps)):
                    cell, art = fitted, self.maker.make()
                else:
                    # The widget waits for the next row, or wide ones would be rare.
                    break
                left, bottom = cell.x1, max(bottom, cell.y1)
            top = bottom
        return self.finish()

    def place(self, art: WidgetArt, cell: Box) -> None:
        self._placed.append((art, lay_out(self._canvas, art, cell.centre), cell))

    def run_stray_pipes(self, count: int) -> None:
        """Draws pipes right across the panel, which pass under whatever is drawn later."""
        for _ in range(count):
            x, y = self._rng.uniform(0, self._area.x1), self._rng.uniform(0, self._area.y1)
            ends = self._rng.choice([[(0, y), (self._area.x1, y)], [(x, 0), (x, self._area.y1)]])
            self._canvas.draw("line", ends, Pen(self._rng.choice(self._conditions.pipes)))

    def foreign(self) -> Scene:
        """Returns a picture that is no synoptic."""
        if self._rng.random() < 0.3:
            noise = photograph_like(self._rng, (int(self._area.x1), int(self._area.y1)))
            stretched = replace(
                self._conditions, zoom=self._conditions.zoom * self._conditions.scale
            )
            return Scene(degrade(noise, stretched), (), ())
        self._clutter.fill_foreign(self._area)
        return self.finish()

    def finish(self) -> Scene:
        """Draws the placed widgets with their pipes, and degrades the picture."""
        factor = self._conditions.scale * self._conditions.zoom
        for art, layout, cell in self._placed:
            self._pipe(art, layout.body, cell)
        widgets, labels = [], self._clutter.labels
        for art, layout, _ in self._placed:
            draw_widget(self._canvas, art, layout)
            self._maybe_info_icon(layout)
            marks = {corner: box.scaled(factor) for corner, box in layout.marks.items()}
            widgets.append(
                DrawnWidget(art, layout.body.scaled(factor), marks, self._maybe_cover(layout))
            )
            labels += [layout.label] if layout.label else []
            labels += layout.body_lines if art.symbol.shape is Shape.BOX else []
        picture = degrade(self._canvas.picture(), self._conditions)
        return Scene(picture, tuple(widgets), tuple(label.scaled(factor) for label in labels))

    def _add_decoration(self, room: Box) -> Box:
        cell = Box.at(room.x0, room.y0, self._rng.uniform(44, 100), self._rng.uniform(32, 64))
        self._clutter.draw_decoration(cell.grown(-3))
        return cell

    def _fit(self, art: WidgetArt, room: Box, gap: float) -> Box | None:
        extent = lay_out(self._canvas, art, (0, 0)).extent.grown(gap / 2, gap / 3)
        cell = Box.at(room.x0, room.y0, extent.width, extent.height)
        if cell.x1 > room.x1 or cell.y1 > room.y1:
            return None
        layout = lay_out(self._canvas, art, (room.x0 - extent.x0, room.y0 - extent.y0))
        self._placed.append((art, layout, cell))
        return cell

    def _pipe(self, art: WidgetArt, body: Box, cell: Box) -> None:
        rng, symbol = self._rng, art.symbol
        is_inline = symbol.shape in (Shape.VALVE, Shape.PUMP, Shape.HEATER, Shape.DAMPER)
        is_bare = symbol.shape is Shape.VALUE and not symbol.inside
        is_in_the_way = art.label and art.label_side in ("left", "right") and not symbol.vertical
        if is_bare or is_in_the_way or rng.random() > (0.85 if is_inline else 0.3):
            return
        pen = Pen(rng.choice(self._conditions.pipes), rng.choice([1, 1, 1, 1, 1, 2, 2, 3]))
        x, y = body.x0 + (body.width - 1) // 2, body.y0 + (body.height - 1) // 2
        if symbol.vertical:
            runs = [[(x, cell.y0), (x, body.y0)], [(x, body.y1 - 1), (x, cell.y1)]]
        else:
            runs = [[(cell.x0, y), (body.x0, y)], [(body.x1 - 1, y), (cell.x1, y)]]
        if is_inline and rng.random() < 0.6:
            runs = [[runs[0][0], runs[1][1]]]
        for run in runs:
            self._canvas.draw("line", run, pen)

    def _maybe_info_icon(self, layout: Layout) -> None:
        icon = Box.at(layout.body.x0 - 20, layout.body.y1 + self._rng.uniform(8, 14), 12, 12)
        taken = [other.extent for _, other, _ in self._placed if other is not layout]
        taken += [*layout.marks.values(), *self._clutter.labels, layout.label or layout.body]
        if self._rng.random() < 0.2 and all(icon.gap(box) > 2 for box in taken):
            self._clutter.info_icon(icon)

    def _maybe_cover(self, layout: Layout) -> frozenset[Corner]:
        rng = self._rng
        if not layout.marks or rng.random() >= self._conditions.overlap / 4:
            return frozenset()
        corner, box = rng.choice(list(layout.marks.items()))
        if rng.random() < 0.4:
            ink = rng.choice(list(INKS.values()))
            for letter, nudge in zip(rng.sample("WMBNSO", 2), (-1.5, 1.5), strict=True):
                self._canvas.write(
                    letter, self.maker.font, ink, box.moved(nudge, rng.uniform(-2, 2)).centre
                )
        else:
            # A sliver of the letters stays in view, to show that something is there.
            cover = box.grown(1).moved(rng.choice([-0.3, 0.3]) * box.width, rng.uniform(-2, 2))
            colour = rng.choice([grey(rng, 140, 240), grey(rng, 0, 20), AMBER])
            self._canvas.draw("polygon", corners_of(cover), Pen(grey(rng, 0, 255)), colour)
        return frozenset([corner])
