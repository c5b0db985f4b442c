import json
import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.support.drawing import FONT, PAPER_VALVE, art, capture, marks_of, panel
from tests.support.outside import shared_data
from training.drawings.clutter import photograph_like
from training.drawings.conditions import Conditions, degrade
from unicos_assistant.domain.geometry import Box
from unicos_assistant.services.pictures import load_picture
from unicos_assistant.simulator import decorations
from unicos_assistant.simulator.canvas import Pen, PillowCanvas
from unicos_assistant.simulator.widget_art import BLACK, StyledText

CLEAN = Conditions("", "")
DEGRADED = {
    "clean": CLEAN,
    "jpeg": replace(CLEAN, jpeg_quality=75),
    "16-bit": replace(CLEAN, sixteen_bit=True),
    "shifted": replace(CLEAN, colour_shift=(12, -12, 12)),
    "125%": replace(CLEAN, zoom=1.25),
    "150% jpeg": replace(CLEAN, zoom=1.5, jpeg_quality=80),
    "200%": replace(CLEAN, zoom=2, resampling=Image.Resampling.NEAREST),
    "400%": replace(CLEAN, zoom=4, resampling=Image.Resampling.BICUBIC),
}


@pytest.fixture
def read(services):
    def read(picture, focus=None):
        readings = services.decoder.decode(capture(picture, focus)).readings
        return sorted(
            (reading.widget for reading in readings), key=lambda widget: widget.body.box.x0
        )

    return read


@pytest.mark.parametrize("name", DEGRADED)
def test_the_real_synoptic_gives_its_two_valves_and_nothing_else(read, name):
    truths = json.loads(shared_data("real-widgets/coldbox-top.json").read_text())["widgets"]
    widgets = read(
        degrade(load_picture(shared_data("real-widgets/coldbox-top.png")), DEGRADED[name])
    )
    assert len(widgets) == len(truths)
    for widget, truth in zip(widgets, truths, strict=True):
        assert widget.body.box.holds(*Box(*truth["body_box"]).scaled(DEGRADED[name].zoom).centre)
        assert (widget.body.colour, widget.body.fill) == (truth["body_colour"], truth["fill"])
        assert marks_of(widget) == {"bottom_left": f"{truth['bottom_left']['text']} white"}
        assert (widget.unreadable, widget.alias) == ((), None)


@pytest.mark.parametrize("name", DEGRADED)
def test_the_papers_valve(read, name):
    (widget,) = read(degrade(panel(PAPER_VALVE), DEGRADED[name]))
    assert (widget.alias, widget.body.colour, widget.body.fill) == ("FSVE_013", "green", "full")
    assert marks_of(widget) == {"top_left": "O cyan", "bottom_right": "M white"}


def test_every_letter_of_the_legend(read, profile):
    legend = [
        {corner.value: f"{text} {entry.colour}"}
        for corner, letters in profile.letters.items()
        for text, entry in letters.items()
    ]
    assert [
        marks_of(widget) for widget in read(panel(*(art(**marks) for marks in legend)))
    ] == legend


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ("valve", (21, 13)),
        ("pump", (21, 21)),
        ("heater", (28, 16)),
        ("square", (13, 13)),
        ("circle", (15, 15)),
    ],
)
def test_every_shape_colour_and_fill(read, shape, size, vertical):
    fills = ["full", "empty"] + ["half"] * (shape == "valve")
    drawn = [
        (shape, colour, fill)
        for colour in ("green", "yellow", "red", "cyan", "purple")
        for fill in fills
    ]
    widgets = read(
        panel(*(art(colour, fill, shape, size, vertical=vertical) for _, colour, fill in drawn))
    )
    assert [(each.body.shape, each.body.colour, each.body.fill) for each in widgets] == drawn


def test_a_box_is_named_by_its_text_and_a_value_by_its_label(read):
    box = replace(
        art(shape="box", size=(90, 24)), body_lines=(StyledText("MAIN_PCO", BLACK, FONT),)
    )
    value = replace(
        art(shape="value", fill=None, size=(64, 18), alias="PT12"),
        body_lines=(StyledText("4.2 bar", (0, 255, 0), FONT),),
    )
    found = [
        (each.alias, each.body.shape, each.body.fill, each.unreadable)
        for each in read(panel(box, value))
    ]
    assert found == [("MAIN_PCO", "box", "full", ()), ("PT12", "value", None, ())]


def test_a_white_frame_keeps_far_letters_with_their_body(read):
    framed = art(frame=4, top_left="W orange", bottom_right="F yellow")
    (widget,) = read(panel(replace(framed, offsets=dict.fromkeys(framed.marks, (24, 16)))))
    assert marks_of(widget) == {"top_left": "W orange", "bottom_right": "F yellow"}


def test_widgets_on_the_seams_of_a_large_picture_are_found_once(read):
    picture = np.vstack([panel(*[art(top_left="E orange")] * 12)] * 9)[26:, 96:]
    widgets = read(picture)
    assert [marks_of(widget) for widget in widgets] == [{"top_left": "E orange"}] * 99


def test_furniture_and_static_symbols_give_nothing(read):
    canvas = PillowCanvas((420, 160), decorations.PANEL)
    decorations.draw_button(canvas, Box.at(10, 20, 80, 24), "Reset", FONT)
    decorations.draw_tank(
        canvas, Box.at(120, 20, 60, 110), Pen((220, 220, 220)), None, (0, 255, 255), 0.5
    )
    canvas.draw("line", [(200, 40), (260, 40)], Pen((0, 255, 0)))
    decorations.draw_arrow(canvas, (270, 40), (1, 0), (0, 255, 0))
    decorations.draw_info_icon(canvas, Box.at(220, 90, 12, 12))
    canvas.write("Cooling water", FONT, (255, 255, 0), (340, 100))
    assert read(canvas.picture()) == []
    assert read(panel(art("white", "empty"), art("orange", "empty"))) == []


def test_the_dots_of_a_chart_give_nothing(read):
    picture = panel(art(shape="circle", size=(15, 15)), art("red", shape="square", size=(13, 13)))
    assert len(read(picture)) == 2
    picture[picture.max(axis=2) < 100] = 250
    assert read(picture) == []


@pytest.mark.parametrize("seed", range(6))
def test_noise_gives_nothing(read, seed):
    assert read(photograph_like(random.Random(seed), (640, 480))) == []


def test_a_covered_letter_is_unreadable_not_blank(read):
    picture = panel(PAPER_VALVE)
    picture[48:62, 104:116] = 200
    (widget,) = read(picture)
    assert (widget.unreadable, marks_of(widget)) == (("bottom_right",), {"top_left": "O cyan"})


def test_corners_and_names_that_the_picture_cuts_off_are_not_guessed(read):
    (widget,) = read(panel(PAPER_VALVE)[:, :96])
    assert (widget.unreadable, widget.alias) == (("top_right", "bottom_right"), None)


def test_a_tight_selection_still_gets_its_letters_and_only_its_widget(read):
    picture = panel(art("red", alias="CV120"), PAPER_VALVE)
    for focus in (Box(232, 45, 248, 55), Box.at(240, 50, 1, 1)):
        (widget,) = read(picture, focus)
        assert (widget.alias, len(widget.marks)) == ("FSVE_013", 2)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 1), (17, 33)])
def test_slivers_give_nothing(read, shape):
    assert read(np.full((*shape, 3), (0, 255, 0), np.uint8)) == []
