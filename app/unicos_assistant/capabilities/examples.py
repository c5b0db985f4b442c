"""Fills the placeholders of example questions with the plant's own devices.

An example is made by `msg_template`, and may hold `{device}`, `{equipment}`, `{sensor}`,
`{other_sensor}` and `{unit}`.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from string import Formatter
from typing import TYPE_CHECKING

from unicos_assistant.domain.blocks import Block, Choices
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.plant import Family, Snapshot
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import Message, msg, transformed

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_SUGGESTIONS = 4
_ALWAYS_POSSIBLE = msg("What can you do?")


def filled(examples: Sequence[Message], devices: Mapping[str, str]) -> Iterator[Message]:
    """Yields the examples for whose placeholders there are devices."""
    for each in examples:
        if {name for _, name, _, _ in Formatter().parse(each) if name} <= devices.keys():
            yield transformed(each, lambda text: text.format_map(devices))


def sample_devices(services: "Services") -> dict[str, str]:
    """Picks a device for each placeholder, preferring equipment that is in trouble."""
    with suppress(AssistantError):
        snapshot = services.inventory.sample()
        return _samples(services, snapshot)
    return {}


def suggestions(
    services: "Services", query: Query, examples: Sequence[Message]
) -> tuple[Block, ...]:
    """Offers questions that can be answered, about the query's own device if it has one."""
    devices = sample_devices(services)
    named = [each.aliases[0] for each in query.subjects if len(each.aliases) == 1]
    if named and devices:
        device = services.inventory.sample().devices.get(named[0])
        family = device and services.diagnoser.family_of(device)
        if family is Family.SENSOR:
            devices = {"sensor": named[0], "device": named[0]}
        elif device:
            devices = {"equipment": named[0], "device": named[0]}
    questions = list(dict.fromkeys(filled(examples, devices)))[:_MAX_SUGGESTIONS]
    return (Choices(msg("You can ask"), tuple(questions or [_ALWAYS_POSSIBLE])),)


def _samples(services: "Services", snapshot: Snapshot) -> dict[str, str]:
    judge = services.diagnoser.judge(snapshot)
    working = {name for name, each in snapshot.front_ends.items() if not each.status}
    by_family: dict[Family | None, list[str]] = {}
    for alias, device in snapshot.devices.items():
        if device.front_end in working and not device.invalid:
            by_family.setdefault(services.diagnoser.family_of(device), []).append(alias)
    equipment = by_family.get(Family.ACTUATOR, [])[:500]
    held = [alias for alias in equipment if judge.health(alias).holds]
    sensors = [alias for alias in by_family.get(Family.SENSOR, []) if snapshot.devices[alias].unit]
    alike = [
        each
        for each in sensors[1:]
        if snapshot.devices[each].unit == snapshot.devices[sensors[0]].unit
    ]
    candidates = {
        "equipment": held or equipment,
        "device": held or equipment or sensors,
        "sensor": sensors,
        "other_sensor": alike,
        "unit": by_family.get(Family.UNIT, [])[1:] or by_family.get(Family.UNIT, []),
    }
    return {placeholder: aliases[0] for placeholder, aliases in candidates.items() if aliases}
