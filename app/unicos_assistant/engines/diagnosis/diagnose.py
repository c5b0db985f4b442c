"""Diagnoses one device or a whole plant, from one snapshot."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial

from unicos_assistant.domain.diagnosis import Cause, Event, Kind
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis import symptoms
from unicos_assistant.engines.diagnosis.events import event_of, next_check
from unicos_assistant.engines.diagnosis.graph import CauseGraph
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Trouble
from unicos_assistant.engines.diagnosis.rules import explain
from unicos_assistant.engines.diagnosis.run_state import STOPS

_FIELD = (Family.SENSOR, Family.ACTUATOR)
_KIND_ORDER = {kind: place for place, kind in enumerate(Kind)}
_HOLDS = frozenset({*STOPS, Kind.START_INTERLOCK, Kind.STOPPED})
_UNEXPLAINED = frozenset(
    {Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.START_INTERLOCK, Kind.ALARM_STATUS}
)


@dataclass(frozen=True)
class Findings:
    """The causes that a diagnosis found, before they are made into an answer."""

    causes: tuple[Cause, ...] = ()
    standing: tuple[Cause, ...] = ()
    overrides: tuple[Event, ...] = ()
    timed: tuple[Trouble, ...] = ()
    """The causes and all that they led to, where the start is known."""
    loops: tuple[tuple[str, ...], ...] = ()
    are_beneath: bool = False
    """Whether the device asked about shows nothing itself, and the causes lie under it."""
    explained_alarms: int = 0
    """How many active alarms the causes explain, leaving out those of the standing faults."""


def diagnose_plant(inquiry: Inquiry) -> Findings:
    """Finds the causes of all the troubles in a snapshot."""
    graph = _graph(inquiry, symptoms.of_plant(inquiry))
    return _findings(
        inquiry, graph, {cause: graph.path_onwards(cause) for cause in graph.causes}, None
    )


def diagnose_device(inquiry: Inquiry, alias: str) -> Findings:
    """Finds the causes for one device or front-end.

    If the device's own troubles lead to none, the search goes on to its overrides, then to the
    devices under it, and last to the alarms that read any of those.
    """
    if alias in inquiry.snapshot.front_ends and alias not in inquiry.snapshot.devices:
        graph = _graph(inquiry, symptoms.of_front_end(inquiry, alias))
        return _findings(inquiry, graph, {cause: [cause] for cause in graph.causes}, alias)
    state = inquiry.state(alias)
    if state is None:
        return Findings()
    graph = _graph(inquiry, symptoms.of_device(inquiry, state))
    superior_of: dict[str, str] = {}
    if not graph.causes and not state.unusable_reason:
        graph = _graph(
            inquiry,
            symptoms.left_overridden(state) or symptoms.beneath(inquiry, state, superior_of),
        )
    are_beneath, watched = bool(superior_of), {}
    if not graph.causes and not state.unusable_reason:
        watching = _watching_alarms(inquiry, alias)
        graph = _graph(inquiry, watching)
        watched = {alarm.alias: device for alarm, device in watching.items()}
        are_beneath = alias not in watched.values()
    paths = {cause: graph.path_to_symptom(cause, alias) for cause in graph.causes}
    findings = _findings(inquiry, graph, paths, alias)

    def to_subject(cause: Cause) -> Cause:
        """Continues a chain upwards until it reaches the device that was asked about."""
        chain = list(cause.chain)
        while (last := chain[-1]).alias != alias:
            above = inquiry.states[watched.get(last.alias) or superior_of.get(last.alias, alias)]
            if last.alias in watched:
                what = msg("Its alarm {alias} is active", alias=last.alias)
            elif above.is_frozen:
                what = msg("No fresh data")
            else:
                what = msg("Has {alias} under it", alias=last.alias)
            chain.append(Event(above.alias, last.kind, what, None, above.device.front_end))
        return replace(cause, chain=tuple(chain))

    return replace(
        findings,
        causes=tuple(map(to_subject, findings.causes)),
        standing=tuple(map(to_subject, findings.standing)),
        are_beneath=are_beneath,
    )


def _watching_alarms(inquiry: Inquiry, alias: str) -> dict[Trouble, str]:
    """Returns the active alarms that read a device or one under it, each with the device that it reads."""
    judge = Judge(inquiry)
    found: dict[Trouble, str] = {}
    for watched in (alias, *judge.beneath(alias)):
        for alarm in judge.alarms_of(watched):
            for each in judge.conditions(alarm):
                if each.kind in (Kind.ALARM, Kind.WARNING) and inquiry.state(watched):
                    found.setdefault(Trouble(alarm, each.kind), watched)
    return found


def _graph(inquiry: Inquiry, troubles: Iterable[Trouble]) -> CauseGraph:
    return CauseGraph(list(troubles), partial(explain, inquiry), cache(partial(_order, inquiry)))


def _order(inquiry: Inquiry, trouble: Trouble) -> tuple[int, datetime, str]:
    """Ranks front-ends first, then the field, then the program, and within each the earliest first."""
    if trouble.kind is Kind.FRONT_END:
        rank = 0
    elif trouble.kind in (Kind.MASKED, Kind.BLOCKED):
        rank = 3
    else:
        is_field = inquiry.states[trouble.alias].family in _FIELD or trouble.kind is Kind.IO_ERROR
        rank = 1 if is_field and trouble.kind not in _UNEXPLAINED else 2
    return rank, inquiry.start_of(trouble) or inquiry.snapshot.taken_at, trouble.alias


def _findings(
    inquiry: Inquiry,
    graph: CauseGraph,
    paths: Mapping[Trouble, Sequence[Trouble]],
    subject: str | None,
) -> Findings:
    event = cache(partial(event_of, inquiry))
    effects: defaultdict[str, list[Trouble]] = defaultdict(list)
    for trouble, cause in graph.cause_of.items():
        effects[cause.alias].append(trouble)
    new: list[Cause] = []
    old: list[Cause] = []
    for root in _one_for_each_device(paths):
        found = _cause(inquiry, root, _chain(map(event, paths[root])), effects[root.alias])
        still_holds = subject is not None and any(each.kind in _HOLDS for each in paths[root])
        (old if found.is_standing and not still_holds else new).append(found)
    if not new:
        new, old = old, []
    new.sort(key=lambda each: each.is_standing)
    counted = [trouble for cause in new for trouble in effects[cause.root.alias]]
    named = {cause.root.alias for cause in new}
    return Findings(
        causes=tuple(new),
        standing=tuple(old),
        overrides=tuple(event(each) for each in _overrides(inquiry) if each not in graph.cause_of),
        timed=tuple(filter(inquiry.start_of, counted)),
        loops=tuple(tuple(dict.fromkeys(each.alias for each in loop)) for loop in graph.loops),
        explained_alarms=sum(
            cause.alias in named
            for trouble, cause in graph.cause_of.items()
            if trouble.kind in (Kind.ALARM, Kind.WARNING)
        ),
    )


def _one_for_each_device(causes: Iterable[Trouble]) -> list[Trouble]:
    """Keeps the gravest trouble of each device, so that one device counts as one cause."""
    by_device: defaultdict[str, list[Trouble]] = defaultdict(list)
    for cause in causes:
        by_device[cause.alias].append(cause)
    return [min(own, key=lambda each: _KIND_ORDER[each.kind]) for own in by_device.values()]


def _cause(
    inquiry: Inquiry, root: Trouble, chain: tuple[Event, ...], effects: Sequence[Trouble]
) -> Cause:
    affected, advice = len({each.alias for each in effects}) - 1, next_check(inquiry, root)
    if root.kind is Kind.FRONT_END:
        return Cause(chain, "", affected + inquiry.snapshot.served[root.alias], advice)
    is_standing = all(inquiry.is_old(inquiry.start_of(each), each.alias) for each in effects)
    description = inquiry.states[root.alias].device.description
    return Cause(chain, description, affected, advice, is_standing)


def _overrides(inquiry: Inquiry) -> list[Trouble]:
    return [
        Trouble(alias, kind)
        for alias, state in inquiry.states.items()
        for kind in state.troubles
        if kind in symptoms.OVERRIDES
    ]


def _chain(events: Iterable[Event]) -> tuple[Event, ...]:
    """Keeps the first event of each device, since its interlock says more than its being off."""
    chain: list[Event] = []
    for event in events:
        if not chain or chain[-1].alias != event.alias:
            chain.append(event)
    return tuple(chain)
