"""Turns CTRL functions into passages."""

import re
from collections.abc import Iterable

from unicos_assistant.domain.code import Definition
from unicos_assistant.domain.knowledge import Passage
from unicos_assistant.engines.search.splitting import Section, passages_of
from unicos_assistant.engines.search.words import unjoined

_GIST_WORDS = 28


def function_passages(definitions: Iterable[Definition]) -> list[Passage]:
    return passages_of(
        Section(
            Passage("", heading=each.full_name, line=each.first_line),
            [f"{each.comment}\n{each.source}"],
        )
        for each in definitions
        if each.kind == "function"
    )


def gist_of_function(first: Passage) -> str:
    """Returns a function's name and opening as plain words. A model of English makes little of the rest."""
    found = re.findall(r"[^\W\d_]{3,}", unjoined(f"{first.heading} {first.text}"))
    return " ".join(list(dict.fromkeys(map(str.lower, found)))[:_GIST_WORDS])
