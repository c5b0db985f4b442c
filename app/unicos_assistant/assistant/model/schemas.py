"""Builds the JSON schemas under which the model replies, and reads those replies."""

import json
from collections.abc import Iterable
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]


def object_of(properties: dict[str, Schema]) -> Schema:
    """Returns the schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def array_of(items: Schema, max_items: int, min_items: int = 0) -> Schema:
    return {"type": "array", "items": items, "minItems": min_items, "maxItems": max_items}


def one_of(values: Iterable[object]) -> Schema:
    return {"enum": list(values)}


def object_in(reply: str) -> dict[str, Any]:
    """Returns the JSON object in a reply, or raises `ValueError`.

    A model that cannot be given a grammar may write words or a code fence around it.
    """
    found: dict[str, Any] = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
    return found
