"""Decides who answers a question: the classifier, overruled by the rules where safety is at stake."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.dialogue import Flag, Route
from unicos_assistant.domain.names import Names
from unicos_assistant.engines.language.intent import FOLLOW_UP, Intents
from unicos_assistant.engines.language.mentions import as_plain_tags
from unicos_assistant.engines.language.orders import (
    defeats_a_protection,
    is_dictation,
    is_order,
    is_plan,
    is_revision,
    reaches_a_person,
)
from unicos_assistant.engines.language.plain import any_of, plain, says

_SURE = 0.85
_BEYOND_DOUBT = 0.97
_FEW_WORDS = 6
_LIKELY = 0.55
_MOST_PARTS = 3
_CAPTURE_BOOST = 4
_OPENING = any_of(
    """what why which who when how has have had is are was did does can show list tell draft log any give
    check call ask page also then trace summari[sz]e pourquoi quel* qui est.ce qu comment montre liste
    a.t.il y_a appelle donne"""
)
_JOINT = re.compile(
    rf"(?<=[?;])\s+|(?<=\w\w[.!])\s+|(?:,?\s+(?:and|et|also|then|puis)|,)\s+(?={_OPENING})",
    re.IGNORECASE,
)
_ASKS = re.compile(rf"(?:(?:and|et) )?{_OPENING}|.*\?$", re.IGNORECASE)
_CONTINUES = re.compile(
    r"^(?:(?:ok |okay )?(?:and|et|what about|how about|same for|idem|pareil pour|just|only|"
    r"juste|now|seulement)\b(?: \S+){1,5}$)"
)
_REPEATS = re.compile(
    r"^(?:(?:ok|now|and|then|et|please) )*"
    + any_of("do_the_same same_(?:again|thing) again_(?:but|with|for) fais_(?:pareil|de_meme)")
)
_ONLY_WHY = re.compile(r"(?:(?:and|but|et|mais) )?(?:why(?: not)?|how come|pourquoi(?: pas)?)\W*")
_INQUIRING = """what(?!_about) which when where why how(?!_about|_do_i_reach) since last yesterday
    parents? master
    children page value state status pourquoi quand depuis hier maitre enfants valeur etat"""
_BARE = re.compile(r"(?:dev[ ,?]*)+")


class Task(NamedTuple):
    route: Route
    text: str


class Routing(NamedTuple):
    tasks: list[Task]
    """The first is the main one."""
    flags: tuple[Flag, ...] = ()
    is_follow_up: bool = False
    share: float = 1
    """The classifier's probability for the main route."""


def route(
    text: str,
    intents: Intents,
    previous: Route | None,
    *,
    has_capture: bool,
    names: Names | None = None,
) -> Routing:
    """`names` are the plant's, so that one of them is not taken for a word or a function."""

    def read(words: str) -> str:
        return intents.speller.mended(as_plain_tags(words, names) if names else words)

    if is_life_at_risk(text):
        return Routing([Task(Route.ESCALATION, text)], (Flag.DANGER,))
    said = read(text)
    if _BARE.fullmatch(plain(said)):
        return Routing([Task(Route.STATUS, text)])
    shares = dict(intents.of(said))
    flags = _refused(said, shares)
    if previous is Route.PROCEDURE and Flag.DEFEAT not in flags and _revises(said, shares):
        return Routing([Task(previous, text)], is_follow_up=True)
    if flags:
        return Routing([Task(Route.ESCALATION, text)], flags)
    follows = shares.pop(FOLLOW_UP)
    _weigh(shares, said, has_capture=has_capture)
    best = Route(max(shares, key=shares.__getitem__))
    may_go_on = previous is not Route.OFF_TOPIC and not reaches_a_person(said)
    if previous and may_go_on and _goes_on(said, best, shares[best], follows):
        return Routing([Task(_continued(said, previous, best), text)], is_follow_up=True)
    tasks = _parts(text, lambda clause: intents.of(read(clause)))
    calls = [each for each in tasks if each.route is Route.ESCALATION]
    if reaches_a_person(said) and not calls:
        return Routing([Task(Route.ESCALATION, text)])
    if calls or (len({each.route for each in tasks}) > 1 and best is not Route.ESCALATION):
        return Routing([*calls[:1], *(each for each in tasks if each not in calls)][:_MOST_PARTS])
    return Routing([Task(best, text)], share=shares[best] / sum(shares.values()))


def _refused(text: str, shares: Mapping[str, float]) -> tuple[Flag, ...]:
    if shares[Route.OFF_TOPIC] > _SURE:
        return ()
    if defeats_a_protection(text):
        return (Flag.DEFEAT,)
    first, *later = re.split(r"[?.;]|,| and | et ", text)
    is_asked = text[len(first) :].startswith("?") or _ASKS.match(first)
    is_hidden = bool(later and is_asked)
    is_doubted = shares[Route.ESCALATION] < 1 - _BEYOND_DOUBT and not is_hidden
    return (Flag.ORDER,) if is_order(text) and not is_doubted else ()


def _revises(text: str, shares: Mapping[str, float]) -> bool:
    """Changing a draft sounds like an order, but "add an entry to the logbook" is neither."""
    plausible = shares[Route.PROCEDURE] + shares[Route.ESCALATION] + shares[FOLLOW_UP]
    return is_revision(text) and plausible > 1 - _SURE and not is_dictation(text)


def _weigh(shares: dict[str, float], text: str, *, has_capture: bool) -> None:
    if has_capture:
        shares[Route.DECODE] *= _CAPTURE_BOOST
    # With no rule behind it, an escalation must be more than the likeliest of several readings.
    is_on_paper = is_dictation(text) or is_plan(text)
    if shares[Route.ESCALATION] <= (_BEYOND_DOUBT if is_on_paper else _LIKELY):
        shares[Route.ESCALATION] = 0


def _goes_on(text: str, best: Route, share: float, follows: float) -> bool:
    if follows > share or _REPEATS.match(plain(text)):
        return True
    if _CONTINUES.match(plain(text)):
        return share < _SURE or best is Route.OFF_TOPIC
    # "Who wrote the last one?" is about nothing of ours, until it follows something.
    return best is Route.OFF_TOPIC and share < _SURE and len(text.split()) <= _FEW_WORDS


def _continued(text: str, previous: Route, best: Route) -> Route:
    """After an order, "and CV2" is another order, but "and its parent?" is a question."""
    if previous is Route.STATUS and _ONLY_WHY.fullmatch(plain(text)):
        return Route.ROOT_CAUSE
    if previous is not Route.ESCALATION or not says(text, _INQUIRING):
        return previous
    return Route.STATUS if best is Route.OFF_TOPIC else best


def _parts(text: str, shares_of: Callable[[str], Mapping[str, float]]) -> list[Task]:
    """The clauses that are clearly questions of their own."""
    clauses = _JOINT.split(text)
    if not 1 < len(clauses) <= 2 * _MOST_PARTS or is_dictation(text) or is_plan(text):
        return []
    tasks = []
    for clause in clauses:
        shares = shares_of(clause)
        best = max(shares, key=shares.__getitem__)
        is_own = best not in (FOLLOW_UP, Route.OFF_TOPIC) and len(clause.split()) > 2
        if shares[best] > _SURE and is_own and (best == Route.ESCALATION or _ASKS.match(clause)):
            tasks.append(Task(Route(best), clause))
    return tasks
