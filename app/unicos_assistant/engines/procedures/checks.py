"""What is wrong with a procedure, before anything is done."""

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

WRITING_IS_OFF = "Writing is off: the site has set no allow-list."
_TOO_LARGE = f"A procedure may have {MAX_STEPS} steps, nested {MAX_DEPTH} deep."


def code_of(procedure: Procedure, machine: Machine, connection: str) -> str:
    """It changes with any step, with any channel that a step uses, and with where the channels are."""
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
        return tuple(one(step, trail) for step in steps)

    def one(step: Step, trail: tuple[str, ...]) -> Step:
        if next(budget, None) is None or len(trail) > MAX_DEPTH:
            raise BadInputError(_TOO_LARGE)
        if isinstance(step, Series | Parallel):
            return type(step)(steps=inlined(step.steps, trail))
        if not isinstance(step, Use):
            return step
        if (key := step.name.lower()) in trail:
            raise BadInputError(f"{step.name}: it uses itself")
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
        raise BadInputError(f"{name}: no such procedure in the library")
    if len(found) > 1:
        raise BadInputError(f"{name}: {len(found)} procedures of the library have this name")
    return found[0]


def obstacles(
    procedure: Procedure,
    machine: Machine,
    allowed: AllowList | None,
    is_device: Callable[[str], bool],
) -> list[str]:
    """`is_device` says whether a name is a UNICOS device, which only the operator moves."""
    found: list[str] = []
    for _, step in procedure.walk():
        for name in channels_of(step):
            if not (machine.channel(name) or is_device(name)):
                found.append(f"{name} is neither in the machine description nor in the plant.")
        if isinstance(step, Move) and (channel := machine.channel(step.channel)):
            found += filter(
                None, (refusal(channel, value, allowed) for value in extremes(step, channel))
            )
        elif isinstance(step, Cycle | Scan) and is_device(step.channel):
            found.append(
                f"{step.channel} is a UNICOS device, which cannot be cycled or scanned from here."
            )
        if isinstance(step, Parallel):
            found += (f"{name} is moved by two branches at once." for name in _contested(step))
    return list(dict.fromkeys(found))


def refusal(channel: Channel, value: float, allowed: AllowList | None) -> str:
    """Why this value may not be written; empty if it may."""
    if not channel.limits:
        return f"{channel.name} can only be read."
    if not channel.limits[0] <= value <= channel.limits[1]:
        return (
            f"{exact(value)} is outside the limits of {channel.name}, {exact(channel.limits[0])} to "
            f"{exact(channel.limits[1])}."
        )
    if allowed is None:
        return WRITING_IS_OFF
    if not (permitted := allowed.channels.get(channel.name)):
        return f"{channel.name} is not on the allow-list."
    if not permitted[0] <= value <= permitted[1]:
        return (
            f"{exact(value)} is outside what is allowed for {channel.name}, {exact(permitted[0])} to "
            f"{exact(permitted[1])}."
        )
    return ""


def extremes(step: Move, channel: Channel) -> tuple[float, ...]:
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
