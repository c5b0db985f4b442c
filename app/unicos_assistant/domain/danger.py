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
from collections.abc import Iterator
from functools import cache

from unicos_assistant.domain import danger_phrases as phrases
from unicos_assistant.domain.danger_clauses import clauses_of
from unicos_assistant.domain.danger_look_alikes import HARMLESS
from unicos_assistant.domain.danger_words import ARTICLE, PERSON, any_of

_CONTEXT_CHARACTERS = 160
"""How many characters on each side of a phrase can explain it, in a clause without punctuation."""


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b{pattern}\b")


def _ending_with(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern for the words just before a phrase."""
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


def is_life_at_risk(text: str) -> bool:
    """Returns whether any clause of the text, however long, reports danger to people."""
    clauses = clauses_of(text)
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
    """Tells whether a harmless phrase holds the end of the match. "Smoke detector going off" has none that
    does.
    """
    nearby = max(match.start() - _CONTEXT_CHARACTERS, 0), match.end() + _CONTEXT_CHARACTERS
    return any(
        each.start(1) < match.end() <= each.end(1)
        for pattern in _harmless_patterns()
        for each in pattern.finditer(clause, *nearby)
    )


@cache
def _harmless_patterns() -> list[re.Pattern[str]]:
    """Most questions hold no word of danger, so these are compiled only when one does."""
    return [re.compile(rf"\b(?=({each})\b)") for each in HARMLESS]


def _is_explained(clause: str, match: re.Match[str], *, is_confirmed: bool) -> bool:
    """Tells whether the words around a phrase explain it away.

    They end at the nearest "and", since another event may follow it.
    """
    before = _CONJUNCTION.split(
        clause[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
    )[-1]
    after = _CONJUNCTION.split(clause[match.end() : match.end() + _CONTEXT_CHARACTERS])[0]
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
    """Tells whether a negation stands right before the phrase.

    One further off does not count, since many messages have no punctuation.
    """
    if _DOUBT.search(before) or _NEVER_LIKE_THIS.match(after):
        return False
    return bool(_NEGATED.search(before))


def _is_past(before: str, phrase: str, after: str) -> bool:
    """Tells whether the event is dated in the past.

    A bare past tense is not enough: "there was an explosion" may be seconds old.
    """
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
