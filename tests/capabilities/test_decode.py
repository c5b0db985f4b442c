from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawing import ORIGIN
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.decode.query import read_question
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import translated
from unicos_assistant.domain.widget import Body, Colour, Corner, CornerMark, Fill, Shape, Widget
from unicos_assistant.engines.recognition.explanation import conclude, explain
from unicos_assistant.services.assembly import Services

PROFILE = load_profile()
PICTURE = np.zeros((40, 40, 3), np.uint8)
BOX = Box(10, 10, 30, 30)


def widget(alias, colour="green", shape="valve", fill="full", unreadable=(), **corners):
    marks = {
        Corner(corner): CornerMark(mark.split()[0], Colour(mark.split()[1]))
        for corner, mark in corners.items()
    }
    body = Body(BOX, Shape(shape), Colour(colour), Fill(fill))
    return Widget(body, BOX, marks, frozenset(map(Corner, unreadable)), alias)


def capture_of(*widgets):
    readings = sorted(
        (explain(each, PICTURE, PROFILE) for each in widgets), key=lambda each: each.severity.rank
    )
    return Decoding(
        conclusion=conclude(readings),
        severity=readings[0].severity,
        origin=ORIGIN,
        picture=PICTURE,
        readings=tuple(readings),
    )


def ask(text, *names, **fields):
    query = replace(Query.about("decode", *names), text=text, **fields)
    return dispatch.answer(Services(Settings()), query)


PANEL = capture_of(
    widget("CV_101", bottom_left="AR white"),
    widget("FSVE_013", bottom_right="M white", fill="empty"),
    widget("EH_101", "yellow", "heater", bottom_right="F yellow"),
    widget("P_201", "red", "pump", "empty", top_right="F red"),
)


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("what is AR next to CV_101", ["AR"]),
        ("what does hl mean", ["hl"]),
        ("WHAT DOES THE RED S MEAN", ["red s"]),
        ("the cyan O and the white M?", ["cyan O", "white M"]),
        ("green body red letter", ["green body", "red"]),
        ("c'est quoi l'O cyan en haut à gauche", ["O cyan haut à gauche"]),
        ("what does I mean", ["I"]),
        ("what's the A for", ["A"]),
        ("M on the green valve", ["M", "green"]),
        ("what is the valve that I captured", []),
        ("I think it's OK, is it a pump?", []),
        ("A valve looks odd at EH-204, is it the I/O", []),
        ("c quoi ce symbole, y a-t-il un souci", []),
        ("is red a fault", ["red"]),
    ],
)
def test_letters_are_told_from_short_words(text, features):
    question = read_question(Query(intent="decode", text=text), PROFILE)
    assert [each.words for each in question.features] == features


def test_two_letters_are_explained_from_the_legend_and_from_the_capture():
    meaning = "White AR at bottom left means controller in auto, regulating"
    assert ask("what is AR next to CV_101", "CV_101").conclusion.startswith(
        f"In the legend: {meaning}"
    )
    answer = ask("what is AR next to CV_101", "CV_101", capture=PANEL)
    assert answer.conclusion.startswith(f"On CV_101: {meaning}")
    assert [each.name for each in answer.readings] == ["CV_101"]


def test_a_colour_chooses_between_the_meanings_of_a_letter():
    answer = ask("what is the yellow F", capture=PANEL)
    assert (answer.outcome, answer.result.devices) == ("answered", ("EH_101",))
    assert "interlock" not in answer.conclusion


@pytest.mark.parametrize("capture", [None, PANEL])
@pytest.mark.parametrize("words", ["Z", "QX", "red O", "blue"])
def test_what_the_legend_lacks_is_unknown(words, capture):
    answer = ask(f"what does the {words} mean", capture=capture)
    assert answer.outcome == "unknown"
    assert f"The legend has no entry for “{words}”." in answer.conclusion


def test_a_letter_that_was_seen_but_is_not_in_the_legend_is_unknown():
    answer = ask("what is the Z", capture=capture_of(widget("V1", top_left="Z cyan")))
    assert answer.outcome == "unknown"
    assert answer.conclusion == "On V1: Cyan Z at top left is not in the site profile."


def test_without_a_capture_this_is_unclear():
    assert ask("what does this mean", points_back=True).outcome == "unclear"
    assert ask("is this valve forced").outcome == "unclear"
    assert "Yellow F at bottom right" in ask("which letter means forced").conclusion


def test_a_query_without_text_gets_the_whole_capture():
    assert ask("", capture=PANEL) is PANEL
    assert ask("what does this mean", "P_201", capture=PANEL, points_back=True) is PANEL


def test_a_device_that_the_capture_lacks_is_not_answered_by_the_others():
    answer = ask("what does P_999 show", "P_999", capture=PANEL)
    assert (answer.outcome, answer.conclusion) == (
        "unknown",
        "No widget of the capture is labelled P_999.",
    )


@pytest.mark.parametrize(
    ("text", "devices"),
    [
        ("which are not in auto", {"FSVE_013", "EH_101"}),
        ("which valves are not in auto", {"FSVE_013"}),
        ("lesquels sont forcés", {"EH_101"}),
        ("which show an interlock", {"P_201"}),
        ("which show a start interlock", set()),
        ("how many valves are drawn as closed", {"FSVE_013"}),
    ],
)
def test_widgets_are_counted_by_state(text, devices):
    result = ask(text, capture=PANEL).result
    assert (set(result.devices), result.count) == (devices, len(devices))


def test_an_unreadable_corner_is_never_a_no():
    assert ask("is it in manual", capture=capture_of(widget("V1"))).result.yes is False
    for hidden in (widget("V1", unreadable=["bottom_right"]), widget("V1", "yellow")):
        answer = ask("is it forced", capture=capture_of(hidden))
        assert (answer.outcome, answer.result.yes) == ("unknown", None)


def test_old_data_is_said_whatever_was_asked():
    capture = capture_of(widget("V1", top_left="O cyan", bottom_right="M white"))
    assert ask("what is the M", capture=capture).conclusion.endswith(
        "The data of V1 cannot be trusted."
    )


def test_french_is_whole():
    capture = capture_of(
        widget("V1", top_left="O cyan", top_right="Z red", unreadable=["bottom_left"])
    )
    answer = translated(ask("que veut dire le O cyan", capture=capture), catalogue("fr"))
    assert answer.conclusion.startswith(
        "Sur V1 : O cyan en haut à gauche signifie : données anciennes."
    )
    seen = {each.seen for each in answer.readings[0].statements}
    assert {"Corps vert", "Plein", "Coin en bas à gauche", "Z rouge en haut à droite"} <= seen
    pairs = zip(capture.readings[0].statements, answer.readings[0].statements, strict=True)
    for english, french in pairs:
        assert english.seen != french.seen
        assert english.meaning != french.meaning
        assert not english.detail or english.detail != french.detail
