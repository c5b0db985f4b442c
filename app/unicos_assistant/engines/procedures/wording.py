"""Words a procedure's steps and readings for the operator."""

from unicos_assistant.domain.capacity import exact
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.procedures import (
    Ask,
    Cycle,
    Log,
    Move,
    Parallel,
    Procedure,
    Ramp,
    Read,
    Scan,
    Set,
    Step,
    Wait,
    WaitUntil,
)
from unicos_assistant.domain.runs import OutlineStep
from unicos_assistant.domain.text import joined, msg, msg_plural


def outline(procedure: Procedure, machine: Machine) -> tuple[OutlineStep, ...]:
    """Returns one line for each step. A move of a UNICOS device is marked as the operator's."""
    lines = []
    for path, step in procedure.walk():
        channel = machine.channel(getattr(step, "channel", ""))
        is_manual = isinstance(step, Set | Ramp) and not channel
        lines.append(OutlineStep(path, _step_words(step, channel), is_manual))
    return tuple(lines)


def reading(value: float, unit: str) -> str:
    """Words a measured value. A whole number keeps all its digits, and any other keeps six."""
    number = exact(value) if float(value).is_integer() else f"{value:g}"
    return joined(" ", [number, unit])


def amount(value: float, channel: Channel | None) -> str:
    """Writes a value with all its digits, and with the channel's unit if there is one."""
    return f"{exact(value)} {channel.unit if channel else ''}".strip()


def _step_words(step: Step, channel: Channel | None) -> str:
    if isinstance(step, Move):
        return _move_words(step, channel)
    match step:
        case Read():
            return msg("Read {channel}", channel=step.channel)
        case Wait():
            return msg("Wait {time}", time=_exact_duration(step.seconds))
        case WaitUntil():
            return _wait_until_words(step, channel)
        case Log():
            return msg("Post to the logbook, with the results: “{text}”", text=step.text)
        case Ask():
            return msg("Ask the expert, with the results: “{text}”", text=step.text)
    return msg("In parallel") if isinstance(step, Parallel) else msg("In order")


def _move_words(step: Move, channel: Channel | None) -> str:
    if isinstance(step, Cycle):
        return _cycle_words(step, channel)
    name, target = step.channel, amount(step.to, channel)
    if isinstance(step, Scan):
        start = exact(step.start)
        if step.reads:
            return msg(
                "Scan {name} from {start} to {target} at {points} points, reading {channels}, and back",
                name=name,
                start=start,
                target=target,
                points=step.points,
                channels=", ".join(step.reads),
            )
        return msg(
            "Scan {name} from {start} to {target} at {points} points, and back",
            name=name,
            start=start,
            target=target,
            points=step.points,
        )
    if isinstance(step, Ramp):
        if step.seconds:
            return msg(
                "Ramp {name} to {target} over {time}",
                name=name,
                target=target,
                time=_exact_duration(step.seconds),
            )
        return msg("Ramp {name} to {target}", name=name, target=target)
    if not channel and step.to in (0, 1):
        return (
            msg("Start or open {name}", name=name)
            if step.to
            else msg("Stop or close {name}", name=name)
        )
    return msg("Set {name} to {target}", name=name, target=target)


def _cycle_words(step: Cycle, channel: Channel | None) -> str:
    action = msg("Cycle {channel}", channel=step.channel)
    if step.times > 1:
        action = msg("Cycle {channel} {times} times", channel=step.channel, times=step.times)
    if not (channel and channel.limits):
        return action
    low, high = (amount(each, channel) for each in channel.limits)
    return msg("{action}: to {high}, to {low}, and back", action=action, high=high, low=low)


def _wait_until_words(step: WaitUntil, channel: Channel | None) -> str:
    name, value, time = step.channel, amount(step.value, channel), _exact_duration(step.seconds)
    if step.goes == "above":
        return msg(
            "Wait until {name} is above {value}, for {time} at most",
            name=name,
            value=value,
            time=time,
        )
    if step.goes == "below":
        return msg(
            "Wait until {name} is below {value}, for {time} at most",
            name=name,
            value=value,
            time=time,
        )
    return msg(
        "Wait until {name} is near {value}, for {time} at most", name=name, value=value, time=time
    )


def _exact_duration(seconds: float) -> str:
    """Words a length of time without rounding it."""
    if seconds % 3600 == 0:
        return msg_plural("{count:,} hour", "{count:,} hours", int(seconds // 3600))
    if seconds % 60 == 0:
        return msg_plural("{count:,} minute", "{count:,} minutes", int(seconds // 60))
    return f"{seconds:g} s"
