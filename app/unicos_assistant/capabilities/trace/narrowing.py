"""Keeps the part of a trace that a question asks about, such as the colour of the body."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unicos_assistant.capabilities.trace.query import (
    Attribute,
    CodeQuestion,
    ShapeRole,
    WantedLetter,
)
from unicos_assistant.domain.code import Edge, short_name
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.trace import Trace
from unicos_assistant.domain.widget import Corner
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.ctrl.gap_wording import gaps_notice

_MAX_PARTS = 3
_USUAL_SHAPE_NAMES: dict[ShapeRole, str] = {
    "body": "body",
    "frame": "frame|border",
    Corner.TOP_LEFT: "warn",
    Corner.TOP_RIGHT: "alarm",
    Corner.BOTTOM_RIGHT: "control|mode",
}


def narrowed(whole: Trace, question: CodeQuestion, profile: Profile) -> Trace:
    """Returns the edges that were asked about. If there are none, the answer is unknown."""
    shapes = shapes_named(whole, question)
    is_narrow = (
        shapes or question.roles or question.attributes or question.letters or question.elements
    )
    if not is_narrow or not whole.edges:
        return whole
    edges = tuple(edge for edge in whole.edges if _is_wanted(edge, question, shapes, profile))
    kept = {(edge.shape, edge.property) for edge in edges}
    predictions = tuple(each for each in whole.predictions if (each.shape, each.property) in kept)
    trace = replace(whole, edges=edges, predictions=predictions)
    if edges:
        return replace(trace, conclusion=sentences(_sources(trace), gaps_notice(whole.unresolved)))
    animated = sorted({f"{edge.shape}.{edge.property}" for edge in whole.edges})
    lacking = msg(
        "On {target}, I found no DPE for the part that you ask about. DPEs animate {parts}.",
        target=whole.target,
        parts=listed(animated, 12),
    )
    conclusion = sentences(lacking, gaps_notice(whole.unresolved))
    return replace(trace, conclusion=conclusion, severity=Severity.UNKNOWN, outcome=Outcome.UNKNOWN)


def shapes_named(trace: Trace, question: CodeQuestion) -> list[str]:
    """Returns those of the question's further names that are shapes of the traced widget."""
    shapes = {_shape_name(edge) for edge in trace.edges}
    return [each for each in question.other_names if each.lower() in shapes]


def _is_wanted(edge: Edge, question: CodeQuestion, shapes: Sequence[str], profile: Profile) -> bool:
    leaf = short_name(edge.dpe).partition(":")[0].lower()
    tests = (
        [_shape_name(edge) == each.lower() for each in shapes],
        [_has_role(edge, each, profile) for each in question.roles],
        [each.value in edge.property.lower() for each in question.attributes],
        [_writes_letter(edge, each, profile) for each in question.letters],
        [leaf == each.lower() for each in question.elements],
    )
    return all(any(alternatives) for alternatives in tests if alternatives)


def _shape_name(edge: Edge) -> str:
    """Returns the shape's own name in lower case, without that of the reference which holds it."""
    return edge.shape.rpartition(".")[2].lower()


def _has_role(edge: Edge, role: ShapeRole, profile: Profile) -> bool:
    """Goes by the site's name for the shape, or else by the names that are usual for it."""
    name = _shape_name(edge)
    if any(part == role and shape.name.lower() == name for part, shape in profile.shapes.items()):
        return True
    return role in _USUAL_SHAPE_NAMES and bool(re.search(_USUAL_SHAPE_NAMES[role], name))


def _writes_letter(edge: Edge, letter: WantedLetter, profile: Profile) -> bool:
    if letter.corner and not _has_role(edge, letter.corner, profile):
        return False
    is_text = Attribute.TEXT.value in edge.property.lower()
    return is_text and edge.value.strip('"') in (letter.text, letter.text.upper())


def _sources(trace: Trace) -> str:
    parts = trace.outputs()
    said = [
        msg("{part} comes from {sources}", part=part.name, sources=joined("; ", part.sources))
        for part in parts[:_MAX_PARTS]
    ]
    first = msg("On {target}, {sources}.", target=trace.target, sources=joined(". ", said))
    if rest := [part.name for part in parts[_MAX_PARTS:]]:
        return sentences(first, msg("The details also give {parts}.", parts=listed(rest)))
    return first
