"""Has the model fill in a procedure's tree, where the rules could not.

It sees the operator's words and the machine description, and nothing that was retrieved.
"""

import json
import re
from dataclasses import replace
from typing import Any

from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.procedures import Parallel, Procedure
from unicos_assistant.domain.runs import Plan
from unicos_assistant.engines.language.channels import meant_in
from unicos_assistant.engines.language.mentions import named_in
from unicos_assistant.engines.language.plain import TAG, any_of
from unicos_assistant.engines.procedures.requests.quantities import (
    DURATION,
    check_unit,
    number_of,
    quantity_pattern,
    seconds_of,
)
from unicos_assistant.engines.procedures.requests.verbs import CONDITION
from unicos_assistant.engines.search.words import folded_by_letter
from unicos_assistant.services.procedures.planner import Planner

_MOST_TOKENS, _MOST_STAGES, _MOST_BRANCHES = 300, 4, 4
_BRIEF = (
    "Turn the request into JSON: a list of stages. The stages run one after another, and the actions "
    "within a stage run at the same time. Use only what the request asks for. The channels:\n"
)
_BY_MODEL = "The model drafted this and may have misunderstood: read every step."
_BEYOND_THE_GRAMMAR = re.compile(
    rf"\b{CONDITION}|n['\u2019]t\b|\d:\d\d|\d ?\w*/s\b|\b"
    + any_of(
        """no pas avoid evite* undo annule* back when until once quand jusqu* tomorrow demain later by
        more less higher lower plus half double twice moitie (?:in|de)crease* raise reduce augmente* baisse*
        diminue* other autre"""
    )
)
"""Negations, conditions, clock times, rates and relative changes. The model could only drop them."""


def drafted_by_model(
    planner: Planner, process: ModelProcess, request: str, cancel_token: CancelToken
) -> Plan | None:
    """Has the model draft the request. It gives None where no draft could be true to the request.

    The grammar allows only the request's own channels and numbers, and the draft must use them all.
    """
    machine = planner.machine()
    names = named_in(request, planner.names()) or meant_in(request, machine)
    channels = [channel for name in names if (channel := machine.channel(name))]
    if not channels or len(channels) < len(names):
        return None
    if (stated := _numbers_in(request, machine, channels)) is None:
        return None
    numbers = sorted({0.0, *stated})
    listing = "\n".join(
        f"{each.name}: {each.meaning}, {each.unit}"
        for each in machine.channels
        if each.name in names
    )
    messages = [
        {"role": "system", "content": _BRIEF + listing},
        {"role": "user", "content": request},
    ]
    text = process.complete(Call(messages, _MOST_TOKENS, _schema(names, numbers)), cancel_token)
    try:
        stages = [
            Parallel(steps=stage) if len(stage) > 1 else stage[0] for stage in json.loads(text)
        ]
        procedure = Procedure(name=request[:120], steps=tuple(stages))
    except (ValueError, TypeError, LookupError) as error:
        raise CouldNotLookError("The model did not write a valid procedure.") from error
    # A model that is not llama.cpp's may ignore the grammar.
    for _, step in procedure.walk():
        is_allowed = step.do in ("parallel", "read", "cycle", "set", "ramp", "wait", "log")
        if (
            not is_allowed
            or getattr(step, "channel", names[0]) not in names
            or getattr(step, "to", 0) not in numbers
        ):
            raise CouldNotLookError(
                "The model's draft holds what was not asked for, and was dropped."
            )
    steps = [step for _, step in procedure.walk()]
    used = {getattr(step, field, None) for step in steps for field in ("channel", "to", "seconds")}
    if not used >= {*names, *stated}:
        raise CouldNotLookError(
            "The model's draft leaves out a part of the request, and was dropped."
        )
    plan = planner.plan(procedure, "Drafted by the model")
    return replace(plan, advice=f"{plan.advice} {_BY_MODEL}")


def _numbers_in(request: str, machine: Machine, channels: list[Channel]) -> set[float] | None:
    """Gives the request's numbers, or None if it holds what the model's steps cannot express."""
    words = TAG.sub(lambda tag: tag[0] if tag[0][0].isdigit() else " ", request)
    text = folded_by_letter(words)
    if _BEYOND_THE_GRAMMAR.search(text):
        return None
    numbers = set()
    for match in re.finditer(rf"(?<!\w)(?:({DURATION})|{quantity_pattern(machine)})(?!\w)", text):
        if match[1]:
            numbers.add(seconds_of(match[1]))
            continue
        try:
            for channel in channels:
                check_unit(words[slice(*match.span(3))], channel)
            numbers.add(number_of(match[2]))
        except BadInputError:
            return None
    return numbers


def _schema(names: list[str], numbers: list[float]) -> dict[str, Any]:
    channel, number = {"enum": names}, {"enum": numbers}
    actions: dict[str, dict[str, Any]] = {
        "read": {"channel": channel},
        "cycle": {"channel": channel},
        "set": {"channel": channel, "to": number},
        "ramp": {"channel": channel, "to": number},
        "wait": {"seconds": {"enum": [each for each in numbers if each > 0] or [1]}},
        "log": {"text": {"const": "The result of the procedure."}},
    }
    options = [
        {
            "type": "object",
            "properties": {"do": {"const": do}, **own},
            "required": ["do", *own],
            "additionalProperties": False,
        }
        for do, own in actions.items()
    ]
    stage = {
        "type": "array",
        "items": {"anyOf": options},
        "minItems": 1,
        "maxItems": _MOST_BRANCHES,
    }
    return {"type": "array", "items": stage, "minItems": 1, "maxItems": _MOST_STAGES}
