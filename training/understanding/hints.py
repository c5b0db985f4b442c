"""Imitates the hint that the parser gets at run time: which words the plant's descriptions hold."""

import random
import re
from collections.abc import Sequence
from functools import cache

from training.understanding.templates import FOLDER

_NOUN_TAGS = ("subject", "scope", "except", "cause")
_ALSO_IN_DESCRIPTIONS = frozenset(
    """open stop fault failure alarm trip running position set point control time day mode manual high
    low very max min rate start reading value total first second last ouvert ouverte arrêt défaut alarme
    marche consigne temps haut haute bas basse très manque valeur""".split()  # noqa: SIM905
)
_NEVER = frozenset(
    "the of and for les des une sur dans pour vers from de du la le in on at to au".split()  # noqa: SIM905
)


def plant_word_hints(
    words: Sequence[str], tags: Sequence[str], generator: random.Random
) -> list[bool]:
    """The hint is often missing or misleading, so that the parser does not lean on it alone."""
    if (
        generator.random() < 0.2
    ):  # The descriptions of a very large live plant may not have been read.
        return [False] * len(words)

    def probability(word: str, tag: str) -> float:
        if not word.isalpha() or len(word) < 2 or word in _NEVER:
            return 0
        if tag in _NOUN_TAGS:
            return 0.88
        if word in _ALSO_IN_DESCRIPTIONS or word in _industrial_words():
            return 0.55
        return 0.015 if len(word) > 3 else 0

    return [generator.random() < probability(*each) for each in zip(words, tags, strict=True)]


@cache
def _industrial_words() -> frozenset[str]:
    """Returns the words from which the templates' descriptions are made."""
    texts = (path.read_text(encoding="utf-8") for path in (FOLDER / "phrases").glob("*.txt"))
    sections = (
        re.findall(r"(?ms)^== (?:noun|measure|thing|plural|activity) ..$(.*?)(?=^== |\Z)", text)
        for text in texts
    )
    return frozenset(
        re.findall(r"[^\W\d]{3,}", " ".join(each for own in sections for each in own).lower())
    )
