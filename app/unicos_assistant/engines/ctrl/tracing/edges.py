"""Turns the writes that a trace found into edges from DPEs to properties."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from unicos_assistant.domain.code import Edge
from unicos_assistant.engines.ctrl.tracing.condition_text import condition_text
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    alternatives,
    conjunction,
    is_never,
    negate,
)
from unicos_assistant.engines.ctrl.tracing.machine import PropertyWrite
from unicos_assistant.engines.ctrl.tracing.symbols import Known, Sources, as_conditions


def edges_of(writes: Iterable[PropertyWrite]) -> list[Edge]:
    """Returns an edge for each DPE that supplies or decides each value that is written."""
    found: dict[tuple[object, ...], Edge] = {}
    for write in writes:
        if write.value.sources or write.condition.sources or write.decided_by:
            found |= _new_edges(write, found)
    return list(found.values())


def _new_edges(
    write: PropertyWrite, known: Container[tuple[object, ...]]
) -> dict[tuple[object, ...], Edge]:
    found: dict[tuple[object, ...], Edge] = {}
    for value, when in alternatives(write.value, write.condition):
        sources, text = value.sources | when.sources | as_conditions(write.decided_by), str(value)
        keys = [
            (*group, write.shape, write.property, write.place, text) for group in _grouped(sources)
        ]
        keys = [key for key in keys if key not in known and key not in found]
        condition = condition_text(when) if keys else ""
        origin = value.origin if isinstance(value, Known) else None
        for key in keys:
            dpe, is_value, bits = key[:3]
            found[key] = Edge(
                dpe,
                bits,
                write.shape,
                write.property,
                "value" if is_value else "condition",
                condition,
                text,
                write.place,
                None if origin == write.place else origin,
                write.chain,
                isinstance(value, Known),
            )
    return {} if found and _is_replaced(write) else found


def _is_replaced(write: PropertyWrite) -> bool:
    """Returns whether later writes in the same run always overwrite this one."""
    remains = write.condition
    for condition in write.replaced_when:
        remains = conjunction(remains, negate(condition))
    return is_never(remains)


def _grouped(sources: Sources) -> Iterator[tuple[str, bool, tuple[int, ...]]]:
    """Yields each DPE, whether it supplies the value, and its bits (none for the whole value)."""
    bits: defaultdict[tuple[str, bool], set[int]] = defaultdict(set)
    for source in sources:
        bits[source.dpe, source.is_value].add(-1 if source.bit is None else source.bit)
    for (dpe, is_value), found in sorted(bits.items()):
        yield dpe, is_value, () if -1 in found else tuple(sorted(found))
