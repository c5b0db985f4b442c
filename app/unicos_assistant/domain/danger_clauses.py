"""Normalises a text and splits it into the clauses that `danger.py` judges."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import OSA

from unicos_assistant.domain import danger_spellings as spellings
from unicos_assistant.domain.danger_words import PERSON

_CONTRACTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(is|are|was|were|do|does|did|has|have|had|could|would|should)n'?t\b", r"\1 not"),
        (r"\b(there|he|she|it|what|that|someone|somebody|nobody)'?s\b", r"\1 is"),
        (r"\bi'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'s\b", ""),
        (r"^\W*(?:112|911|999)\W*$", "emergency_number"),
        (r"\bno[ -]?one\b", "nobody"),
        (r"\bsome one\b", "someone"),
        (r"\b(?:il )?y'?a\b", "il y a"),
        (r"\b(help|moi) ?!", r"\1 exclamation!"),
        (r"(?<![\d.,])1[0-9](?:[.,]\d+)? ?(?:%|percent\b|pour ?cent\b)", " low_percentage "),
        (
            r"\b(call|dial|ring|phone|le) (?:112|911|999|144|118|74444|15|18)\b",
            r"\1 emergency_number",
        ),
    )
]
_TOKEN = re.compile(r"\w+(?:[.,:]\d+)*|[.,;:!?()\n]|\s-+\s")
_MARKERS = ("low_percentage", "emergency_number")
_FORMULAS = frozenset(["o2", "co2", "n2", "ln2", "h2", "h2s", "nh3", "sf6"])
_HAZARD_TAG = re.compile(r"(?:odh|o2|gas|fire|smoke)[_\d]")
_CORRECTIONS = {typo: word for word, typos in spellings.SPELLINGS.items() for typo in typos.split()}
_CLAUSE_END = re.compile(
    r" ?\| ?| (?:but|however|although|because|while|whereas|mais|parce que|alors que|pendant que) "
    rf"| (?:and|so|et|donc) (?=(?:now|there|it|i|we|they|il|elle|on|je|ca|maintenant|{PERSON}) )"
)
_NEW_STATEMENT = re.compile(
    r"(?<!\bif)(?<!\bcase)(?<!\bwhen)(?<!\bwhenever)(?<!\bsure)(?<!\bthink)(?<!\bsuppose)(?<!\bimagine)"
    r"(?<!\bsi)(?<!\bs)(?<!\bquand)(?<!\bou)(?<!\bqu)(?<!\blorsqu)"
    r" (?=(?:there is|there are|it is|he is|she is|i see|i smell|we have"
    r"|il y a(?! \w+ (?:jours|semaines|mois|ans))|ca sent)\b)"
)


def clauses_of(text: str) -> list[str]:
    """Returns each distinct clause, in the form that `danger_words.py` describes."""
    decomposed = unicodedata.normalize("NFKD", re.sub("[\u2018\u2019`\xb4]", "'", text).casefold())
    plain = "".join(
        each for each in decomposed if unicodedata.category(each) not in ("Mn", "Cf")
    ).replace("œ", "oe")
    for contraction, replacement in _CONTRACTIONS:
        plain = contraction.sub(replacement, plain)
    words = " ".join(map(_normalised, _TOKEN.findall(plain)))
    clauses = (
        clause.strip() for part in _CLAUSE_END.split(words) for clause in _NEW_STATEMENT.split(part)
    )
    return list(dict.fromkeys(filter(None, clauses)))


@lru_cache(maxsize=4096)
def _normalised(token: str) -> str:
    """Returns `|` for punctuation, a kind for a name or a number, and a word without its typos."""
    if token in _MARKERS or token in _FORMULAS:
        return token
    if not re.match(r"\w", token):
        return "|"
    if token[0].isdigit():
        return "year_number" if re.fullmatch(r"(?:19|20)\d\d", token) else "number"
    if not token.isalpha():
        return "hazard_tag" if _HAZARD_TAG.match(token) else "tag"
    return _without_typos(token)


def _without_typos(word: str) -> str:
    """Mends held keys ("fiiire"), and one typo in a long word of danger, or two in a very long one."""
    word = re.sub(r"(.)\1{2,}", r"\1", word)
    if word in _CORRECTIONS:
        return _CORRECTIONS[word]
    if len(word) < 5 or word in spellings.NOT_SLIPS or word.startswith(spellings.OFTEN_MISTYPED):
        return word
    for meant in spellings.OFTEN_MISTYPED:
        typos = 2 if len(meant) > 9 else 1
        if meant[0] == word[0] and OSA.distance(word, meant, score_cutoff=typos) <= typos:
            return meant
    return word
