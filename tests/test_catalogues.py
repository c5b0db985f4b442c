import runpy
from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from string import Formatter

import pytest

from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg, rendered, sentences, translated
from unicos_assistant.domain.wording import age, listed, upper_first

TOOL = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "update_catalogues.py"))
FOLDERS = TOOL["folders"]()


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda each: str(each.relative_to(TOOL["ROOT"])))
def test_every_message_has_its_french_with_the_same_placeholders(folder):
    translations = TOOL["translations_in"](folder)
    assert set(translations) == set(TOOL["messages_in"](folder))
    for (_, ids), message in translations.items():
        assert TOOL["is_translated"](message), ids
        assert placeholders(forms(message.string)[-1]) == placeholders(forms(ids)[-1]), ids
        assert placeholders(forms(message.string)[0]) <= placeholders(" ".join(forms(ids))), ids


def test_no_message_has_two_translations():
    found = defaultdict(set)
    for folder in TOOL["folders"]():
        for key, message in TOOL["translations_in"](folder).items():
            found[key].add(tuple(forms(message.string)))
    assert {key: each for key, each in found.items() if len(each) > 1} == {}


def test_nested_messages_are_translated_and_a_user_s_text_is_not():
    text = sentences(upper_first(age(timedelta(hours=2))), listed(["just now", "{b}", "c"], 2))
    assert text == "2 hours ago just now, {b} and 1 more"
    assert rendered(text, catalogue("fr")) == "Il y a 2 heures just now, {b} et 1 de plus"


def test_an_error_keeps_its_message():
    error = BadInputError(msg("just now"))
    assert rendered(msg("({error})", error=error), catalogue("fr")) == "(à l'instant)"


def test_messages_are_found_inside_values():
    @dataclass(frozen=True)
    class Row:
        cells: tuple

    row = translated(Row(({"when": msg("just now")}, 3)), catalogue("fr"))
    assert asdict(row) == {"cells": ({"when": "à l'instant"}, 3)}
