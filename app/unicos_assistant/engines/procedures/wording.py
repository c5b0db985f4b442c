"""A procedure in words, and as a Python script."""

from collections.abc import Iterator

from unicos_assistant.domain.capacity import exact
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.procedures import (
    Ask,
    Cycle,
    Log,
    Parallel,
    Procedure,
    Ramp,
    Read,
    Scan,
    Series,
    Set,
    Step,
    Wait,
    WaitUntil,
)
from unicos_assistant.domain.runs import Outline
from unicos_assistant.domain.wording import counted


def outline(procedure: Procedure, machine: Machine) -> tuple[Outline, ...]:
    return tuple(
        Outline(
            place,
            _words(step, machine),
            isinstance(step, Set | Ramp) and not machine.channel(step.channel),
        )
        for place, step in procedure.walk()
    )


def reading(value: float, unit: str) -> str:
    """Words a measured value. A whole number keeps all its digits, and any other keeps six."""
    number = exact(value) if float(value).is_integer() else f"{value:g}"
    return f"{number} {unit}".strip()


def _time(seconds: float) -> str:
    """Words a length of time without rounding it."""
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds % length == 0:
            return counted(int(seconds // length), unit)
    return f"{seconds:g} s"


def _words(step: Step, machine: Machine) -> str:  # noqa: C901 - a line for each kind of step
    channel = machine.channel(getattr(step, "channel", ""))

    def amount(value: float) -> str:
        return f"{exact(value)} {channel.unit if channel else ''}".strip()

    match step:
        case Read():
            return f"Read {step.channel}"
        case Set() if not channel and step.to in (0, 1):
            return f"{'Start or open' if step.to else 'Stop or close'} {step.channel}"
        case Set():
            return f"Set {step.channel} to {amount(step.to)}"
        case Ramp():
            return f"Ramp {step.channel} to {amount(step.to)}" + (
                f" over {_time(step.seconds)}" if step.seconds else ""
            )
        case Cycle():
            ends = (
                f": to {amount(channel.limits[1])}, to {amount(channel.limits[0])}, and back"
                if channel and channel.limits
                else ""
            )
            times = f" {step.times} times" if step.times > 1 else ""
            return f"Cycle {step.channel}{times}{ends}"
        case Scan():
            reads = f", reading {', '.join(step.reads)}" if step.reads else ""
            return (
                f"Scan {step.channel} from {exact(step.start)} to {amount(step.to)} at "
                f"{counted(step.points, 'point')}{reads}, and back"
            )
        case Wait():
            return f"Wait {_time(step.seconds)}"
        case WaitUntil():
            return (
                f"Wait until {step.channel} is {step.goes} {amount(step.value)}, for "
                f"{_time(step.seconds)} at most"
            )
        case Log() | Ask():
            return (
                f"{'Post to the logbook' if isinstance(step, Log) else 'Ask the expert'}, with "
                f"the results: “{step.text}”"
            )
    return "In parallel" if isinstance(step, Parallel) else "In order"


def as_script(procedure: Procedure) -> str:
    """Every value is written by `repr`, so that no text in a draft can become code."""
    kinds = sorted({"Procedure", "run", *(type(step).__name__ for _, step in procedure.walk())})
    lines = [
        '"""Drafted by UNICOS Assistant. It shows a dry run, and asks before it does anything."""',
        "",
        f"from unicos_assistant.script import {', '.join(kinds)}",
        "",
        "procedure = Procedure(",
        *(
            f"    {name}={value!r},"
            for name in ("name", "description", "goals")
            if (value := getattr(procedure, name))
        ),
        *_listed("steps", procedure.steps, "    "),
        *(_listed("clean_up", procedure.clean_up, "    ") if procedure.clean_up else ()),
        ")",
        "",
        'if __name__ == "__main__":',
        "    raise SystemExit(run(procedure))",
    ]
    return "\n".join(lines) + "\n"


def _listed(name: str, steps: tuple[Step, ...], indent: str) -> Iterator[str]:
    yield f"{indent}{name}=["
    for step in steps:
        if isinstance(step, Series | Parallel):
            yield f"{indent}    {type(step).__name__}("
            yield from _listed("steps", step.steps, indent + " " * 8)
            yield f"{indent}    ),"
        else:
            arguments = (
                f"{key}={value!r}" for key, value in step.model_dump(exclude_defaults=True).items()
            )
            yield f"{indent}    {type(step).__name__}({', '.join(arguments)}),"
    yield f"{indent}],"
