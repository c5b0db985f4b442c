import random

import pytest

from unicos_assistant.desktop.name_index import MAX_MATCHES, NameIndex

INDEX = NameIndex(
    {
        "P_101": "Main pump",
        "P_102": "Spare pump",
        "XP_101": "Spare-parts hoist",
        "LT_1": "Niveau du réservoir",
        "PUMP_ROOM": "",
    }
)


def names(matches):
    return [each.name for each in matches]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("spare", ["P_102", "XP_101"]),
        ("pump SPA", ["P_102"]),
        ("pump 101", ["P_101"]),
        ("p 101", ["P_101", "XP_101"]),
        ("pump", ["PUMP_ROOM", "P_101", "P_102"]),
        ("RESERV", ["LT_1"]),
        ("are", []),
        (" _ ", []),
    ],
)
def test_names_come_before_descriptions_whatever_the_spelling(typed, expected):
    assert names(INDEX.search(typed)) == expected


def test_a_phrase_needs_its_words_in_a_row():
    assert names(INDEX.search_phrase("spare pu")) == ["P_102"]
    assert INDEX.search_phrase("pump spare") == []


def test_among_50_000_devices_the_list_is_short_and_a_whole_name_comes_first():
    devices = {f"V_{number}": f"Valve of line {number % 97}" for number in range(50_000)}
    index = NameIndex(devices)
    assert len(set(index.search("v"))) == len(index.search("valve line")) == MAX_MATCHES
    for name in random.Random(1).sample(sorted(devices), 10):
        assert index.search(name.lower())[0] == (name, devices[name])
