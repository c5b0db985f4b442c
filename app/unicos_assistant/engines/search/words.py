"""Splits a text into the terms by which it is found, and guesses its language."""

import re
import threading
import unicodedata

import Stemmer

_ENGLISH = frozenset(
    """a about after all also an and any anyone anything are as at be been before being but by can
    could did do does done for from had has have how i if in into is it its me my of on or our s
    should so some such than that the their them then there these they this those to was we were what
    when where which who why will with would you your""".split()  # noqa: SIM905
)
_FRENCH = frozenset(
    """a apres as au aux avant avec c ce ces cet cette comment d dans de des dois doit du elle en est
    et ete etre faire faut il ils j je l la le les leur m mais me n ne nous on ont ou par pas peut
    pour pourquoi qu quand que quel quelle quelles quels qui quoi s sa sans se ses si sont sur t un
    une vous y""".split()  # noqa: SIM905
)
# A single letter may be one in a widget's corner, and OFF and ON are states.
_STOP_WORDS = frozenset(word for word in _ENGLISH | _FRENCH if len(word) > 1) | {"a"}
_WORD = re.compile(r"[^\W_]+")
_ELISION = re.compile(r"\b[cdjlmnst]['\u2019]|['\u2019][st]\b")
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_CONDENSED_CHARACTERS = 360
_stemmers = threading.local()


def folded(text: str) -> str:
    """Returns the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("œ", "oe")


def folded_by_letter(text: str) -> str:
    """Folds a text and keeps its length, so that an index means the same in both."""
    return "".join((folded(each) or " ")[0] for each in text)


def unjoined(name: str) -> str:
    """Splits an identifier into words: `getAlias_list` becomes `get Alias list`."""
    return _CAMEL_CASE_BREAK.sub(" ", name).replace("_", " ")


def words(text: str) -> list[str]:
    return _WORD.findall(_ELISION.sub(" ", folded(text)))


def terms(text: str) -> list[str]:
    """Returns the stems of the words that carry meaning.

    One stemmer serves both languages, since a question is often too short to tell which it is in.
    """
    joined = dict.fromkeys(word for word in _WORD.findall(text) if _CAMEL_CASE_BREAK.search(word))
    everything = words(" ".join([text, *map(unjoined, joined)]))
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english")
    return list(
        _stemmers.english.stemWords([word for word in everything if word not in _STOP_WORDS])
    )


def condensed(text: str) -> str:
    """Shortens a long text to its first few dozen words that carry meaning, each once."""
    if len(text) <= _CONDENSED_CHARACTERS:
        return text
    kept = dict.fromkeys(word for word in _WORD.findall(text) if folded(word) not in _STOP_WORDS)
    return " ".join(kept)[:_CONDENSED_CHARACTERS]


def englishness(text: str) -> int:
    """Scores above zero for English, below for French or another accented language, else zero."""
    plain = _WORD.findall(folded(text))
    accented = sum(not word.isascii() for word in _WORD.findall(text) if word.islower())
    return sum((word in _ENGLISH) - (word in _FRENCH) for word in plain if len(word) > 1) - accented
