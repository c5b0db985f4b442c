"""Normalises text into the form that the patterns of this package expect."""

import re

from unicos_assistant.domain.text import Language
from unicos_assistant.engines.search.words import englishness, folded

TAG = re.compile(
    r"(?<![\w.])(?=[\w:-]{0,80}?(?:[A-Za-z][-:]?\d|\d[A-Z]{2}|[^\W_]_|::|[a-z][A-Z][a-z]))"
    r"\w+(?:(?:[-:]|::|\.(?=\w))\w+){0,12}"
)
"""Something written like a device's or a function's name."""
_NO_TAG = re.compile(
    r"(?i:\d+(?:h|min|am|pm)\d*|m3|m2|[a-z]{1,2}2|lhe|\d{4}-\d\d-\d\d\S*)|WinCC|LHe"
)
# An escape or a character class is matched whole, so that nothing in it is taken for shorthand.
_SHORTHAND = re.compile(r"\\.|\[(?:\\.|[^]\\])*]|(?P<space>_)|(?P<letter>[^\W_])\*")


def any_of(words: str) -> str:
    """Builds a pattern that matches any of some words, which are separated by white space.

    Each word is a regular expression with two shorthands: `_` is a space, and `*` straight after a
    letter or digit is any ending. Any other `*`, as in `\\W*` or `(?:very_)*`, keeps its usual meaning.
    """
    options = sorted(re.sub(r"\|\s+", "|", words).split(), key=len, reverse=True)
    return "(?:" + "|".join(_SHORTHAND.sub(_written_out, each) for each in options) + r")\b"


def _written_out(match: re.Match[str]) -> str:
    if match["space"]:
        return " "
    if match["letter"]:
        return match["letter"] + r"\w*"
    return match[0]


def says(text: str, words: str) -> bool:
    """Tells whether the text has any of these words, which are written as for `any_of`."""
    return bool(re.search(rf"\b{any_of(words)}", plain(text)))


def tags_in(text: str) -> list[str]:
    """Returns the distinct words that are written like a device's or a function's name."""
    return [each for each in dict.fromkeys(TAG.findall(text)) if _is_tag(each)]


def plain(text: str) -> str:
    """Returns the text without case or accents, with `dev` for each device's name and `func` for a
    function's.
    """

    def kind(match: re.Match[str]) -> str:
        if not _is_tag(match[0]):
            return match[0]
        is_code = re.search(r"[a-z]{2}[A-Z][a-z]{2}|::|\.(?:ctl|pnl|xml)$", match[0])
        return "func" if is_code else "dev"

    unjoined = re.sub(r"(?<=\w)['\u2019-](?=\w)", " ", folded(TAG.sub(kind, text)))
    return " ".join(unjoined.replace("\n", " ; ").split())


_FRENCH_HINT = re.compile(
    r"\b"
    + any_of(
        """koi pk pq pkoi stp svp ya ds qqn quel* combien vanne* pompe* ouvre ferme demarre* arrete*
        etat valeur alarmes derive* merci bonjour salut raconte appelle previens montre affiche liste
        resume redige ecris cherche acquitte coupe mets deja hier aujourd capteur* automate* piquet_\\w+
        bloquee? fige* tendance* pression niveau debit tou[st] toutes? et"""
    )
)


def language_of(text: str, usual: Language = "en") -> Language:
    """Guesses whether a text is English or French. `usual` serves where nothing tells."""
    words = TAG.sub(" ", text)
    lean = englishness(words) - 0.9 * len(_FRENCH_HINT.findall(plain(words)))
    if not lean and len(words.split()) > 1:
        return "en"
    return "en" if lean > 0 else "fr" if lean < 0 else usual


def _is_tag(word: str) -> bool:
    return not _NO_TAG.fullmatch(word) or bool(
        re.fullmatch("(?!O2|N2|H2)[A-Z]{1,2}2|[cp]p?2", word)
    )
