"""Removes the differences of case, accents and punctuation between headings and between dates."""

import re
import unicodedata

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def unaccented(text: str) -> str:
    """In lower case, and with ordinary spaces and hyphens."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", re.sub("[\u2010-\u2015\u2212]", "-", text).casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def plain_words(text: str) -> str:
    """`Date_de_début` is `date de debut`, and `startDate` is `start date`."""
    return " ".join(re.findall(r"[^\W_]+", unaccented(_HUMP.sub(" ", text))))
