"""Cuts a request into groups, which follow each other, and each group into phrases."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unicos_assistant.engines.language.plain import any_of
from unicos_assistant.engines.procedures.requests.verbs import ANY_VERB, Verb, verb_of
from unicos_assistant.engines.search.words import folded_by_letter

QUOTATION = r"[\"“«]([^\"”»]+)[\"”»]"
AT_ONCE = any_of(
    """in_parallel en_parallele simultaneously simultanement concurrently together ensemble
    at_the_same_time en_meme_temps (?:all_)?at_once"""
)
_LEADS = (
    "(?:" + any_of("please first second third next lastly now also just d.abord") + r"[,:]?\s+)*"
)
_POLITE = any_of(
    "please (?:can|could|would)_you i_(?:want|need|would_like)_to i.d_like_to peux.tu je_veux"
)
# The words before "script" or "procedure" are dropped, so none of them may say what is to be done.
_DRAFTING = any_of(
    """draft write make create build prepare generate compose sketch give show get put_together
    (?:draw|write|set)_up help need want would like i we me us you a an the new short simple quick small
    little python test dry.run simulate rehearse run execute what.s what is of please just let.s
    redige[rz]? ecri[st] ecrire ecrivez fais faire faites cree[rz]? prepare[rz]? genere[rz]? donne[rz]?
    montre[rz]? simule[rz]? lance[rz]? moi nous un une le la petite? quelle est il me faut je voudrais"""
)
_KIND_OF_DRAFT = any_of("script procedure sequence check.?list routine macro")
_PREAMBLE = re.compile(
    rf"\s*(?:{_POLITE},? )*"
    rf"(?:(?:{_DRAFTING}[ -]){{0,10}}{_KIND_OF_DRAFT}(?: {any_of('that which to qui pour for')}|\s?:)"
    r"|(?:dry.run(?: of)?|simulate|simuler?|rehearse)\b ?:?)?\s*"
)
_DO_NOT_RUN = re.compile(
    r"[,;.:(-]? ?\b(?:(?:but|and|mais|et) )?"
    + any_of(
        """(?:don.?t|do_not)_(?:run|execute)_it(?:_yet)? without_(?:running|executing)_it
        (?:(?:as|just|only|in)_a_)?dry.run(?:_only)? a_blanc
        sans_(?:l.|l[ae]s?_|rien_)?(?:executer|lancer)
        ne_(?:l.|l[ae]s?_)(?:execute|lance)z?_pas(?:_encore)?"""
    )
    + r"[\s.!)]{0,9}$"
)
_FREE_TEXT = re.compile(
    rf"\b(?:{Verb.ASK.value}|{Verb.LOG.value}.{{0,40}}?(?::|\b(?:that|que|saying)\b))"
)
"""The start of a message, whose last words are its own and must not be taken for an ending."""
_THEN = re.compile(
    r"(?:^|\n)[ \t]*(?:\d{1,3}[.)]|[-*•]) |[\n;]|\.(?=\s)|\b(?:thanks|thank you|merci)\b"
    rf"|\b(?:and |et )?{any_of('then afterwards after_that finally puis ensuite enfin')}"
)
_OPENING = re.compile(rf"[\s,]*{_LEADS}(?:(?P<at_once>{AT_ONCE})[,:]?\s+)?")
_AND = re.compile(
    rf"(?:,? (?P<beside>while|pendant que|(?:and|et),? {AT_ONCE})|,? and|,? et|,),? +"
    rf"{_LEADS}(?={ANY_VERB})"
)


class Phrase(NamedTuple):
    """The words of one action, with its verb if it begins with one."""

    verb: Verb | None
    typed: str
    is_beside: bool
    """It runs while the phrase before it does."""


class PhraseGroup(NamedTuple):
    """The phrases between one "then" and the next."""

    phrases: list[Phrase]
    is_at_once: bool


def without_framing(request: str) -> str:
    """Removes an opening such as "could you write a script that" and an ending such as "don't run it"."""
    text = folded_by_letter(request)
    opening, ending = _PREAMBLE.match(text), _DO_NOT_RUN.search(text)
    start = opening.end() if opening else 0
    if ending and not _FREE_TEXT.search(text, start):
        return request[start : ending.start()]
    return request[start:]


def says_not_to_run(request: str) -> bool:
    """Tells whether the request ends with words such as "but don't run it"."""
    return bool(_DO_NOT_RUN.search(folded_by_letter(request)))


def phrase_groups(request: str) -> Iterator[PhraseGroup]:
    """Cuts a request at each "then", full stop or item of a list."""
    # Nothing inside a quotation is a joint.
    text = re.sub(QUOTATION, lambda quoted: "_" * len(quoted[0]), folded_by_letter(request))
    start = 0
    for joint in (*_THEN.finditer(text), None):
        end = joint.start() if joint else len(text)
        opening = _OPENING.match(text, start, end)
        if opening and (text[opening.end() : end].strip(" \r.,!?") or opening["at_once"]):
            own = slice(opening.end(), end)
            yield PhraseGroup(list(_phrases(request[own], text[own])), bool(opening["at_once"]))
        start = joint.end() if joint else end


def _phrases(typed: str, text: str) -> Iterator[Phrase]:
    start, is_beside, verb = 0, False, verb_of(text)
    for joint in _AND.finditer(text):
        following = verb_of(text[joint.end() :])
        if verb is Verb.SCAN and following is Verb.READ:
            continue  # It is read at each point of the scan.
        yield Phrase(verb, typed[start : joint.start()], is_beside)
        start, is_beside, verb = joint.end(), bool(joint["beside"]), following
    yield Phrase(verb, typed[start:], is_beside)
