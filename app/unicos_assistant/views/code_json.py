"""Answers about code, as JSON."""

from typing import Any

from unicos_assistant.domain.answer import Indexing
from unicos_assistant.domain.code import Edge, Listing, Place, Proposal, Trace


def _place(place: Place) -> dict[str, Any]:
    return {"file": str(place.file), "line": place.line}


def trace_fields(trace: Trace) -> dict[str, Any]:
    return {
        "target": trace.target,
        "edges": [
            {
                **{
                    name: getattr(edge, name)
                    for name in ("dpe", "shape", "property", "kind", "condition", "value")
                },
                "bits": list(edge.bits),
                **_place(edge.place),
                "chosen_at": edge.chosen_at and _place(edge.chosen_at),
                "chain": [{"function": step.function, **_place(step.place)} for step in edge.chain],
                "taken": _is_taken(edge, trace),
            }
            for edge in trace.edges
        ],
        "unresolved": [
            {"name": gap.name, "reason": gap.reason, **_place(gap.place)}
            for gap in trace.unresolved
        ],
        "predictions": [
            {
                "shape": each.shape,
                "property": each.property,
                "value": each.value,
                "assumed": list(each.assumed),
                **_place(each.place),
            }
            for each in trace.predictions
        ],
        "live_values": dict(trace.live_values),
        "notes": list(trace.notes),
    }


def indexing_fields(indexing: Indexing) -> dict[str, Any]:
    skipped = [{"path": path, "reason": reason} for path, reason in indexing.skipped.items()]
    return {"indexed": indexing.indexed, "changed": indexing.changed, "skipped": skipped}


def listing_fields(listing: Listing) -> dict[str, Any]:
    names = ("first_line", "last_line", "shape", "event", "comment", "source")
    return {
        "functions": [
            {
                "name": each.full_name,
                "file": str(each.file),
                **{name: getattr(each, name) for name in names},
            }
            for each in listing.functions
        ]
    }


def proposal_fields(proposal: Proposal) -> dict[str, Any]:
    return {
        "changes": [
            {"key": ".".join(each.key), "old": each.old, "new": each.new}
            for each in proposal.changes
        ],
        "doubts": list(proposal.doubts),
    }


def _is_taken(edge: Edge, trace: Trace) -> bool | None:
    """None if the code was not run, or if the plant does not give a DPE that decides the edge's part."""
    is_unknown = any(
        each.value is None and (each.shape, each.property) == (edge.shape, edge.property)
        for each in trace.predictions
    )
    return edge in trace.taken if trace.predictions and not is_unknown else None
