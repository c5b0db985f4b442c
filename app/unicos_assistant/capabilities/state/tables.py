"""Shows several devices as a table, and gives the parts that the answers of this capability share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.blocks import Row, Table
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

MAX_NAMES = 8
"""How many devices a conclusion names."""
_MAX_ROWS = 200


def device_row(judge: Judge, name: str) -> Row:
    snapshot = judge.inquiry.snapshot
    if name in snapshot.front_ends and name not in snapshot.devices:
        (line,) = (each for each in status.front_end_lines(judge.inquiry) if each.name == name)
        return Row((name, msg("Front-end"), line.text), line.severity, name)
    health, device = judge.health(name), snapshot.devices.get(name)
    summary = status.device_summary(judge, health)
    return Row((name, device.description if device else "", summary), health.severity, name)


def device_table(judge: Judge, heading: str, names: Sequence[str]) -> Table:
    rows = tuple(device_row(judge, name) for name in names[:_MAX_ROWS])
    columns = (msg("Device"), msg("Description"), msg("Now"))
    return Table(heading, columns, rows, omitted=len(names) - len(rows))


def states_in_words(judge: Judge, names: Iterable[str]) -> str:
    """Returns a sentence with the state of each of a few devices."""
    rows = (device_row(judge, name).cells for name in names)
    states = (msg("{name}: {state}", name=cells[0], state=cells[-1]) for cells in rows)
    return msg("{text}.", text=joined("; ", states))


def table_answer(
    services: "Services",
    judge: Judge,
    conclusion: str,
    tables: Sequence[Table],
    result: Result | None,
    unread: Caveats | None = None,
) -> Answer:
    """Builds an answer that is as severe as its worst row. With no result, its outcome is unknown."""
    severities = [row.severity for table in tables for row in table.rows]
    if result is None:
        severities.append(Severity.UNKNOWN)
    return Answer(
        conclusion=conclusion,
        severity=worst([Severity.NORMAL, *severities]),
        origin=services.diagnoser.origin(judge.inquiry.snapshot),
        could_not_look=result is None and bool(unread and unread.has_unread),
        outcome=Outcome.UNKNOWN if result is None else Outcome.ANSWERED,
        result=result or Result(),
        blocks=tuple(table for table in tables if table.rows),
    ).with_caveats(unread or Caveats())


def with_other_trouble(found: Caveats, judge: Judge, aliases: Sequence[str]) -> Caveats:
    """Adds what else shows on devices that the conclusion passes over, so that "none" is not taken
    for calm.
    """
    devices = [each for each in aliases if each in judge.inquiry.snapshot.devices]
    group = judge.group("", devices)
    found = caveats.with_troubled_members(found, group)
    return replace(
        found, rests_on_unverified_bits=group.rests_on_unverified_bits and group.is_ok is not False
    )
