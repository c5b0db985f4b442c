"""Arranges a trace's edges for people: by part of the widget, then by branch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unicos_assistant.domain.code import Edge, Prediction, Trace, short_name


@dataclass(frozen=True)
class Branch:
    value: str
    condition: str
    edge: Edge
    is_taken: bool


@dataclass(frozen=True)
class Part:
    shape: str
    property: str
    sources: tuple[str, ...]
    """Each DPE with its bits."""
    leaves: tuple[str, ...]
    """Their short names, as the live values have them."""
    branches: tuple[Branch, ...]
    prediction: Prediction | None

    def __str__(self) -> str:
        return f"{self.shape}.{self.property}"


def common_prefix(trace: Trace) -> str:
    """What most of the DPEs begin with. Conditions are far easier to read without it."""
    heads = [edge.dpe.partition(":_")[0].rpartition(".")[0] for edge in trace.edges]
    head = max(sorted(set(heads)), key=heads.count, default="")
    return head + "." if "." in head else ""


def parts_of(trace: Trace) -> list[Part]:
    prefix = common_prefix(trace)
    grouped: dict[tuple[str, str], list[Edge]] = {}
    for edge in trace.edges:
        grouped.setdefault((edge.shape, edge.property), []).append(edge)
    predictions = {(each.shape, each.property): each for each in trace.predictions}
    parts = []
    for key, edges in sorted(
        grouped.items(), key=lambda item: (item[0][0], item[0][1] != "text", item[0][1])
    ):
        branches = {(edge.value, edge.place): edge for edge in reversed(edges)}
        ordered = sorted(branches.values(), key=lambda edge: len(edge.condition))
        listed = tuple(
            Branch(
                edge.value.replace(prefix, ""),
                edge.condition.replace(prefix, ""),
                edge,
                edge in trace.taken,
            )
            for edge in ordered
        )
        parts.append(
            Part(
                *key,
                _sources(edges, prefix),
                tuple({short_name(edge.dpe): None for edge in edges}),
                listed,
                predictions.get(key),
            )
        )
    return parts


def _sources(edges: Sequence[Edge], prefix: str) -> tuple[str, ...]:
    names = sorted({edge.dpe for edge in edges}, key=lambda dpe: (not dpe.startswith(prefix), dpe))
    return tuple(
        dpe.removeprefix(prefix) + _bits(edge.bits for edge in edges if edge.dpe == dpe)
        for dpe in names
    )


def _bits(groups: Iterable[tuple[int, ...]]) -> str:
    every = list(groups)
    bits = sorted({bit for group in every for bit in group})
    return "" if () in every else f" bit{'s' * (len(bits) > 1)} {', '.join(map(str, bits))}"


def predicted(prediction: Prediction) -> str:
    if prediction.value is None:
        text = f"the code's result is unknown, as the plant does not give {', '.join(prediction.assumed)}"
    else:
        text = f"the code gives {prediction.value or 'nothing'}"
    if prediction.on_screen is not None:
        text += f"; the screen shows {prediction.on_screen or 'nothing'}"
    return f"{text}, which DIFFERS" if prediction.differs else text
