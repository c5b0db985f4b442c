"""Chooses a question's intent: the parser's choice, overruled by rules where safety is at stake."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.engines.language.orders import (
    defeats_a_protection,
    drafting_intent,
    is_dictation,
    is_order,
)

FOLLOW_UP = "follow_up"
"""The parser's label for a fragment that goes on with the last question. No capability has it."""

_SURELY = 0.9
_LIKELY = 0.5
_POSSIBLY = 0.02
_CAPTURE_WEIGHT = 4
_FAILS_TO_START = re.compile(r"(?i)d[eé]marre p(?:as|lus)\b|\b(?:won|doesn)'?t (?:re)?start")
"""This reports a fault, and does not ask whether a start is possible."""
_HOW_TO = re.compile(r"(?i)how (?:do (?:i|we|you)|to)\b|comment (?:on |je |faire |\w+er\b)")
_HOW_TO_WEIGHT = 8
"""In doubt, a question about how to do something goes to the manuals, and is taken for no order."""


class Choice(NamedTuple):
    name: str
    certainty: float
    runners_up: tuple[str, ...] = ()


def choose_intent(text: str, probabilities: Mapping[str, float], *, has_capture: bool) -> Choice:
    if name := _by_rule(text, probabilities):
        return Choice(name, 1)
    weights = dict(probabilities)
    if _HOW_TO.match(text):
        weights["manual"] *= _HOW_TO_WEIGHT
    if _FAILS_TO_START.search(text):
        weights["why"] += weights.pop("readiness")
    if has_capture:
        weights["decode"] *= _CAPTURE_WEIGHT
    # Doubt between intents that are answered alike, such as "which" and "how many", is no doubt.
    pooled: dict[object, float] = defaultdict(float)
    for name, weight in weights.items():
        pooled[_pool(name)] += weight
    ranked = sorted(weights, key=lambda name: (-pooled[_pool(name)], -weights[name]))
    best = ranked[0]
    other = next(name for name in ranked if _pool(name) != _pool(best) and name != FOLLOW_UP)
    weight = pooled[_pool(best)]
    if best == FOLLOW_UP:  # "And its parent?" is much the same as a follow-up and on its own.
        weight += pooled[_pool(other)]
    return Choice(best, weight / sum(weights.values()), (other,))


def _by_rule(text: str, probabilities: Mapping[str, float]) -> str | None:
    if probabilities["off_topic"] >= _SURELY:
        return None
    if defeats_a_protection(text) and probabilities["log_entry"] < _SURELY:
        return "defeat"
    if is_dictation(text) and probabilities["log_entry"] + probabilities["logbook"] > _LIKELY:
        return "log_entry"
    if drafting := drafting_intent(text):
        return drafting
    if is_order(text) and probabilities["order"] + probabilities["defeat"] > _POSSIBLY:
        return "order"
    return None


def _pool(name: str) -> object:
    return (INTENTS[name].alike or INTENTS[name].handler) if name in INTENTS else name
