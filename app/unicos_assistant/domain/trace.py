"""The answer to "what animates this widget?"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, CodeOutput, Entry, Section
from unicos_assistant.domain.code import CodeLocation, Edge, UnresolvedName
from unicos_assistant.domain.data_flow import data_flow
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg


@dataclass(frozen=True)
class Prediction:
    """What the code writes to one property, run on the plant's values."""

    shape: str
    property: str
    value: str | None
    """It is None if it depends on a DPE that the plant did not give."""
    place: CodeLocation
    on_screen: str | None = None
    """The letters or the colour word that a capture showed there."""
    differs: bool = False
    assumed: tuple[str, ...] = ()
    """The DPEs behind it that the plant did not give."""

    def describe(self) -> str:
        """Says what the code gives, and how the screen compares, for the middle of a sentence."""
        if self.value is None:
            result = msg(
                "the code's result is unknown, as the plant does not give {names}",
                names=", ".join(self.assumed),
            )
        elif self.value:
            result = msg("the code gives {value}", value=self.value)
        else:
            result = msg("the code gives nothing")
        if self.on_screen:
            result = joined(
                msg("; "), [result, msg("the screen shows {value}", value=self.on_screen)]
            )
        elif self.on_screen is not None:
            result = joined(msg("; "), [result, msg("the screen shows nothing")])
        return msg("{comparison}, which DIFFERS", comparison=result) if self.differs else result


@dataclass(frozen=True, kw_only=True, eq=False)
class Trace(Answer):
    """Says which DPEs animate a widget, and through which branches of its code."""

    kind = "Trace"

    target: str
    edges: tuple[Edge, ...] = ()
    unresolved: tuple[UnresolvedName, ...] = ()
    notes: tuple[str, ...] = ()
    predictions: tuple[Prediction, ...] = ()
    live_values: Mapping[str, str] = field(default_factory=dict)
    taken: frozenset[Edge] = frozenset()
    """The edges of the branches that the plant's values lead to."""

    def outputs(self) -> tuple[CodeOutput, ...]:
        """Returns the edges grouped by the shape and property that they write."""
        return data_flow(self).outputs

    def details(self) -> Iterator[Block]:
        yield data_flow(self)
        if self.unresolved:
            yield Section(
                msg("Not followed"),
                MappedSequence(_unresolved_entry, self.unresolved),
                is_open=not self.edges,
                page_size=10,
                text_limit=20,
            )
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "target": self.target,
            "edges": [self._edge_fields(edge) for edge in self.edges],
            "unresolved": [
                {"name": each.name, "reason": each.reason, **each.place.json_fields()}
                for each in self.unresolved
            ],
            "predictions": [
                {
                    "shape": each.shape,
                    "property": each.property,
                    "value": each.value,
                    "assumed": list(each.assumed),
                    **each.place.json_fields(),
                }
                for each in self.predictions
            ],
            "live_values": dict(self.live_values),
            "notes": list(self.notes),
        }

    def _edge_fields(self, edge: Edge) -> Json:
        return {
            "dpe": edge.dpe,
            "shape": edge.shape,
            "property": edge.property,
            "kind": edge.kind,
            "condition": edge.condition,
            "value": edge.value,
            "bits": list(edge.bits),
            **edge.place.json_fields(),
            "chosen_at": edge.chosen_at and edge.chosen_at.json_fields(),
            "chain": [
                {"function": each.function, **each.place.json_fields()} for each in edge.chain
            ],
            "taken": self._is_taken(edge),
        }

    def _is_taken(self, edge: Edge) -> bool | None:
        """Returns None if the code was not run, or the plant lacks a DPE that decides the property."""
        is_unknown = any(
            each.value is None and (each.shape, each.property) == (edge.shape, edge.property)
            for each in self.predictions
        )
        return edge in self.taken if self.predictions and not is_unknown else None


def _unresolved_entry(gap: UnresolvedName) -> Entry:
    return Entry(gap.name, gap.reason, severity=Severity.UNKNOWN, location=gap.place)
