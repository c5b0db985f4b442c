"""Writes a procedure as a Python script."""

from collections.abc import Iterator

from unicos_assistant.domain.procedures import Parallel, Procedure, Series, Step

_INDENT = "    "


def as_script(procedure: Procedure) -> str:
    """Returns the script. Every value is written by `repr`, so no text in a draft can become code."""
    kinds = sorted({"Procedure", "run", *(type(step).__name__ for _, step in procedure.walk())})
    lines = [
        '"""Drafted by UNICOS Assistant. It shows a dry run, and asks before it does anything."""',
        "",
        f"from unicos_assistant.script import {', '.join(kinds)}",
        "",
        "procedure = Procedure(",
    ]
    for name in ("name", "description", "goals"):
        if value := getattr(procedure, name):
            lines.append(f"{_INDENT}{name}={value!r},")
    lines += _step_lines("steps", procedure.steps, _INDENT)
    if procedure.clean_up:
        lines += _step_lines("clean_up", procedure.clean_up, _INDENT)
    lines += [")", "", 'if __name__ == "__main__":', f"{_INDENT}raise SystemExit(run(procedure))"]
    return "\n".join(lines) + "\n"


def _step_lines(name: str, steps: tuple[Step, ...], indent: str) -> Iterator[str]:
    inner = indent + _INDENT
    yield f"{indent}{name}=["
    for step in steps:
        if isinstance(step, Series | Parallel):
            yield f"{inner}{type(step).__name__}("
            yield from _step_lines("steps", step.steps, inner + _INDENT)
            yield f"{inner}),"
        else:
            fields = step.model_dump(exclude_defaults=True)
            arguments = ", ".join(f"{key}={value!r}" for key, value in fields.items())
            yield f"{inner}{type(step).__name__}({arguments}),"
    yield f"{indent}],"
