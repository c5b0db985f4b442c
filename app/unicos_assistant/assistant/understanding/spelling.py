"""Matches a word that neither the plant nor the glossary has to one that they do."""

import re
from collections.abc import Collection, Mapping
from functools import cache

_MIN_ABBREVIATION = 4
_MIN_PART = 3
_MIN_LENGTH_FOR_A_SLIP = 5
_MIN_COGNATE_LENGTH = 7
_MIN_COGNATE_SIMILARITY = 0.76


@cache
def stem(word: str) -> str:
    """Drops the endings of plurals and of French feminines, and nothing that changes the meaning."""
    if word.isdigit():
        return word.lstrip("0") or "0"
    if len(word) > 3:
        word = re.sub("ies$", "y", word)
        word = re.sub("(?<!s)s$", "", word)
    return word.rstrip("e") if len(word) > 4 else word


def plant_spelling(
    word: str,
    plant: Collection[str],
    glossary: Collection[str],
    meanings: Mapping[tuple[str, ...], Collection[str]],
) -> list[str]:
    """Returns the known words that an unknown one stands for, or else the word itself.

    It may be a typing slip, an abbreviation ("coag"), two words run together ("headloss"), or the
    other language's form of a plant's word ("floculateur"). If it could be either of two, it is neither.
    """
    from rapidfuzz.distance import OSA  # noqa: PLC0415 - most questions have no such word

    typed = stem(word)
    ending = "s" if word.endswith("s") and typed != word else ""
    own = [each for each in plant if each[:1] == typed[:1] and " " not in each]
    known = {*own, *(each for each in glossary if each[:1] == typed[:1])}

    def is_a_slip(other: str) -> bool:
        is_long = max(len(other), len(typed)) >= _MIN_LENGTH_FOR_A_SLIP
        return (is_long or sorted(other) == sorted(typed)) and OSA.distance(typed, other) == 1

    def is_cut_short(other: str) -> bool:
        short, long = sorted((typed, other), key=len)
        return (
            len(short) >= _MIN_ABBREVIATION
            and long.startswith(short)
            and (short == typed or short not in glossary)
        )

    def is_a_cognate(other: str) -> bool:
        is_long = min(len(other), len(typed)) >= _MIN_COGNATE_LENGTH
        return (
            is_long
            and other[:3] == typed[:3]
            and OSA.normalized_similarity(
                _without_french_ending(typed), _without_french_ending(other)
            )
            >= _MIN_COGNATE_SIMILARITY
        )

    for test, candidates in (
        (is_a_slip, own),
        (is_cut_short, own),
        (is_a_slip, known),
        (is_a_cognate, own),
    ):
        near = sorted(filter(test, candidates), key=len)
        # Several spellings of one meaning may be near, as "pressure" and "pression" are to "pressur".
        if near and all(
            set(meanings.get((each,), [each])) & set(meanings.get((near[0],), [near[0]]))
            for each in near
        ):
            return [near[0] + ending]
    for cut in range(_MIN_PART, len(word) - _MIN_PART + 1):
        if stem(word[:cut]) in plant and stem(word[cut:]) in plant:
            return [word[:cut], word[cut:]]
    return [word]


def full_forms(word: str, glossary: Collection[str], *, has_full_stop: bool) -> list[str]:
    """Returns the glossary's words that a description's word may be short for.

    It is cut short with a full stop, as "Col." is, or it has lost its vowels, as "CMPR" has.
    """
    if has_full_stop:
        return [each for each in glossary if each.startswith(word) and len(each) > len(word) + 1]
    if len(word) < _MIN_PART or re.search("[aeiou]", word[1:]):
        return []
    pattern = re.compile("+[aeiouy]*".join(word))
    return [each for each in glossary if pattern.match(each)]


def _without_french_ending(word: str) -> str:
    return re.sub("eur$", "or", re.sub("iqu$", "ic", word))
