"""Answers as plain text, for the terminal and the clipboard."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer, Decoding, Indexing, Origin
from unicos_assistant.domain.checks import Checkup
from unicos_assistant.domain.code import Listing, Proposal, Trace
from unicos_assistant.domain.diagnosis import Diagnosis, Event
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.knowledge import Retrieval
from unicos_assistant.domain.messages import Dispatch, Proposed
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.runs import Plan, Progress
from unicos_assistant.domain.wording import clock_time, counted, listed, local_time, lower_first
from unicos_assistant.views import checks, code_text, passages, procedures, replies, shift
from unicos_assistant.views.language import in_language
from unicos_assistant.views.text_blocks import block_lines

UNREAD = "Could not be read"
_MOST_LINES = 12


def as_text(answer: Answer) -> str:
    if isinstance(answer, Reply):
        is_judged = answer.route is not Route.OFF_TOPIC
        notes = [
            answer.advice,
            replies.understood_line(answer),
            replies.confidence_words(answer) if is_judged else "",
            *replies.model_lines(answer),
        ]
        tail = "\n".join(
            filter(None, in_language([*notes, *replies.gate_notes(answer)], answer.language))
        )
        parts = (
            map(as_text, filter(None, (*answer.parts, answer.drafted)))
            if is_judged
            else [
                "\n".join(
                    [
                        answer.conclusion,
                        *(line for part in answer.parts for line in detail_lines(part)),
                    ]
                )
            ]
        )
        return "\n\n".join(filter(None, [*parts, tail]))
    lines = [answer.conclusion, *filter(None, [answer.advice]), provenance(answer.origin)]
    return "\n".join([*lines, *detail_lines(answer)])


def detail_lines(answer: Answer) -> Iterable[str]:
    lines = list(_DETAILS.get(type(answer), lambda _: ())(answer))
    for block in in_language(answer.blocks, answer.language):
        lines.extend(block_lines(block))
    return in_language(lines, answer.language)


def provenance(origin: Origin) -> str:
    simulated = "SIMULATION. " if origin.is_simulated else ""
    if origin.sources:
        return simulated + "; ".join(map(_source_words, origin.sources))
    verb = "" if origin.is_time_known else "read "
    return f"{simulated}{origin.source}, {verb}{local_time(origin.taken_at)}"


def _source_words(source: SourceReading) -> str:
    if source.taken_at is None:
        return f"no answer from {source.title}"
    how = "live from" if source.is_live else "as recorded in"
    return f"{source.system}, {how} {source.address}, {local_time(source.taken_at)}"


def _readings(decoding: Decoding) -> Iterator[str]:
    for number, reading in enumerate(decoding.readings, 1):
        x, y = reading.widget.body.box.centre
        yield ""
        yield f"{number}. {reading.name}, at {x:.0f},{y:.0f}"
        width = max(len(statement.seen) for statement in reading.statements)
        for statement in reading.statements:
            detail = f" {statement.detail}" if statement.severity.needs_attention else ""
            yield f"   {statement.seen:{width}}  {statement.marked_meaning}.{detail}".rstrip()


def side_notes(diagnosis: Diagnosis) -> dict[str, list[str]]:
    """What a diagnosis has to say besides its causes, under each heading that applies."""
    now = diagnosis.origin.taken_at
    sections = {
        "Already standing": [_dated(cause.root, now) for cause in diagnosis.standing],
        "Overrides left in place": [_dated(event, now) for event in diagnosis.overrides],
        "Ruled out": list(diagnosis.ruled_out),
        UNREAD: _by_reason(diagnosis.unread) if diagnosis.snapshot else [],
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _by_reason(unread: Mapping[str, str]) -> list[str]:
    aliases: dict[str, list[str]] = {}
    for alias, reason in unread.items():
        aliases.setdefault(reason, []).append(alias)
    return [f"{listed(names)}: {reason}" for reason, names in aliases.items()]


def _dated(event: Event, now: datetime) -> str:
    since = f", since {clock_time(event.at, now)}" if event.at else ""
    return f"{event.alias}: {lower_first(event.marked_what)}{since}"


def _diagnosis(diagnosis: Diagnosis) -> Iterator[str]:
    now = diagnosis.origin.taken_at
    for number, cause in enumerate(diagnosis.causes[:_MOST_LINES], 1):
        reach = f", affecting {counted(cause.affected, 'device')}" * bool(
            cause.affected and not diagnosis.subject
        )
        yield ""
        yield f"{number}. {cause.root.alias}{f' ({cause.description})' * bool(cause.description)}{reach}"
        yield from _section("", [_step(event, now) for event in cause.chain])
        yield from [f"   Next: {cause.next_check}"] * (number > 1)
    if rest := diagnosis.causes[_MOST_LINES:]:
        yield f"\nFurther causes: {listed([cause.root.alias for cause in rest], 40)}"
    if len(diagnosis.timeline) > 1 and (diagnosis.subject is None or len(diagnosis.causes) > 1):
        yield from _section(
            "First out",
            [
                _step(event, now) + " (order uncertain)" * event.is_order_uncertain
                for event in diagnosis.timeline
            ],
        )
    for heading, lines in side_notes(diagnosis).items():
        yield from _section(heading, lines)
    yield from ("", *diagnosis.notes) if diagnosis.notes else ()


def _step(event: Event, now: datetime) -> str:
    time = clock_time(event.at, now) if event.at else ""
    evidence = f" [{event.evidence}]" * bool(event.evidence)
    return f"{time:12}  {event.alias}: {lower_first(event.marked_what)}{evidence}"


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    yield from ("", heading) if heading else ()
    yield from (f"   {line}" for line in lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        yield f"   and {len(lines) - _MOST_LINES:,} more; --json has them all"


_DETAILS: Mapping[type[Answer], Callable[[Any], Iterable[str]]] = {
    Decoding: _readings,
    Diagnosis: _diagnosis,
    Trace: code_text.trace_lines,
    Indexing: code_text.indexing_lines,
    Listing: code_text.listing_lines,
    Retrieval: passages.retrieval_lines,
    Report: shift.report_lines,
    Anomalies: shift.anomalies_lines,
    Proposed: shift.proposed_lines,
    Dispatch: shift.dispatch_lines,
    Plan: procedures.tree_lines,
    Progress: procedures.tree_lines,
    Checkup: checks.checkup_lines,
    Proposal: code_text.proposal_lines,
}
