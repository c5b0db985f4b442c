"""Finds what is wrong with a procedure, before anything is done."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from pydantic import ValidationError

from unicos_assistant.domain.capacity import exact
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.machine import AllowList, Channel, Machine
from unicos_assistant.domain.procedures import (
    MAX_DEPTH,
    MAX_DESCRIPTION_CHARACTERS,
    MAX_STEPS,
    Cycle,
    Move,
    Parallel,
    Procedure,
    Scan,
    Series,
    Step,
    Use,
    channels_of,
    walk,
)
from unicos_assistant.domain.text import msg

WRITING_IS_OFF = msg("Writing is off: the site has set no allow-list.")
_TOO_LARGE = msg(
    "A procedure may have {steps} steps, nested {depth} deep.", steps=MAX_STEPS, depth=MAX_DEPTH
)


def code_of(procedure: Procedure, machine: Machine, connection: str) -> str:
    """Returns the code by which the operator confirms a procedure.

    It changes with any step, with any channel that a step uses, and with where the channels are.
    """
    used = sorted({name for _, step in procedure.walk() for name in channels_of(step)})
    channels = [
        channel.model_dump() if (channel := machine.channel(name)) else name for name in used
    ]
    whole = json.dumps([procedure.model_dump(), channels, connection], sort_keys=True)
    return hashlib.sha256(whole.encode()).hexdigest()[:16]


def expanded(procedure: Procedure, library: Sequence[Procedure]) -> Procedure:
    """Replaces each `use` by the steps of the library procedure that it names.

    That procedure's description is added to this one's, and its clean-up comes before this one's.
    """
    clean_ups: dict[str, tuple[Step, ...]] = {}
    descriptions = [procedure.description]
    budget = iter(range(MAX_STEPS))

    def inlined(steps: tuple[Step, ...], trail: tuple[str, ...]) -> tuple[Step, ...]:
        return tuple(inlined_step(step, trail) for step in steps)

    def inlined_step(step: Step, trail: tuple[str, ...]) -> Step:
        if next(budget, None) is None or len(trail) > MAX_DEPTH:
            raise BadInputError(_TOO_LARGE)
        if isinstance(step, Series | Parallel):
            return type(step)(steps=inlined(step.steps, trail))
        if not isinstance(step, Use):
            return step
        if (key := step.name.lower()) in trail:
            raise BadInputError(msg("{name}: it uses itself", name=step.name))
        used = _named(step.name, library)
        if used.description:
            descriptions.append(f"{used.name}: {used.description}")
        clean_ups[key] = inlined(used.clean_up, (*trail, key))
        return Series(steps=inlined(used.steps, (*trail, key)))

    steps, own = inlined(procedure.steps, ()), inlined(procedure.clean_up, ())
    inherited = (step for each in reversed(clean_ups.values()) for step in each)
    description = " ".join(dict.fromkeys(filter(None, descriptions)))[:MAX_DESCRIPTION_CHARACTERS]
    try:
        return Procedure.model_validate(
            dict(procedure)
            | {"description": description, "steps": steps, "clean_up": (*inherited, *own)}
        )
    except ValidationError as error:
        raise BadInputError(_TOO_LARGE) from error


def _named(name: str, library: Sequence[Procedure]) -> Procedure:
    found = [each for each in library if each.name.lower() == name.lower()]
    if not found:
        raise BadInputError(msg("{name}: no such procedure in the library", name=name))
    if len(found) > 1:
        raise BadInputError(
            msg(
                "{name}: {count} procedures of the library have this name",
                name=name,
                count=len(found),
            )
        )
    return found[0]


def obstacles(
    procedure: Procedure,
    machine: Machine,
    allowed: AllowList | None,
    is_device: Callable[[str], bool],
) -> list[str]:
    """Says what would keep a procedure from running, without reading any channel.

    `is_device` says whether a name is a UNICOS device, which only the operator moves.
    """
    found: list[str] = []
    for _, step in procedure.walk():
        for name in channels_of(step):
            if not (machine.channel(name) or is_device(name)):
                found.append(
                    msg("{name} is neither in the machine description nor in the plant.", name=name)
                )
        if isinstance(step, Move) and (channel := machine.channel(step.channel)):
            found += filter(
                None, (refusal(channel, value, allowed) for value in extremes(step, channel))
            )
        elif isinstance(step, Cycle | Scan) and is_device(step.channel):
            found.append(
                msg(
                    "{channel} is a UNICOS device, which cannot be cycled or scanned from here.",
                    channel=step.channel,
                )
            )
        if isinstance(step, Parallel):
            found += (
                msg("{name} is moved by two branches at once.", name=name)
                for name in _contested(step)
            )
    return list(dict.fromkeys(found))


def refusal(channel: Channel, value: float, allowed: AllowList | None) -> str:
    """Says why this value may not be written. It is empty if it may."""
    if not channel.limits:
        return msg("{name} can only be read.", name=channel.name)
    if not channel.limits[0] <= value <= channel.limits[1]:
        return msg(
            "{value} is outside the limits of {name}, {low} to {high}.",
            value=exact(value),
            name=channel.name,
            low=exact(channel.limits[0]),
            high=exact(channel.limits[1]),
        )
    if allowed is None:
        return WRITING_IS_OFF
    if not (permitted := allowed.channels.get(channel.name)):
        return msg("{name} is not on the allow-list.", name=channel.name)
    if not permitted[0] <= value <= permitted[1]:
        return msg(
            "{value} is outside what is allowed for {name}, {low} to {high}.",
            value=exact(value),
            name=channel.name,
            low=exact(permitted[0]),
            high=exact(permitted[1]),
        )
    return ""


def extremes(step: Move, channel: Channel) -> tuple[float, ...]:
    """Returns the values between which a move stays."""
    if isinstance(step, Cycle):
        return channel.limits or (0,)
    return (step.start, step.to) if isinstance(step, Scan) else (step.to,)


def _contested(parallel: Parallel) -> Iterator[str]:
    moved = Counter(
        name
        for branch in parallel.steps
        for name in {step.channel for _, step in walk((branch,), ()) if isinstance(step, Move)}
    )
    return (name for name, count in moved.items() if count > 1)
