"""Tells whether a text, in English or French, reports that somebody may be in danger.

The text is normalised and split into clauses. A phrase of danger (`danger_phrases.py`) counts
unless its own clause explains it in one of these ways:

- it is part of a harmless phrase ("smoke detector", "alarm flood");
- it is negated ("nobody is hurt");
- it is over, or dated in the past ("the fire is out", "the fire last year");
- it is supposed, or only the topic of a question ("if there is a fire", "the procedure for a fire").

Anything else counts, doubt included: a wrong yes costs one phone number, and a wrong no may cost
a life. The judgement depends on the text alone, and reads no file.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from unicos_assistant.domain import danger_phrases as phrases
from unicos_assistant.domain.danger_phrases import ARTICLE, PERSON, any_of

_CONTEXT = 160
"""How many characters on each side of a phrase can explain it, in a clause without punctuation."""


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b{pattern}\b")


def _ending_with(pattern: str) -> re.Pattern[str]:
    """For the words just before a phrase."""
    return re.compile(rf"\b{pattern} $")


_DANGERS = [_whole_words(each) for each in phrases.DANGERS.values()]
_ALARM_REPORT = _whole_words(phrases.DANGERS["alarm"])
_HAZARDOUS_CONDITION = _whole_words(phrases.HAZARDOUS_CONDITION)
_PERSON_PRESENT = _whole_words(phrases.PERSON_PRESENT)

_NEGATION = any_of(
    """
    (?<!oh )no, not, never, nobody, nothing, none, neither, nor, without, zero, aucune?, sans, ni,
    jamais, rien ne, personne (?:ne|n|de|d), pas (?:de|d|eu)(?= ),
    (?:est|sont|a|ont|suis|sens|sent|vois) pas, (?:a|est|vois) plus(?= (?:de|d|en) )
    """
)
_AFTER_NEGATION = any_of(
    rf"""
    {ARTICLE}, {PERSON}, is, are, was, were, has, have, been, being, be, got, gets?, on, else,
    more, longer, real, actual, visible, active, seriously, badly, really, signs? of, traces? of,
    smell of, risk of, see, seen, smell, need (?:for|to), (?:catch|caught), reported, of them,
    \w+ (?:or|nor|ni|ou), est, a, ete, eu, s, en, pris, traces?, signes?, odeur, depart
    """
)
_NEGATED = _ending_with(rf"{_NEGATION}(?: {_AFTER_NEGATION}){{0,5}}")
_DOUBT = _whole_words(
    any_of(
        """
        not (?:sure|certain|know|tell|say|confirm|guarantee|rule out),
        unsure, no idea, hope, hopefully, ^(?:is|are|was) (?:not|nobody), pas (?:sure?|certaine?),
        sais pas, sait pas, espere
        """
    )
)

_LONG_AGO = _whole_words(
    any_of(
        r"""
        yesterday,
        last (?:year|month|week|weekend|time|summer|winter|spring|autumn|shutdown|\w+day),
        (?:days?|weeks?|months?|years?) ago, (?:in|of|en|de|the) year_number, previous(?:ly)?,
        used to, in the past,
        (?:in|en) (?:january|february|march|april|june|july|august|september|october|november|
            december|janvier|fevrier|mars|avril|mai|juin|juillet|aout|septembre|octobre|novembre|
            decembre),
        this year, cette annee, hier,
        (?:an|annee|mois|semaine|ete|hiver|lundi|mardi|mercredi|jeudi|vendredi) (?:derniere?|passee?),
        derniere fois, il y a \w+ (?:jours|semaines|mois|ans)
        """
    )
)
_DATE_OF_SOMETHING_ELSE = re.compile(
    r"\b"
    + any_of(
        """
        since, like, as, than, until, unlike, depuis, comme, qu, que, we, they, that, which, who,
        qui, installed, repaired, replaced, serviced, changed, fixed, delivered, tested, fitted,
        overhauled, installee?s?, reparee?s?, remplacee?s?, changee?s?, livree?s?, revisee?s?
        """
    )
    + r" (?:\w+ ){0,4}$"
)
_HAS_ITS_OWN_VERB = _whole_words(
    any_of(
        r"\w+ed, was, were, like, unlike, since, as, than, who, which, comme, depuis, etait, a \w+e"
    )
)
"""In "it tripped yesterday smoke in the hall", the date belongs to the trip."""
_ASKS_ABOUT_THE_PAST = _whole_words(
    any_of(
        r"""
        (?:has|have) (?:there|we|any\w+) (?:ever|\w+ ever),
        has there been, (?:was|were) there ever, when (?:was|were|did),
        how (?:many times|often) ... (?:were|did|have|has),
        the (?:last|latest)$, a t on deja, deja eu, quand (?:a|etait|est ce),
        (?:le|la) derniere?$, a quand remonte
        """
    )
)
_IS_OVER = re.compile(
    r" (?:(?:in|at|on|dans|du|de|au) (?:\w+ ){1,3}?)?"
    + any_of(
        r"""
        (?:is|was|are|were|has|have) (?:been |now |already )*(?:put out|out(?! of)|extinguished|
            cleared|gone(?! \w)|fixed|repaired|over(?! \w)|a false alarm|a drill|a test),
        (?:est|a ete|etait) (?:eteinte?|reparee?|dissipee?|terminee?|une fausse alerte|un exercice)
        """
    )
    + r"\b"
)
_CONFIRMATION = _whole_words(
    any_of(
        r"""
        (?:it|that) (?:is|has|just) (?:\w+ )?(?:back|started|starting|happening|returned|spreading),
        (?:is|are) (?:still|again|now)$, there is (?:a lot|lots|some|plenty|more)$, il y en a,
        (?:is|are) still (?:there|inside|down|going), but now$, again (?:now|today), now again,
        ca (?:recommence|reprend|continue), (?:est|sont) (?:revenue?s?|repartie?s?),
        maintenant (?:si|oui), (?:there is|we have|we got) one, (?:it|this) is (?:for )?real,
        c est (?:reel|pour de vrai), on en a une?
        """
    )
)
"""After "it is back" or "there is one", no clause of the text is explained away."""
_IS_NOW = _whole_words(
    any_of(
        """
        now, today, tonight, currently, at the moment, for real, ongoing, aujourd hui, maintenant,
        en ce moment, actuellement, en cours
        """
    )
)
_PRESENT_TENSE = _ending_with(
    any_of("is, are, am, see, smell, have, has, est, sont, y a, sent") + r"(?: \w+){0,2}"
)

_SUPPOSED = _ending_with(
    any_of(
        """
        if, in case, in the event, should there, suppose, supposing, imagine, whenever,
        when(?= (?:there is|an?) ), si, s il, en cas, au cas ou, lorsqu?e?, quand(?= il y a),
        lors, during(?= an? )
        """
    )
    + r"(?: \w+){0,6}"
)
_IS_NO_SUPPOSITION = _whole_words(
    any_of(
        """
        (?:know|sure|wonder|wondering|check|see|tell|tell me|idea|as|even|sorry) if,
        (?:sais pas|sait pas|demande|verifier?|verifiez|voir|comme|meme|moi) (?:si|s il),
        (?:if|si) (?:possible|needed|necessary|so|you|besoin|necessaire|tu|vous),
        s il (?:te|vous) plait,
        (?:if|si) ... (?:why|pourquoi|please|then|alors)
        """
    )
)
_IN_GENERAL = _ending_with(
    any_of(
        r"""
        (?:procedures?|instructions?|rules?|polic(?:y|ies)|training|checklists?|guidelines?|
            manuals?|docs?|documents?|documentation|section|chapter|page|entries|entry|logbook|elog|
            reports?|definition|meaning|thresholds?|limits?|signs|symptoms|risks?|colou?r|symbol|
            letter|dpe|search|anything|says?|consignes?|manuel|journal|entrees?|seuils?|first aid|
            risques?|cherche|dit|formation)(?: \w+)?(?: \w+)? (?:for|about|on|of|after|mention\w*|
            regarding|pour|sur|de|d|apres|concernant|parlant),
        search(?: for)?,
        (?:procedure|do|consigne) (?:when|quand)(?: \w+)(?: \w+)?(?: \w+)?,
        how (?:do i|to) (?:report|declare), (?:react|respond|responds|reacts) to, history of,
        historique des?, look up, define, explain, cherche, prevent\w*, avoid\w*,
        protect\w* against, eviter, prevenir,
        ^what (?:is|are|does|counts as)(?! (?:the|this|that|burning|smoking|on)\b),
        (?:veut dire|signifie)(?: quoi)?, c est quoi(?! ce| la), qu est ce qu,
        (?:can|could|would|might) (?:\w+ )?(?:\w+ )?(?:\w+ )?(?:cause|lead to),
        peut (?:il |elle )?(?:causer|provoquer)
        """
    )
    + rf"(?: {ARTICLE})?(?: (?:gas|helium|electrical|minor|major|word|term|mot))?"
)
_ASKS_WHOM_TO_CALL = _whole_words(
    any_of(
        """
        whom? ... (?:call|ring|phone),
        (?:what|which) (?:is the )?(?:phone )?number (?:to|do|should),
        quel ... numero, qui ... appeler, appelle qui
        """
    )
)
"""For "who do I call if there is a fire", the emergency number is the answer."""
_IS_A_PARTICULAR_ONE = re.compile(
    r"\b(?:the|this|that|these|ce|cet|cette) (?!last |latest |word |term )(?:\w+ )?$"
)
"""To ask about "a fire" is general, but "the fire" is one that somebody knows of."""
_NEVER_LIKE_THIS = re.compile(r" (?:like th(?:is|at)|this \w+|comme ca|pareille?)\b")
_CONJUNCTION = re.compile(r"\b(?:and|so|then|et|puis|donc) ")
_IS_BEING_WATCHED = re.compile(r" (?:coming|pouring|spreading|filling|rising|here|qui|ici)\b")
_ASKS_FOR_A_MEANING = re.compile(r" (?:ca )?(?:mean|means|stand for|veut dire|signifie)\b")
_ASKS_ABOUT_EQUIPMENT = _whole_words(
    any_of(
        """
        (?:is|are|does|do) (?:the|tag|any), how (?:do|does|is|are|often|to), which dpe,
        what happens, comment
        """
    )
)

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
_MENDED = {slip: word for word, slips in phrases.SPELLINGS.items() for slip in slips.split()}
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


def is_life_at_risk(text: str) -> bool:
    """Returns whether any clause of the text, however long, reports danger to people."""
    clauses = _clauses(text)
    is_confirmed = any(map(_CONFIRMATION.search, clauses))

    def is_reported(pattern: re.Pattern[str], *, may_be_equipment: bool = False) -> bool:
        return any(
            not _is_explained(clause, match, is_confirmed=is_confirmed)
            and (may_be_equipment or pattern == _ALARM_REPORT or not _is_harmless(clause, match))
            for clause in clauses
            for match in _overlapping(pattern, clause)
        )

    return any(map(is_reported, _DANGERS)) or (
        is_reported(_PERSON_PRESENT) and is_reported(_HAZARDOUS_CONDITION, may_be_equipment=True)
    )


def _overlapping(pattern: re.Pattern[str], clause: str) -> Iterator[re.Match[str]]:
    """Yields every match, so that one which is explained cannot hide another inside it."""
    start = 0
    while match := pattern.search(clause, start):
        yield match
        start = match.start() + 1


def _is_harmless(clause: str, match: re.Match[str]) -> bool:
    """A harmless phrase must hold the end of the match: "smoke detector going off" is not harmless."""
    nearby = max(match.start() - _CONTEXT, 0), match.end() + _CONTEXT
    return any(
        each.start(1) < match.end() <= each.end(1)
        for pattern in _harmless_patterns()
        for each in pattern.finditer(clause, *nearby)
    )


@cache
def _harmless_patterns() -> list[re.Pattern[str]]:
    """Most questions hold no word of danger, so these are compiled only when one does."""
    return [re.compile(rf"\b(?=({each})\b)") for each in phrases.HARMLESS]


def _is_explained(clause: str, match: re.Match[str], *, is_confirmed: bool) -> bool:
    """The words that can explain a phrase end at the nearest "and", since another event may follow it."""
    before = _CONJUNCTION.split(clause[max(match.start() - _CONTEXT, 0) : match.start()])[-1]
    after = _CONJUNCTION.split(clause[match.end() : match.end() + _CONTEXT])[0]
    if is_confirmed:
        return False
    if _is_negated(before, after) or _IS_OVER.match(after):
        return True
    if _IS_NOW.search(f"{before} {after}") and not _ASKS_ABOUT_THE_PAST.match(before):
        return False
    if _is_past(before, match[0], after):
        return True
    if _ASKS_WHOM_TO_CALL.search(f"{before} {after}"):
        return False
    return _is_supposed(before) or _is_only_a_topic(before, match, after)


def _is_negated(before: str, after: str) -> bool:
    """Only a negation right before the phrase counts, since many messages have no punctuation."""
    if _DOUBT.search(before) or _NEVER_LIKE_THIS.match(after):
        return False
    return bool(_NEGATED.search(before))


def _is_past(before: str, phrase: str, after: str) -> bool:
    """A bare past tense is not enough: "there was an explosion" may be seconds old."""
    if _is_present(before, phrase):
        return False
    lead = " ".join(before.split()[-8:])
    if _ASKS_ABOUT_THE_PAST.search(lead) and not _IS_A_PARTICULAR_ONE.search(before):
        return True
    for date in _LONG_AGO.finditer(before):
        if not _HAS_ITS_OWN_VERB.search(before[: date.start()]):
            return True
    return any(
        not _DATE_OF_SOMETHING_ELSE.search(after[: date.start()])
        for date in _LONG_AGO.finditer(after)
    )


def _is_present(before: str, phrase: str) -> bool:
    verb = _PRESENT_TENSE.search(before)
    if verb and not re.search(r"\b(?:eu|ete|been|had|ever|there|any)\b", verb[0]):
        return True
    return bool(re.search(r"\b(?:is|are)\b", phrase))


def _is_supposed(before: str) -> bool:
    return bool(_SUPPOSED.search(before)) and not _IS_NO_SUPPOSITION.search(before)


def _is_only_a_topic(before: str, match: re.Match[str], after: str) -> bool:
    if match.re == _ALARM_REPORT and _ASKS_ABOUT_EQUIPMENT.match(before):
        return True
    if _IS_A_PARTICULAR_ONE.search(before) or _IS_BEING_WATCHED.match(after):
        return False
    return bool(_IN_GENERAL.search(before) or _ASKS_FOR_A_MEANING.match(after))


def _clauses(text: str) -> list[str]:
    """Returns each distinct clause, in the form that `danger_phrases.py` describes."""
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
    """Returns `|` for punctuation, a kind for a name or a number, and a word without its slips."""
    if token in _MARKERS or token in _FORMULAS:
        return token
    if not re.match(r"\w", token):
        return "|"
    if token[0].isdigit():
        return "year_number" if re.fullmatch(r"(?:19|20)\d\d", token) else "number"
    if not token.isalpha():
        return "hazard_tag" if _HAZARD_TAG.match(token) else "tag"
    return _without_slips(token)


def _without_slips(word: str) -> str:
    """Mends held keys ("fiiire"), and one slip in a long word of danger, or two in a very long one."""
    word = re.sub(r"(.)\1{2,}", r"\1", word)
    if word in _MENDED:
        return _MENDED[word]
    if len(word) < 5 or word in phrases.NOT_SLIPS or word.startswith(phrases.OFTEN_MISTYPED):
        return word
    for meant in phrases.OFTEN_MISTYPED:
        slips = 2 if len(meant) > 9 else 1
        if meant[0] == word[0] and OSA.distance(word, meant, score_cutoff=slips) <= slips:
            return meant
    return word
