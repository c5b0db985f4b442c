"""Answers as JSON. Programs depend on these fields: add to them, but do not change them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, TypeAlias

from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer, Decoding, Indexing, Reading
from unicos_assistant.domain.blocks import Block, Choices
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.checks import Checkup
from unicos_assistant.domain.code import Listing, Proposal, Trace
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Event
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.knowledge import Retrieval
from unicos_assistant.domain.messages import Dispatch, Proposed
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.picture import bounds
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.runs import Plan, Progress
from unicos_assistant.domain.widget import Corner
from unicos_assistant.views import checks, code_json, passages, procedures, replies, shift
from unicos_assistant.views.as_text import as_text
from unicos_assistant.views.language import in_language

Json: TypeAlias = dict[str, Any]

_BOX_MARGIN = 1
"""The located edge can be a pixel out, and the box promises to hold the body."""


def as_json(answer: Answer) -> Json:
    parts = answer.parts if isinstance(answer, Reply) else (answer,)
    blocks = in_language([each for part in parts for each in part.blocks], answer.language)
    fields: Json = {
        "conclusion": answer.conclusion,
        "severity": answer.severity,
        "advice": answer.advice or None,
        "source": answer.origin.source,
        "time": answer.origin.taken_at.astimezone().isoformat(timespec="seconds"),
        "simulated": answer.origin.is_simulated,
        "outcome": answer.outcome,
        "result": _result(answer.result),
        "choices": [
            text for each in blocks if isinstance(each, Choices) for text in each.questions
        ],
        "blocks": [_block(each) for each in blocks],
    }
    if answer.origin.sources:
        fields["sources"] = [_source(each) for each in answer.origin.sources]
    if answer.caveats != Caveats():
        fields["caveats"] = _caveats(answer.caveats)
    return in_language(fields | _FIELDS.get(type(answer), lambda _: {})(answer), answer.language)


def _result(result: Result) -> Json:
    devices = None if result.devices is None else list(result.devices)
    fields = vars(result) | {"time": shift.iso(result.time), "devices": devices}
    return {name: value for name, value in fields.items() if value is not None}


def _block(block: Block) -> Json:
    return {"type": type(block).__name__.lower(), **asdict(block)}


def _source(source: SourceReading) -> Json:
    return {
        "address": source.address,
        "system": source.system or None,
        "live": source.is_live,
        "time": shift.iso(source.taken_at),
        "clock_offset_seconds": round(source.clock_offset.total_seconds(), 1),
        "outdated": source.outdated_by is not None,
    }


def _caveats(caveats: Caveats) -> Json:
    return {
        "in_alarm": list(caveats.in_alarm),
        "with_warning": list(caveats.with_warning),
        "unread_sources": list(caveats.unread_sources),
        "unread_front_ends": list(caveats.unread_front_ends),
        "unread_devices": list(caveats.unread_devices),
        "outdated": [system for system, _ in caveats.outdated],
        "unjudged": list(caveats.unjudged),
        "unknown_bits": [asdict(each) for each in caveats.unknown_bits],
        "unverified": caveats.rests_on_unverified_bits,
        "lacks_links": caveats.lacks_links,
    }


def _reply(reply: Reply) -> Json:
    shown = () if reply.route is Route.OFF_TOPIC else (*reply.parts, *reply.looked_up)
    evidence = [as_json(part) | {"text": as_text(part)} for part in (*shown, reply.drafted) if part]
    return replies.reply_fields(reply) | {"evidence": evidence}


def _decoding(decoding: Decoding) -> Json:
    return {
        "widgets": [_widget(reading, bounds(decoding.picture)) for reading in decoding.readings]
    }


def _diagnosis(diagnosis: Diagnosis) -> Json:
    return {
        "alias": diagnosis.subject,
        "verdict": diagnosis.verdict,
        "causes": [_cause(cause) for cause in diagnosis.causes],
        "standing": [_cause(cause) for cause in diagnosis.standing],
        "overrides": [_event(event) for event in diagnosis.overrides],
        "timeline": [_event(event) for event in diagnosis.timeline],
        "ruled_out": list(diagnosis.ruled_out),
        "notes": list(diagnosis.notes),
        "unread": list(diagnosis.unread),
        "unread_reasons": dict(diagnosis.unread),
    }


def _cause(cause: Cause) -> Json:
    root = _event(cause.root)
    return {
        **{key: root[key] for key in ("alias", "kind", "what", "since")},
        "path": list(cause.path),
        "description": cause.description,
        "affected": cause.affected,
        "standing": cause.is_standing,
        "next_check": cause.next_check,
        "chain": [_event(event) for event in cause.chain],
    }


def _event(event: Event) -> Json:
    return {
        "alias": event.alias,
        "kind": event.kind,
        "what": event.what,
        "since": event.at and event.at.astimezone().isoformat(timespec="milliseconds"),
        "front_end": event.front_end,
        "evidence": event.evidence,
        "unverified": event.is_unverified,
        "order_uncertain": event.is_order_uncertain,
    }


def _widget(reading: Reading, view: Box) -> Json:
    widget, body = reading.widget, reading.widget.body
    marks = {
        corner: {"text": mark.text, "colour": mark.colour} for corner, mark in widget.marks.items()
    }
    return {
        "box": list(body.box.grown(_BOX_MARGIN).clipped(view).whole_pixels()),
        "alias": widget.alias,
        "body": {"colour": body.colour, "fill": body.fill, "shape": body.shape},
        "corners": {corner.value: marks.get(corner) for corner in Corner},
        "unreadable": list(widget.unreadable),
        "motion": widget.motion,
        "severity": reading.severity,
        "meaning": " ".join(f"{each.seen}: {each.marked_meaning}." for each in reading.statements),
        "parts": [
            {
                "seen": each.seen,
                "meaning": each.meaning,
                "detail": each.detail,
                "severity": each.severity,
                "unverified": each.is_unverified,
            }
            for each in reading.statements
        ],
    }


_FIELDS: Mapping[type[Answer], Callable[[Any], Json]] = {
    Reply: _reply,
    Decoding: _decoding,
    Diagnosis: _diagnosis,
    Trace: code_json.trace_fields,
    Indexing: code_json.indexing_fields,
    Listing: code_json.listing_fields,
    Retrieval: passages.retrieval_fields,
    Report: shift.report_fields,
    Anomalies: shift.anomalies_fields,
    Proposed: shift.proposed_fields,
    Dispatch: shift.dispatch_fields,
    Plan: procedures.tree_fields,
    Progress: procedures.tree_fields,
    Checkup: checks.checkup_fields,
    Proposal: code_json.proposal_fields,
}
