"""Renders an answer as JSON. Programs depend on these fields: add to them, but do not change them."""

from dataclasses import asdict

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.plant import SourceReading
from unicos_assistant.domain.times import iso_time
from unicos_assistant.views.as_text import as_text
from unicos_assistant.views.json_blocks import block_fields, offered_questions
from unicos_assistant.views.language import in_language
from unicos_assistant.views.replies import reply_fields


def as_json(answer: Answer) -> Json:
    """Returns the fields of every answer, and those of its own kind. The keys are always English.

    `blocks` holds only the blocks that do not repeat the answer's own fields.
    """
    parts = answer.parts if isinstance(answer, Reply) else (answer,)
    blocks = [block for part in parts for block in part.blocks]
    fields: Json = {
        "conclusion": answer.conclusion,
        "severity": answer.severity,
        "advice": answer.advice or None,
        "source": answer.origin.source,
        "time": iso_time(answer.origin.taken_at),
        "simulated": answer.origin.is_simulated,
        "outcome": answer.outcome,
        "result": _result_fields(answer.result),
        "choices": list(offered_questions(blocks)),
        "blocks": [block_fields(block) for block in blocks],
    }
    if answer.origin.sources:
        fields["sources"] = [_source_fields(each) for each in answer.origin.sources]
    if answer.caveats != Caveats():
        fields["caveats"] = _caveat_fields(answer.caveats)
    if isinstance(answer, Reply):
        fields |= reply_fields(answer) | {"evidence": _evidence(answer)}
    return in_language(fields | answer.json_fields(), answer.language)


def _evidence(reply: Reply) -> list[Json]:
    answers = [*reply.parts, *reply.looked_up]
    if reply.route is Route.OFF_TOPIC:
        answers = list(reply.parts[1:])  # The first part is a refusal, which rests on nothing.
    if reply.drafted:
        answers.append(reply.drafted)
    return [as_json(each) | {"text": as_text(each)} for each in answers]


def _result_fields(result: Result) -> Json:
    devices = None if result.devices is None else list(result.devices)
    fields = vars(result) | {"time": iso_time(result.time), "devices": devices}
    return {name: value for name, value in fields.items() if value is not None}


def _source_fields(source: SourceReading) -> Json:
    return {
        "address": source.address,
        "system": source.system or None,
        "live": source.is_live,
        "time": iso_time(source.taken_at),
        "clock_offset_seconds": round(source.clock_offset.total_seconds(), 1),
        "outdated": source.outdated_by is not None,
    }


def _caveat_fields(caveats: Caveats) -> Json:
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
