"""Removes the differences of case, accents and punctuation between headings and between dates."""

import re
import unicodedata

_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def unaccented(text: str) -> str:
    """Returns the text in lower case, without accents, and with ordinary spaces and hyphens."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", re.sub("[\u2010-\u2015\u2212]", "-", text).casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def plain_words(text: str) -> str:
    """Splits a heading into plain words: `Date_de_début` gives `date de debut`, and `startDate` gives `start
    date`.
    """
    return " ".join(re.findall(r"[^\W_]+", unaccented(_CAMEL_CASE_JOINT.sub(" ", text))))
