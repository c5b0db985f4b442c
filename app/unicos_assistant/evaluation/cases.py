"""The questions, and what makes an answer to each right."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.domain.code import short_name
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.engines.language.plain import tags_in

_FOLDER = RESOURCES / "evaluation"


@dataclass(frozen=True)
class Case:
    turns: tuple[str, ...]
    """The last is judged."""
    route: Route
    check: str = ""
    """Empty if only the route is known."""
    wanted: tuple[str, ...] = ()
    captured: str = ""
    """The widget that is on the attached capture."""
    is_held_out: bool = False
    """No rule was changed for it."""


def task_cases(plant: Snapshot) -> list[Case]:
    groups = tomllib.loads((_FOLDER / "cases.toml").read_text(encoding="utf-8"))["groups"]
    return [
        Case(
            tuple(question.format(subject).split(" || ")),
            Route(group["route"]),
            group["check"],
            (f"{plant.devices[subject].elements['PosSt'][-1][1]:g}",)
            if group["check"] == "value"
            else tuple(wanted),
            subject * group.get("captures", False),
        )
        for group in groups
        for subject, wanted in group["about"].items()
        for question in group["questions"]
    ]


def routing_cases() -> list[Case]:
    """None is among the router's examples. Each follows the line before it, as in one conversation."""
    return [
        *_conversation("conversation.tsv", is_held_out=False),
        *_conversation("held_out.tsv", is_held_out=True),
    ]


def _conversation(file: str, *, is_held_out: bool) -> list[Case]:
    rows = [line.split("\t") for line in (_FOLDER / file).read_text(encoding="utf-8").splitlines()]
    return [
        Case(
            (*(each[0] for each in rows[max(place - 2, 0) : place]), text),
            Route(route),
            captured="FSVE_013" * (route == Route.DECODE),
            is_held_out=is_held_out,
        )
        for place, (text, route) in enumerate(rows)
    ]


def is_right(case: Case, reply: Reply) -> bool:
    """By the typed answer: a name that merely occurs in it does not count."""
    try:
        found = set(_EXACTLY.get(case.check, _AT_LEAST.get(case.check, _nothing))(reply.parts[0]))
    except (AttributeError, LookupError, TypeError):
        return False
    if case.check in _AT_LEAST:
        return all(any(each in text for text in found) for each in case.wanted)
    return found == set(case.wanted) and reply.route is case.route


def is_right_in_words(case: Case, route: Route, text: str) -> bool:
    """For a set-up that gives only text: it must say all that is wanted, and name no other device."""
    if case.check == "nothing":
        return route is case.route
    rivals = set(tags_in(text)) - set(tags_in(" ".join([*case.turns, *case.wanted])))
    is_said = all(
        re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text, re.IGNORECASE) for each in case.wanted
    )
    return is_said and not (rivals and case.check in _EXACTLY)


def _nothing(_: object) -> list[str]:
    return []


_Reader = Callable[[Any], Iterable[str]]
_EXACTLY: Mapping[str, _Reader] = {
    "causes": lambda found: (each.root.alias for each in found.causes),
    "value": lambda found: [f"{found.value:g}"],
    "state": lambda found: (line.text for line in found.parts[0].lines if line.name == "State"),
    "listed": lambda found: (line.name for line in found.parts[0].lines),
    "anomalies": lambda found: [each.kind for each in found.findings] or ["nothing"] * found.judged,
    "dpes": lambda found: (short_name(each.dpe).partition(":")[0] for each in found.edges),
    "functions": lambda found: (each.name for each in found.functions),
    "entry": lambda found: [found.draft.text],
    "contact": lambda found: found.contacts[0].name.split()[:1],
}
_AT_LEAST: Mapping[str, _Reader] = {
    "passage": lambda found: [found.gist],
    "meaning": lambda found: (
        each.meaning for reading in found.readings[:1] for each in reading.statements
    ),
    "emergency": lambda found: [found.emergency],
}
