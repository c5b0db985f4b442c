import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.assistant.understanding.mentions import find_mentions, renumbered
from unicos_assistant.assistant.understanding.quantities import read_quantity
from unicos_assistant.assistant.understanding.tokens import tokenize
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.units import converted

NAMES = Names(["P_201", "AT_101", "20-PMP-01A", "Level"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("is p 201 running", ["p 201"]),
        ("p201's mode", ["p201"]),
        ("20 pmp 01a?", ["20 pmp 01a"]),
        ("is P_201 at 101 m3/h", ["P_201"]),
        ("what about P_999", ["P_999"]),
        ("the level at 3h45 was 12kW, CO2 and Level", ["Level"]),
    ],
)
def test_names_are_found_and_quantities_are_left(text, names):
    assert [text[start:end] for start, end, _ in find_mentions(text, NAMES)] == names


@given(
    st.lists(
        st.sampled_from(["P_201", " ", "l'", "3,5", "-", "é", "?", "\n"]) | st.text(max_size=3)
    )
)
def test_tokens_cover_the_text_in_order(pieces):
    text = "".join(pieces)
    tokens = tokenize(text, find_mentions(text, NAMES))
    assert "".join("".join(each.text.split()) for each in tokens) == "".join(text.split())
    assert all(text[each.start : each.end] == each.text for each in tokens)


@pytest.mark.parametrize(("earlier", "meant"), [("TT_101", "TT_201"), ("L2_TT_101", "L2_TT_201")])
def test_a_bare_number_renumbers_the_last_device(earlier, meant):
    assert renumbered("201", earlier) == meant


@pytest.mark.parametrize(
    ("words", "is_french", "quantity"),
    [
        ("3bar", False, (3, "bar")),
        ("4,5 bar", True, (4.5, "bar")),
        ("1,500 rpm", False, (1500, "rpm")),
        ("1,500 bar", True, (1.5, "bar")),
        ("1 500 tr/min", True, (1500, "tr/min")),
        ("minus 20 °C", False, (-20, "°C")),
        ("1e-6 mbar", False, (1e-6, "mbar")),
        ("dix degrés", True, (10, "degrés")),
        ("the limit", False, None),
    ],
)
def test_a_quantity_is_read_as_typed(words, is_french, quantity):
    assert read_quantity(words, is_french=is_french) == quantity


@pytest.mark.parametrize(
    ("value", "source", "target", "result"),
    [
        (300, "kPa", "bar", 3),
        (212, "°F", "degC", 100),
        (4.2, "K", "°C", -268.95),
        (10, "l/s", "m³/h", 36),
        (1, "MW", "mW", 1e9),
        (20, "degrees", "°C", 20),
        (20, "degrees", "K", None),
        (3, "bar", "°C", None),
        (2, "ntu", "NTU", 2),
        (3, "bar", "", None),
    ],
)
def test_units_convert_only_within_their_dimension(value, source, target, result):
    assert converted(value, source, target) == result
