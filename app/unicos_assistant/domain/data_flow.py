"""Arranges a trace's edges for people: by the property that they write, then by branch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from unicos_assistant.domain.blocks import Branch, CodeOutput, DataFlow, Entry
from unicos_assistant.domain.text import joined, msg, msg_context, msg_plural, transformed

if TYPE_CHECKING:
    from unicos_assistant.domain.code import Edge
    from unicos_assistant.domain.trace import Prediction, Trace

_DIFFERS_PRIORITY, _VISIBLE_PRIORITY = 2, 1


def data_flow(trace: Trace) -> DataFlow:
    """Builds the block that shows a trace. A shape's text comes before its other properties."""
    prefix = _common_prefix(trace.edges)
    grouped: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in trace.edges:
        grouped[edge.shape, edge.property].append(edge)
    predictions = {(each.shape, each.property): each for each in trace.predictions}
    keys = sorted(grouped, key=lambda key: (key[0], key[1] != "text", key[1]))
    notes = list(trace.notes)
    if prefix:
        notes.append(msg("Short names are under {prefix}", prefix=prefix.removesuffix(".")))
    longest_chain = max((edge.chain for edge in trace.edges), key=len, default=())
    return DataFlow(
        outputs=tuple(_output(trace, grouped[key], predictions.get(key), prefix) for key in keys),
        notes=tuple(notes),
        live_values=trace.live_values,
        call_chain=tuple(Entry(each.function, location=each.place) for each in longest_chain),
    )


def _common_prefix(edges: Sequence[Edge]) -> str:
    """Returns what most of the DPEs begin with. Conditions are far easier to read without it."""
    heads = [edge.dpe.partition(":_")[0].rpartition(".")[0] for edge in edges]
    head = max(sorted(set(heads)), key=heads.count, default="")
    return head + "." if "." in head else ""


def _output(
    trace: Trace, edges: Sequence[Edge], prediction: Prediction | None, prefix: str
) -> CodeOutput:
    present_value, comparison = "", list[tuple[str, str]]()
    if prediction:
        present_value = msg("Now {prediction}", prediction=prediction.describe())
        comparison = _comparison(prediction, edges, trace.live_values)
    return CodeOutput(
        name=f"{edges[0].shape}.{edges[0].property}",
        group=edges[0].shape,
        sources=_sources(edges, prefix),
        branches=_branches(trace, edges, prefix),
        present_value=present_value,
        comparison=tuple(comparison),
        priority=_priority(prediction) if prediction else 0,
    )


def _branches(trace: Trace, edges: Sequence[Edge], prefix: str) -> tuple[Branch, ...]:
    """Returns one branch for each value and place, the simplest condition first."""

    def without_prefix(text: str) -> str:
        return transformed(text, lambda shown: shown.replace(prefix, ""))

    distinct = {(edge.value, edge.place): edge for edge in reversed(edges)}
    return tuple(
        Branch(
            value=without_prefix(edge.value),
            condition=without_prefix(edge.condition),
            written_at=edge.place,
            chosen_at=edge.chosen_at or edge.place,
            is_taken=edge in trace.taken,
        )
        for edge in sorted(distinct.values(), key=lambda edge: len(edge.condition))
    )


def _sources(edges: Sequence[Edge], prefix: str) -> tuple[str, ...]:
    """Names each DPE with the bits of it that matter, the device's own DPEs first."""
    dpes = sorted({edge.dpe for edge in edges}, key=lambda dpe: (not dpe.startswith(prefix), dpe))
    return tuple(
        _with_bits(dpe.removeprefix(prefix), [edge.bits for edge in edges if edge.dpe == dpe])
        for dpe in dpes
    )


def _with_bits(name: str, bits_of_edges: Sequence[tuple[int, ...]]) -> str:
    if () in bits_of_edges:
        return name
    bits = sorted({bit for each in bits_of_edges for bit in each})
    numbers = ", ".join(map(str, bits))
    return msg_plural(
        "{dpe} bit {numbers}", "{dpe} bits {numbers}", len(bits), dpe=name, numbers=numbers
    )


def _comparison(
    prediction: Prediction, edges: Sequence[Edge], live_values: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Sets the plant's values, the code's result and the screen side by side."""
    used = {edge.short_dpe() for edge in edges}
    live = [joined(" = ", [name, value]) for name, value in live_values.items() if name in used]
    live += [msg("{dpe} not given", dpe=name) for name in prediction.assumed]
    nothing = msg_context("code result", "nothing")
    unknown = msg_context("code result", "unknown")
    result = unknown if prediction.value is None else prediction.value or nothing
    columns: list[tuple[str, str]] = [
        (msg_context("column", "Live"), joined("\n", live)),
        (msg("The code gives"), result),
    ]
    if prediction.on_screen is not None:
        seen = prediction.on_screen or nothing
        if prediction.differs:
            seen = msg("{value} (differs)", value=seen)
        columns.append((msg("The screen"), seen))
    return columns


def _priority(prediction: Prediction) -> int:
    """Puts first what differs from the screen, and then the letters that show on it."""
    priority = _DIFFERS_PRIORITY if prediction.differs else 0
    if prediction.on_screen and prediction.property == "text":
        priority += _VISIBLE_PRIORITY
    return priority
