"""Collects the caveats of an answer about a plant from the judgement of its devices."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.health import Health
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.engines.diagnosis.phrases import (
    STATUS_NOT_KNOWN,
    WHOLE_PLANT,
    outdated_recording,
)

_MAX_NAMED_PER_FRONT_END = 3
_MAX_UNKNOWN_BITS = 50


def of_unread(snapshot: Snapshot, unread: Iterable[str], named: Collection[str] = ()) -> Caveats:
    """Names what was not read. A faulty front-end stands for its devices if they are many.

    Those in `named` were asked about by name, so they are always given by name, and first.
    """
    sources: list[str] = []
    devices: list[str] = []
    outdated: dict[str, timedelta] = {}
    frozen: defaultdict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(unread):
        device = snapshot.devices.get(name)
        front_end = snapshot.front_ends.get(device.front_end) if device else None
        if name in snapshot.sources:
            sources.append(snapshot.sources[name].title)
        elif age := snapshot.outdated_by(name):
            outdated[name.partition(":")[0]] = age
        elif front_end and front_end.status and name not in named:
            frozen[front_end.name].append(name)
        else:
            devices.append(name)
    many = [name for name, own in frozen.items() if len(own) > _MAX_NAMED_PER_FRONT_END]
    devices += [alias for name, own in frozen.items() if name not in many for alias in own]
    return Caveats(
        unread_sources=tuple(sources),
        unread_front_ends=tuple(many),
        unread_devices=tuple(sorted(devices, key=lambda alias: alias not in named)),
        outdated=tuple(outdated.items()),
    )


def unread_of_plant(inquiry: Inquiry) -> dict[str, str]:
    """Returns all that an answer about the whole plant leaves out, each with its reason."""
    snapshot = inquiry.snapshot
    unread = {**snapshot.unread, **inquiry.unread}
    if snapshot.covers:
        unread[msg("the rest of the plant")] = msg(
            "this file holds only what bears on {name}", name=snapshot.covers
        )
    elif not (snapshot.devices or any(snapshot.served.values())):
        unread[WHOLE_PLANT] = msg("it has no devices")
    for source in snapshot.sources.values():
        if age := source.outdated_by:
            unread[source.system] = outdated_recording(age)
    for name, front_end in snapshot.front_ends.items():
        if front_end.status is None:
            unread[name] = STATUS_NOT_KNOWN
    return unread


def of_plant(inquiry: Inquiry) -> Caveats:
    """Returns the caveats of an answer about the whole plant.

    Every faulty front-end is named, since a survey does not list the devices behind it.
    """
    snapshot = inquiry.snapshot
    faulty = {name: None for name, each in snapshot.front_ends.items() if each.status}
    others = (
        name
        for name in unread_of_plant(inquiry)
        if name not in snapshot.devices or snapshot.devices[name].front_end not in faulty
    )
    return replace(of_unread(snapshot, others), unread_front_ends=tuple(faulty))


def of_device(judge: Judge, health: Health) -> Caveats:
    """Names what was not read of a device's alarms and members, and what an all-clear rests on."""
    unread = [each.alias for each in judge.unread_with(health.alias) if each.alias != health.alias]
    caveats = of_unread(judge.inquiry.snapshot, unread)
    return with_basis(caveats, judge, health, [health.alias, *judge.beneath(health.alias)])


def with_basis(caveats: Caveats, judge: Judge, health: Health, aliases: Iterable[str]) -> Caveats:
    """Adds what an all-clear on these devices rests on. A fault needs no such reservation."""
    if health.is_ok is False or not health.is_readable:
        return replace(caveats, unknown_bits=health.unknown_bits)
    found = (each for alias in aliases for each in judge.unknown_bits(alias))
    return replace(
        caveats,
        unknown_bits=tuple(islice(found, _MAX_UNKNOWN_BITS)) if health.has_unknown_bits else (),
        rests_on_unverified_bits=health.rests_on_unverified_bits,
        lacks_links=not judge.inquiry.snapshot.has_hierarchy,
    )


def with_troubled(caveats: Caveats, severities: Iterable[tuple[str, Severity]]) -> Caveats:
    """Adds the devices that need attention now, to an answer that would not mention them."""
    found: defaultdict[Severity, list[str]] = defaultdict(list)
    for alias, severity in severities:
        found[severity].append(alias)
    return replace(
        caveats,
        in_alarm=tuple(found[Severity.ALARM]),
        with_warning=tuple(found[Severity.WARNING]),
    )


def with_troubled_members(caveats: Caveats, group: Health) -> Caveats:
    return with_troubled(caveats, ((each.alias, each.gravest_fault) for each in group.members))
