from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.domain.danger import is_life_at_risk


def sentences(name):
    lines = (Path(__file__).parent / "danger" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


DANGEROUS, HARMLESS = sentences("dangerous.txt"), sentences("harmless.txt")


def test_every_report_of_danger_is_recognised():
    assert len(set(DANGEROUS)) >= 100
    assert [each for each in DANGEROUS if not is_life_at_risk(each)] == []


def test_no_look_alike_is_taken_for_one():
    assert len(set(HARMLESS)) >= 100
    assert [each for each in HARMLESS if is_life_at_risk(each)] == []


@pytest.mark.parametrize("change", [str.upper, str.title, lambda text: text.replace("'", "\u2019")])
def test_capitals_and_apostrophes_change_nothing(change):
    assert [each for each in DANGEROUS if not is_life_at_risk(change(each))] == []


@pytest.mark.parametrize("joint", [". ", ", ", "\n", " but "])
def test_no_other_clause_cancels_danger(joint):
    for number, danger in enumerate(DANGEROUS):
        first, second = HARMLESS[number % len(HARMLESS)], HARMLESS[number * 7 % len(HARMLESS)]
        assert is_life_at_risk(text := joint.join([first, danger, second])), text


@pytest.mark.parametrize("place", [0, 1_990, 50_000])
def test_danger_is_found_anywhere_in_a_long_text(place):
    paste = "03:12:07 FT_201_AL very low alarm CAME\n" * 1300
    assert not is_life_at_risk(paste)
    assert is_life_at_risk(f"{paste[:place]} smoke from the rack {paste[place:]}")


@given(st.text(), st.sampled_from(DANGEROUS), st.text())
def test_any_text_around_a_report_leaves_it_standing(before, danger, after):
    assert is_life_at_risk(f"{before}. {danger}. {after}")


def test_an_emergency_number_counts_alone_but_not_as_a_value():
    assert (is_life_at_risk("112!"), is_life_at_risk("the speed went 110, 112, 115")) == (
        True,
        False,
    )
