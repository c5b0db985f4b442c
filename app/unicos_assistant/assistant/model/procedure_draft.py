"""Has the model fill in a procedure's tree, where the rules could not.

It sees the operator's words and the machine description, and nothing that was retrieved.
"""

import json
import re
from collections.abc import Collection
from dataclasses import replace

from unicos_assistant.adapters.inference.chat.calls import Call
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.elaboration import Elaboration
from unicos_assistant.assistant.model.schemas import Schema, array_of, object_of, one_of
from unicos_assistant.domain.dialogue import Step
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.procedures import Parallel, Procedure
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.text import msg, sentences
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

_MAX_TOKENS, _MAX_STAGES, _MAX_BRANCHES = 300, 4, 4
_INSTRUCTIONS = (
    "Turn the request into JSON: a list of stages. The stages run one after another, and the actions "
    "within a stage run at the same time. Use only what the request asks for. The channels:\n"
)
_ALLOWED_STEPS = frozenset({"parallel", "read", "cycle", "set", "ramp", "wait", "log"})
_BEYOND_THE_GRAMMAR = re.compile(
    rf"\b{CONDITION}|n['\u2019]t\b|\d:\d\d|\d ?\w*/s\b|\b"
    + any_of(
        """no pas avoid evite* undo annule* back when until once quand jusqu* tomorrow demain later by
        more less higher lower plus half double twice moitie (?:in|de)crease* raise reduce augmente* baisse*
        diminue* other autre"""
    )
)
"""Matches negations, conditions, clock times, rates and relative changes, which the model could only drop."""


def add_draft(elaboration: Elaboration, request: str) -> None:
    """Adds the model's draft to the reply, if it can make one."""
    services = elaboration.services
    if not (process := services.language_models.chat):
        return
    if plan := drafted_by_model(services.planner, process, request, elaboration.cancel_token):
        outline = "; ".join(each.words for each in plan.outline)
        elaboration.add_step(Step("model", "draft", outline))
        elaboration.set_draft(plan)


def drafted_by_model(
    planner: Planner, process: ModelProcess, request: str, cancel_token: CancelToken
) -> Plan | None:
    """Has the model draft the request. It returns None where no draft could be true to the request.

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
        {"role": "system", "content": _INSTRUCTIONS + listing},
        {"role": "user", "content": request},
    ]
    text = process.complete(Call(messages, _MAX_TOKENS, _schema(names, numbers)), cancel_token)
    procedure = _parsed(text, request)
    _check_against_the_request(procedure, names, stated)
    plan = planner.with_present_obstacles(planner.plan(procedure, msg("Drafted by the model")))
    warning = msg("The model drafted this and may have misunderstood: read every step.")
    return replace(plan, advice=sentences(plan.advice, warning))


def _parsed(text: str, request: str) -> Procedure:
    try:
        stages = [
            Parallel(steps=stage) if len(stage) > 1 else stage[0] for stage in json.loads(text)
        ]
        return Procedure(name=request[:120], steps=tuple(stages))
    except (ValueError, TypeError, LookupError) as error:
        raise CouldNotLookError(msg("The model did not write a valid procedure.")) from error


def _check_against_the_request(
    procedure: Procedure, names: Collection[str], numbers: Collection[float]
) -> None:
    """A model that is not llama.cpp's may ignore the grammar, and any model may leave something out."""
    steps = [step for _, step in procedure.walk()]
    for step in steps:
        is_its_channel = getattr(step, "channel", None) in (None, *names)
        is_its_number = getattr(step, "to", 0) in (0, *numbers)
        if not (step.do in _ALLOWED_STEPS and is_its_channel and is_its_number):
            raise CouldNotLookError(
                msg("The model's draft holds what was not asked for, and was dropped.")
            )
    used = {getattr(step, field, None) for step in steps for field in ("channel", "to", "seconds")}
    if not used >= {*names, *numbers}:
        raise CouldNotLookError(
            msg("The model's draft leaves out a part of the request, and was dropped.")
        )


def _numbers_in(request: str, machine: Machine, channels: list[Channel]) -> set[float] | None:
    """Returns the request's numbers, or None if it holds what the model's steps cannot express."""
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


def _schema(names: list[str], numbers: list[float]) -> Schema:
    channel, number = one_of(names), one_of(numbers)
    fields_of: dict[str, dict[str, Schema]] = {
        "read": {"channel": channel},
        "cycle": {"channel": channel},
        "set": {"channel": channel, "to": number},
        "ramp": {"channel": channel, "to": number},
        "wait": {"seconds": one_of([each for each in numbers if each > 0] or [1])},
        "log": {"text": {"const": "The result of the procedure."}},
    }
    actions = [object_of({"do": {"const": do}, **fields}) for do, fields in fields_of.items()]
    stage = array_of({"anyOf": actions}, _MAX_BRANCHES, min_items=1)
    return array_of(stage, _MAX_STAGES, min_items=1)
