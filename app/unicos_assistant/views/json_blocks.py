"""Renders each kind of block as JSON."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.answer import Json
from unicos_assistant.domain.blocks import Block, Choices, Figure, Section, WidgetPicture
from unicos_assistant.domain.picture import bounds
from unicos_assistant.domain.times import Period, iso_time

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_LAYOUT_FIELDS = frozenset(
    {
        "card_heading",
        "is_foldable",
        "is_open",
        "now",
        "overflow",
        "page_size",
        "style",
        "text_limit",
    }
)
"""These tell a view how to lay a block out, and mean nothing to a program."""


def block_fields(block: Block) -> Json:
    """Returns a block's kind as `type`, and its content. A picture's pixels are left out."""
    match block:
        case Figure():
            content: Json = {"caption": block.caption}
        case WidgetPicture():
            area = bounds(block.picture)
            content = {"widgets": [reading.json_fields(area) for reading in block.readings]}
        case _:
            content = _dataclass_fields(block)
    return {"type": block.kind, **content}


def offered_questions(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Choices):
            yield from block.questions
        elif isinstance(block, Section):
            yield from offered_questions(block.blocks)


def _dataclass_fields(value: "DataclassInstance") -> Json:
    names = (field.name for field in dataclasses.fields(value))
    return {name: _json_value(getattr(value, name)) for name in names if name not in _LAYOUT_FIELDS}


def _json_value(value: object) -> object:
    if isinstance(value, Block):
        return block_fields(value)
    if hasattr(value, "json_fields"):
        return value.json_fields()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _dataclass_fields(value)
    return _json_collection_or_scalar(value)


def _json_collection_or_scalar(value: object) -> object:
    match value:
        case datetime():
            return iso_time(value, "milliseconds")
        case Period():
            return {"start": iso_time(value.start), "end": iso_time(value.end)}
        case Series():
            return {"times": value.times.tolist(), "values": value.values.tolist()}
        case Mapping():
            return {key: _json_value(each) for key, each in value.items()}
        case Sequence() if not isinstance(value, str):
            return [_json_value(each) for each in value]
    return value
