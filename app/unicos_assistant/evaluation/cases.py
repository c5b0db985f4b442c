"""The questions about the demo's plant, and what makes an answer to each of them right."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.domain.code import short_name
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.engines.language.plain import tags_in

_FOLDER = RESOURCES / "evaluation"
_TURN_SEPARATOR = " || "
_EARLIER_TURNS = 2
_DEFAULT_WIDGET = "FSVE_013"
_OFF_TOPIC_CHECK = "nothing"


@dataclass(frozen=True)
class Case:
    """One question about the demo's plant."""

    turns: tuple[str, ...]
    """The questions of one conversation, of which only the last is judged."""
    route: Route
    check: str = ""
    """Names the way in which the answer is judged. It is empty if only the route is known."""
    wanted: tuple[str, ...] = ()
    captured: str = ""
    """The widget that is on the attached capture."""
    is_held_out: bool = False
    """Whether the case was kept aside, so that no rule was changed to make it pass."""


def task_cases(plant: Snapshot) -> list[Case]:
    """Returns the cases whose answer is known. Expected readings are taken from the plant."""
    groups = tomllib.loads((_FOLDER / "cases.toml").read_text(encoding="utf-8"))["groups"]
    cases = []
    for group in groups:
        for subject, wanted in group["about"].items():
            is_reading = group["check"] == "value"
            cases += [
                Case(
                    tuple(question.format(subject).split(_TURN_SEPARATOR)),
                    Route(group["route"]),
                    group["check"],
                    (_present_value(plant, subject),) if is_reading else tuple(wanted),
                    subject if group.get("captures") else "",
                )
                for question in group["questions"]
            ]
    return cases


def _present_value(plant: Snapshot, alias: str) -> str:
    _, value = plant.devices[alias].elements["PosSt"][-1]
    return f"{value:g}"


def routing_cases() -> list[Case]:
    """Returns the cases of which only the route is known. None is among the training examples."""
    return [
        *_conversation("conversation.tsv", is_held_out=False),
        *_conversation("held_out.tsv", is_held_out=True),
    ]


def _conversation(file: str, *, is_held_out: bool) -> list[Case]:
    """Reads a file in which each question follows the lines before it, as in one conversation."""
    rows = [line.split("\t") for line in (_FOLDER / file).read_text(encoding="utf-8").splitlines()]
    questions = [text for text, _ in rows]
    return [
        Case(
            tuple(questions[max(index - _EARLIER_TURNS, 0) : index + 1]),
            Route(route),
            captured=_DEFAULT_WIDGET if route == Route.DECODE else "",
            is_held_out=is_held_out,
        )
        for index, (_, route) in enumerate(rows)
    ]


def is_right(case: Case, reply: Reply) -> bool:
    """Judges a reply by its outcome and its typed values. A name that only occurs in it does not count."""
    if case.check == _OFF_TOPIC_CHECK:
        return reply.outcome is Outcome.UNSUPPORTED
    if reply.outcome is not Outcome.ANSWERED and case.route is not Route.ESCALATION:
        return False
    read = _EXACT_CHECKS.get(case.check) or _PARTIAL_CHECKS[case.check]
    try:
        found = set(read(reply.parts[0]))
    except (AttributeError, LookupError, TypeError):
        return False  # The answer is of another kind.
    if case.check in _PARTIAL_CHECKS:
        return all(any(each in text for text in found) for each in case.wanted)
    return found == set(case.wanted)


def is_right_in_words(case: Case, route: Route, text: str) -> bool:
    """Judges a set-up that gives only text, which must say all that is wanted and name no other device."""
    if case.check == _OFF_TOPIC_CHECK:
        return route is case.route
    other_devices = set(tags_in(text)) - set(tags_in(" ".join([*case.turns, *case.wanted])))
    says_all = all(
        re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text, re.IGNORECASE) for each in case.wanted
    )
    return says_all and not (other_devices and case.check in _EXACT_CHECKS)


def _on_or_off(answer: Any) -> list[str]:  # noqa: ANN401 - any kind of answer may come
    if answer.result.yes is not None:
        return ["on" if answer.result.yes else "off"]
    return [line.text for line in answer.parts[0].lines if line.name == "State"]


def _anomaly_kinds(answer: Any) -> list[str]:  # noqa: ANN401 - any kind of answer may come
    if answer.findings:
        return [each.kind for each in answer.findings]
    return ["nothing"] if answer.judged else []


_Check = Callable[[Any], Iterable[str]]
_EXACT_CHECKS: Mapping[str, _Check] = {
    "causes": lambda answer: answer.result.devices,
    "value": lambda answer: [f"{answer.result.value:g}"],
    "state": _on_or_off,
    "listed": lambda answer: answer.result.devices,
    "anomalies": _anomaly_kinds,
    "dpes": lambda answer: (short_name(each.dpe).partition(":")[0] for each in answer.edges),
    "functions": lambda answer: (each.name for each in answer.functions),
    "entry": lambda answer: [answer.draft.text],
    "contact": lambda answer: answer.contacts[0].name.split()[:1],
}
"""Each gives values that must be exactly the wanted ones."""
_PARTIAL_CHECKS: Mapping[str, _Check] = {
    "passage": lambda answer: [answer.gist],
    "meaning": lambda answer: (each.meaning for each in answer.readings[0].statements),
    "emergency": lambda answer: [answer.emergency],
}
"""Each gives texts that must contain the wanted words."""
