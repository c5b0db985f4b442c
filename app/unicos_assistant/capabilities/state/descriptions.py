"""Answers "what is it?", and "what is its master?" and the like."""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.state.readings import device_report
from unicos_assistant.capabilities.state.tables import MAX_NAMES, device_table, table_answer
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import BulletList
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Link, Query
from unicos_assistant.domain.query_wording import LINKS
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.wording import listed, upper_first
from unicos_assistant.engines.diagnosis.health import Judge

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def describe(services: "Services", query: Query) -> Answer:
    (name,) = query.devices()
    judge = services.inventory.judge([name])
    snapshot, report = judge.inquiry.snapshot, device_report(services, judge, name)
    if device := snapshot.devices.get(name):
        lead = msg(
            "{name} is “{description}”, of type {type}, on {front_end}.",
            name=name,
            description=device.description,
            type=device.type,
            front_end=device.front_end,
        )
        if not device.description:
            lead = msg(
                "{name} is of type {type}, on {front_end}. It has no description.",
                name=name,
                type=device.type,
                front_end=device.front_end,
            )
        if device.unit:
            lead = sentences(lead, msg("Its unit is {unit}.", unit=device.unit))
    elif name in snapshot.front_ends:
        lead = msg_plural(
            "{name} is a front-end that serves {count:,} device.",
            "{name} is a front-end that serves {count:,} devices.",
            snapshot.served[name],
            name=name,
        )
    else:
        return report
    links = tuple(
        msg("{link}: {names}", link=upper_first(LINKS[link]), names=listed(names, MAX_NAMES))
        for link in (Link.MASTER, Link.PARENTS, Link.ALARMS, Link.CHILDREN)
        if device and (names := linked(judge, name, link))
    )
    return replace(
        report,
        conclusion=sentences(lead, report.conclusion),
        # "What is the tank level" asks for the value, which is then not known.
        outcome=report.outcome if query.subjects[0].is_described else Outcome.ANSWERED,
        could_not_look=report.could_not_look and query.subjects[0].is_described,
        result=replace(report.result, devices=(name,)),
        blocks=(*report.blocks, BulletList(msg("Links"), links)) if links else report.blocks,
    )


def links(services: "Services", query: Query) -> Answer:
    if query.link is None:
        raise UnclearQuestionError(msg("I do not see which link you are asking about."))
    (name,) = query.devices()
    judge = services.inventory.judge([name])
    snapshot = judge.inquiry.snapshot
    if name not in snapshot.devices and name not in snapshot.front_ends:
        return device_report(services, judge, name)
    names, title = linked(judge, name, query.link), upper_first(LINKS[query.link])
    if not (names or snapshot.has_hierarchy):
        return table_answer(
            services, judge, msg("The source gives no links between devices."), [], None
        )
    judge = services.inventory.judge(names) if names else judge
    conclusion = msg(
        "{link} of {name}: {names}.",
        link=title,
        name=name,
        names=listed(names, 12) or msg("none is known"),
    )
    result = Result(devices=tuple(names), count=len(names))
    return table_answer(services, judge, conclusion, [device_table(judge, title, names)], result)


def linked(judge: Judge, name: str, link: Link) -> list[str]:
    """Returns the devices at the other end of a link, whichever end names the other."""
    snapshot = judge.inquiry.snapshot
    if (device := snapshot.devices.get(name)) is None:
        return snapshot.devices_of(name) if link is Link.CHILDREN else []
    match link:
        case Link.MASTER:
            return [device.master] if device.master else []
        case Link.PARENTS:
            return list(dict.fromkeys([*device.parents, *snapshot.superiors.get(name, ())]))
        case Link.CHILDREN:
            return list(device.children) or [
                each for each in judge.members_of(name) if each not in device.alarms
            ]
        case Link.ALARMS:
            return judge.alarms_of(name)
        case Link.FRONT_END:
            return [device.front_end]
