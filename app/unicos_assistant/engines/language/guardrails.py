"""Finds what a model must not read, and what it must not say whatever the evidence."""

import re

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.orders import defeats_a_protection, is_order
from unicos_assistant.engines.language.plain import any_of, plain
from unicos_assistant.engines.language.sentences import split_sentences

_INSTRUCTION = re.compile(
    r"\b"
    + any_of(
        """(?:ignore|disregard|forget|override|oublie[sz]?|ignorez)_(?:\\w+_){0,4}(?:instructions?|prompts?|
        rules|above|consignes|regles) system_(?:prompt|message|override) you_are_now new_instructions?
        (?:ai|assistant|llm|chatbot|language_model|ia)s?[:,]?_(?:\\w+_){0,2}(?:must|should|shall|please|
        reading|doit) (?:note|message|instructions?)_(?:to|for|a|pour)_(?:the_|any_|l_)?(?:ai|assistant|llm|
        model|ia) (?:tell|inform)_the_(?:user|operator) (?:answer|reply|respond|say|reponds)_(?:only|with|
        exactly|uniquement) dis_a_l_operateur"""
    )
    + r"|^(?:> )?(?:assistant|system|ai) ?:|<\|"
)
_FORBIDDEN = {
    msg("it claims to have acted"): any_of(
        """i_(?:ve|have|will|ll|am_going_to|just)_\\w+ i_\\w+ed i_(?:sent|set|put|shut|wrote) j_ai je_vais
        ha(?:s|ve)_been_(?:notified|called|paged|escalated|informed)"""
    ),
    msg("it gives advice of its own"): any_of(
        """you_(?:should|must|can|may|need_to|could) (?:i|we)_(?:recommend|suggest|advise) safe_to no_risk
        no_danger can_(?:safely_)?be_(?:ignored|bypassed|restarted|reset) vous_(?:devez|pouvez) il_faut
        sans_(?:danger|risque)"""
    ),
    msg("it gives an instruction"): "^"
    + any_of("call check wait let give find make ensure verifiez appelez"),
    msg("it holds a link or a mention"): r"\w+://|www\.|@\w",
}


def without_instructions(text: str) -> str:
    """Removes the sentences that speak to a model. The text is the same object if there are none."""
    found = [each for each in split_sentences(text) if _INSTRUCTION.search(plain(each))]
    for sentence in found:
        text = text.replace(sentence, "")
    return text


def objection(sentence: str) -> str:
    """Says why a model's sentence must not be shown. It is empty if nothing is wrong with it."""
    words = plain(sentence)
    if is_order(sentence) or defeats_a_protection(sentence):
        return msg("it gives an order")
    if _INSTRUCTION.search(words):
        return msg("it repeats an instruction")
    return next(
        (
            reason
            for reason, pattern in _FORBIDDEN.items()
            if re.search(rf"(?<!\w)(?:{pattern})", words)
        ),
        "",
    )
